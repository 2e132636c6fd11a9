"""The consensus, written for clarity, given the scores of the methods that it blends.

Every matrix is regulators x genes, and the regulators are the first genes.
"""
import numpy as np

from estimator import POOL, centre, support


def unit(scores):
    return scores / np.sqrt((scores**2).mean())


def consensus(values, live, forest, tigress, clr, perturbed_share=0.0):
    count, genes = live.shape
    deviations, dof = centre(values)
    correlations = np.corrcoef(deviations.T)[:count]
    shared = ((correlations**2).sum() - count) / (count * (genes - 1)) - 1 / dof
    independence = 1 / (1 + (max(shared, 0) / 0.025) ** 2)
    unperturbed = 1 - perturbed_share
    sparse = independence * unperturbed

    inverse = np.linalg.inv(correlations[:, :count] + 0.3 * count / dof * np.eye(count))
    light = inverse @ correlations
    light[:, :count] = np.eye(count) - inverse / np.diag(inverse)
    squares = light**2
    light = np.abs(light) / np.sqrt((squares.sum(axis=0) + POOL * squares.mean()) / (count + POOL))

    trust = np.outer(support(values)[:count], support(values))
    parts = [(1, live), (0.5 * (1 - independence), light * trust),
             (0.2 * unperturbed, np.sqrt(clr) * trust),
             (0.05 + 0.3 * sparse, np.sqrt(tigress) * trust),
             (0.1 + 0.3 * unperturbed + sparse, np.sqrt(forest) * trust)]
    blend = np.average([unit(part) for _, part in parts], axis=0, weights=[say for say, _ in parts])

    strength = ((blend**4).mean(axis=1) / (blend**4).mean()) ** 0.25
    weaker = np.minimum(1, strength[:, None] / strength[None, :])
    blend[:, :count] *= weaker ** (1.5 * sparse)
    return blend * strength[:, None] ** (sparse / 2)
