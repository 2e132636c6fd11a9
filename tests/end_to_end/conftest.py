import runpy
import subprocess
import tempfile
import types
from pathlib import Path

import pytest

pytest.register_assert_rewrite("networks", "programs", "raw_client")

from programs import ROOT, Lab  # noqa: E402
from raw_client import RawClient  # noqa: E402


@pytest.fixture
def offline():
    """A scratch folder with no daemon yet. Its path is short, as a socket's must be."""
    with tempfile.TemporaryDirectory(prefix="silenced-", dir="/tmp") as folder:
        lab = Lab(Path(folder))
        yield lab
        lab.close()
        if lab.log.exists():
            print(lab.log.read_text())


@pytest.fixture
def lab(offline):
    """A running daemon that refreshes without delay."""
    offline.start(refresh_interval_ms=1)
    return offline


@pytest.fixture(scope="session")
def schema(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schema")
    subprocess.run(["protoc", f"--python_out={folder}", "-I", ROOT / "proto",
                    "silenced/v1/silenced.proto"], check=True)
    return types.SimpleNamespace(**runpy.run_path(str(folder / "silenced/v1/silenced_pb2.py")))


@pytest.fixture
def connect(schema, offline):
    """Makes raw connections to the test's daemon."""
    clients = []

    def make(endpoint=offline.endpoint, **socket_options):
        clients.append(RawClient(schema, endpoint, **socket_options))
        return clients[-1]

    yield make
    for client in clients:
        client.socket.close()
