"""`--method consensus` against its plain definition, and on benchmark data."""
import runpy

import numpy as np
import pytest

import networks
from programs import PLAIN, ROOT

DATA = ROOT.parent / "shared" / "data"
TREES = ("--option", "trees=30")


@pytest.mark.parametrize("knockouts", [0, 3])
def test_it_equals_its_definition(offline, monkeypatch, knockouts):
    monkeypatch.syspath_prepend(networks.REFERENCE)
    define = runpy.run_path(str(networks.REFERENCE / "consensus.py"))["consensus"]
    frame = networks.generate(60, 40)
    frame.iloc[:50, 7] = 0
    regulators = frame.columns[:12]
    sheet = "".join(f"e{i}\t{f'g{i}' if i < knockouts else ''}\n" for i in range(60))
    arguments = (offline.table(frame), *PLAIN, *offline.regulators(regulators),
                 "--samples", offline.write("id\tknockout\n" + sheet))

    def matrix(*method, column="score"):
        edges = offline.infer(*arguments, "--method", *method)
        table = edges.pivot(index="regulator", columns="target", values=column)
        return table.reindex(index=regulators, columns=frame.columns).fillna(0).to_numpy()

    expected = define(frame.to_numpy(), matrix("live"), matrix("genie3", *TREES),
                      matrix("tigress"), matrix("clr"), knockouts / 12)
    scores = matrix("consensus", *TREES, "--threads", 1)
    np.testing.assert_allclose(scores, expected, atol=1e-9)
    assert (scores == matrix("consensus", *TREES, "--threads", 3)).all()
    np.testing.assert_allclose(matrix("consensus", *TREES, column="weight"),
                               matrix("live", column="weight"), atol=1e-12)


@pytest.mark.parametrize("genes", [1, 2, 3])
def test_the_smallest_inputs_give_finite_scores(offline, genes):
    frame = networks.generate(3, genes).assign(constant=1.0)
    edges = offline.infer(offline.table(frame), "--method", "consensus", "--genes-in", "columns")
    assert len(edges) == genes * (genes - 1)
    assert np.isfinite(edges[["score", "weight"]].to_numpy(float)).all()


@pytest.mark.skipif(not DATA.exists(), reason="the benchmark data are not here")
@pytest.mark.parametrize("name, best_peer", [("dream4_mf1", 0.156), ("dream4_mf3", 0.232)])
def test_it_beats_the_best_peer(offline, name, best_peer):
    score = runpy.run_path(str(networks.REFERENCE / "score.py"))["score"]
    edges = offline.infer(DATA / name / "expression.tsv.gz", *PLAIN, "--method", "consensus")
    assert score(edges, DATA / name)[0] > best_peer
