"""genie3 and boosting against scikit-learn, planted links and the published DREAM4 figures."""
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor

from networks import REFERENCE, generate
from programs import PLAIN, ROOT

SHARED = ROOT.parent / "shared" / "data"
KINDS = [("genie3", "trees=40"), ("genie3", "trees=40", "forest=extra"), ("boosting",)]


def flags(method, *options):
    return [*PLAIN, "--method", method, *(word for one in options for word in ("--option", one))]


def into(edges, target, genes):
    return edges[edges["target"] == target].set_index("regulator").reindex(genes).fillna(0)


def planted(experiments, sparse=False):
    """y rises with a, falls with b, and bends with c; d, e and f are noise."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(experiments, 6)), columns=list("abcdef"))
    if sparse:
        frame = (2 * frame).round().clip(lower=0)
    frame["y"] = (1.5 * frame["a"] - frame["b"] + frame["c"].abs()
                  + 0.5 * random.normal(size=experiments))
    return frame.round(4).rename(index="e{}".format)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("k", ["sqrt", "all"])
@pytest.mark.parametrize("forest", ["random", "extra"])
def test_importances_agree_with_scikit_learn(offline, forest, k, sparse):
    frame = planted(100, sparse)
    x, y = frame.drop(columns="y"), frame["y"] / frame["y"].std(ddof=0)
    peer = RandomForestRegressor if forest == "random" else ExtraTreesRegressor
    trees = peer(300, max_features="sqrt" if k == "sqrt" else None, random_state=0).fit(x, y)
    each = np.array([t.tree_.compute_feature_importances(normalize=False) for t in trees])
    edges = offline.infer(offline.table(frame), *flags("genie3", f"forest={forest}", f"k={k}"))
    error = each.std(0) * np.sqrt(1 / len(each) + 1 / 1000)
    assert (np.abs(into(edges, "y", x.columns)["score"] - each.mean(0)) < 4 * error).all()


def test_boosting_agrees_with_scikit_learn_and_stops_early(offline):
    frame = planted(200)
    x = frame.drop(columns="y")

    def stop(i, model, _):
        return i >= 24 and model.oob_improvement_[i - 24:i + 1].mean() < 0

    peer = GradientBoostingRegressor(n_estimators=5000, learning_rate=0.01, max_features=0.1,
                                     subsample=0.9, random_state=0).fit(x, frame["y"], monitor=stop)
    edges = offline.infer(offline.table(frame), *flags("boosting"), *offline.regulators(x.columns))
    scores = into(edges, "y", x.columns)["score"]
    np.testing.assert_allclose(scores, peer.feature_importances_, atol=0.05)

    def stops_by(trees, target):
        capped = offline.infer(offline.table(frame), *flags("boosting"), "--option",
                               f"trees={int(trees)}", *offline.regulators(x.columns))
        return into(capped, target, x.columns).equals(into(edges, target, x.columns))

    grown = len(peer.estimators_)
    assert stops_by(1.6 * grown, "y") and not stops_by(0.6 * grown, "y")
    assert stops_by(99, "d") and not stops_by(24, "d")


@pytest.mark.parametrize("kind", KINDS)
def test_weights_are_signed(offline, kind):
    edges = offline.infer(offline.table(planted(300)), *flags(*kind))
    assert (edges["weight"].abs() == edges["score"]).all()
    found = into(edges, "y", list("abcdef"))
    assert found["weight"]["a"] > 0 > found["weight"]["b"]
    assert set(found["score"].nlargest(3).index) == set("abc")


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_seed_changes_the_output(offline, kind):
    frame = generate(60, 30).round(1)

    def output(table, *arguments):
        return offline.silence("infer", offline.table(table), *flags(*kind), *arguments).stdout

    first = output(frame, "--threads", 1)
    assert output(frame.iloc[:, ::-1], "--threads", 3) == first
    assert output(frame, "--seed", 2) != first


def test_equal_regulators_share_their_importance(offline):
    frame = planted(60)
    frame["twin"], frame["mirror"] = frame["a"], -frame["a"]
    edges = offline.infer(offline.table(frame), *flags("genie3", "k=all", "trees=3000"))
    scores = into(edges, "y", ["a", "twin", "mirror"])["score"]
    np.testing.assert_allclose(scores, scores.mean(), rtol=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_one_regulator_a_constant_gene_and_three_experiments(offline, kind):
    frame = pd.DataFrame({"r": [1, 2, 4], "flat": 5, "t": [9, 7, 1]}, ["x", "y", "z"])
    edges = offline.infer(offline.table(frame), *flags(*kind), "--genes-in", "columns",
                          *offline.regulators(["r", "flat"]))
    assert edges[["regulator", "target"]].values.tolist() == [["r", "t"]]
    assert edges["weight"][0] < 0


@pytest.mark.parametrize("method", ["genie3", "boosting"])
def test_ranks_past_16_bits(offline, method):
    """Only the highest ranks of `a` tell the target, and one split removes all its variance."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.permutation(70_000)}).rename(index="e{}".format)
    frame["y"] = (frame["a"] >= 68_000).astype(int)
    frame["b"] = frame["a"] % 65_536
    options = ("trees=4", "k=all") if method == "genie3" else ("trees=20",)
    edges = offline.infer(offline.table(frame), *flags(method, *options))
    scores = into(edges, "y", ["a", "b"])["score"]
    assert scores["a"] > 0.9 * scores.sum() > 0.8


@pytest.mark.skipif(not SHARED.exists(), reason="needs the DREAM4 sets in ../shared/data")
@pytest.mark.parametrize("number, published", [(1, 0.156), (2, 0.153), (3, 0.229)])
def test_dream4_multifactorial(offline, number, published):
    folder = SHARED / f"dream4_mf{number}"
    edges = offline.infer(folder / "expression.tsv.gz", "--method", "genie3")
    score = runpy.run_path(str(REFERENCE / "score.py"))["score"]
    assert score(edges, folder)[0] >= published - 0.015
