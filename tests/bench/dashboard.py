"""Times the dashboard in headless Chromium, on 4,000 genes and 240 regulators.

The browser draws without a GPU and shares the cores with the daemon. The 50 pages are the
WebSockets that pages would open, so that the server is timed and not 50 browsers.
"""
import multiprocessing
import runpy
import selectors
import socket
import subprocess
import sys
import time
import types
import urllib.request

import numpy as np

import harness

sys.path += [str(harness.ROOT / "tests" / folder) for folder in ("dashboard", "end_to_end")]

import networks  # noqa: E402
from browsing import GRAPH, Address, Browser  # noqa: E402
from raw_client import RawClient  # noqa: E402

GENES, REGULATORS, FIRST = 4000, 240, 260
STREAMED = 5 if harness.QUICK else 20
INTERVAL = 0.11  # seconds between experiments: each gets a refresh of its own

# Notes when each revision is on screen: after the frame in which the graph has drawn it.
STOPWATCH = """
window.shown = {};
new MutationObserver(() => {
  const revision = document.querySelector("main")?.dataset.revision;
  if (!revision || revision in shown) return;
  shown[revision] = null;
  requestAnimationFrame(() => setTimeout(() => { shown[revision] = Date.now(); }));
}).observe(document, {subtree: true, childList: true, attributeFilter: ["data-revision"]});
window.frameTimes = [];
requestAnimationFrame(function tick() {
  frameTimes.push(performance.now());
  window.eachFrame?.();
  requestAnimationFrame(tick);
});
"""


def report_wait(what, size, milliseconds, limit):
    harness.report(what, size, np.percentile(milliseconds, 95), "the limit, for 95%", limit, 1)


class Instrument:
    """Makes project "p" anew, and sends it experiments one at a time."""

    def __init__(self, client, top):
        self.client, self.size = client, f"top {top}"
        self.frame = networks.generate(FIRST + 200, GENES)
        self.sent = FIRST
        client.ask(remove={})
        client.ask(create=dict(settings=dict(transform="TRANSFORM_NONE", top=top),
                               regulators=self.frame.columns[:REGULATORS]))
        client.send(self.frame[:FIRST])
        client.settle()

    def stream(self, count):
        """The milliseconds to each acknowledgement, and the time of each revision."""
        waits, refreshed = [], {}
        for _ in range(count):
            request = self.client.sending(self.frame[self.sent:self.sent + 1])
            self.sent += 1
            start = time.perf_counter()
            self.client.exchange(request)
            waits.append(1000 * (time.perf_counter() - start))
            self.client.settle()
            latest = self.client.ask(history={}).history.revisions[-1]
            refreshed[latest.revision] = latest.unix_milliseconds
            time.sleep(max(0, start + INTERVAL - time.perf_counter()))
        return waits, refreshed


def first_view(browser, address):
    browser.open("about:blank")
    browser.open(address.url)
    return browser.until(lambda: browser.run(
        "const [time] = Object.values(shown); return time && time - performance.timeOrigin"))


def watch(browser, instrument, title):
    time.sleep(1)
    browser.run("frameTimes.length = 0")
    _, refreshed = instrument.stream(STREAMED)
    browser.until(lambda: browser.run(f"return shown[{max(refreshed)}]"))
    shown = {int(key): at for key, at in browser.run("return shown").items() if at}
    delays = [min(at for later, at in shown.items() if later >= revision) - refresh
              for revision, refresh in refreshed.items()]
    frames = np.diff(browser.run("return frameTimes"))
    report_wait(title, f"{instrument.size}, to screen", delays, 250)
    harness.report(title, f"{instrument.size}, a frame", frames.mean(), "30 a second", 1000 / 30, 1)


def time_page(client, address):
    browser = Browser()
    try:
        browser.driver.execute_cdp_cmd(
            "Page.addScriptToEvaluateOnNewDocument", dict(source=STOPWATCH))
        for top in (1000, 10_000):
            instrument = Instrument(client, top)
            views = [first_view(browser, address) for _ in range(5)]
            report_wait("dashboard, first view", instrument.size, views, 1000)
            watch(browser, instrument, "overview")
        browser.run(f"const cy = {GRAPH}; window.eachFrame = () => "
                    "cy.panBy({x: Math.sin(performance.now() / 200), y: 0})")
        watch(browser, instrument, "overview, while panning")
        browser.run("window.eachFrame = null")
        browser.find("[name=selection] option:last-child").click()
        watch(browser, instrument, "the best 1,000 edges drawn")
        browser.find("header a[href*=table]").click()
        browser.find("th:nth-child(4) button").click()
        watch(browser, instrument, "table, sorted by target")
    finally:
        browser.driver.quit()


def read_pages(address, count, schema, pipe):
    """Until told to stop; then sends back when each page got each revision."""
    selector = selectors.DefaultSelector()
    selector.register(pipe, selectors.EVENT_READ)
    for _ in range(count):
        page = address.events("p")
        selector.register(page.sock, selectors.EVENT_READ, page)
    pipe.send("ready")
    frames = []
    while not pipe.poll():
        frames += [(key.data.recv(), time.time()) for key, _ in selector.select() if key.data]
    pipe.send([(schema.Event.FromString(data[1:]).position.revision, 1000 * at)
               for data, at in frames if data[:1] == b"E"])


def time_crowd(client, address, schema):
    medians = []
    for reading, stalled in (1, 0), (49, 1):
        instrument = Instrument(client, 10_000)
        idle = [address.events("p", sockopt=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)])
                for _ in range(stalled)]
        pipe, other_end = multiprocessing.Pipe()
        reader = multiprocessing.Process(
            target=read_pages, args=(address, reading, schema, other_end))
        reader.start()
        pipe.recv()
        time.sleep(1)
        waits, refreshed = instrument.stream(2 * STREAMED)
        pipe.send("stop")
        delays = [at - refreshed[revision] for revision, at in pipe.recv() if revision in refreshed]
        reader.join()
        if missing := reading * len(refreshed) - len(delays):
            print(f"{missing} deltas did not reach their page", flush=True)
        medians.append(np.median(waits))
        report_wait("refresh to page", f"{reading} reading, {len(idle)} stalled", delays, 250)
    harness.report("acknowledgement", "50 pages", medians[1], "with one page", medians[0], 0.5)


def time_requests(address):
    for path in "/", "/main.js", "/metrics", "/download?project=p&format=tsv":
        url = f"http://{address.host}{path}{'&' if '?' in path else '?'}token={address.token}"
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        report_wait(f"GET {path}", "top 10000",
                    [harness.timed(lambda: opener.open(url).read())[1] for _ in range(20)], 250)


def main():
    with harness.daemon() as daemon:
        daemon.silence("list")
        subprocess.run(["protoc", f"--python_out={daemon.folder}", "-I", harness.ROOT / "proto",
                        "silenced/v1/silenced.proto"], check=True)
        schema = types.SimpleNamespace(
            **runpy.run_path(str(daemon.folder / "silenced/v1/silenced_pb2.py")))
        client = RawClient(schema, daemon.endpoint)
        server = subprocess.Popen(
            [harness.BIN / "silence", "--endpoint", daemon.endpoint, "dashboard", "--port", "0"],
            stdout=subprocess.PIPE, text=True)
        try:
            address = Address(server)
            time_page(client, address)
            time_crowd(client, address, schema)
            time_requests(address)
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
