"""The Python client's calls at two sizes, ten times apart, and a burst of single experiments."""
import runpy
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

import harness

STORED, GENES, REGULATORS = (30, 50, 10) if harness.QUICK else (100, 1000, 100)
BURST = 50
QUERIES = {"status": (), "edges": ("all",), "explain": ("g0", "g1"), "history": (),
           "experiments": (), "pins": (), "jobs": ()}


def measure(silenced, experiments, count):
    genes = harness.gene_names(count)
    values = np.random.default_rng().normal(8, 1, (experiments + BURST, count))
    with harness.daemon() as daemon, silenced.Client(daemon.endpoint) as client:
        def send(first, end):
            client.send("p", values[first:end], genes=genes,
                        ids=[f"e{i}" for i in range(first, end)])

        def burst():
            for index in range(experiments, len(values)):
                send(index, index + 1)
            client.wait("p")

        client.create("p", genes[:REGULATORS])
        send(0, experiments)
        client.wait("p")
        times = {name: median(harness.timed(getattr(client, name), "p", *arguments)[1]
                              for _ in range(3)) for name, arguments in QUERIES.items()}
        return times | {f"burst of {BURST}": harness.timed(burst)[1]}


def main():
    install = runpy.run_path(str(harness.ROOT / "tests/python/installation.py"))["install"]
    with tempfile.TemporaryDirectory() as folder:
        sys.path.insert(0, str(install(Path(folder))))
        import silenced
    usual = measure(silenced, STORED, GENES)
    for experiments, genes in (10 * STORED, GENES), (STORED, 10 * GENES):
        for name, spent in measure(silenced, experiments, genes).items():
            harness.report_growth(f"Python {name}", f"{experiments} of {genes} genes",
                                  [usual[name]], [spent])


if __name__ == "__main__":
    main()
