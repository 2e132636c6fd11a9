import importlib
import sys
import tempfile
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "end_to_end"))

from installation import install  # noqa: E402
from programs import Lab  # noqa: E402


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return install(tmp_path_factory.mktemp("package"))


@pytest.fixture(scope="session")
def silenced(site):
    sys.path.insert(0, str(site))
    return importlib.import_module("silenced")


@pytest.fixture
def lab(site):
    with tempfile.TemporaryDirectory(prefix="silenced-", dir="/tmp") as folder:
        lab = Lab(Path(folder))
        lab.environment["PYTHONPATH"] = str(site)
        try:
            lab.start(refresh_interval_ms=1)
            yield lab
        finally:
            lab.close()


@pytest.fixture
def notes():
    return []


@pytest.fixture
def client(silenced, lab, notes):
    """With an empty project "p" that takes values as they are."""
    with silenced.Client(lab.endpoint, note=notes.append) as client:
        client.create("p", transform="none", quarantine=False)
        yield client
