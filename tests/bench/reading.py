"""Times `silence inspect` on a large text table, beside `pandas.read_csv`.

usage: reading.py [GENES EXPERIMENTS]

`inspect` is a new process each time, and also applies the input rules to every value. Each side's
best time counts.
"""
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import harness

REPEATS = 1 if harness.QUICK else 2


def write(path, values, corner, prefixes):
    cell = "\t%d" if values.dtype.kind == "i" else "\t%.6f"
    row_format = prefixes[0] + "%d" + cell * values.shape[1] + "\n"
    headings = (f"{prefixes[1]}{i}" for i in range(values.shape[1]))
    with open(path, "w") as out:
        out.write("\t".join([corner, *headings]) + "\n")
        for index, row in enumerate(values):
            out.write(row_format % (index, *row.tolist()))


def measure(path):
    ours, theirs = [], []
    for _ in range(REPEATS):
        output, elapsed = harness.silence("inspect", "--json", path)
        ours.append(elapsed)
        frame, elapsed = harness.timed(pd.read_csv, path, sep="\t", index_col=0)
        theirs.append(elapsed)
        assert np.isclose(json.loads(output)["sum"], frame.to_numpy().sum(), rtol=1e-9)
    return ours, theirs


def main():
    genes, experiments = map(int, sys.argv[1:] or (20_000, 20 if harness.QUICK else 1_000))
    random = np.random.default_rng()
    means = random.lognormal(3, 2, (genes, 1))
    tables = {"decimals": random.normal(np.log2(1 + means), 1, (genes, experiments)),
              "counts": random.poisson(means, (genes, experiments))}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.tsv"
        for kind, values in tables.items():
            for axis, *layout in [("rows", values, "gene", "ge"),
                                  ("columns", values.T, "sample", "eg")]:
                write(path, *layout)
                ours, theirs = measure(path)
                harness.report(f"read {kind}, genes in {axis}", f"{experiments} of {genes} genes",
                               min(ours), "pandas.read_csv", min(theirs), 3)


if __name__ == "__main__":
    main()
