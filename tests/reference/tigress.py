"""TIGRESS written out plainly, on the random draws that `silence` makes for a seed."""
import numpy as np

WORD = 2 ** 64
DRAWN_FOR_HALVES = 5


def mix(x):
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9 % WORD
    x = (x ^ x >> 27) * 0x94d049bb133111eb % WORD
    return x ^ x >> 31


def uniforms(seed, split):
    state = mix(mix(mix(seed) + DRAWN_FOR_HALVES) + split)
    while True:
        state = (state + 0x9e3779b97f4a7c15) % WORD
        yield (mix(state) >> 11) / 2 ** 53


def draw_halves(experiments, regulators, resamples, alpha, seed):
    """Each resample's experiments, and its factor for each regulator."""
    for split in range((resamples + 1) // 2):
        draws = uniforms(seed, split)
        order = list(range(experiments))
        for left in range(experiments, 1, -1):
            other = int(next(draws) * left)
            order[left - 1], order[other] = order[other], order[left - 1]
        for rows in np.split(order, [experiments // 2]):
            yield rows, alpha + (1 - alpha) * np.fromiter(draws, float, regulators)


def lars(x, y, steps):
    """The columns in their order of entry, and their signs (Efron et al., 2004, section 2)."""
    active, signs = [], []
    correlations = x.T @ y
    entering = np.abs(correlations).argmax()
    while len(active) < steps and abs(correlations[entering]) > 1e-10:
        active.append(entering)
        signs.append(np.sign(correlations[entering]))
        chosen = x[:, active]
        slopes = x.T @ (chosen @ np.linalg.solve(chosen.T @ chosen, signs))
        level = abs(correlations[entering])
        with np.errstate(divide="ignore", invalid="ignore"):
            lengths = np.array([(level - correlations) / (1 - slopes),
                                (level + correlations) / (1 + slopes)])
        lengths[:, active] = np.inf
        lengths = np.where(lengths > 0, lengths, np.inf).min(0)
        entering = lengths.argmin()
        correlations = correlations - min(lengths[entering], level) * slopes
    return active, signs


def signed_areas(values, regulators, targets, resamples, steps=5, alpha=0.2, seed=1, path=lars):
    """Targets x regulators, from centred experiments x genes with the regulators first."""
    values = values / np.linalg.norm(values, axis=0)
    halves = list(draw_halves(len(values), regulators, resamples, alpha, seed))
    areas, votes = np.zeros((2, len(targets), regulators))
    for rows, factors in halves:
        half = values[rows] - values[rows].mean(0)
        scaled = half[:, :regulators] * factors
        for row, target in enumerate(targets):
            x = scaled * (np.arange(regulators) != target) if target < regulators else scaled
            for step, (regulator, sign) in enumerate(zip(*path(x, half[:, target], steps))):
                areas[row, regulator] += steps - step
                votes[row, regulator] += sign * (steps - step)
    return np.where(votes < 0, -areas, areas) / (len(halves) * steps)
