import runpy
import sys
from pathlib import Path

import pytest

END_TO_END = Path(__file__).resolve().parents[1] / "end_to_end"
sys.path.append(str(END_TO_END))

from browsing import Address, Browser  # noqa: E402

shared = runpy.run_path(str(END_TO_END / "conftest.py"))
offline, lab, schema, connect = (shared[name] for name in ("offline", "lab", "schema", "connect"))


@pytest.fixture
def dashboard(offline):
    return Address(offline.spawn("silence", "dashboard", "--port", 0))


@pytest.fixture(scope="module")
def browser():
    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def page(browser, dashboard):
    """Fails the test on any uncaught error or breach of the content policy."""
    browser.open(dashboard.url)
    yield browser
    browser.open("about:blank")
    expected = ("Failed to load resource", "WebSocket connection")  # during outages
    assert [error for error in browser.errors() if not any(e in error for e in expected)] == []
