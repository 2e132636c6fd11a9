"""One more experiment after 300 ms of idleness, with 800 stored, through the real programs.

usage: refresh.py [REGULATORSxGENES...]

The time is the median of the daemon's own, from taking the experiment to having the delta.
"""
import sys
import time
from statistics import median

import numpy as np

import harness
import baseline

SHAPES = ["334x4511", "4511x4511", "1639x20000", "20000x20000"]
STORED = 800
REPEATS = 11
PATTERNS = 4


def measure(values, regulators, kind="plain"):
    """Milliseconds for each refresh, and the daemon's peak in megabytes."""
    genes = harness.gene_names(values.shape[1])
    if kind == "missing values":
        values = values.copy()
        for pattern in range(1, PATTERNS):
            values[pattern::PATTERNS, pattern::50] = np.nan

    def labels(row):
        knocked = kind == "knockouts" and (row % 8 == 0 or row >= STORED)
        return (f"e{row}\t{f'b{row % 20}' if kind == 'batches' else ''}\t"
                f"{genes[row * 7 % regulators] if knocked else ''}\n")

    with harness.daemon() as daemon:
        def sending(first, end):
            sheet = daemon.folder / "sheet.tsv"
            sheet.write_text("id\tbatch\tknockout\n" + "".join(map(labels, range(first, end))))
            table = harness.write_table(daemon.folder / "t.tsv", values[first:end], genes, first)
            return "send", "p", table, "--samples", sheet

        daemon.create(genes, regulators, "--transform", "none")
        daemon.silence(*sending(0, STORED), "--wait")
        refreshes = []
        for row in range(STORED, len(values)):
            change = sending(row, row + 1)
            if kind == "a retraction":
                change = "retract", "p", f"e{row - STORED + 100}"
            time.sleep(0.3)
            daemon.silence(*change, "--wait")
            refreshes.append(daemon.status("p")["last_refresh"]["milliseconds"])
        return median(refreshes), daemon.peak_megabytes()


def main(shapes):
    for shape in shapes:
        regulators, genes = map(int, shape.split("x"))
        values = baseline.synthetic(genes, STORED + REPEATS, harness.fresh_seed())
        ours, peak = measure(values, regulators)
        if regulators > 10_000:
            harness.report("refresh", shape, ours, "limit", 1000, 1)
            harness.report("daemon's peak memory", shape, peak, "limit", 5000, 1, "MB")
            continue
        harness.report("refresh", shape, ours, "NumPy recompute",
                       baseline.refresh_milliseconds(values, regulators),
                       25 if regulators > 1000 else 15)
        cells = regulators * genes - regulators**2 // 2
        if genes > 10_000:
            one_pass = float(harness.run(harness.DRIVERS / "limits", "pass", cells)[0])
            harness.report("refresh", shape, ours, "a read-and-write pass", one_pass, 0.25)
        for kind in ("a retraction", "batches", "missing values", "knockouts"):
            harness.report(f"refresh, {kind}", shape, measure(values, regulators, kind)[0],
                           "the plain refresh", ours, 0.5)


if __name__ == "__main__":
    main(sys.argv[1:] or SHAPES[:1 if harness.QUICK else None])
