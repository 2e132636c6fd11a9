"""Flags, output formats, messages and exit statuses."""
import json
import os
import pty
import signal

import pytest

from networks import assert_same, generate, oracle, parse
from programs import PATIENCE, PLAIN, Watcher

SUBCOMMANDS = ["create", "send", "retract", "edges", "watch", "status", "list", "delete", "infer"]


def test_help_and_version(offline):
    overview = offline.silence("--help").stdout
    for name in SUBCOMMANDS:
        assert f"\n  {name} " in overview
        assert f"  silence {name} " in offline.silence(name, "--help").stdout
    assert offline.silence("--version").stdout.startswith("silence 0.")


@pytest.mark.parametrize("words, culprit", [
    ("", "subcommand"), ("sned p", "sned"), ("send p", "FILE"), ("edges", "PROJECT"),
    ("edges p --top 0", "--top"), ("edges p --top -5", "--top"), ("edges p --top 1e3", "--top"),
    ("edges p --bogus", "--bogus"), ("edges p q", "q"), ("create p --transform ln", "log-cpm"),
    ("create p --cofactor 5", "asinh"), ("create p --quarantine yes", "off"),
    ("infer a --genes-in up", "rows"), ("infer a --threads 0", "--threads"),
])
def test_wrong_usage(offline, words, culprit):
    message = offline.refusal(*words.split(), status=2)
    assert culprit in message and "--help" in message


def test_endpoint_before_or_after_the_subcommand(lab):
    lab.environment["SILENCE_ENDPOINT"] = f"ipc://{lab.folder}/elsewhere"
    lab.silence("--endpoint", lab.endpoint, "create", "list")
    assert "\nlist\t" in lab.silence("list", "--endpoint", lab.endpoint).stdout


def test_status_and_list(lab):
    frame = generate(15, 30)
    lab.create(*PLAIN, *lab.regulators(["g0", "g1", "unmeasured"]))
    assert lab.status()["last_refresh"] is None
    assert "unmeasured" in lab.send(frame)
    status = lab.status()
    assert [status[key] for key in ("experiments", "genes", "regulators", "state")] == [
        15, 30, 2, "live"]
    assert status["revision"] > 0
    assert status["last_refresh"]["route"] == "cold"
    assert isinstance(status["last_refresh"]["milliseconds"], float)
    assert "experiments   15\n" in lab.silence("status", "p").stdout
    for command in ("list", "status"):
        assert json.loads(lab.silence(command, "--json").stdout) == {"projects": [status]}
        assert lab.silence(command).stdout.splitlines()[1].startswith("p\tlive\t15\t30\t2\t")


def test_warming_up(lab):
    frame = generate(10, 20)
    lab.create(*PLAIN)
    assert "needs 6 more experiments" in lab.send(frame[:4])
    assert "needs 6 more experiments" in lab.silence("status", "p").stdout
    edges = lab.silence("edges", "p")
    assert parse(edges.stdout).empty and "needs 6 more experiments" in edges.stderr
    assert "warming up" not in lab.send(frame)
    assert_same(lab.edges(), oracle(frame))


def test_infer_from_few_experiments(offline):
    frame = generate(3, 20)
    assert "3 experiments" in offline.refusal("infer", offline.table(frame[:2]))
    result = offline.silence("infer", offline.table(frame), *PLAIN)
    assert "too few to trust" in result.stderr
    assert_same(parse(result.stdout), oracle(frame))


def test_a_thousand_edges_by_default(lab):
    frame = generate(20, 50)
    lab.create(*PLAIN, "--top", 10)
    lab.send(frame)
    for command in (("edges", "p"), ("infer", lab.table(frame), "--threads", 1)):
        assert_same(parse(lab.silence(*command).stdout), oracle(frame).head(1000))


def test_edges_says_when_a_refresh_is_due(offline):
    frame = generate(21, 20)
    offline.start(refresh_interval_ms=60_000)
    offline.create(*PLAIN)
    offline.send(frame[:20])
    offline.silence("send", "p", offline.table(frame))
    assert "a refresh is due" in offline.silence("edges", "p").stderr
    offline.send(frame)
    assert offline.silence("edges", "p").stderr == ""


def test_standard_input(offline):
    frame = generate(12, 10)
    with offline.table(frame).open() as table:
        assert_same(parse(offline.silence("infer", "-", stdin=table).stdout), oracle(frame))


def test_a_failed_write_is_an_error(lab):
    frame = generate(12, 10)
    lab.create(*PLAIN)
    lab.send(frame)
    with open("/dev/full", "w") as full:
        for command in (("edges", "p"), ("status", "p"), ("watch", "p"), ("--help",),
                        ("infer", lab.table(frame))):
            assert "standard output" in lab.silence(*command, stdout=full, status=1).stderr


def test_names_stay_text_in_a_spreadsheet(offline):
    frame = generate(12, 3).set_axis(["=SUM(A1)", '"x" 5\'', "β-actin"], axis=1)
    edges = offline.infer(offline.table(frame))
    assert set(edges["regulator"]) == {"'=SUM(A1)", '"x" 5\'', "β-actin"}


def test_delete_asks_first(lab):
    lab.create()
    assert "--yes" in lab.refusal("delete", "p")
    keyboard, terminal = pty.openpty()
    for answer, status in ((b"\n", 1), (b"y\n", 0)):
        os.write(keyboard, answer)
        assert "[y/N]" in lab.silence("delete", "p", stdin=terminal, status=status).stderr
    os.close(keyboard)
    os.close(terminal)
    assert lab.silence("list").stdout == ""


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_watch_prints_text_and_stops_cleanly(lab, how):
    frame = generate(13, 10)
    lab.create(*PLAIN, "--top", 5)
    lab.send(frame[:12])
    watch = lab.spawn("silence", "watch", "p")
    assert "snapshot of 5 edges" in watch.stdout.readline()
    best = oracle(frame[:12]).iloc[0]
    assert watch.stdout.readline().startswith(f"edge\t{best.regulator}\t{best.target}\t")
    lab.send(frame[12:])
    assert "13 experiments" in next(line for line in watch.stdout if line.startswith("#"))
    watch.send_signal(how)
    assert watch.wait(PATIENCE) == 0


def test_watch_ends_when_the_project_is_deleted(lab):
    lab.create()
    watcher = Watcher(lab)
    lab.silence("delete", "p", "--yes")
    assert watcher.process.wait(PATIENCE) == 1
    assert "deleted" in watcher.process.stderr.read()


def test_a_suspended_daemon_gives_a_time_out(lab):
    lab.daemon.send_signal(signal.SIGSTOP)
    assert "has not answered for 1 s" in lab.refusal("list", "--timeout", 1)
    lab.daemon.send_signal(signal.SIGCONT)
    lab.silence("list")
