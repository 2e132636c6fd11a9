"""TIGRESS beside scikit-learn's LARS, and CLR and ARACNE beside R's parmigene, on one thread each.

usage: dependency.py

Our time is that of the whole command, with reading the file. The peers start from memory, and are
timed on a sample of the work, as all would take hours. parmigene estimates information from nearest
neighbours, so its CLR and ARACNE are also timed, and checked against ours, on our information.
"""
import io
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import lars_path_gram
from sklearn.metrics import mutual_info_score
from threadpoolctl import threadpool_limits

from harness import BIN, QUICK, has_r, report, run, write_table
from tigress import draw_halves

EXPERIMENTS, GENES, REGULATORS = (805, 1100, 50) if QUICK else (805, 4511, 334)
RESAMPLES, STEPS, ALPHA = 200, 5, 0.2
SAMPLED_TARGETS = 1000
# parmigene takes no regulator list.
SQUARE_GENES = 1000
SAMPLED_GENES = 50

PARMIGENE = """
library(parmigene)
words <- commandArgs(TRUE)
load <- function(name, rows) matrix(readBin(name, "double", file.size(name) / 8), rows)
values <- load("values", as.integer(words[1]))
mi <- load("mi", as.integer(words[2]))
seconds <- function(work) system.time(work)[["elapsed"]]
cat(seconds(knnmi.all(values)), seconds(context <- clr(mi)), seconds(direct <- aracne.m(mi, 0.15)))
writeBin(sqrt(c(context)), "clr")
writeBin(c(direct), "aracne")
"""


class Table:
    def __init__(self, folder, values, regulators):
        self.genes = [f"g{i}" for i in range(values.shape[1])]
        self.regulators = self.genes[:regulators]
        listed = folder / f"regulators{regulators}.txt"
        listed.write_text("\n".join(self.regulators))
        self.command = [
            BIN / "silence", "infer", write_table(listed.with_suffix(".tsv"), values, self.genes),
            "--regulators", listed, "--transform", "none", "--threads", "1", "--method"]

    def seconds(self, *arguments):
        return run(*self.command, *arguments)[1] / 1000

    def scores(self, *arguments):
        """Genes x regulators."""
        done = subprocess.run([*self.command, *arguments, "--top", "all"], capture_output=True,
                              check=True)
        edges = pd.read_csv(io.BytesIO(done.stdout), sep="\t")
        return edges.pivot(index="target", columns="regulator", values="score").reindex(
            index=self.genes, columns=self.regulators).fillna(0).to_numpy()


def compare_tigress(folder, values):
    """scikit-learn too shares each half's Gram matrix among the targets."""
    table = Table(folder, values, REGULATORS)
    unit = (values - values.mean(0)) / values.std(0)
    halves = list(draw_halves(EXPERIMENTS, REGULATORS, 2, ALPHA, seed=1))
    areas = np.zeros((SAMPLED_TARGETS, REGULATORS))
    start = time.perf_counter()
    for rows, factors in halves:
        half = unit[rows, :REGULATORS + SAMPLED_TARGETS]
        half -= half.mean(0)
        x = half[:, :REGULATORS] * factors
        gram = x.T @ x
        for area, moments in zip(areas, half[:, REGULATORS:].T @ x):
            active = lars_path_gram(moments, gram, n_samples=len(rows), max_iter=STEPS,
                                    return_path=False)[1]
            area[active] += STEPS - np.arange(len(active))
    theirs = (time.perf_counter() - start) * GENES / SAMPLED_TARGETS * RESAMPLES / len(halves)
    ours = table.scores("tigress", "--option", "resamples=2")[REGULATORS:][:SAMPLED_TARGETS]
    # scikit-learn spends a step when a coefficient changes sign, which Efron's LARS does not.
    agreeing = np.isclose(ours, areas / len(halves) / STEPS).all(1).mean()
    assert agreeing > 0.99, agreeing
    report(f"tigress, {RESAMPLES} resamples", f"{REGULATORS}x{GENES}",
           table.seconds("tigress", "--option", f"resamples={RESAMPLES}"),
           "scikit-learn (scaled)", theirs, unit="s")


def compare_information(folder, values):
    table = Table(folder, values, SQUARE_GENES)
    sample = values[:, :SAMPLED_GENES]
    sample.tofile(folder / "values")
    table.scores("mi").tofile(folder / "mi")
    printed = subprocess.check_output(
        ["Rscript", "-e", PARMIGENE.strip(), str(SAMPLED_GENES), str(SQUARE_GENES)], cwd=folder,
        env=dict(os.environ, OMP_NUM_THREADS="1"))
    neighbours, *steps = map(float, printed.split())
    bins = sample.argsort(0).argsort(0).T * round(EXPERIMENTS ** (1 / 3)) // EXPERIMENTS
    start = time.perf_counter()
    for i, j in zip(*np.triu_indices(SAMPLED_GENES, 1)):
        mutual_info_score(bins[i], bins[j])
    binned = time.perf_counter() - start
    scale = SQUARE_GENES * (SQUARE_GENES - 1) / (SAMPLED_GENES * (SAMPLED_GENES - 1))

    for method, step in zip(("clr", "aracne"), steps):
        ours, theirs = table.scores(method).ravel(), np.fromfile(folder / method)
        # parmigene's CLR leaves out the root, which R took above, and has its own backgrounds.
        assert np.corrcoef(ours, theirs)[0, 1] > 0.999, np.corrcoef(ours, theirs)
        seconds = min(table.seconds(method) for _ in range(3))
        for peer, first in ("parmigene", neighbours), ("with scikit-learn", binned):
            report(method, f"{SQUARE_GENES}x{SQUARE_GENES}", seconds, f"{peer} (scaled)",
                   first * scale + step, unit="s")


def main():
    random = np.random.default_rng()
    values = random.normal(size=(EXPERIMENTS, GENES))
    values += random.normal(size=(EXPERIMENTS, 20)) @ random.normal(size=(20, GENES)) / 4
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        compare_tigress(Path(folder), values)
        if has_r("parmigene"):
            compare_information(Path(folder), values[:, :SQUARE_GENES])


if __name__ == "__main__":
    main()
