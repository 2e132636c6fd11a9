"""Generated expression data, and comparisons with the reference estimator."""
import io
import runpy
from pathlib import Path

import numpy as np
import pandas as pd

REFERENCE = Path(__file__).resolve().parents[1] / "reference"
PAIR = ["regulator", "target"]

oracle = runpy.run_path(str(REFERENCE / "estimator.py"))["edges"]


def generate(experiments, genes, seed=0, prefix="e"):
    """Experiments x genes. Each gene after the first tenth follows one of that tenth."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(experiments, genes))
    drivers = max(genes // 10, 1)
    values[:, drivers:] += 0.8 * values[:, np.arange(drivers, genes) % drivers]
    return pd.DataFrame(
        (values + 8).round(4), index=[f"{prefix}{i}" for i in range(experiments)],
        columns=[f"g{i}" for i in range(genes)])


def pieces(frame, count, seed=0):
    """The rows, shuffled and cut unevenly; each piece has the genes in another order."""
    random = np.random.default_rng(seed)
    cuts = np.sort(random.choice(np.arange(1, len(frame)), count - 1, replace=False))
    return [frame.iloc[rows, random.permutation(frame.shape[1])]
            for rows in np.split(random.permutation(len(frame)), cuts)]


def parse(text):
    assert text.startswith("regulator\ttarget\tscore\tweight\n")
    return pd.read_csv(io.StringIO(text), sep="\t", keep_default_na=False,
                       dtype=dict.fromkeys(PAIR, str), float_precision="round_trip")


def assert_same(actual, expected):
    """The same edges, best first, with values equal to 1e-8 of the largest."""
    assert len(actual) == len(expected) > 0
    assert actual["score"].is_monotonic_decreasing
    both = actual.merge(expected, on=PAIR, suffixes=("", "_expected"))
    assert len(both) == len(expected)
    for column in ("score", "weight"):
        wanted = both[f"{column}_expected"]
        assert np.abs((both[column] - wanted).to_numpy()).max() <= 1e-8 * wanted.abs().max()


def assert_mirrors(held, exact, top, tolerance=0.05):
    """`held` has all of the top K, nothing below 1.1 K, and values within the tolerance."""
    ranked = list(zip(exact["regulator"], exact["target"]))
    assert set(ranked[:top]) <= set(held) <= set(ranked[:top * 11 // 10])
    values = exact.set_index(PAIR).loc[list(held), ["score", "weight"]].to_numpy()
    np.testing.assert_allclose(list(held.values()), values, rtol=tolerance + 1e-8)
