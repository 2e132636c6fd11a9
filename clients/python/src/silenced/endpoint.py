"""Where the daemon is, and sockets that can reach it."""
import os
import re
import stat
from pathlib import Path

import zmq

from .errors import Error

SCHEME = "ipc://"


def default_endpoint() -> str:
    if named := os.environ.get("SILENCE_ENDPOINT"):
        return named
    folder = f"/tmp/silenced-{os.geteuid()}"
    if not os.path.lexists(folder):
        os.makedirs(folder, mode=0o700, exist_ok=True)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o77:
        raise Error(f"{folder} is not a folder private to you; remove it, or set SILENCE_ENDPOINT "
                    "to ipc://PATH")
    return f"{SCHEME}{folder}/socket"


def check_socket_file(endpoint: str) -> None:
    path = endpoint.removeprefix(SCHEME)
    # Abstract (@) and wildcard (*) sockets have no file whose permissions keep others out.
    if path == endpoint or path[:1] in ("", "@", "*"):
        raise Error(f"the endpoint {endpoint!r} is not a socket file; write it as ipc://PATH, "
                    "or tcp://HOST:PORT for another machine")
    if len(os.fsencode(path)) > zmq.IPC_PATH_MAX_LEN:
        raise Error(f"the socket path {path} is over {zmq.IPC_PATH_MAX_LEN} bytes long; choose a "
                    "shorter one")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise Error(f"you may not use {endpoint}; run as the user who started the daemon")


def read_keys(path: Path) -> dict[str, bytes]:
    """The keys of a file from `silence keygen --server`."""
    try:
        found = dict(re.findall(r"(\w+)\s+([0-9a-fA-F]{64})\b", path.read_text(errors="replace")))
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
    if not {"public", "secret", "server"} <= found.keys():
        raise Error(f"{path} is not a client's key file; make one with 'silence keygen --server'")
    if os.name == "posix" and path.stat().st_mode & 0o77:
        raise Error(f"{path} is open to other users; close it with 'chmod 600'")
    return {name: bytes.fromhex(key) for name, key in found.items()}


class Endpoint:
    def __init__(self, address: str | None, key: "str | os.PathLike[str] | None") -> None:
        self.address = address or default_endpoint()
        self.remote = self.address.startswith("tcp://")
        if not self.remote:
            check_socket_file(self.address)
        elif not re.fullmatch(r"tcp://.+:\d+", self.address):
            raise Error(f"the endpoint {self.address!r} is not of the form tcp://HOST:PORT")
        elif key := key or os.environ.get("SILENCE_KEY"):
            self._keys = read_keys(Path(key))
        else:
            raise Error(f"{self.address} needs a key; name its file with key= or SILENCE_KEY")

    def __str__(self) -> str:
        return self.address

    def make_socket(self, kind: int) -> "zmq.Socket[bytes]":
        """Not yet connected."""
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
        socket.linger = 0
        socket.reconnect_ivl = 20
        if self.remote:
            socket.curve_serverkey = self._keys["server"]
            socket.curve_publickey = self._keys["public"]
            socket.curve_secretkey = self._keys["secret"]
            socket.routing_id = os.urandom(16).hex().encode()
            socket.ipv6 = "[" in self.address
            socket.tcp_keepalive = 1
        return socket
