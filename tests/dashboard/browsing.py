"""Headless Chromium, and the parts of a dashboard's page."""
import os
import shutil
from urllib.parse import parse_qs, urlsplit

import websocket
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 30  # seconds
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# Cytoscape leaves this on each of its containers.
GRAPH = "document.querySelector('.canvas:not(.concealed)')?._cyreg.cy"


class Address:
    """The first line that `silence dashboard` prints."""

    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        parts = urlsplit(self.url)
        self.host, self.port = parts.netloc, parts.port
        self.token = parse_qs(parts.query)["token"][0]

    def events(self, project, token=None, **options):
        """The stream that a page would open."""
        return websocket.create_connection(
            f"ws://{self.host}/events?project={project}&token={token or self.token}",
            timeout=PATIENCE, http_no_proxy=["*"], **options)


class Browser:
    """With the screen of a small laptop."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options)
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", dict(
            width=1366, height=768, deviceScaleFactor=1, mobile=False))
        self.open, self.run = self.driver.get, self.driver.execute_script

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE, 0.02).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector)

    def expect(self, selector, text):
        self.until(lambda: any(text in found for found in self.texts(selector)))

    def type(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def rows(self):
        return [row.split("\t") for row in self.texts(".rows tbody tr")]

    def drawn_edges(self):
        return {tuple(pair) for pair in self.run(
            f"return {GRAPH}?.edges().map(e => [e.source().id(), e.target().id()]) ?? []")}

    def drawn_genes(self):
        """Each with its place."""
        return dict(self.run(f"return {GRAPH}.nodes().map(n => [n.id(), n.position()])"))

    def click_edge(self, regulator, target):
        """With the mouse, on the canvas."""
        x, y = self.run(f"""
            const cy = {GRAPH}, box = cy.container().getBoundingClientRect();
            const middle = cy.getElementById(arguments[0]).renderedMidpoint();
            return [box.x + middle.x, box.y + middle.y]""", f"{regulator}\t{target}")
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", dict(
                type=kind, x=x, y=y, button="left", clickCount=1))

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]
