"""Bulk ingest until the last acknowledgement, beside plain RocksDB; and a restart after it.

usage: ingest.py [EXPERIMENTSxGENESxREGULATORS...]
"""
import signal
import sys
from statistics import median

import numpy as np

import harness

SHAPES = ["100000x1000x1000", "8000x4511x334", "2000x20000x1639"]
LIMITS = harness.DRIVERS / "limits"


def plain_rocksdb(count, genes):
    with harness.disk_folder() as folder:
        return float(harness.run(LIMITS, "rocksdb", folder, count, genes)[0])


def restart(daemon, shape):
    daemon.silence("pin", "add", "p", "settled")
    revision = daemon.status("p")["revision"]
    daemon.process.send_signal(signal.SIGKILL)
    daemon.process.wait()
    daemon.start()
    serving = daemon.silence("edges", "p")[1]

    def catch_up():
        while daemon.status("p")["revision"] == revision:
            pass

    harness.report("restart, serving", shape, serving, "limit", 1000, 1)
    current = serving + harness.timed(catch_up)[1]
    harness.report("restart, current", shape, current, "limit", 5000, 1)


def main(shapes):
    for shape in shapes:
        count, genes, regulators = map(int, shape.split("x"))
        names = harness.gene_names(genes)
        theirs = median(plain_rocksdb(count, genes) for _ in range(3))
        with harness.daemon() as daemon:
            daemon.create(names, regulators)
            ours = float(harness.run(LIMITS, "ingest", daemon.endpoint, count, genes)[0])
            harness.report("ingest, C++ client", shape, ours, "plain RocksDB", theirs, 0.5)
            restart(daemon, shape)
        with harness.daemon() as daemon:
            daemon.create(names, regulators)
            # Rows repeat, to write the file quickly; each has its own name and first value.
            rows = ["\t".join(map("{:.4f}".format, row))
                    for row in np.random.default_rng().normal(8, 1, (20, genes - 1))]
            with open(daemon.folder / "table.tsv", "w") as table:
                print("sample", *names, sep="\t", file=table)
                for i in range(count):
                    table.write(f"e{i}\t{8 + i / count:.6f}\t{rows[i % 20]}\n")
            ours = daemon.silence("send", "p", table.name)[1]
            harness.report("ingest, send of a TSV", shape, ours, "plain RocksDB", theirs, 0.5)


if __name__ == "__main__":
    main(sys.argv[1:] or (["2000x4511x334"] if harness.QUICK else SHAPES))
