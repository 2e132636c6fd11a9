"""`silence explain` and `silence edges --gene`, against plain NumPy."""
import json
import runpy

import networks
import numpy as np
import pandas as pd
import pytest
from networks import PAIR
from programs import PLAIN

centre = runpy.run_path(str(networks.REFERENCE / "estimator.py"))["centre"]


def explain(lab, regulator, target, *options):
    return json.loads(lab.silence("explain", "p", regulator, target, "--json", *options).stdout)


def around(lab, gene, top="all"):
    return networks.parse(lab.silence("edges", "p", "--gene", gene, "--top", top).stdout)


def correlations(frame, batches):
    deviations, _ = centre(frame.to_numpy(), batches)
    deviations = deviations / np.linalg.norm(deviations, axis=0)
    return pd.DataFrame(deviations.T @ deviations, frame.columns, frame.columns)


def sheet(lab, frame, **columns):
    return "--samples", lab.write(pd.DataFrame(dict(id=frame.index, **columns)).to_csv(index=False))


@pytest.mark.parametrize("experiments, regulators", [(20, 70), (120, 40)])
def test_numbers_equal_the_reference(lab, experiments, regulators):
    frame = networks.generate(experiments + 1, 70)
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.05)
    batches = np.arange(len(frame)) % 3
    batches[0] = 3
    frame += batches[:, None]
    names = list(frame.columns[:regulators])
    lab.create(*PLAIN, *lab.regulators(names), "--top", 5)
    lab.send(frame, *sheet(lab, frame, batch=batches))
    lab.silence("retract", "p", frame.index[-1])
    frame, batches = frame[:-1], batches[:-1]
    edges = networks.oracle(frame, names, batches).reset_index(drop=True)
    matrix = correlations(frame, batches)

    for rank in (0, 77, len(edges) // 2, len(edges) - 1):
        a, b, score, weight = edges.loc[rank]
        answer = explain(lab, a, b)
        assert (answer["rank"], answer["pairs"]) == (rank + 1, len(edges))
        assert [answer[name] for name in ("score", "weight", "correlation")] == pytest.approx(
            [score, weight, matrix.loc[a, b]])
        into = edges[edges["target"] == b].set_index("regulator")["weight"].drop(a)
        parts = into * matrix.loc[a, into.index]
        chief = parts[parts.abs().nlargest(10).index]
        assert [each["gene"] for each in answer["mediators"]] == list(chief.index)
        assert [each["contribution"] for each in answer["mediators"]] == pytest.approx(list(chief))
        assert answer["indirect"] == pytest.approx(parts.sum())
        shrinkage = 1 + 2 * regulators / (experiments - 4)
        assert answer["direct"] == pytest.approx(shrinkage * weight, abs=0.01)

    points = pd.DataFrame(answer["points"]).set_index("id").loc[frame.index]
    pair = frame[[a, b]]
    np.testing.assert_allclose(points[PAIR], pair)
    np.testing.assert_allclose(points[["centred_regulator", "centred_target"]],
                               centre(pair.to_numpy(), batches)[0], atol=1e-12)
    without = [correlations(pair.drop(name), np.delete(batches, i)).loc[a, b]
               for i, name in enumerate(frame.index)]
    np.testing.assert_allclose(points["influence"], matrix.loc[a, b] - without, atol=1e-12)
    chief = list(points["influence"].abs().nlargest(10).index)
    assert [each["id"] for each in answer["influential"]] == chief
    few = {each["id"] for each in explain(lab, a, b, "--points", 14)["points"]}
    assert len(few) == 14 and few > set(chief)

    for gene in ("g3", "g69"):
        networks.assert_same(around(lab, gene), edges[(edges[PAIR] == gene).any(axis=1)])
    best = [edges[edges[end] == "g3"].head(4) for end in PAIR]
    networks.assert_same(around(lab, "g3", 4), pd.concat(best))


def test_it_names_the_mediator_and_the_outlier(lab):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)), columns=list("abcde"))
    frame["b"] += 2 * frame["a"]
    frame["c"] += 2 * frame["b"]
    frame.loc[7, ["d", "e"]] = 30
    lab.create(*PLAIN)
    lab.send(frame.rename(index="e{}".format))
    silenced = explain(lab, "a", "c")
    assert silenced["correlation"] > 0.8 and silenced["indirect"] > 0.8 * silenced["correlation"]
    assert "led by b (" in lab.silence("explain", "p", "a", "c").stdout
    assert "without 'e7' the correlation would be" in lab.silence("explain", "p", "d", "e").stdout


