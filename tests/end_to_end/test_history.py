"""Past networks, their differences, and pins."""
import io
import json
import signal
import time

import pandas as pd
import pytest

import networks
from programs import PLAIN, Watcher, until


def table(lab, *arguments):
    return pd.read_csv(io.StringIO(lab.silence(*arguments).stdout), sep="\t",
                       float_precision="round_trip")


def past(lab, when, *options):
    return networks.parse(lab.silence("edges", "p", "--at", when, *options).stdout)


@pytest.fixture
def steps(lab):
    """The revision and the best 1,000 edges after each of three sends."""
    frame = networks.generate(60, 50)
    lab.create(*PLAIN, "--top", 100)
    seen = {}
    for first in (0, 20, 40):
        lab.send(frame.iloc[first:first + 20])
        seen[lab.status()["revision"]] = lab.edges(1000)
    return seen


def test_past_networks_survive_a_crash(lab, steps):
    lab.restart(signal.SIGKILL)
    for revision, edges in steps.items():
        assert past(lab, revision).equals(edges)
    assert "keeps its best 1,000 edges" in lab.silence("edges", "p", "--at", "now", "--top",
                                                       "all").stderr
    assert "no revision 99" in lab.refusal("edges", "p", "--at", 99)
    assert "no pin 'v1'" in lab.refusal("edges", "p", "--at", "v1")


def test_a_date_gives_the_network_of_that_time(lab, steps):
    last = table(lab, "history", "p").iloc[-1]
    before = lab.edges(1000)
    time.sleep(1.05)
    lab.silence("retract", "p", "e1", "--wait")
    assert past(lab, last["time"]).equals(before)
    assert past(lab, "2999-01-01").equals(lab.edges(1000))
    lab.environment["TZ"] = "UTC-2"
    local = pd.Timestamp(last["time"]) + pd.Timedelta(hours=2)
    assert past(lab, local.strftime("%F %T")).equals(before)
    for when in ("7d", "2020-01-01"):
        assert "history begins later" in lab.refusal("edges", "p", "--at", when)
    for when in ("2027-02-30", "31-01-2027", "7x"):
        assert "is not a revision" in lab.refusal("diff", "p", when, status=2)


def test_diff_and_the_history_of_an_edge(lab, steps):
    first, _, last = steps
    then, now = (steps[revision].set_index(networks.PAIR) for revision in (first, last))
    diff = table(lab, "diff", "p", first).set_index(networks.PAIR)
    was, stays = set(then.index[:100]), set(now.index[:100])
    moved = ((now - then.reindex(now.index)).abs() > 0.05 * now.abs()).any(axis=1)
    for change, pairs in dict(entered=stays - was, left=was - stays,
                              changed={pair for pair in was & stays if moved[pair]}).items():
        assert set(diff.index[diff["change"] == change]) == pairs != set()
    assert diff["weight"].equals(now["weight"].reindex(diff.index))
    assert diff["score_before"].equals(then["score"].reindex(diff.index))
    assert json.loads(lab.silence("diff", "p", last, "now", "--format", "json").stdout) == []

    pair = now.index[0]
    trace = table(lab, "history", "p", *pair).set_index("revision")
    assert trace.loc[last, "rank"] == 1 and trace.loc[first, "score"] == then.loc[pair, "score"]
    assert "did you mean 'g1'" in lab.refusal("history", "p", "G1", "g2")


@pytest.mark.parametrize("transform", [("log-cpm",), ("asinh", "--cofactor", "3")])
def test_a_pin_equals_a_fresh_run_on_its_manifest(lab, transform):
    frame = networks.generate(50, 130).rename(columns={"g2": "=cmd", "g3": "a, b"})
    if transform[0] == "asinh":
        frame.iloc[4] *= 1e-6  # quarantined
    sheet = lab.write("id\tbatch\tknockout\n" + "".join(
        f"e{i}\tb{i % 3}\t{'g1' if i == 7 else ''}\n" for i in range(40)))
    lab.create("--transform", *transform, *lab.regulators(frame.columns[:3]), "--top", 200)
    lab.send(frame.iloc[:40, :120], "--samples", sheet)
    lab.silence("retract", "p", "e9")
    lab.silence("pin", "add", "p", "paper-v1")
    pinned = lab.edges(200)

    lab.silence("retract", "p", "e1", "e2")
    lab.silence("relabel", "p", "e3", "--batch", "b9")
    lab.send(frame.iloc[30:] + 1, "--replace", "--accept-panel")
    lab.silence("configure", "p", "--no-regulators", "--wait")
    lab.restart(signal.SIGKILL)
    assert past(lab, "paper-v1", "--top", 200).equals(pinned)

    command = lab.silence("pin", "export", "p", "paper-v1", "out").stdout
    assert "not empty" in lab.refusal("pin", "export", "p", "paper-v1", "out")
    lab.folder /= "out"
    manifest = json.loads((lab.folder / "manifest.json").read_text())
    assert manifest["command"] == command.strip() and manifest["version"]
    assert "e1" in manifest["experiments"] and "e9" not in manifest["experiments"]
    networks.assert_same(networks.parse(lab.run(*command.split()).stdout), pinned)


def test_pins_are_named_once(lab, steps):
    first = min(steps)
    lab.silence("pin", "add", "p", "old", "--at", first)
    assert "exists already" in lab.refusal("pin", "add", "p", "old")
    for name in ("2027", "now", "a/b"):
        assert "cannot name a pin" in lab.refusal("pin", "add", "p", name)
    assert list(table(lab, "pin", "list", "p")["revision"]) == [first]
    lab.silence("pin", "remove", "p", "old")
    assert "no pin 'old'" in lab.refusal("pin", "remove", "p", "old")


def test_history_is_thinned_but_pins_are_not(lab, connect):
    frame = networks.generate(20, 8)
    lab.create(*PLAIN)
    lab.send(frame)
    lab.silence("pin", "add", "p", "first")
    pinned = lab.edges()
    client = connect()
    for i in range(1100):
        client.ask(configure=dict(top=9 + i))
        client.settle()
    kept = list(table(lab, "history", "p")["revision"])
    assert len(kept) == 1000 and kept[0] == 1 and kept[-1] - kept[-200] == 199
    gone = min(set(range(1, kept[-1])) - set(kept))
    assert "the nearest are" in lab.refusal("edges", "p", "--at", gone)
    assert past(lab, "first").equals(pinned)


def test_status_counts_subscribers(lab, steps):
    watchers = [Watcher(lab) for _ in range(2)]
    assert lab.status()["subscribers"] == 2 and lab.status()["last_experiment"]
    watchers[0].process.kill()
    until(lambda: lab.status()["subscribers"] == 1)
