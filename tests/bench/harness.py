"""A scratch daemon, a stopwatch and one table of results for the benchmarks."""
import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SILENCED_BIN", ROOT / "build" / "bin"))
DRIVERS = ROOT / "build" / "tests"
sys.path.insert(0, str(ROOT / "tests" / "reference"))
QUICK = bool(os.environ.get("SILENCED_BENCH_QUICK"))

HEADINGS = ("what", "input", "ours", "peer or limit", "theirs", "ratio", "target", "")
WIDTHS = (34, 26, 11, 30, 11, 8, 7, 0)


def print_row(*cells):
    print(" ".join(f"{cell:{width}}" for cell, width in zip(cells, WIDTHS)).rstrip(), flush=True)


def report(what, size, ours, peer, theirs, target=2, unit="ms"):
    """One row. Less is better, so the ratio is theirs / ours; for a limit, `target` is 1."""
    def shown(value):
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"

    ratio = theirs / ours if ours else float("inf")
    print_row(what, size, shown(ours), peer, shown(theirs),
              f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.2f}x",
              f"{target:g}x" if target else "", "MISSED" if ratio < target else "")


def fresh_seed():
    return secrets.randbits(32)


def timed(function, *arguments, **options):
    """The function's result, and its wall time in milliseconds."""
    start = time.perf_counter()
    result = function(*arguments, **options)
    return result, 1000 * (time.perf_counter() - start)


def run(*command):
    """A command's output, and its wall time in milliseconds."""
    done, milliseconds = timed(subprocess.run, [*map(str, command)], capture_output=True)
    if done.returncode != 0:
        sys.exit(done.stderr.decode())
    return done.stdout.decode(), milliseconds


def silence(*arguments):
    return run(BIN / "silence", *arguments)


def cost(*arguments):
    """The milliseconds and peak megabytes of a `silence` command."""
    # Through `time`, since a child of this process would inherit its peak.
    with tempfile.NamedTemporaryFile("r") as peak:
        spent = run("time", "-f", "%M", "-o", peak.name, BIN / "silence", *arguments)[1]
        return spent, int(peak.read()) * 1024 / 1e6


def report_growth(what, size, usual, tenfold):
    """Costs of a job and of ten times the work. A unit may cost half as much again, for caches."""
    for unit, before, after in zip(("ms", "MB"), usual, tenfold):
        report(what, size, after / 10, "a tenth of the work", before, 0.67, unit)


def has_r(package):
    """Whether R has this package. Says so if not."""
    found = shutil.which("Rscript") and subprocess.run(
        ["Rscript", "-e", f"library({package})"], capture_output=True).returncode == 0
    if not found:
        print(f"skipped R's {package}, which is not installed")
    return found


class Daemon:
    def __init__(self, folder, data):
        self.folder, self.data, self.endpoint = folder, data, f"ipc://{folder}/socket"
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [BIN / "silenced", "--data", self.data, "--listen", self.endpoint],
            stderr=subprocess.DEVNULL)

    def silence(self, *arguments):
        return silence("--endpoint", self.endpoint, *arguments)

    def create(self, genes, regulators, *options):
        """The project "p", whose regulators are the first genes."""
        if regulators < len(genes):
            (self.folder / "regulators.txt").write_text("\n".join(genes[:regulators]))
            options += ("--regulators", self.folder / "regulators.txt")
        self.silence("create", "p", *options)

    def status(self, project):
        return json.loads(self.silence("status", project, "--json")[0])

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def disk_folder():
    """Under the build folder, since /tmp may be in memory, where a sync costs nothing."""
    return tempfile.TemporaryDirectory(dir=BIN.parent)


@contextlib.contextmanager
def daemon():
    with disk_folder() as data, tempfile.TemporaryDirectory() as folder:
        running = Daemon(Path(folder), data)
        try:
            yield running
        finally:
            running.process.terminate()
            running.process.wait()


def gene_names(count):
    return [f"g{i}" for i in range(count)]


def write_table(path, values, genes, first=0):
    """One experiment a row, named e<first> and so on."""
    row_format = "e%d" + "\t%.6f" * len(genes) + "\n"
    with open(path, "w") as out:
        out.write("\t".join(["sample", *genes]) + "\n")
        for index, row in enumerate(values, first):
            out.write(row_format % (index, *row.tolist()))
    return path
