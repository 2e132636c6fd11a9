"""Each guarantee, by name."""
import signal
import socket
import stat

import pandas as pd
import pytest

from networks import assert_mirrors, assert_same, generate, oracle, pieces
from programs import PATIENCE, PLAIN, Watcher


def test_durable_acknowledged_requests_survive_a_kill_whole(lab, connect, schema):
    frame = generate(400, 150)
    parts = [frame[start:start + 4] for start in range(0, len(frame), 4)]
    lab.create(*PLAIN)
    raw = connect()
    requests = [raw.sending(part) for part in parts]
    acknowledged = set()
    for index, request in enumerate(requests[:60]):
        raw.post(request)
        if index >= 20:  # so that twenty are in flight at the kill
            reply = raw.receive()
            assert reply.HasField("acknowledgement")
            acknowledged.add(reply.id)
    lab.stop(signal.SIGKILL)
    raw.socket.close()
    lab.start()

    raw = connect()
    for request, part in zip(requests, parts):
        outcomes = set(raw.send(part).outcomes)
        assert len(outcomes) == 1
        assert request.id not in acknowledged or outcomes == {schema.OUTCOME_DUPLICATE}
    assert raw.settle().experiments == len(frame)
    assert_same(lab.edges(), oracle(frame))


def test_durable_a_send_rides_out_a_kill(lab, connect):
    frame = generate(300, 30)
    lab.create(*PLAIN)
    raw = connect()
    sender = lab.spawn("silence", "send", "p", *map(lab.table, pieces(frame, 150)), "--wait",
                       "--timeout", PATIENCE)
    while raw.ask(status={}).status.experiments == 0:
        assert sender.poll() is None
    sender.send_signal(signal.SIGSTOP)
    lab.stop(signal.SIGKILL)
    sender.send_signal(signal.SIGCONT)
    lab.start()
    assert sender.wait(PATIENCE) == 0
    assert "stored 300 experiments" in sender.stderr.read()
    assert_same(lab.edges(), oracle(frame))


def test_once_a_resend_is_a_duplicate(lab):
    frame = generate(20, 15)
    lab.create(*PLAIN)
    lab.send(frame[:12])
    lab.restart(signal.SIGKILL)
    assert "stored 8 experiments, skipped 12 duplicates" in lab.send(frame.iloc[::-1, ::-1])
    assert lab.status()["experiments"] == 20
    assert_same(lab.edges(), oracle(frame))


def test_once_other_content_needs_replace(lab):
    frame = generate(20, 15)
    changed = generate(1, 15, seed=1)
    lab.create(*PLAIN)
    lab.send(frame)
    assert "--replace" in lab.refusal("send", "p", lab.table(changed))
    assert "--replace" in lab.refusal("send", "p", lab.table(frame[:1]), "--batch", "other")
    assert_same(lab.edges(), oracle(frame))
    assert "replaced 1 experiment" in lab.send(changed, "--replace")
    assert_same(lab.edges(), oracle(pd.concat([changed, frame[1:]])))


def test_once_a_retraction_outlasts_a_resend(lab):
    frame = generate(20, 15)
    lab.create(*PLAIN)
    lab.send(frame)
    lab.silence("retract", "p", "e0", "e1", "--wait")
    assert "2 experiments stay retracted unless sent with --replace" in lab.send(frame)
    assert_same(lab.edges(), oracle(frame[2:]))
    other = generate(1, 15, seed=1)
    lab.send(other)
    lab.send(frame[1:2], "--replace")
    assert_same(lab.edges(), oracle(pd.concat([other, frame[1:]])))


@pytest.mark.parametrize("restart", [False, True])
def test_once_a_late_retry_undoes_nothing(lab, connect, restart):
    frame = generate(20, 15)
    newer = generate(2, 15, seed=1)
    lab.create(*PLAIN)
    raw = connect()
    requests = [raw.sending(frame, replace=True), raw.request(retract=dict(ids=["e1"]))]
    first = [raw.exchange(request).acknowledgement for request in requests]
    raw.send(newer, replace=True)
    raw.ask(retract=dict(ids=["e2"]))
    if restart:
        lab.restart(signal.SIGKILL)
        raw = connect()
    assert [raw.exchange(request).acknowledgement for request in requests] == first
    raw.settle()
    assert_same(lab.edges(), oracle(pd.concat([newer, frame[3:]])))


def test_once_unnamed_rows_of_a_grown_file(lab):
    frame = generate(20, 15)
    frame.iloc[5] = frame.iloc[4]
    lab.create(*PLAIN)
    lab.silence("send", "p", lab.write(frame[:12].to_csv(sep="\t", index=False)))
    grown = lab.write(frame.iloc[:, ::-1].to_csv(sep="\t", index=False))
    message = lab.silence("send", "p", grown, "--wait").stderr
    assert "12 unnamed rows" in message and "naming them" in message
    assert_same(lab.edges(), oracle(frame))


