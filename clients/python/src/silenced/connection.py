"""The sockets beneath Client: time-outs, probes and safe retries, as docs/protocol.md has them."""
import os
import time
from collections.abc import Callable, Sequence
from typing import Any

import zmq
from google.protobuf.message import DecodeError
from zmq.utils.monitor import recv_monitor_message

from .endpoint import Endpoint
from .errors import Error
from .v1 import silenced_pb2 as pb

VERSION = 1
TICK = 0.1  # seconds
# How many probes an unanswering daemon gets within the time-out.
PROBES = 4
ERROR_CODES = ("internal", "invalid", "not_found", "conflict", "too_large", "unavailable",
               "denied")

Buffer = bytes | memoryview


def frame(request: pb.Request, tail: Sequence[Buffer] = ()) -> bytes:
    """Gives `request` its version and a new ID. `tail` holds further fields, already encoded."""
    request.version = VERSION
    request.id = os.urandom(16)
    return b"".join([request.SerializeToString(), *tail])


def refusal(error: Any) -> Error:
    known = error.code in range(len(ERROR_CODES))
    raised = Error(error.message, ERROR_CODES[error.code if known else 0])
    raised.experiment = error.experiment if error.HasField("experiment") else None
    raised.gene = error.gene if error.HasField("gene") else None
    return raised


class Connection:
    """Carries one request at a time, and repeats it until it is answered or the time is up."""

    def __init__(self, endpoint: Endpoint, connect_timeout: float, timeout: float,
                 note: Callable[[str], object]) -> None:
        self.endpoint = endpoint
        self.note = note
        self._connect_timeout = connect_timeout
        self._timeout = timeout
        # The socket of requests, and one that reports when it gains and loses its peer.
        self._sockets: tuple[zmq.Socket[bytes], zmq.Socket[bytes]] | None = None
        self._connected = self._ever_connected = False
        # When each present trouble began.
        self._since: dict[str, float] = {}

    def close(self) -> None:
        """Drops whatever is still queued. The next request connects anew."""
        if self._sockets:
            (requests, monitor), self._sockets = self._sockets, None
            requests.disable_monitor()
            requests.close()
            monitor.close(linger=0)

    def exchange(self, identifier: bytes, data: bytes) -> pb.Reply:
        """The reply to a framed request. Raises the daemon's refusal, or for want of an answer."""
        self._since = {}
        while True:
            try:
                reply = self._ask(identifier, data)
            except BaseException:
                # An interrupted request must not reach a daemon that comes back later.
                self.close()
                raise
            if reply is None:
                self.close()
                self._endure_absence()
            elif not reply.HasField("error"):
                return reply
            elif not reply.error.retryable or self._outlasted("refused", reply.error.message):
                raise refusal(reply.error)
            time.sleep(TICK)

    def subscribe(self, events_endpoint: str, project: str) -> "zmq.Socket[bytes]":
        """A socket that gets the project's events, and over TCP first the answer to its request."""
        events = self.endpoint.make_socket(zmq.DEALER if self.endpoint.remote else zmq.SUB)
        # A snapshot is cheaper than a long backlog of deltas.
        events.rcvhwm = 64
        if self.endpoint.remote:
            events.connect(self.endpoint.address)
            events.send(frame(pb.Request(project=project, subscribe={})))
        else:
            events.subscribe(project.encode() + b"\0")
            events.connect(Endpoint(events_endpoint, None).address)
        return events

    def _outlasted(self, trouble: str, sentence: str) -> bool:
        if trouble not in self._since:
            self._since[trouble] = time.monotonic()
            self.note(f"{sentence}; trying again")
        return time.monotonic() - self._since[trouble] > self._timeout

    def _endure_absence(self) -> None:
        if not self._ever_connected and self.endpoint.remote:
            raise Error(f"no daemon with the expected key answers at {self.endpoint}; check the "
                        "address, and the key file's line 'server'", "unavailable")
        if not self._ever_connected:
            raise Error(f"no daemon is running at {self.endpoint}; start one with 'silenced', or "
                        "name its socket with endpoint= or SILENCE_ENDPOINT", "unavailable")
        gone = f"the daemon at {self.endpoint} has gone away"
        if self._outlasted("lost", gone):
            raise Error(f"{gone} and was not back within {self._timeout:g} s; start it, then try "
                        "again", "unavailable")

    def _connect(self) -> "tuple[zmq.Socket[bytes], zmq.Socket[bytes]]":
        if not self._sockets:
            requests = self.endpoint.make_socket(zmq.DEALER)
            made = zmq.EVENT_HANDSHAKE_SUCCEEDED if self.endpoint.remote else zmq.EVENT_CONNECTED
            monitor = requests.get_monitor_socket(
                made | zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_DISCONNECTED,
                f"inproc://monitor-{os.urandom(8).hex()}")
            self._sockets = requests, monitor
            self._connected = False
            requests.connect(self.endpoint.address)
        return self._sockets

    def _ask(self, identifier: bytes, data: bytes) -> pb.Reply | None:
        """None if the connection broke or was not made."""
        requests, monitor = self._connect()
        poller = zmq.Poller()
        poller.register(requests, zmq.POLLIN)
        poller.register(monitor, zmq.POLLIN)
        requests.send(data, zmq.DONTWAIT, copy=False)
        start = probed = time.monotonic()
        unanswered = 0
        while True:
            poller.poll(int(1000 * TICK))
            while requests.poll(0):
                reply = self._parse(requests.recv())
                unanswered = 0
                self._since.pop("lost", None)
                self._ever_connected = True
                # A request that could not be parsed is refused without its ID.
                if reply.id == identifier or (not reply.id and reply.HasField("error")):
                    return reply
            while monitor.poll(0):
                event = recv_monitor_message(monitor)["event"]
                if event == zmq.EVENT_DISCONNECTED:
                    return None
                if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
                    raise Error(f"the daemon at {self.endpoint} does not allow this key; ask for "
                                "it to be listed", "denied")
                self._connected = self._ever_connected = True
            now = time.monotonic()
            if not self._connected:
                at_once = self._ever_connected and not self.endpoint.remote
                if now - start > (TICK if at_once else self._connect_timeout):
                    return None
            elif now - probed > self._timeout / (PROBES + 1):
                # Counting probes, not time, keeps a client that was suspended from giving up.
                if unanswered == PROBES:
                    raise Error(f"the daemon at {self.endpoint} has not answered for "
                                f"{self._timeout:g} s; check that it is not suspended or "
                                "overloaded, then try again", "unavailable")
                unanswered += 1
                requests.send(frame(pb.Request(hello={})), zmq.DONTWAIT)
                probed = now

    def _parse(self, data: bytes) -> pb.Reply:
        try:
            reply: pb.Reply = pb.Reply.FromString(data)
        except DecodeError:
            raise Error(f"what listens at {self.endpoint} is not silenced; check the endpoint",
                        "internal") from None
        return reply
