"""Runs `silence infer` in shards on a Dask cluster."""
import io
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from .errors import Error


def infer_on_cluster(cluster: Any, arguments: Sequence[object], *, shards: int | None = None,
                     program: str = "silence") -> pd.DataFrame:
    """What `silence infer ARGUMENTS` would print, computed by a `distributed.Client`.

    `program` must run here and on the workers, and these must see this working folder and the files
    under the same paths. Each shard takes one thread; by default there are four for each thread of
    the cluster.
    """
    from distributed import as_completed

    if isinstance(arguments, str):
        raise Error("the arguments are one text; pass a list of them")
    if shards is None:
        shards = 4 * max(1, sum(cluster.nthreads().values()))
    if shards < 1:
        raise Error(f"shards is {shards}, not a whole number above 0")
    if os.sep in program:
        program = os.path.abspath(program)
    command = [program, "infer", *map(str, arguments), "--threads", "1", "--shard"]
    # Workers run only the standard library's code, so they do not need this package.
    pending = as_completed(
        [cluster.submit(subprocess.run, [*command, f"{index}/{shards}"], capture_output=True,
                        stdin=subprocess.DEVNULL, cwd=os.getcwd(), pure=False)
         for index in range(1, shards + 1)])
    with tempfile.TemporaryDirectory(prefix="silenced-") as folder:
        try:
            for index, future in enumerate(pending):
                Path(folder, str(index)).write_bytes(output(future.result()))
        finally:
            cluster.cancel(list(pending.futures))
        merged = subprocess.run([program, "merge", "--format", "json", *map(str, range(shards))],
                                capture_output=True, cwd=folder)
    frame = pd.read_json(io.BytesIO(output(merged)), dtype=False, precise_float=True,
                         convert_dates=False, convert_axes=False)
    return frame if len(frame) else pd.DataFrame(columns=["regulator", "target", "score", "weight"])


def output(done: "subprocess.CompletedProcess[bytes]") -> bytes:
    if done.returncode != 0:
        messages = done.stderr.decode(errors="replace").splitlines()
        raise Error(re.sub("^silence: ", "", messages[-1]) if messages
                    else f"silence ended with status {done.returncode}")
    return done.stdout
