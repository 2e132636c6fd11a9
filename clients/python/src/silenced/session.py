"""Requests as messages, checked against the daemon's limits."""
from collections.abc import Iterator, Sequence
from typing import Any

from .connection import Buffer, Connection, frame
from .errors import Error
from .v1 import silenced_pb2 as pb


class Session:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._hello: pb.Hello | None = None

    def hello(self) -> pb.Hello:
        """Asks anew for the daemon's limits."""
        hello: pb.Hello = self.call(pb.Request(hello={}), "hello")
        self._hello = hello
        return hello

    def call(self, request: pb.Request, expected: str, tail: Sequence[Buffer] = ()) -> Any:
        """The body of the reply, which must be the `expected` one."""
        data = frame(request, tail)
        # The daemon would drop the connection without a word.
        if expected != "hello" and len(data) > (self._hello or self.hello()).max_request_bytes:
            raise Error(f"a request of {len(data):,} bytes is over the daemon's limit; send less "
                        "at once, or raise max_request_bytes in its configuration", "too_large")
        reply = self.connection.exchange(request.id, data)
        if reply.WhichOneof("body") != expected:
            raise Error("the daemon's reply does not fit the request; use a client of the "
                        "daemon's version", "internal")
        return getattr(reply, expected)

    def pages(self, request: pb.Request, kind: str) -> Iterator[Any]:
        while True:
            page = self.call(request, kind)
            yield page
            if not page.next_page:
                return
            getattr(request, kind).page = page.next_page
