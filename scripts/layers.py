"""Checks that each folder includes only what docs/architecture.md allows it.

usage: layers.py   (in the repository's root)
"""
import re
import sys
from pathlib import Path

SHARED = ("core/", "proto/", "silenced/v1/")
# By folder: the project's own headers that it may include.
OWN = {
    "core/data/": ("core/data/",),
    "core/": ("core/",),
    "proto/": SHARED,
    "daemon/store/": ("daemon/store/", "daemon/log.h", "daemon/descriptor.h", *SHARED),
    "daemon/": ("daemon/", *SHARED),
    "clients/cpp/": ("clients/cpp/", *SHARED),
    "clients/formats/": ("clients/formats/", "core/"),
    "clients/dashboard/": ("clients/dashboard/", "clients/cpp/", "clients/formats/", *SHARED),
    "clients/cli/": ("clients/", *SHARED),
}
# By the start of a library's header: the folders that may include it.
LIBRARIES = {
    ("zmq", "sys/socket.h"): ("daemon/net/", "clients/cpp/", "proto/wire/"),
    ("rocksdb/",): ("daemon/store/",),
    ("spdlog/",): ("daemon/log.cc",),
    ("boost/",): ("clients/dashboard/",),
    ("google/protobuf/", "filesystem", "fstream", "iostream", "cstdio", "fcntl.h"):
        ("daemon/", "clients/", "proto/"),
}


def allowed(source: str, header: str, own: bool) -> bool:
    if own:
        return header.startswith(next(may for folder, may in OWN.items()
                                      if source.startswith(folder)))
    return all(source.startswith(folders) for starts, folders in LIBRARIES.items()
               if header.startswith(starts))


def faults() -> list[str]:
    sources = [path for folder in ("core", "proto", "daemon", "clients")
               for path in Path(folder).rglob("*") if path.suffix in (".h", ".cc")]
    return [f"{path} may not include {header}" for path in sources
            for mark, header in re.findall(r'^#include ([<"])(.+)[>"]', path.read_text(), re.M)
            if not allowed(str(path), header, mark == '"')]


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
