"""Every kind of data gives what the command line gives for the same table."""
import types

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from networks import assert_same, generate


def annotated(frame, convert):
    return types.SimpleNamespace(X=convert(frame.to_numpy()), obs_names=frame.index,
                                 var_names=frame.columns)


FORMS = {
    "frame": lambda f: (f, dict(genes_in="columns")),
    "transposed": lambda f: (f.T, dict(genes_in="rows")),
    "nullable": lambda f: (f.astype("Float64"), dict(genes_in="columns")),
    "sparse frame": lambda f: (f.astype(pd.SparseDtype(float, 0)), dict(genes_in="columns")),
    "array": lambda f: (f.to_numpy(), dict(genes=f.columns, ids=f.index)),
    "big-endian": lambda f: (f.to_numpy().astype(">f8"), dict(genes=f.columns, ids=f.index)),
    "masked": lambda f: (np.ma.masked_equal(f.fillna(-1).to_numpy(), -1),
                         dict(genes=f.columns, ids=f.index)),
    "coo": lambda f: (scipy.sparse.coo_matrix(f.T.to_numpy()),
                      dict(genes=f.columns, ids=f.index, genes_in="rows")),
    "anndata": lambda f: (annotated(f, np.asfortranarray), {}),
    "sparse anndata": lambda f: (annotated(f, scipy.sparse.csc_matrix), {}),
}


def test_every_form_stores_the_values_of_the_file(lab, client):
    frame = generate(30, 200)
    frame[frame < 8] = 0
    frame.iloc[3, 5] = np.nan
    frame.iloc[4] = 0
    lab.send(frame)
    for number, (form, make) in enumerate(FORMS.items()):
        data, options = make(frame)
        assert client.send("p", data, **options).duplicates == list(frame.index), form
        client.create(f"q{number}", transform="none", quarantine=False)
        client.send(f"q{number}", data, wait=True, **options)
        assert_same(client.edges(f"q{number}"), lab.edges(1000))
    assert_same(client.edges("p", "all"), lab.edges())


def test_sparse_data_stay_sparse_and_unchanged(silenced, lab, client):
    lab.restart(max_request_bytes=1 << 20)
    # Unsorted, with a repeat and a stored zero.
    row = scipy.sparse.csr_matrix(([1., 2, 3, 0], [49_999, 5, 5, 200], [0, 4]), (1, 50_000))
    genes = [f"g{i}" for i in range(50_000)]
    client.create("wide", ["g5"], transform="none")
    client.send("wide", row, genes=genes, ids=["cell"])
    assert row.indices.tolist() == [49_999, 5, 5, 200]
    assert client.send("wide", row.toarray(), genes=genes, ids=["cell"]).duplicates == ["cell"]
    table = silenced.tables.Table(genes, ["cell"], row)
    assert sum(map(len, next(silenced.packing.pack_values(table)))) < 40


def test_orientation_is_never_guessed(silenced, client):
    frame = generate(12, 500)
    with pytest.raises(silenced.Error, match="genes_in='rows' if they are e0.*'columns'.* g0"):
        client.send("p", frame)
    with pytest.raises(silenced.Error, match="no names"):
        client.send("p", pd.DataFrame(frame.to_numpy()))
    with pytest.raises(silenced.Error, match="'index' holds .* make it the index"):
        client.send("p", frame.T.reset_index())
    client.send("p", frame[:6], genes_in="columns")
    assert client.send("p", frame[6:].T).stored == list(frame.index[6:])
    assert client.status("p").genes == 500


def test_unnamed_rows_get_the_ids_that_the_command_line_gives(lab, client, notes):
    frame = generate(10, 8).iloc[[0, 1, 2, 1, 3, 1]].reset_index(drop=True)
    frame.iloc[[1, 3, 5], 0] = [0.0, -0.0, 0.0]
    lab.silence("send", "p", lab.write(frame[:4].to_csv(index=False)))
    sent = client.send("p", frame)
    assert (len(sent.duplicates), len(sent.stored)) == (4, 2)
    assert any("ids= keeps them" in note for note in notes)


def test_labels_follow_ids(silenced, client):
    frame = generate(4, 6)
    sheet = pd.DataFrame({"run": ["b", "b", "a", "a"], "dose": [1, None, 3, 4]}, frame.index[::-1])
    client.send("p", frame, genes_in="columns", batch=sheet["run"], tags=sheet[["dose"]],
                knockout={"e1": "g1; g2"}, knockdown=[None, None, ["g3"], ""])
    held = client.experiments("p")
    assert held["batch"].to_dict() == dict(e0="a", e1="a", e2="b", e3="b")
    assert held["tags"].tolist() == [{"dose": "4.0"}, {"dose": "3.0"}, {}, {"dose": "1.0"}]
    assert held["knockout"].tolist() == [[], ["g1", "g2"], [], []]
    assert held["knockdown"].tolist() == [[], [], ["g3"], []]
    for wrong in (["a"], {"e9": "a"}, sheet["run"][1:]):
        with pytest.raises(silenced.Error, match="batch"):
            client.send("p", frame, batch=wrong)
    assert client.retract("p", batch="a") == 2
    assert client.retract("p", "e2", wait=True) == 1
    assert client.experiments("p").index.tolist() == ["e3"]


def test_the_daemon_judges_and_its_notes_reach_the_user(silenced, lab, caplog):
    counts = generate(12, 150).mul(10).round().astype(int)
    with silenced.Client(lab.endpoint) as client:
        client.create("counts")
        client.send("counts", counts, genes_in="columns")
        assert "log-cpm" in caplog.text and client.status("counts").transform == "log-cpm"
        with pytest.raises(silenced.Error, match="genes differ") as refused:
            client.send("counts", generate(1, 140, prefix="f"))
        assert refused.value.code == "conflict"
        with pytest.raises(silenced.Error, match="2 experiments have the ID 'e0'"):
            client.send("counts", counts.iloc[[0, 0]])


def test_quarantine_and_release(client, notes):
    frame = generate(12, 150)
    frame.loc["e3"] *= 1000
    client.create("checked", transform="none")
    assert client.send("checked", frame, genes_in="columns").quarantined == ["e3"]
    assert any("e3" in note for note in notes)
    client.release("checked", "e3")
    assert client.experiments("checked").loc["e3", "verdict"] == "released"


def test_a_large_table_is_split_and_a_late_error_says_what_was_stored(silenced, lab, client):
    lab.restart(max_request_bytes=1 << 20)
    frame = generate(1500, 200)
    broken = frame.copy()
    broken.iloc[1400, 7] = np.inf
    with pytest.raises(silenced.Error, match="e1400.*stored before") as refused:
        client.send("p", broken, genes_in="columns")
    assert (refused.value.experiment, refused.value.gene) == (1400, 7)
    assert 0 < len(refused.value.sent.stored) == client.status("p").experiments
    assert client.send("p", frame).duplicates == refused.value.sent.stored
    assert client.status("p").experiments == 1500
