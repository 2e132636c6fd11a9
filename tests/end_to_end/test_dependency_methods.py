"""TIGRESS, CLR and ARACNE against their definitions written out."""
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import lars_path

from networks import PAIR, REFERENCE, assert_same, generate, parse
from programs import PLAIN
from test_associations import edges_of, infer, samples

tigress = runpy.run_path(str(REFERENCE / "tigress.py"))
METHODS = ("tigress", "clr", "aracne")


def mixed(experiments, genes):
    """With correlations of both signs."""
    return generate(experiments, genes) * np.where(np.arange(genes) % 3 == 2, -1, 1)


def awkward():
    """Batches, missing values, a sparse gene and one seen once; also centred, and the batches."""
    frame = mixed(61, 14)
    batch = np.arange(61) % 7 // 3
    frame += np.outer(batch, np.arange(14))
    frame.iloc[::11, 4] = np.nan
    frame["g1"] = (frame["g1"] - batch - 9).clip(lower=0)
    frame["g3"] = np.eye(61)[5]
    return frame, (frame - frame.groupby(batch).transform("mean")).fillna(0), batch


def stable_edges(frame, listed, **options):
    areas = tigress["signed_areas"]((frame - frame.mean()).to_numpy(), listed,
                                    range(frame.shape[1]), **options)
    return edges_of(areas, frame.columns)


def test_the_reference_path_is_that_of_scikit_learn():
    values = mixed(50, 12).to_numpy()
    values -= values.mean(0)
    x, y = values[:, 1:] * np.linspace(0.3, 1, 11), values[:, 0]
    _, active, coefficients = lars_path(x, y, method="lar", max_iter=5)
    assert tigress["lars"](x, y, 5) == (active, list(np.sign(coefficients[active, -1])))


@pytest.mark.parametrize("experiments, genes, listed, options", [
    (41, 37, 37, dict(resamples=7)),
    (40, 300, 9, dict(resamples=4, steps=3, alpha=0.5)),
    (30, 6, 3, dict(resamples=80, alpha=1)),
    (7, 12, 12, dict(resamples=10)),
    (24, 530, 520, dict(resamples=2, steps=2)),
], ids=["all", "blocks", "few regulators", "few experiments", "many regulators"])
def test_tigress(offline, experiments, genes, listed, options):
    frame = mixed(experiments, genes)
    regulators = offline.regulators(frame.columns[:listed]) if listed < genes else ()
    assert_same(infer(offline, frame, "tigress", *regulators, "--seed", 3, **options),
                stable_edges(frame, listed, seed=3, **options))


def test_tigress_with_batches_missing_values_and_sparse_genes(offline):
    frame, centred, batch = awkward()
    assert_same(infer(offline, frame.assign(flat=1), "tigress",
                      *samples(offline, frame, batch=batch), resamples=10),
                stable_edges(centred, 14, resamples=10))


@pytest.mark.parametrize("alpha", [0.2, 1])
def test_tigress_never_picks_a_regulator_and_its_copy_together(offline, alpha):
    frame = generate(80, 10)
    frame["copy"] = frame["g0"]
    edges = infer(offline, frame, "tigress", alpha=alpha, resamples=100)
    twins = edges[edges.regulator.isin(["g0", "copy"])].groupby("target").score.sum()
    assert twins.between(0.5, 1 + 1e-9).all() and len(twins) == 11


def clr(information):
    others = np.where(np.eye(*information.shape), np.nan, information)
    squares = 0
    for axis in (0, 1):
        centred = others - np.nanmean(others, axis, keepdims=True)
        squares += (centred / np.nanstd(others, axis, keepdims=True)).clip(0) ** 2
    return np.nan_to_num(np.sqrt(squares))


def aracne(information, tolerance):
    square = information[:information.shape[1]]
    detours = np.minimum(information[:, None, :], square[None, :, :]).max(2)
    return np.where(information < (1 - tolerance) * detours - 1e-9, 0, information)


def check_against_information(lab, frame, listed, *arguments):
    """test_associations.py holds `mi` to scikit-learn's."""
    signed = infer(lab, frame, "mi", *arguments).pivot(
        index="target", columns="regulator", values="weight").reindex(
        index=frame.columns, columns=frame.columns[:listed]).fillna(0).to_numpy()
    information = np.abs(signed)
    for method, options, scores in (("clr", {}, clr(information)),
                                    ("aracne", {}, aracne(information, 0.15)),
                                    ("aracne", dict(tolerance=0), aracne(information, 0))):
        assert_same(infer(lab, frame, method, *arguments, **options),
                    edges_of(np.copysign(scores, signed), frame.columns))


@pytest.mark.parametrize("genes, listed", [(70, 70), (140, 35)])
def test_clr_and_aracne(offline, genes, listed):
    frame = mixed(90, genes)
    regulators = offline.regulators(frame.columns[:listed]) if listed < genes else ()
    check_against_information(offline, frame, listed, *regulators)


def test_clr_and_aracne_with_batches_missing_values_and_sparse_genes(offline):
    frame, _, batch = awkward()
    check_against_information(offline, frame, 14, *samples(offline, frame, batch=batch))


def test_aracne_drops_the_shortcut_of_a_chain(offline):
    walk = np.random.default_rng(0).normal(size=(500, 3)).cumsum(1) * [1, 1, -1]
    frame = pd.DataFrame(walk, [f"e{i}" for i in range(500)], list("abc"))
    signs = np.sign(infer(offline, frame, "aracne").set_index(PAIR).weight).to_dict()
    assert signs == {("a", "b"): 1, ("b", "a"): 1, ("b", "c"): -1, ("c", "b"): -1}


@pytest.mark.parametrize("method", METHODS)
def test_one_regulator_and_none_that_varies(offline, method):
    frame = generate(60, 20).assign(flat=1)
    edges = infer(offline, frame, method, *offline.regulators(["g0"]))
    followers = edges[edges.target.isin(frame.columns[2:20:2])]
    assert len(followers) > 5 and (followers.weight > 0).all()
    assert infer(offline, frame, method, *offline.regulators(["flat"])).empty


@pytest.mark.parametrize("method", METHODS)
def test_threads_do_not_change_the_output(offline, method):
    arguments = ["infer", offline.table(mixed(60, 500)), *PLAIN, "--method", method, "--top", 9000]
    if method == "tigress":
        arguments += ["--option", "resamples=20"]
    assert len({offline.silence(*arguments, "--threads", n).stdout for n in (1, 2, 5)}) == 1


def test_tigress_with_pieces_so_large_that_threads_share_them(offline):
    frame = mixed(20, 3000)
    arguments = ["infer", offline.table(frame), *PLAIN, "--method", "tigress", "--top", 30000,
                 "--option", "resamples=2"]
    (output,) = {offline.silence(*arguments, "--threads", n).stdout for n in (1, 3)}
    areas = tigress["signed_areas"]((frame - frame.mean()).to_numpy(), 3000, [2999], resamples=2)
    assert_same(parse(output).query("target == 'g2999'"),
                edges_of(areas, frame.columns).assign(target="g2999"))


def test_tigress_warns_of_too_few_regulators(offline):
    arguments = ["infer", offline.table(generate(30, 5)), *PLAIN, "--method", "tigress"]
    assert "no more regulators than steps" in offline.silence(*arguments).stderr
    assert "steps" not in offline.silence(*arguments, "--option", "steps=2").stderr
