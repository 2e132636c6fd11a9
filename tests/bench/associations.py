"""Spearman, mutual information and S11 beside SciPy, scikit-learn and NumPy.

usage: associations.py   (needs a build with SILENCED_TESTS)

Each side goes from a matrix in memory to one of genes x regulators, and the results must agree.
scikit-learn gets its bins for free, and is timed on a sample of pairs, as all would take minutes.
"""
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import mutual_info_score

import harness

EXPERIMENTS, GENES, REGULATORS = (200, 600, 50) if harness.QUICK else (805, 4511, 334)
SAMPLED_PAIRS = 1000


def ours(step, values):
    with tempfile.TemporaryDirectory() as name:
        files = Path(name, "values"), Path(name, "result")
        values.tofile(files[0])
        # Lets the idle threads of NumPy's BLAS stop spinning.
        time.sleep(0.5)
        printed = subprocess.check_output([harness.DRIVERS / "time_associations", step,
                                           *map(str, (*values.shape, REGULATORS)), *files])
        return np.fromfile(files[1]).reshape(GENES, REGULATORS), float(printed)


def timed(run, repeats=3):
    results, times = zip(*(harness.timed(run) for _ in range(repeats)))
    return results[0], median(times)


def correlate(columns):
    unit = columns - columns.mean(0)
    unit /= np.linalg.norm(unit, axis=0)
    return unit.T @ unit[:, :REGULATORS]


def s11(g):
    """The formula, with the diagonal of the product taken without the product."""
    top = g - np.eye(len(g))
    top[np.diag_indices_from(top)] += np.einsum("ik,ki->i", top, g)
    s = top @ np.linalg.inv(g)
    np.fill_diagonal(s, 0)
    return s


def s11_by_blocks(g):
    """The same result from only the regulators' square, as we get it."""
    square = g[:REGULATORS]
    inverse = np.linalg.inv(square)
    s = np.empty_like(g)
    np.matmul(g[REGULATORS:], inverse, out=s[REGULATORS:])
    loops = np.einsum("ik,ki->i", square, square) - square.diagonal()
    s[:REGULATORS] = (loops - 1)[:, None] * inverse
    np.fill_diagonal(s, 0)
    return s


def compare(name, mine, peer, theirs, target=2):
    np.testing.assert_allclose(mine[0], theirs[0], rtol=1e-7, atol=1e-9)
    harness.report(name, f"{REGULATORS}x{GENES}", mine[1], peer, theirs[1], target)


def main():
    random = np.random.default_rng()
    values = random.normal(size=(EXPERIMENTS, GENES))
    values += random.normal(size=(EXPERIMENTS, 20)) @ random.normal(size=(20, GENES)) / 4
    compare("Spearman", ours("spearman", values), "SciPy and NumPy",
            timed(lambda: correlate(rankdata(values, axis=0))))

    bins = ((rankdata(values.T, axis=1) - 0.5) * round(EXPERIMENTS ** (1 / 3))
            // EXPERIMENTS).astype(int)
    rows, columns = random.integers((GENES, REGULATORS), size=(SAMPLED_PAIRS, 2)).T
    sample, spent = timed(
        lambda: [mutual_info_score(bins[i], bins[j]) for i, j in zip(rows, columns)], 3)
    pairs = GENES * REGULATORS - REGULATORS * (REGULATORS + 1) // 2
    information, our_time = ours("mi", values)
    compare("Mutual information", (information[rows, columns], our_time),
            "scikit-learn (scaled)",
            (sample, spent * pairs / SAMPLED_PAIRS), 10)

    g = correlate(values)
    padded = np.eye(GENES)
    padded[:, :REGULATORS] = g
    silenced = ours("s11", values)
    compare("S11", silenced, "NumPy by blocks", timed(lambda: s11_by_blocks(g)))
    compare("S11", silenced, "the formula in NumPy", timed(lambda: s11(padded)[:, :REGULATORS], 1))


if __name__ == "__main__":
    main()
