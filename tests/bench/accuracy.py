"""AUPR of methods on the benchmark sets.

usage: accuracy.py [DATA_FOLDER [METHOD...]]

Each set is a folder with expression.tsv.gz, gold.tsv and perhaps regulators.txt and samples.tsv.
"""
import io
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

from harness import BIN, ROOT
from score import score


def measure(folder, *options):
    if (folder / "regulators.txt").exists():
        options += ("--regulators", folder / "regulators.txt")
    start = time.perf_counter()
    done = subprocess.run(
        [BIN / "silence", "infer", folder / "expression.tsv.gz", "--genes-in", "columns", "--top",
         "all", "--transform", "none", "--quarantine", "off", *options],
        capture_output=True, check=True)
    seconds = time.perf_counter() - start
    edges = pd.read_csv(io.BytesIO(done.stdout), sep="\t", dtype={"regulator": str, "target": str})
    return f"{score(edges, folder)[0]:.4f} ({seconds:.1f} s)"


if __name__ == "__main__":
    methods = sys.argv[2:] or ["live", "consensus"]
    print("set", *methods, sep="\t")
    data = Path(sys.argv[1]) if sys.argv[1:] else ROOT.parent / "shared/data"
    for table in sorted(data.glob("*/expression.tsv.gz")):
        folder = table.parent
        for sheet in (None, *folder.glob("samples.tsv")):
            labels = ("--samples", sheet) if sheet else ()
            print(folder.name + (", labelled" if sheet else ""),
                  *(measure(folder, "--method", method, *labels) for method in methods),
                  sep="\t", flush=True)
