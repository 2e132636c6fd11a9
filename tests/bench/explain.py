"""Times `explain`, `edges --gene` and a job that compares two conditions.

usage: explain.py [REGULATORSxGENES...]

Times are of the whole command. The comparison runs at the first shape only, beside NumPy doing the
same solves and counts on values that are in memory.
"""
import sys
import time
from statistics import median

import harness
import baseline
import numpy as np

SHAPES = ["30x300"] if harness.QUICK else ["334x4511", "1639x20000"]
STORED = 800
REFERENCES = 20
PERMUTATIONS = 100


def numpy_weights(values, regulators):
    scaled = values - values.mean(axis=0)
    scaled /= scaled.std(axis=0, ddof=1)
    moments = scaled[:, :regulators].T @ scaled
    inverse = np.linalg.inv(moments[:, :regulators] + 2 * regulators * np.eye(regulators))
    weights = inverse @ moments
    weights[:, :regulators] = -inverse / np.diag(inverse)
    return weights


def numpy_seconds(values, regulators):
    start = time.perf_counter()
    random = np.random.default_rng()

    def difference(order):
        first, second = (numpy_weights(values[rows], regulators) for rows in np.split(order, 2))
        return first - second

    references = np.array([difference(random.permutation(STORED)) for _ in range(REFERENCES)])
    mean, scale = references.mean(axis=0), 128 / (references.std(axis=0) + 1e-12)
    for order in [np.arange(STORED), *(random.permutation(STORED) for _ in range(PERMUTATIONS))]:
        np.bincount((np.abs(difference(order) - mean) * scale).astype(int).ravel())
    return time.perf_counter() - start


def measure(shape, compare):
    regulators, count = map(int, shape.split("x"))
    values = baseline.synthetic(count, STORED, harness.fresh_seed())
    genes = harness.gene_names(count)
    with harness.daemon() as daemon:
        sheet = daemon.folder / "sheet.tsv"
        sheet.write_text("id\tdiet\n" + "".join(f"e{i}\t{'ab'[i % 2]}\n" for i in range(STORED)))
        daemon.create(genes, regulators, "--transform", "none")
        daemon.silence("send", "p", harness.write_table(daemon.folder / "t.tsv", values, genes),
                       "--samples", sheet, "--wait")
        best = daemon.silence("edges", "p", "--top", 1)[0].splitlines()[1].split()[:2]
        for name, command in {"explain, best edge": ("explain", "p", *best),
                              "explain, any pair": ("explain", "p", genes[1], genes[-1]),
                              "edges --gene": ("edges", "p", "--gene", best[0])}.items():
            milliseconds = median(daemon.silence(*command)[1] for _ in range(9))
            harness.report(name, shape, milliseconds, "the limit for a query", 20, 1)
        if compare:
            ours = (daemon.silence("job", "start", "p", "--tag", "diet=a", "--versus", "diet=b")[1]
                    + daemon.silence("job", "follow", "p", 1)[1]) / 1000
            theirs = numpy_seconds(values, regulators)
            harness.report("difference job", shape, ours, "NumPy", theirs, unit="s")


if __name__ == "__main__":
    for index, each in enumerate(sys.argv[1:] or SHAPES):
        measure(each, compare=index == 0)
