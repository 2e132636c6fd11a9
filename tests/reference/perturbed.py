"""The live estimator with labelled perturbations, written for clarity: the oracle for the C++ code.

A sheet has one row for each experiment, and any of the columns in DOSES and `batch`.
"""
import numpy as np
import pandas as pd

import estimator

DOSES = {"knockout": -1.0, "knockdown": -0.5, "overexpression": 1.0}


def design(sheet, genes):
    """Experiments x genes: how far each experiment pushed each gene."""
    doses = pd.DataFrame(0.0, range(len(sheet)), genes)
    for kind, dose in DOSES.items():
        for row, cell in enumerate(sheet.get(kind, [])):
            if isinstance(cell, str) and cell:
                doses.loc[row, cell.split(";")] = dose
    return doses.to_numpy()


def soft_root(values):
    return np.sqrt(values + 0.01) - 0.1


def z_scores(values, doses, batches):
    """The perturbed genes; the z-score of every gene under each; and each one's own."""
    deviations, dof = estimator.centre(values, batches)
    variance = (deviations**2).sum(axis=0) / dof
    genes = np.flatnonzero(doses.any(axis=0))
    gram = doses[:, genes].T @ doses[:, genes]
    inverse = np.linalg.inv(gram + 1e-3 * np.eye(len(genes)))
    contrasts = pd.DataFrame(doses[:, genes] @ inverse)
    centred = contrasts - contrasts.groupby(np.asarray(batches)).transform("mean")
    length = (centred**2).sum().to_numpy()
    usable = (length > 1e-6 * (contrasts**2).sum().to_numpy()) & (variance[genes] > 0)

    resolution = np.diag(inverse @ gram)[usable]
    genes, rows = genes[usable], np.arange(usable.sum())
    responses = centred.to_numpy()[:, usable].T @ deviations
    responses *= (resolution / np.sqrt(length[usable]))[:, None]
    left = variance.copy()
    left[genes] = np.maximum(left[genes] - responses[rows, genes]**2 / dof, 0.02 * left[genes])
    z = responses / np.sqrt(np.where(left > 0, left, np.inf))
    own = z[rows, genes]
    z[rows, genes] = 0
    spread = np.maximum(1, soft_root(np.abs(z)).sum(axis=1) / ((left > 0).sum() - 1) / 0.73)
    return genes, z / spread[:, None], np.maximum(own, 0) / spread


def infer(values, regulators, doses, batches):
    """Weights and scores, regulators x genes."""
    weights, scores = estimator.infer(values, regulators, batches)
    genes, z, own = z_scores(values, doses, batches)
    moved = ((own**2 + 5 * (own**2).sum() / max(len(own), 1)) / 6)**2
    belief = moved / (moved + 3**4)

    regulates = np.isin(genes, regulators)
    genes, z, belief = genes[regulates], z[regulates], belief[regulates, None]
    strength = np.sign(z) * np.clip(np.abs(z) - 2.75, 0, 1)
    direct = 1 - np.clip(4 * np.sign(z) * (strength[:, genes] @ strength), 0, 1)
    responders = (np.abs(strength) * direct).sum(axis=1, keepdims=True)
    hub = (responders + 1) / (responders + 2.5)
    unseen = np.abs(strength[:, np.setdiff1d(regulators, genes)]).sum(axis=1, keepdims=True)
    sight = 10 / (10 + unseen)

    rows = np.searchsorted(regulators, genes)
    live, trust = scores[rows], estimator.support(values)
    evidence = np.sqrt(sight) * soft_root(np.abs(z) * (1 + 2 * direct) / 3 * (live + 3 * sight))
    combined = hub * (0.6 * live + 1.4 * evidence * np.outer(trust[genes], trust))
    scores[rows] = (1 - belief) * live + belief * combined
    return weights, scores


def edges(table, sheet, regulator_names=None):
    """Every edge of an experiments x genes DataFrame, best first."""
    genes = table.columns.to_numpy()
    listed = table.columns.isin(genes if regulator_names is None else regulator_names)
    regulators = np.flatnonzero(listed)
    batches = sheet.get("batch", np.zeros(len(table)))
    weights, scores = infer(table.to_numpy(float), regulators, design(sheet, genes), batches)
    row, column = np.nonzero(scores > 1e-14)
    return pd.DataFrame({
        "regulator": genes[regulators[row]],
        "target": genes[column],
        "score": scores[row, column],
        "weight": weights[row, column],
    }).sort_values("score", ascending=False)
