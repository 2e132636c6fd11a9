"""Times sending the same experiments from Python and with `silence send`, side by side.

The command's time includes its start and reading the file; Python starts from memory.
"""
import runpy
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import scipy.io
import scipy.sparse

import harness

REPEATS = 3
# Few, so that refreshes leave the cores to the senders.
REGULATORS = 10


def dense(folder, experiments, genes):
    values = np.random.default_rng(0).normal(8, size=(experiments, len(genes))).round(6)
    return values, harness.write_table(folder / "table.tsv", values, genes)


def sparse(folder, experiments, genes):
    random = np.random.default_rng(0)
    counts = scipy.sparse.random(experiments, len(genes), 0.05, "csr", np.int32, random,
                                 lambda size: random.integers(1, 20, size))
    scipy.io.mmwrite(folder / "matrix.mtx", counts.T.tocoo())
    (folder / "genes.tsv").write_text("".join(f"{gene}\t{gene}\n" for gene in genes))
    (folder / "barcodes.tsv").write_text("".join(f"e{i}\n" for i in range(experiments)))
    return counts, folder


def measure(silenced, make, experiments, width):
    genes = [f"g{i}" for i in range(width)]
    ids = [f"e{i}" for i in range(experiments)]
    python, command = [], []
    with harness.daemon() as daemon, tempfile.TemporaryDirectory() as folder:
        values, path = make(Path(folder), experiments, genes)
        with silenced.Client(daemon.endpoint) as client:
            for _ in range(REPEATS):
                client.create("p", genes[:REGULATORS], transform="log")
                start = time.perf_counter()
                client.send("p", values, genes=genes, ids=ids)
                python.append(1000 * (time.perf_counter() - start))
                client.delete("p")
                client.create("p", genes[:REGULATORS], transform="log")
                command.append(daemon.silence("send", "p", path)[1])
                client.delete("p")
    return median(python), median(command)


def main():
    install = runpy.run_path(str(harness.ROOT / "tests/python/installation.py"))["install"]
    with tempfile.TemporaryDirectory() as folder:
        sys.path.insert(0, str(install(Path(folder))))
        import silenced
    print("data    experiments x genes  Python ms  command ms  relative speed")
    for make, experiments, genes in ((dense, 1000, 20_000), (dense, 100_000, 30),
                                     (sparse, 5000, 20_000)):
        python, command = measure(silenced, make, experiments, genes)
        print(f"{make.__name__:7} {experiments:11} x {genes:<6} {python:9.0f} {command:11.0f} "
              f"{command / python:15.2f}", flush=True)


if __name__ == "__main__":
    main()
