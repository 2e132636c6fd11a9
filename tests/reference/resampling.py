"""Confidence, prediction and enrichment as docs/confidence.md defines them, written for clarity.

Values are experiments x genes. The random numbers are those of core/data/random.h.
"""
import numpy as np
import pandas as pd
from scipy.stats import hypergeom

RESAMPLE, SHUFFLE, FOLDS = 6, 7, 8
PER_SHUFFLE = 10
PREDICTORS = 20


def mix(x):
    x %= 2**64
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9 % 2**64
    x = (x ^ x >> 27) * 0x94d049bb133111eb % 2**64
    return x ^ x >> 31


class Random:
    def __init__(self, seed, use, index=0):
        self.state = mix(mix(mix(seed) + use) + index)

    def below(self, bound):
        self.state += 0x9e3779b97f4a7c15
        return int((mix(self.state) >> 11) / 2**53 * bound)

    def permuted(self, items):
        items = list(items)
        for left in range(len(items), 1, -1):
            other = self.below(left)
            items[left - 1], items[other] = items[other], items[left - 1]
        return items


def resample(batches, random):
    """For a few batches, each a list of rows."""
    return [rows[random.below(len(rows))] for rows in batches for _ in rows]


def shuffle(values, batches, random):
    values = values.copy()
    for gene in values.T:
        for rows in batches:
            measured = [row for row in rows if not np.isnan(gene[row])]
            for count, row in enumerate(measured, 1):
                other = measured[random.below(count)]
                gene[row], gene[other] = gene[other], gene[row]
    return values


def frequencies(scores, counted):
    """`scores` is resamples x edges."""
    best = np.argsort(-scores, axis=1, kind="stable")[:, :counted]
    return np.bincount(best.ravel(), minlength=scores.shape[1]) / len(scores)


def amplified(scores, deviations):
    """`scores` is regulators x genes, with the regulators first among the genes."""
    unit = deviations / np.sqrt(np.einsum("ij,ij->j", deviations, deviations))
    correlations = unit[:, :len(scores)].T @ unit
    return scores * np.maximum(1, np.abs(correlations) * (np.sqrt(len(unit)) / 2))


def rates(real, shuffles):
    """`real` and each shuffle are resamples x edges."""
    rank = max(len(real) // 20, 1) - 1
    levels = np.sort(np.float32(real), axis=0)[rank]
    chance = np.sort(np.concatenate([np.float32(scores).min(axis=0) for scores in shuffles]))
    order = np.argsort(levels)
    cuts = levels[order]
    kept = len(cuts) - np.searchsorted(cuts, cuts)
    by_chance = len(chance) - np.searchsorted(chance, cuts)
    result = np.empty(len(levels))
    result[order] = np.minimum.accumulate((by_chance + 1) / (len(shuffles) * kept))
    return np.where(levels > 0, np.minimum(result, 1), 1)


def held_out_r2(values, batches, folds, seed, regulators_of):
    """regulators_of(training rows) gives each target's regulators, best first."""
    random = Random(seed, FOLDS)
    dealt = [row for rows in batches for row in random.permuted(rows)]
    errors, totals = np.zeros((2, values.shape[1]))
    for fold in range(folds):
        held = dealt[fold::folds]
        training = sorted(set(dealt) - set(held))
        centred = values.copy()
        for rows in batches:
            centred[rows] -= np.nanmean(values[sorted(set(rows) - set(held))], axis=0)
        filled = np.nan_to_num(centred)
        for target, regulators in enumerate(regulators_of(training)):
            x = filled[:, regulators[:PREDICTORS]]
            prior = x.shape[1] * np.diag((x[training] ** 2).mean(axis=0))
            coefficients = np.linalg.solve(x[training].T @ x[training] + prior,
                                           x[training].T @ filled[training, target])
            errors[target] += np.nansum((centred[held, target] - x[held] @ coefficients) ** 2)
            totals[target] += np.nansum(centred[held, target] ** 2)
    return 1 - errors / totals


def benjamini_hochberg(p_values):
    order = np.argsort(p_values)[::-1]
    result = np.empty(len(order))
    result[order] = np.minimum.accumulate(
        p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return result


def enrichment(edges, sets, universe):
    universe = set(universe)
    rows = []
    for regulator, targets in edges.groupby("regulator")["target"]:
        targets = set(targets) & universe
        for name, genes in sets.items():
            genes = set(genes) & universe
            if genes and targets:
                rows.append((regulator, name, len(targets), len(genes), len(genes & targets)))
    table = pd.DataFrame(rows, columns=["regulator", "gene_set", "targets", "set_size", "overlap"])
    table["p_value"] = hypergeom.sf(table.overlap - 1, len(universe), table.set_size, table.targets)
    table["fdr"] = benjamini_hochberg(table.p_value.to_numpy())
    return table[table.overlap > 0]
