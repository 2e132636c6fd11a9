"""`silence evaluate` beside pandas and scikit-learn, on every ordered pair of a random network.

usage: evaluate.py [GENES]   (default 5,000, which is 25 million edges)
"""
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from harness import BIN


def write_case(folder, genes):
    """Edges best first, as `silence infer` writes them, and four true edges a gene."""
    random = np.random.default_rng(0)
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
    command = [BIN / "silence", "evaluate", "edges.tsv", "--gold", "gold.tsv", "--json"]
    result = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    return result["aupr"], result["auroc"]


def timed(run, folder):
    start = time.perf_counter()
    return run(folder), time.perf_counter() - start


def main():
    genes = int(sys.argv[1]) if len(sys.argv) > 1 else 5000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_case(folder, genes)
        ours, our_time = timed(with_silence, folder)
        theirs, their_time = timed(with_pandas, folder)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    print(f"{genes * (genes - 1):,} edges: silence {our_time:.2f} s and {megabytes:,.0f} MB, "
          f"pandas and scikit-learn {their_time:.2f} s, {their_time / our_time:.1f}x")


if __name__ == "__main__":
    main()