@pytest.mark.parametrize("regulators", [None, 20])
def test_reproducible_after_adds_retractions_and_restarts(lab, regulators):
    frame = generate(90, 60)
    names = regulators and list(frame.columns[:regulators])
    lab.create(*PLAIN, *(lab.regulators(names) if names else ()))
    lab.send(frame[:30])
    held = list(frame.index[:30])
    for step, piece in enumerate(pieces(frame[30:], 6)):
        lab.silence("send", "p", lab.table(piece))
        held += list(piece.index)
        if step % 2:
            lab.restart(signal.SIGTERM if step == 3 else signal.SIGKILL, threads=1 + step // 3)
        lab.silence("retract", "p", held.pop(step), held.pop(), "--wait")
        assert_same(lab.edges(), oracle(frame.loc[held], names))
    assert_same(lab.edges(1000), oracle(frame.loc[held], names).head(1000))


@pytest.mark.parametrize("tolerance", [0.05, 0.002])
def test_mirrored_after_every_change(lab, tolerance):
    frame = generate(70, 40)
    lab.create(*PLAIN, "--top", 100, "--tolerance", tolerance)
    watcher = Watcher(lab)
    lab.send(frame[:50])
    for count in range(51, 71):
        lab.send(frame[count - 1:count])
        watcher.catch_up(lab.status())
        assert_mirrors(watcher.edges, oracle(frame[:count]), 100, tolerance)
    assert_same(lab.edges(100), oracle(frame).head(100))
    lab.silence("retract", "p", *frame.index[5:], "--wait")
    watcher.catch_up(lab.status())
    assert watcher.edges == {}


def test_gap_free_late_subscriber(lab):
    frame = generate(60, 40)
    lab.create(*PLAIN, "--top", 100)
    early = Watcher(lab)
    for count in range(50, 58):
        lab.send(frame[:count])
    late = Watcher(lab)
    lab.send(frame)
    for watcher in (early, late):
        watcher.catch_up(lab.status())
    assert late.edges == early.edges
    assert_mirrors(late.edges, oracle(frame), 100)


def test_gap_free_slow_subscriber(lab, connect):
    frame = generate(600, 40)
    lab.create(*PLAIN, "--top", 300, "--tolerance", 1e-6)
    lab.send(frame[:20])
    watcher = Watcher(lab)
    watcher.process.send_signal(signal.SIGSTOP)
    raw = connect()
    for row in range(20, len(frame)):  # more deltas than all the queues on the way can hold
        raw.ask(wait=dict(sequence=raw.send(frame[row:row + 1]).sequence))
    watcher.process.send_signal(signal.SIGCONT)
    watcher.catch_up(lab.status())
    assert watcher.snapshots > 1
    assert_mirrors(watcher.edges, oracle(frame), 300, 1e-6)


def test_gap_free_reconnected_subscriber(lab):
    frame = generate(60, 40)
    lab.create(*PLAIN, "--top", 100)
    lab.send(frame[:30])
    watcher = Watcher(lab)
    for how, count in ((signal.SIGKILL, 45), (signal.SIGTERM, 60)):
        lab.restart(how)
        lab.send(frame[:count])
        watcher.catch_up(lab.status())
        assert_mirrors(watcher.edges, oracle(frame[:count]), 100)
    assert watcher.snapshots >= 3


def test_responsive_during_a_long_refresh(lab, connect):
    frame = generate(1021, 3500)
    lab.create(*PLAIN)
    lab.send(frame[:20])
    raw, waiting = connect(), connect()
    one_more = raw.sending(frame[-1:])
    sequence = raw.send(frame[20:-1]).sequence
    waiting.post(waiting.request(wait=dict(sequence=sequence)))

    assert raw.exchange(one_more).acknowledgement.sequence > sequence
    assert len(raw.ask(edges={}).edges.edges.scores) == 1000
    assert len(raw.ask(snapshot={}).snapshot.edges.scores) >= 1000
    status = raw.ask(status={}).status
    assert status.experiments == len(frame)
    assert status.position.applied_sequence < sequence
    assert waiting.receive().status.position.applied_sequence >= sequence


def test_closed_to_other_users_whatever_the_umask(lab, connect):
    events = connect().ask(hello={}).hello.events_endpoint
    assert events.startswith(f"ipc://{lab.folder}/")
    for path in (lab.socket, lab.folder / events.removeprefix("ipc://"), lab.data):
        assert path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) == 0, path


def test_closed_to_the_network(offline):
    with socket.create_server(("127.0.0.1", 0)) as own:
        endpoint = f"tcp://127.0.0.1:{own.getsockname()[1]}"
        refused = offline.run("silenced", "--data", offline.data, "--listen", endpoint, status=1)
        assert "needs the daemon's key" in refused.stderr
        assert "needs a key" in offline.refusal("list", "--endpoint", endpoint)
