"""Runs the real programs in a scratch folder, on a socket of their own."""
import json
import os
import queue
import signal
import subprocess
import threading
import time
from pathlib import Path

import networks

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SILENCED_BIN", ROOT / "build/bin")).resolve()
PATIENCE = 60  # seconds; only a broken program takes this long
PLAIN = ("--transform", "none", "--quarantine", "off")


def until(condition):
    """Returns the first true value that `condition` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


class Lab:
    """A scratch folder with at most one daemon. Ends every process that it started."""

    def __init__(self, folder):
        self.folder = folder
        self.socket = folder / "socket"
        self.endpoint = f"ipc://{self.socket}"
        self.data = folder / "data"
        self.log = folder / "daemon.log"
        self.environment = dict(
            os.environ, SILENCE_ENDPOINT=self.endpoint, HOME=str(folder), TMPDIR=str(folder),
            PATH=f"{BIN}:{os.environ['PATH']}")
        self.daemon = None
        self.processes = []
        self.files = 0

    def spawn(self, program, *arguments, **options):
        streams = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process = subprocess.Popen(
            [BIN / program, *map(str, arguments)], env=self.environment, cwd=self.folder,
            text=True, **{**streams, **options})
        self.processes.append(process)
        return process

    def run(self, program, *arguments, status=0, **options):
        process = self.spawn(program, *arguments, **options)
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def silence(self, *arguments, **options):
        return self.run("silence", *arguments, **options)

    def refusal(self, *arguments, status=1):
        """The message of a command that must fail and print no data."""
        result = self.silence(*arguments, status=status)
        assert result.stdout == ""
        return result.stderr

    def start(self, **settings):
        """Starts the daemon, with a configuration file only if there are settings."""
        arguments = ["--data", self.data, "--listen", self.endpoint]
        if settings:
            lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
            arguments += ["--config", self.write("".join(lines), "silenced.toml")]
        with self.log.open("a") as log:
            self.daemon = self.spawn("silenced", *arguments, stdout=log, stderr=log, umask=0)
        while self.spawn("silence", "list").wait(PATIENCE) != 0:
            assert self.daemon.poll() is None, self.log.read_text()

    def stop(self, how=signal.SIGTERM):
        self.daemon.send_signal(how)
        assert self.daemon.wait(PATIENCE) == (-how if how == signal.SIGKILL else 0)

    def restart(self, how=signal.SIGTERM, **settings):
        self.stop(how)
        self.start(**settings)

    def release_ended(self):
        """Lets go of the pipes of processes that have ended, for long tests."""
        self.processes = [process for process in self.processes if process.poll() is None]

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def write(self, text, name=None):
        self.files += 1
        path = self.folder / (name or f"file{self.files}.tsv")
        path.write_text(text)
        return path

    def table(self, frame, name=None):
        """A file with one named experiment a row."""
        return self.write(frame.to_csv(sep="\t", index_label="sample", na_rep="NA"), name)

    def regulators(self, names):
        return ("--regulators", self.write("\n".join(names) + "\n"))

    def create(self, *options):
        self.silence("create", "p", *options)

    def send(self, frame, *options):
        """Sends and waits; returns the messages."""
        return self.silence("send", "p", self.table(frame), "--wait", *options).stderr

    def status(self):
        return json.loads(self.silence("status", "p", "--json").stdout)

    def edges(self, top="all"):
        return networks.parse(self.silence("edges", "p", "--top", top).stdout)

    def jobs(self):
        return json.loads(self.silence("job", "list", "p", "--json").stdout)["jobs"]

    def infer(self, *arguments):
        return networks.parse(self.silence("infer", *arguments, "--top", "all").stdout)


class Watcher:
    """`silence watch p --json`, and the mirror that a script would keep from its lines."""

    def __init__(self, lab, *options):
        self.process = lab.spawn("silence", "watch", "p", "--json", *options)
        self.lines = queue.Queue()
        self.edges = {}
        self.jobs = []
        self.snapshots = 0
        self.position = None
        threading.Thread(target=self.read, daemon=True).start()
        self.step()

    def read(self):
        for line in self.process.stdout:
            self.lines.put(line)
        self.lines.put(None)

    def step(self):
        line = self.lines.get(timeout=PATIENCE)
        assert line, self.process.stderr.read()
        event = json.loads(line)
        if event["type"] == "job":
            return self.jobs.append(event["job"])
        if event["type"] == "snapshot":
            self.edges = {}
            self.snapshots += 1
        else:
            assert (event["epoch"], event["revision"] - 1) == self.position
        self.position = (event["epoch"], event["revision"])
        for kind in ("edges", "entered", "left", "changed"):
            for edge in event.get(kind, ()):
                pair = (edge["regulator"], edge["target"])
                assert (pair in self.edges) == (kind in ("left", "changed"))
                self.edges[pair] = (edge["score"], edge["weight"])
                if kind == "left":
                    del self.edges[pair]

    def catch_up(self, status):
        while self.position[0] != status["epoch"] or self.position[1] < status["revision"]:
            self.step()
