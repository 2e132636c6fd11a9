"""`infer --bootstrap`, `infer --predict` and `enrich` beside NumPy, SciPy and scikit-learn.

Both sides read the same files and write a table. Python's imports are not timed.

usage: confidence.py [EXPERIMENTS GENES REGULATORS]   (default 805 4511 334)
"""
import contextlib
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import linalg, sparse, stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

import harness
from resampling import PER_SHUFFLE, PREDICTORS, benjamini_hochberg, rates

RESAMPLES, FOLDS, TOP, SETS = 20, 5, 10_000, 5000
USUAL = (100, 400, 40) if harness.QUICK else (805, 4511, 334)


def scores_of(values, count, as_evidence=False):
    """The live score in its leanest form, with the first `count` genes as regulators."""
    values = values - values.mean(axis=0)
    values /= np.sqrt(np.einsum("ij,ij->j", values, values) / (len(values) - 1))
    moments = values[:, :count].T @ values
    inverse = linalg.inv(moments[:, :count] + 2 * count * np.eye(count))
    weights = inverse @ moments
    weights[:, :count] = -inverse / np.diag(inverse)
    np.fill_diagonal(weights, 0)
    squares = np.einsum("ij,ij->j", weights, weights)
    scores = np.abs(weights) / np.sqrt((squares + 10 * squares.mean() / count) / (count + 10))
    if not as_evidence:
        return scores
    return scores, scores * np.maximum(1, np.abs(moments) / (2 * np.sqrt(len(values))))


def best(scores, count):
    return np.argpartition(scores.ravel(), -count)[-count:]


def bootstrap(folder, count):
    values = pd.read_csv(folder / "table.tsv", sep="\t", index_col=0).to_numpy()
    random = np.random.default_rng()
    depth = min(100_000, count * (values.shape[1] - 1))

    def networks(table, repeats):
        for _ in range(repeats):
            yield scores_of(table[random.integers(len(table), size=len(table))], count, True)

    edges = best(scores_of(values, count), depth)
    frequency, real = np.zeros(count * values.shape[1]), []
    for scores, evidence in networks(values, RESAMPLES):
        frequency[best(scores, TOP)] += 1 / RESAMPLES
        real.append(evidence.ravel()[edges])
    shuffles, shuffled_frequency = [], 0
    for _ in range(2 * RESAMPLES // PER_SHUFFLE):
        own, least = np.zeros(len(frequency)), np.inf
        for scores, evidence in networks(random.permuted(values, axis=0), PER_SHUFFLE):
            own[best(scores, TOP)] += 1 / (2 * RESAMPLES)
            least = np.minimum(least, evidence.ravel())
        shuffles.append(least[None, best(least, depth)])
        shuffled_frequency += np.sort(np.pad(own[own > 0], (depth, 0)))[-depth:]
    return pd.DataFrame({"edge": edges, "frequency": frequency[edges],
                         "shuffled_frequency": shuffled_frequency,
                         "fdr": rates(np.array(real), shuffles)}).nsmallest(TOP, "fdr")


def predict(folder, count):
    values = pd.read_csv(folder / "table.tsv", sep="\t", index_col=0).to_numpy()
    random = np.random.default_rng()
    errors = np.zeros((3, values.shape[1]))
    for training, held in KFold(FOLDS, shuffle=True, random_state=0).split(values):
        scaled = (values - values[training].mean(axis=0)) / values[training].std(axis=0)
        known, unknown = np.asfortranarray(scaled[training]), np.asfortranarray(scaled[held])
        regulators, targets = np.divmod(best(scores_of(known, count), TOP), values.shape[1])
        for target in range(values.shape[1]):
            chosen = regulators[targets == target][:PREDICTORS]
            errors[0, target] += (unknown[:, target] ** 2).sum()
            for row, own in enumerate([chosen, random.choice(count, len(chosen), False)], 1):
                guess = Ridge(len(own), fit_intercept=False).fit(
                    known[:, own], known[:, target]).predict(unknown[:, own]) if len(own) else 0
                errors[row, target] += ((unknown[:, target] - guess) ** 2).sum()
    return pd.DataFrame(1 - (errors[1:] / errors[0]).T, columns=["r2", "random_r2"])


def enrich(folder, _):
    edges = pd.read_csv(folder / "edges.tsv", sep="\t")
    genes = pd.Index(pd.concat([edges.regulator, edges.target]).unique())
    sets = [line.split("\t")[2:] for line in (folder / "sets.gmt").read_text().splitlines()]
    members = genes.get_indexer(np.concatenate(sets))
    owners = np.repeat(np.arange(len(sets)), [len(own) for own in sets])[members >= 0]
    membership = sparse.csr_matrix((np.ones(len(owners), int), (members[members >= 0], owners)),
                                   (len(genes), len(sets)))
    regulators, names = pd.factorize(edges.regulator)
    targets = sparse.csr_matrix((np.ones(len(edges), int),
                                 (regulators, genes.get_indexer(edges.target))),
                                (len(names), len(genes)))
    overlap = (targets @ membership).tocoo()
    # SciPy's test is slow, so each distinct table is tested once.
    tables = pd.DataFrame({"overlap": overlap.data, "size": np.bincount(owners)[overlap.col],
                           "targets": np.bincount(regulators)[overlap.row]})
    distinct = tables.drop_duplicates()
    tables = tables.merge(distinct.assign(p_value=stats.hypergeom.sf(
        distinct.overlap - 1, len(genes), distinct["size"], distinct.targets)), how="left")
    padded = np.pad(tables.p_value, (0, len(names) * len(sets) - len(tables)), constant_values=1)
    return tables.assign(regulator=names[overlap.row], gene_set=overlap.col,
                         fdr=benjamini_hochberg(padded)[:len(tables)]).sort_values("p_value")


def write_case(folder, experiments, genes, count):
    random = np.random.default_rng()
    values = random.normal(size=(experiments, genes))
    values[:, count:] += values[:, np.arange(count, genes) % count]
    names = np.array([f"g{i}" for i in range(genes)])
    harness.write_table(folder / "table.tsv", values, names)
    (folder / "regulators.txt").write_text("\n".join(names[:count]) + "\n")
    (folder / "sets.gmt").write_text("".join(
        "\t".join([f"s{i}", "", *random.choice(names, random.integers(10, 60), False)]) + "\n"
        for i in range(SETS)))


def main():
    experiments, genes, count = map(int, sys.argv[1:] or USUAL)
    infer = ["infer", "table.tsv", "--regulators", "regulators.txt", "--top", TOP]
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        folder = Path(name)
        write_case(folder, experiments, genes, count)
        for peer, arguments, output in [
                (bootstrap, [*infer, "--bootstrap", RESAMPLES], "edges.tsv"),
                (predict, [*infer, "--predict", FOLDS], "ours.tsv"),
                (enrich, ["enrich", "edges.tsv", "--gene-sets", "sets.gmt"], "ours.tsv")]:
            printed, ours = harness.silence(*arguments)
            (folder / output).write_text(printed)
            theirs = harness.timed(lambda: peer(folder, count).to_csv("theirs.tsv", sep="\t"))[1]
            harness.report(peer.__name__, f"{count}x{genes}", ours, "NumPy, SciPy, scikit-learn",
                           theirs)


if __name__ == "__main__":
    main()
