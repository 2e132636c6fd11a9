"""The daemon as a process: starting, stopping and keeping projects apart."""
import signal

import pytest

from networks import assert_same, generate, oracle, parse
from programs import PLAIN


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_clean_stop_keeps_everything(lab, how):
    lab.create(*PLAIN)
    lab.send(generate(20, 50))
    before = lab.silence("edges", "p").stdout
    lab.stop(how)
    assert not lab.socket.exists()
    lab.start()
    assert_same(parse(lab.silence("edges", "p").stdout), parse(before))
    assert lab.status()["experiments"] == 20


@pytest.mark.parametrize("shared", ["folder", "socket"])
def test_a_second_daemon_refuses_and_harms_nothing(lab, shared):
    frame = generate(20, 15)
    lab.create(*PLAIN)
    lab.send(frame[:12])
    data = lab.data if shared == "folder" else lab.folder / "other-data"
    endpoint = lab.endpoint if shared == "socket" else f"ipc://{lab.folder}/other-socket"
    message = lab.run("silenced", "--data", data, "--listen", endpoint, status=1).stderr
    assert str(lab.data if shared == "folder" else lab.socket) in message
    lab.send(frame[12:])
    lab.restart()
    assert_same(lab.edges(), oracle(frame))


def test_a_file_at_the_socket_path_is_left_alone(offline):
    offline.socket.write_text("results")
    offline.run("silenced", "--data", offline.data, "--listen", offline.endpoint, status=1)
    assert offline.socket.read_text() == "results"


def test_projects_are_apart(lab):
    frames = {"p": generate(20, 15), "p2": generate(25, 12, seed=1)}
    for name, frame in frames.items():
        lab.silence("create", name, *PLAIN)
        lab.silence("send", name, lab.table(frame), "--wait")
    lab.silence("delete", "p", "--yes")
    lab.restart()
    assert_same(parse(lab.silence("edges", "p2").stdout), oracle(frames["p2"]))
    lab.create(*PLAIN)
    assert "stored 12 experiments" in lab.send(frames["p"][:12])
    assert_same(lab.edges(), oracle(frames["p"][:12]))


def test_single_experiments_take_the_warm_route(lab):
    frame = generate(310, 400)
    lab.create(*PLAIN, *lab.regulators(frame.columns[:100]))
    lab.send(frame[:300])
    routes = []
    for row in range(300, 310):
        lab.send(frame[row:row + 1])
        routes.append(lab.status()["last_refresh"]["route"])
    assert routes.count("warm") >= 8
    assert_same(lab.edges(), oracle(frame, frame.columns[:100]))


def test_a_large_file_is_split_under_the_request_limit(offline):
    offline.start(max_request_bytes=70_000)
    frame = generate(300, 100)
    offline.create(*PLAIN)
    assert "stored 300 experiments" in offline.send(frame)
    assert_same(offline.edges(), oracle(frame))
