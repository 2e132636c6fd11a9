"""Keeps a data folder of the present format, with what the programs say of it.

Run it once for each new format, as `make_format_fixture.py fixtures/format-N.tar.xz`. An archive of
a released format is never made again: every later version must open it.
"""
import signal
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from programs import PLAIN, Lab, until

# The commands whose output is kept, and whether it is a network.
QUERIES = {
    "edges": (("edges", "p", "--top", "all"), True),
    "pinned": (("edges", "p", "--at", "v1"), True),
    "past": (("edges", "p", "--at", "2"), True),
    "job": (("edges", "p", "--method", "pearson"), True),
    "experiments": (("experiments", "p"), False),
    "values": (("export", "p"), False),
}


def fill(lab):
    genes = [f"g{i}" for i in range(300)]
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.poisson(1.5, (124, len(genes))), columns=genes,
                         index=[f"e{i}" for i in range(124)])
    lab.create(*PLAIN, *lab.regulators(genes[:2]))
    sheet = pd.DataFrame({"id": frame.index, "batch": ["a", "b"] * 62, "tissue": "liver",
                          "knockout": ["g0", "", "", ""] * 31})
    lab.send(frame, "--samples", lab.write(sheet.to_csv(sep="\t", index=False)))
    until(lambda: any((lab.data / "derived").glob("*.blob")))
    lab.silence("pin", "add", "p", "v1")
    lab.silence("job", "start", "p", "--method", "pearson", "--wait")
    # What came so far moves to tables and blobs, and the rest stays in the logs.
    lab.restart()
    cells = lab.folder / "cells"
    cells.mkdir()
    lab.write("".join(f"{gene}\t{gene}\n" for gene in genes), "cells/genes.tsv")
    lab.write("AAAC-1\nAAAG-1\n", "cells/barcodes.tsv")
    lab.write("%%MatrixMarket matrix coordinate integer general\n300 2 4\n"
              "1 1 3\n9 1 1\n2 2 5\n300 2 2\n", "cells/matrix.mtx")
    lab.silence("send", "p", cells, "--batch", "sparse")
    lab.silence("retract", "p", "e5", "--wait")


def anonymous(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="silenced-", dir="/tmp") as folder:
        lab = Lab(Path(folder))
        try:
            lab.start()
            fill(lab)
            kept = [lab.write(lab.silence(*command).stdout, f"{name}.tsv")
                    for name, (command, _) in QUERIES.items()]
            lab.stop(signal.SIGKILL)
        finally:
            lab.close()
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            for path in (lab.data, *kept):
                archive.add(path, path.name, filter=anonymous)
