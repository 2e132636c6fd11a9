"""Jobs, and shards on a Dask cluster."""
import pandas as pd
import pytest

import networks
from programs import BIN, PLAIN

FOREST = ("--method", "genie3", "--option", "trees=10")


def test_jobs(silenced, client, lab, notes):
    frame = networks.generate(40, 30)
    client.send("p", frame.iloc[:39], genes_in="columns")
    job = client.start_job("p", silenced.Analysis("genie3", {"trees": 10}))
    assert client.follow_job("p", job).result_sequence == client.status("p").sequence
    client.send("p", frame.iloc[39:], genes_in="columns")
    networks.assert_same(client.edges("p", "all", method="genie3"),
                         lab.infer(lab.table(frame.iloc[:39]), *PLAIN, *FOREST))
    assert "stale by 1 " in notes[-1]

    job = client.follow_job("p", client.start_job("p", silenced.Analysis(bootstrap=10))).id
    assert {"frequency", "fdr"} <= set(client.edges("p", job=job).columns)
    job = client.follow_job("p", client.start_job("p", silenced.Analysis(predict=4))).id
    assert set(client.edges("p", job=job)["target"]) == set(frame.columns)

    job = client.start_job("p", silenced.Analysis("genie3", {"trees": 100000}))
    client.cancel_job("p", job)
    with pytest.raises(silenced.Error, match="cancelled"):
        client.follow_job("p", job)
    assert [each.state for each in client.jobs("p")] == ["done"] * 3 + ["cancelled"]
    with pytest.raises(silenced.Error, match="no method 'genie4'"):
        client.start_job("p", silenced.Analysis("genie4"))


def test_a_cluster_gives_the_result_of_a_single_run(silenced, lab):
    from distributed import Client, LocalCluster

    frame = networks.generate(40, 30).rename(columns={"g1": "007", "g2": "NA"})
    arguments = [lab.table(frame), *FOREST]
    program = str(BIN / "silence")
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1",
                      local_directory=str(lab.folder)) as cluster, Client(cluster) as dask:
        edges = silenced.infer_on_cluster(dask, [*arguments, "--top", "all"], program=program)
        with pytest.raises(silenced.Error, match="absent.tsv"):
            silenced.infer_on_cluster(dask, ["absent.tsv"], program=program)
    pd.testing.assert_frame_equal(edges, lab.infer(*arguments), check_exact=True)


def test_explanations_and_conditions(silenced, client):
    frame = networks.generate(40, 30)
    client.send("p", frame, genes_in="columns", tags={"diet": ["fat", "lean"] * 20}, wait=True)
    a, b, score, _ = client.edges("p").loc[2]
    edge = client.explain("p", a, b)
    assert (edge.rank, edge.score, edge.perturbation) == (3, pytest.approx(score), None)
    assert edge.correlation == pytest.approx(frame[a].corr(frame[b]))
    assert list(edge.points["target"]) == list(frame[b]) and len(edge.mediators) == 10
    assert len(client.edges("p", 3, gene=a)) == 6

    analysis = silenced.Analysis(tag="diet=fat", versus="diet=lean", permutations=20)
    job = client.follow_job("p", client.start_job("p", analysis))
    assert job.title == "live, diet=fat versus diet=lean, 20 permutations"
    assert {"weight_tag", "weight_versus", "p", "fdr"} <= set(client.edges("p", job=job.id))
