"""A scratch daemon and a stopwatch for the benchmarks."""
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SILENCED_BIN", ROOT / "build" / "bin"))
sys.path.insert(0, str(ROOT / "tests" / "reference"))


class Daemon:
    def __init__(self, folder, process, endpoint):
        self.folder, self.process, self.endpoint = folder, process, endpoint

    def silence(self, *arguments):
        """Runs the command, and returns its output and its wall time in milliseconds."""
        command = [BIN / "silence", "--endpoint", self.endpoint, *map(str, arguments)]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return done.stdout, 1000 * (time.perf_counter() - start)

    def status(self, project):
        return json.loads(self.silence("status", project, "--json")[0])

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


@contextlib.contextmanager
def daemon():
    # Under the build folder, since /tmp may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=BIN.parent) as data, \
            tempfile.TemporaryDirectory() as folder:
        endpoint = f"ipc://{folder}/socket"
        process = subprocess.Popen([BIN / "silenced", "--data", data, "--listen", endpoint],
                                   stderr=subprocess.DEVNULL)
        try:
            yield Daemon(Path(folder), process, endpoint)
        finally:
            process.terminate()
            process.wait()


def write_table(path, values, genes, first=0):
    """One experiment a row, named e<first> and so on."""
    row_format = "e%d" + "\t%.6f" * len(genes) + "\n"
    with open(path, "w") as out:
        out.write("\t".join(["sample", *genes]) + "\n")
        for index, row in enumerate(values, first):
            out.write(row_format % (index, *row))
    return path
