"""History, diffs and pins."""
import networks


def test_history_diff_and_pins(client):
    frame = networks.generate(40, 60)
    client.send("p", frame.iloc[:20], genes_in="columns")
    client.pin("p", "early")
    early = client.edges("p")
    client.send("p", frame.iloc[20:], genes_in="columns", wait=True)

    pin = client.pins("p").loc["early"]
    assert pin["experiments"] == 20
    for at in ("early", pin["revision"], pin["time"].to_pydatetime()):
        assert client.edges("p", at=at).equals(early)
    best = early.iloc[0]
    trace = client.history("p", best["regulator"], best["target"]).set_index("revision")
    assert tuple(trace.loc[pin["revision"], ["score", "rank"]]) == (best["score"], 1)
    assert list(client.history("p")["revision"]) == list(trace.index)

    counts = client.diff("p", "early")["change"].value_counts()
    assert counts["entered"] == counts["left"] > 0
    assert client.diff("p", None).empty
    client.unpin("p", "early")
    assert client.pins("p").empty


def test_purge_and_backup(client, lab):
    frame = networks.generate(12, 20)
    client.send("p", frame, genes_in="columns")
    client.purge("p", "e3")
    sent = client.send("p", frame, genes_in="columns", replace=True)
    assert (sent.purged, len(sent.duplicates)) == (["e3"], 11)
    assert client.backup(lab.folder / "backup") > 0
    assert "11 experiments" in lab.run("silenced", "restore", "backup", "--data", "new").stdout
