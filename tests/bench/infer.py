"""`silence infer`, from a file to the top edges, beside pandas with NumPy and R's corpcor.

usage: infer.py [FOLDER]   (a real data set: expression.tsv.gz and regulators.txt)

Our time is the whole command's; the peers' start and imports are not timed.
"""
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

import harness
import baseline

CORPCOR = """
start <- Sys.time()
x <- as.matrix(read.delim(commandArgs(TRUE)[1], colClasses = "numeric"))
partial <- corpcor::pcor.shrink(x, verbose = FALSE)
cat(1000 * as.numeric(Sys.time() - start, units = "secs"))
"""


def with_pandas(table, listed):
    frame = pd.read_csv(table, sep="\t")
    frame = frame.set_index("sample") if "sample" in frame else frame
    regulates = frame.columns.isin(listed.read_text().split())
    values = frame.to_numpy()[:, np.argsort(~regulates, kind="stable")]
    values -= values.mean(axis=0)
    variance = np.einsum("ij,ij->j", values, values) / (len(values) - 1)
    return baseline.top_edges(values[:, :regulates.sum()].T @ values, variance)


def ours(table, *options):
    return median(harness.silence("infer", table, "--transform", "none", *options)[1]
                  for _ in range(5))


def beside_pandas(name, table, listed):
    theirs = median(harness.timed(with_pandas, table, listed)[1] for _ in range(3))
    harness.report("infer", name, ours(table, "--regulators", listed), "pandas with NumPy", theirs,
                   target=5)


def main(real):
    with tempfile.TemporaryDirectory() as scratch:
        genes = harness.gene_names(20_000)
        values = baseline.synthetic(len(genes), 800, harness.fresh_seed())
        Path(scratch, "list").write_text("\n".join(genes[:1639]))
        beside_pandas("1639x20000", harness.write_table(Path(scratch, "t.tsv"), values, genes),
                      Path(scratch, "list"))
    table = real / "expression.tsv.gz"
    if not table.exists():
        return print(f"skipped {table}, which is not here")
    beside_pandas(real.name, table, real / "regulators.txt")
    if not shutil.which("Rscript"):
        return print("skipped corpcor: R is not installed")
    theirs = float(harness.run("Rscript", "-e", CORPCOR, table)[0])
    harness.report("infer, no regulator list", real.name, ours(table), "corpcor", theirs, 10)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else harness.ROOT.parent / "shared/data/bsubtilis")
