"""`silence evaluate` beside pandas and scikit-learn, on every ordered pair of a random network.

usage: evaluate.py [GENES]   (default 2,000, which is 4 million edges)
"""
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

import harness


def write_case(folder, genes):
    """Edges best first, as `silence infer` writes them, and four true edges a gene."""
    random = np.random.default_rng()
    pairs = random.permutation(np.flatnonzero(~np.eye(genes, dtype=bool)))
    scores = np.sort(random.integers(10**12, size=len(pairs)))[::-1]
    true = pairs[np.unique((len(pairs) * random.random(4 * genes) ** 4).astype(int))]
    (folder / "gold.tsv").write_text("".join(f"G{p // genes}\tG{p % genes}\n" for p in true))
    with open(folder / "edges.tsv", "w") as out:
        out.write("regulator\ttarget\tscore\n")
        for part in np.array_split(np.column_stack([*divmod(pairs, genes), scores]), 100):
            out.write("G%d\tG%d\t0.%012d\n" * len(part) % tuple(part.ravel().tolist()))


def with_pandas(folder):
    """Joins by integer codes, which is several times faster than by names."""
    edges = pd.read_csv(folder / "edges.tsv", sep="\t",
                        dtype={"regulator": "category", "target": "category"})
    gold = pd.read_csv(folder / "gold.tsv", sep="\t", header=None)
    genes = edges.target.cat.categories

    def codes(names):
        return pd.Categorical(names, categories=genes).codes

    truth = np.zeros((len(genes), len(genes)), dtype=bool)
    truth[codes(gold[0]), codes(gold[1])] = True
    labels = truth[codes(edges.regulator), codes(edges.target)]
    return average_precision_score(labels, edges.score), roc_auc_score(labels, edges.score)


def with_silence(folder):
    result = json.loads(harness.silence(
        "evaluate", folder / "edges.tsv", "--gold", folder / "gold.tsv", "--json")[0])
    return result["aupr"], result["auroc"]


def main():
    genes = int(sys.argv[1]) if len(sys.argv) > 1 else 300 if harness.QUICK else 2000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_case(folder, genes)
        ours, our_time = harness.timed(with_silence, folder)
        theirs, their_time = harness.timed(with_pandas, folder)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    harness.report("evaluate", f"{genes * (genes - 1):,} edges", our_time,
                   "pandas and scikit-learn", their_time)


if __name__ == "__main__":
    main()
