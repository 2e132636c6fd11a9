"""What `silence` makes of states that a real daemon cannot be put in at will."""
import os
import pty
import select
import time

import pytest
import zmq

from networks import generate
from programs import PATIENCE

FAILED = dict(project="p", position=dict(state="STATE_FAILED"), failure="the solve broke down")


@pytest.fixture
def serve(offline, schema):
    """Answers each kind of request with its entry in `replies`, until `done()`."""
    socket = zmq.Context.instance().socket(zmq.ROUTER)
    socket.linger = 0
    socket.bind(offline.endpoint)

    def run(done, **replies):
        replies["hello"] = dict(hello=dict(max_request_bytes=1 << 20, max_genes=100))
        replies["genes"] = dict(genes={})
        deadline = time.monotonic() + PATIENCE
        while not done():
            assert time.monotonic() < deadline
            if socket.poll(10):
                peer, frame = socket.recv_multipart()
                request = schema.Request.FromString(frame)
                reply = schema.Reply(id=request.id, **replies[request.WhichOneof("body")])
                socket.send_multipart([peer, reply.SerializeToString()])

    yield run
    socket.close()


def test_a_failed_refresh_is_an_error(offline, serve):
    stored = dict(acknowledgement=dict(outcomes=[0]))
    for command in (("edges", "p"), ("retract", "p", "e0", "--wait"),
                    ("send", "p", offline.table(generate(1, 5)), "--wait")):
        process = offline.spawn("silence", *command)
        serve(lambda: process.poll() is not None, send=stored, retract=stored,
              status=dict(status=FAILED), wait=dict(status=FAILED),
              edges=dict(edges=dict(position=FAILED["position"])))
        output, message = process.communicate()
        assert (process.returncode, output) == (1, "")
        assert "are safe" in message and FAILED["failure"] in message


def test_long_work_shows_an_eta_on_a_terminal(offline, serve):
    screen, terminal = pty.openpty()
    process = offline.spawn("silence", "edges", "p", stdout=terminal, stderr=terminal)
    shown = bytearray()

    def has_shown_eta():
        assert process.poll() is None, shown
        if select.select([screen], [], [], 0)[0]:
            shown.extend(os.read(screen, 1 << 16))
        return b"fetching edges: 0%, ETA " in shown

    edge = dict(genes=["a", "b"], regulators=[0], targets=[1], scores=[1], weights=[1])
    serve(has_shown_eta, edges=dict(edges=dict(
        position=dict(state="STATE_LIVE"), edges=edge, total=10**9, next_page=b"more")))
    os.close(screen)
    os.close(terminal)
