"""Living with a project: after each edit the network equals a fresh run."""
import io
import json

import numpy as np
import pandas as pd
import pytest

from networks import assert_mirrors, assert_same, generate, oracle
from programs import PLAIN, Watcher


def listing(lab):
    lines = lab.silence("experiments", "p", "--json").stdout.splitlines()
    return {entry["id"]: entry for entry in map(json.loads, lines)}


def prospects(lab, *arguments, status=0):
    result = lab.silence("send", "p", *arguments, "--dry-run", status=status)
    return [tuple(line.split("\t")) for line in result.stdout.splitlines()[1:]], result.stderr


def test_a_released_experiment_counts_and_stays_released(lab):
    frame = generate(30, 120)
    frame.iloc[4] *= 40
    wild = frame.index[4]
    lab.create("--transform", "none")
    assert "silence release" in lab.send(frame)
    assert listing(lab)[wild]["verdict"] == "quarantined"
    assert_same(lab.edges(), oracle(frame.drop(wild)))

    lab.silence("release", "p", wild, "--wait")
    assert_same(lab.edges(), oracle(frame))
    lab.restart()
    assert "30 duplicates" in lab.send(frame)
    assert listing(lab)[wild]["verdict"] == "released"
    assert_same(lab.edges(), oracle(frame))


def test_a_whole_batch_is_retracted(lab):
    frame = generate(40, 20)
    lab.create(*PLAIN)
    lab.send(frame[:25], "--batch", "good")
    lab.send(frame[25:], "--batch", "bad")
    assert "bad, good" in lab.refusal("retract", "p", "--batch", "typo")
    assert "retracted 15" in lab.silence("retract", "p", "--batch", "bad", "--wait").stderr
    assert list(listing(lab)) == list(frame.index[:25])
    assert_same(lab.edges(), oracle(frame[:25]))


def test_relabelling_changes_only_what_it_names(lab):
    frame = generate(40, 20)
    ids = list(frame.index)
    sheet = pd.DataFrame({"id": ids, "diet": "lean", "sex": "f"})
    samples = ("--samples", lab.write(sheet.to_csv(index=False)))
    lab.create(*PLAIN)
    lab.send(frame, *samples)

    lab.silence("relabel", "p", "--set", "diet=fat", "--set", "sex=", *ids[:10], "--batch", "a")
    corrected = pd.DataFrame({"ID": ids[5:20], "Batch": "b"})
    lab.silence("relabel", "p", "--samples", lab.write(corrected.to_csv(index=False)), "--wait")
    batches = ["a"] * 5 + ["b"] * 15 + [""] * 20
    stored = listing(lab)
    assert [stored[name]["batch"] for name in ids] == batches
    assert stored[ids[7]]["tags"] == {"diet": "fat"}
    assert stored[ids[12]]["tags"] == {"diet": "lean", "sex": "f"}
    assert_same(lab.edges(), oracle(frame, batches=batches))

    assert "40 duplicates" in lab.send(frame, *samples)
    assert "'nobody'" in lab.refusal("relabel", "p", ids[0], "nobody", "--batch", "c")
    assert listing(lab) == stored


def test_regulators_and_top_can_change(lab):
    frame = generate(40, 60)
    genes = list(frame.columns)
    lab.create(*PLAIN, *lab.regulators(genes[:5]), "--top", 20)
    lab.send(frame)
    watcher = Watcher(lab)
    lab.silence("configure", "p", *lab.regulators(genes[10:50]), "--top", 70, "--wait")
    expected = oracle(frame, genes[10:50])
    assert_same(lab.edges(), expected)
    watcher.catch_up(lab.status())
    assert_mirrors(watcher.edges, expected, 70)

    assert "no regulator matches" in lab.refusal("configure", "p", *lab.regulators(["x", "y"]))
    lab.silence("configure", "p", "--no-regulators")
    lab.restart()
    lab.send(frame)
    assert_same(lab.edges(), oracle(frame))


def test_an_export_gives_the_same_network_and_labels(lab):
    frame = generate(2100, 12).rename(columns=lambda gene: f"={gene}")
    frame.iloc[::7, 3] = np.nan
    sheet = pd.DataFrame({"id": frame.index, "batch": np.arange(2100) % 3, "freezer": "-80"})
    samples = ("--samples", lab.write(sheet.to_csv(index=False)))
    lab.create(*PLAIN)
    lab.send(frame.iloc[:50, :10], *samples)
    lab.send(frame[50:], *samples, "--accept-panel")
    lab.silence("retract", "p", frame.index[9], "--wait")

    table = lab.write(lab.silence("export", "p", "--sheet", "sheet.tsv").stdout)
    assert_same(lab.infer(table, "--samples", "sheet.tsv", *PLAIN), lab.edges())
    again = lab.silence("send", "p", table, "--samples", "sheet.tsv").stderr
    assert "stored 0 experiments, skipped 2,099 duplicates" in again


def test_the_listing_is_a_table(lab):
    lab.create(*PLAIN)
    lab.send(generate(3, 5), "--batch", "=run")
    table = pd.read_csv(io.StringIO(lab.silence("experiments", "p").stdout), sep="\t")
    assert list(table.columns) == ["id", "batch", "verdict", "spread", "sent", "sender"]
    assert list(table.batch) == ["'=run"] * 3


def test_a_dry_run_foretells_a_send_and_stores_nothing(lab):
    frame = generate(20, 120)
    ids = list(frame.index)
    lab.create("--transform", "none")
    lab.send(frame[:3])
    lab.silence("retract", "p", ids[2], "--wait")
    before = lab.status()

    frame.iloc[1] += 1
    frame.iloc[3] *= 40
    files = [lab.table(frame[:4]), lab.write("gene\ts\nA\toops\n"), lab.table(frame[4:]),
             lab.table(frame[18:])]
    outcomes, messages = prospects(lab, *files, status=1)
    assert outcomes == list(zip(ids + ids[18:], [
        "duplicate", "refused", "retracted", "quarantined"] + ["new"] * 16 + ["duplicate"] * 2))
    assert "oops" in messages and "--replace" in messages
    assert prospects(lab, files[0], "--replace")[0][1] == (ids[1], "replaced")
    assert lab.status() == before


def test_a_dry_run_settles_nothing(lab):
    lab.create()
    outcomes, messages = prospects(lab, lab.table(generate(3, 5)))
    assert [outcome for _, outcome in outcomes] == ["new"] * 3 and "transform" in messages
    assert (lab.status()["transform"], lab.status()["genes"]) == ("automatic", 0)


def test_the_daemon_names_unnamed_rows_as_the_command_line_does(lab, connect):
    lab.create(*PLAIN)
    lab.silence("send", "p", lab.write("A\tB\n1.5\t2\n1.5\t2\n"))
    rows = [dict(values=dict(values=[2, 1.5]), earlier=earlier) for earlier in range(3)]
    answer = connect().ask(send=dict(genes=["B", "A"], experiments=rows)).acknowledgement
    assert list(answer.outcomes) == [1, 1, 0]
    assert list(answer.ids) == list(listing(lab))


@pytest.mark.parametrize("arguments", [
    ["retract", "p"], ["retract", "p", "a", "--batch", "b"], ["relabel", "p", "a"],
    ["relabel", "p", "a", "--set", "diet"], ["configure", "p"], ["edges", "p", "--format", "x"]])
def test_wrong_usage(offline, arguments):
    assert "--help" in offline.refusal(*arguments, status=2)
