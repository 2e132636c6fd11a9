"""Times sending the same experiments from Python and with `silence send`, side by side.

The command's time includes its start and reading the file; Python starts from memory.
"""
import runpy
import sys
import tempfile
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
    values = np.random.default_rng().normal(8, size=(experiments, len(genes))).round(6)
    return values, harness.write_table(folder / "table.tsv", values, genes)


def sparse(folder, experiments, genes):
    random = np.random.default_rng()
    counts = scipy.sparse.random(experiments, len(genes), 0.05, "csr", np.int32, random,
                                 lambda size: random.integers(1, 20, size))
    scipy.io.mmwrite(folder / "matrix.mtx", counts.T.tocoo())
    (folder / "genes.tsv").write_text("".join(f"{gene}\t{gene}\n" for gene in genes))
    (folder / "barcodes.tsv").write_text("".join(f"e{i}\n" for i in range(experiments)))
    return counts, folder


def measure(silenced, make, experiments, width):
    genes = harness.gene_names(width)
    ids = [f"e{i}" for i in range(experiments)]
    python, command = [], []
    with harness.daemon() as daemon, tempfile.TemporaryDirectory() as folder:
        values, path = make(Path(folder), experiments, genes)
        with silenced.Client(daemon.endpoint) as client:
            for _ in range(REPEATS):
                client.create("p", genes[:REGULATORS], transform="log")
                python.append(harness.timed(client.send, "p", values, genes=genes, ids=ids)[1])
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
    for make, experiments, genes in ((dense, 1000, 20_000), (dense, 100_000, 30),
                                     (sparse, 5000, 20_000)):
        experiments //= 50 if harness.QUICK else 1
        python, command = measure(silenced, make, experiments, genes)
        harness.report(f"Python send, {make.__name__}", f"{experiments} of {genes} genes", python,
                       "silence send", command, 0.5)


if __name__ == "__main__":
    main()