def test_counts_perturbations_and_ties(lab):
    frame = np.exp2(networks.generate(60, 120) - 7).round().astype(int)
    frame.loc[frame.index[:6], ["g0", "g12"]] = 0
    frame["twin"] = frame["g50"]
    lab.create("--transform", "log-cpm", *lab.regulators(frame.columns[:12]))
    lab.send(frame, *sheet(lab, frame, knockout=["g0"] * 6 + [""] * 54))
    edges = lab.edges()
    logged = np.log2(1 + 1e6 * frame.div(frame.sum(axis=1), axis=0))
    plain = networks.oracle(logged, frame.columns[:12]).set_index(PAIR)["score"]
    ranked = list(zip(edges["regulator"], edges["target"]))
    for pair in [("g2", "g50"), ("g2", "twin"), ("g0", "g77"), ("g0", "g12")]:
        answer = explain(lab, *pair)
        assert answer["rank"] == ranked.index(pair) + 1
        assert answer["score"] == pytest.approx(edges["score"][answer["rank"] - 1])
        assert (answer["perturbation"] is None) == (pair[0] != "g0")
    labels = answer["perturbation"]
    assert labels["experiments"] == 6 and labels["z"] > 3
    assert labels["score_without"] == pytest.approx(plain[pair])
    points = pd.DataFrame(answer["points"])
    np.testing.assert_allclose(points[PAIR], logged[list(pair)])
    assert list(points["perturbation"].fillna("")) == ["knockout"] * 6 + [""] * 54
    for gene in ("g0", "g5", "g12"):
        networks.assert_same(around(lab, gene), edges[(edges[PAIR] == gene).any(axis=1)])


def test_questions_without_an_answer(lab):
    frame = networks.generate(30, 20).assign(flat=1.0)
    lab.create(*PLAIN, *lab.regulators(["g0", "g1"]))
    assert "warming up" in lab.silence("edges", "p", "--gene", "g0").stderr
    lab.send(frame[:4])
    assert "send 6 more experiments" in lab.refusal("explain", "p", "g0", "g5")
    assert around(lab, "g0").empty
    lab.send(frame)
    assert "did you mean 'g5'?" in lab.refusal("explain", "p", "g0", "G5")
    assert "did you mean 'g5'?" in lab.refusal("edges", "p", "--gene", "G5")
    assert "no gene 'x'" in lab.refusal("explain", "p", "x", "g5")
    assert "in reverse" in lab.refusal("explain", "p", "g5", "g0")
    assert "configure --regulators" in lab.refusal("explain", "p", "g5", "g6")
    assert "to itself" in lab.refusal("explain", "p", "g0", "g0")
    assert "live network" in lab.refusal("edges", "p", "--gene", "g0", "--method", "clr")
    assert lab.silence("explain", "p", "g0", "flat").stdout == (
        "flat does not vary, so it has no edges.\n")
    assert explain(lab, "g0", "flat")["rank"] is None
    assert "does not vary" in lab.silence("edges", "p", "--gene", "flat").stderr
    graph = lab.silence("edges", "p", "--gene", "g5", "--format", "graphml").stdout
    assert graph.count("<edge ") == 2
    lab.restart()
    assert explain(lab, "g0", "g2")["experiments"] == 30
