"""Keeps a Mirror of one project current."""
from collections.abc import Callable, Generator, Iterator

from .connection import Connection
from .errors import Error
from .mirror import Change, Mirror
from .session import Session
from .v1 import silenced_pb2 as pb

MISSED_HEARTBEATS = 3


class Subscriber:
    def __init__(self, project: str, connect: Callable[[Callable[[str], None]], Connection],
                 note: Callable[[str], object]) -> None:
        self._project = project
        self._note = note
        self._session = Session(connect(self._note_outage))
        self._mirror = Mirror()
        self._started = self._daemon_away = False

    def run(self) -> Generator[Change, None, None]:
        try:
            while True:
                try:
                    yield from self._follow()
                except Error as error:
                    if not self._started or error.code != "unavailable":
                        raise
                    self._note_outage("the daemon is silent; waiting for it")
        finally:
            self._session.connection.close()

    def _note_outage(self, sentence: str) -> None:
        """An outage spans many requests, and is announced once."""
        if not self._daemon_away:
            self._note(sentence)
        self._daemon_away = True

    def _follow(self) -> Iterator[Change]:
        """Takes a snapshot and applies deltas, until the mirror is stale or the daemon silent."""
        hello = self._session.hello()
        if self._daemon_away:
            self._note("the daemon is back")
        self._daemon_away = False
        # An unknown project has no heartbeat to wait for.
        self._session.call(pb.Request(project=self._project, status={}), "status")
        patience = MISSED_HEARTBEATS * hello.heartbeat_milliseconds
        with self._session.connection.subscribe(hello.events_endpoint, self._project) as events:
            # The first event shows that the subscription is in force, so that no delta after the
            # snapshot can be missed.
            if events.poll(patience):
                events.recv_multipart()
            request = pb.Request(project=self._project, snapshot={})
            snapshot = self._session.call(request, "snapshot")
            self._started = True
            if not self._mirror.covers(snapshot.position):
                yield self._mirror.reset(snapshot)
            while events.poll(patience):
                *topic, body = events.recv_multipart()
                if not topic:  # a late answer to the request to subscribe
                    continue
                event = pb.Event.FromString(body)
                if event.HasField("deleted") and event.position.epoch == snapshot.position.epoch:
                    raise Error(f"the project {self._project!r} was deleted", "not_found")
                if self._mirror.covers(event.position):
                    continue
                change = self._mirror.apply(event)
                if change is None:
                    return
                yield change
