"""Times `silence inspect` on a large text table, beside `pandas.read_csv`.

usage: reading.py [GENES EXPERIMENTS]

`inspect` is a new process each time, and also applies the input rules to every value. Each side's
first read of a freshly written file is shown, and then its best of three.
"""
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import harness

REPEATS = 3


def write(path, values, corner, prefixes):
    cell = "\t%d" if values.dtype.kind == "i" else "\t%.6f"
    row_format = prefixes[0] + "%d" + cell * values.shape[1] + "\n"
    headings = (f"{prefixes[1]}{i}" for i in range(values.shape[1]))
    with open(path, "w") as out:
        out.write("\t".join([corner, *headings]) + "\n")
        for index, row in enumerate(values):
            out.write(row_format % (index, *row.tolist()))


def seconds(read):
    start = time.perf_counter()
    result = read()
    return time.perf_counter() - start, result


def measure(path):
    command = [harness.BIN / "silence", "inspect", "--json", path]
    ours, theirs = [], []
    for _ in range(REPEATS):
        elapsed, output = seconds(lambda: subprocess.check_output(command))
        ours.append(elapsed)
        elapsed, frame = seconds(lambda: pd.read_csv(path, sep="\t", index_col=0))
        theirs.append(elapsed)
        assert np.isclose(json.loads(output)["sum"], frame.to_numpy().sum(), rtol=1e-9)
    return ours, theirs


def main():
    genes, experiments = map(int, sys.argv[1:] or (20_000, 1_000))
    random = np.random.default_rng()
    means = random.lognormal(3, 2, (genes, 1))
    tables = {"decimals": random.normal(np.log2(1 + means), 1, (genes, experiments)),
              "counts": random.poisson(means, (genes, experiments))}
    print("values    genes in    MB  first: silence  pandas  ratio  best: silence  pandas  ratio")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.tsv"
        for kind, values in tables.items():
            for axis, *layout in [("rows", values, "gene", "ge"),
                                  ("columns", values.T, "sample", "eg")]:
                write(path, *layout)
                ours, theirs = measure(path)
                print(f"{kind:9} {axis:8} {path.stat().st_size / 1e6:5.0f}", *(
                    f"{a:14.3f} {b:7.3f} {b / a:6.1f}"
                    for a, b in [(ours[0], theirs[0]), (min(ours), min(theirs))]), flush=True)


if __name__ == "__main__":
    main()
