"""genie3 and boosting beside scikit-learn and ranger, on one core; then threads and memory.

usage: forests.py [genie3] [boosting] [threads] [memory]   (default: all)

Full runs would take the peers days, so both sides grow fewer trees, and the figure is processor
time for one tree. Ours is a whole `silence infer` over every target, reading included. The peers
are timed on a few targets, less the time of a fit with one tree, so their set-up is free.
"""
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.ensemble import (GradientBoostingRegressor, HistGradientBoostingRegressor,
                              RandomForestRegressor)
from threadpoolctl import threadpool_limits

from harness import BIN, QUICK, gene_names, has_r, report, write_table

# Experiments, predictors, our trees a target, and the peers'.
SHAPES = [(805, 334, 25, 30)] + ([] if QUICK else [(5000, 1000, 2, 4)])
PEER_TARGETS = 2
RANGER = """
a <- commandArgs(TRUE); n <- as.integer(a[-1])
v <- matrix(readBin(a[1], "double", n[1] * (n[2] + 1)), n[1], byrow = TRUE)
colnames(v) <- seq_len(ncol(v))
invisible(loadNamespace("ranger"))
fit <- function(target, trees) system.time(ranger::ranger(
  x = v[, -target], y = v[, target], num.trees = trees, mtry = floor(sqrt(n[2])),
  min.node.size = 1, importance = "impurity", write.forest = FALSE, oob.error = FALSE,
  num.threads = 1, verbose = FALSE))[["user.self"]]
cat(mean(sapply(seq_len(n[4]), function(t) fit(t, n[3] + 1) - fit(t, 1))) / n[3])
"""


@dataclass
class Cost:
    wall: float
    processor: float
    megabytes: float


def generate(experiments, genes):
    random = np.random.default_rng()
    values = random.normal(size=(experiments, genes))
    values += random.normal(size=(experiments, 20)) @ random.normal(size=(20, genes)) / 4
    return (values / values.std(0)).round(6)


def table(folder, values):
    return write_table(folder / "table.tsv", values, gene_names(values.shape[1]))


def silence(*arguments):
    done = subprocess.run(["/usr/bin/time", "-f", "%e %U %S %M", BIN / "silence",
                           *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    wall, user, system, kilobytes = map(float, done.stderr.split()[-4:])
    return Cost(wall, user + system, kilobytes * 1024 / 1e6)


def infer(path, method, trees, *arguments, threads=1):
    return silence("infer", path, "--transform", "none", "--quarantine", "off", "--method", method,
                   "--option", f"trees={trees}", "--threads", threads, *arguments)


def scikit(make, values, trees):
    def fit(target, count):
        others = np.delete(values, target, axis=1)
        start = time.process_time()
        make(count).fit(others, values[:, target])
        return time.process_time() - start

    with threadpool_limits(1):
        return mean(fit(t, trees + 1) - fit(t, 1) for t in range(PEER_TARGETS)) / trees


def ranger(folder, values, trees):
    values.tofile(folder / "values")
    (folder / "fit.R").write_text(RANGER)
    sizes = len(values), values.shape[1] - 1, trees, PEER_TARGETS
    return float(subprocess.check_output(
        ["Rscript", folder / "fit.R", folder / "values", *map(str, sizes)]))


def forest_peers(folder, values, trees):
    def forest(count):
        return RandomForestRegressor(count, max_features="sqrt")

    peers = {"scikit-learn": scikit(forest, values, trees)}
    if has_r("ranger"):
        peers["ranger"] = ranger(folder, values, trees)
    return peers


def boosting_peers(_folder, values, trees):
    def exact(count):
        return GradientBoostingRegressor(n_estimators=count, learning_rate=0.01, max_depth=3,
                                         max_features=0.1, subsample=0.9)

    def binned(count):
        return HistGradientBoostingRegressor(max_iter=count, learning_rate=0.01, max_depth=3,
                                             min_samples_leaf=1, early_stopping=False)

    return {"scikit-learn": scikit(exact, values, trees),
            "scikit-learn, histograms": scikit(binned, values, 5 * trees)}


def compare(folder, method, peers):
    """Boosting cannot stop within 25 trees, so every target gets them all."""
    for experiments, predictors, trees, peer_trees in SHAPES:
        values = generate(experiments, predictors + 1)
        ours = infer(table(folder, values), method, trees).processor / (trees * (predictors + 1))
        theirs = peers(folder, values, peer_trees)
        fastest = min(theirs, key=theirs.get)
        report(f"{method}, a tree", f"{experiments} of {predictors} predictors", 1000 * ours,
               fastest, 1000 * theirs[fastest], 10 if method == "genie3" else 2)


def threads(folder):
    path = table(folder, generate(805, 335))
    one, two = (min(infer(path, "genie3", 30, threads=count).wall for _ in range(3))
                for count in (1, 2))
    report("genie3, two threads", "805 of 334 predictors", two, "one thread", one, 1.8, "s")


def memory(folder):
    values = generate(805, 4511)
    path = table(folder, values)
    (folder / "regulators").write_text("".join(f"g{i}\n" for i in range(334)))
    idle = silence("methods").megabytes
    for name, arguments in (("334", ["--regulators", folder / "regulators"]), ("4511", [])):
        used = infer(path, "genie3", 1, *arguments, threads=2).megabytes - idle
        report("genie3, memory beyond idle", f"{name}x4511", used, "three times the data",
               3 * values.nbytes / 1e6, 1, "MB")


def main():
    parts = {"genie3": lambda folder: compare(folder, "genie3", forest_peers),
             "boosting": lambda folder: compare(folder, "boosting", boosting_peers),
             "threads": threads, "memory": memory}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
