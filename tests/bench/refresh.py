"""Times one more experiment through the real programs, beside the NumPy baseline.

usage: refresh.py [REGULATORSxGENES...]

"added" is what the user waits for beyond the refresh: the wall time of `send --wait` and of
`edges`, both with process start, less the refresh itself. "labelled" is the refresh for a knockout,
in a project where every eighth stored experiment is one.
"""
import secrets
import sys
import time
from statistics import median

import harness
import baseline

SHAPES = ["334x4511", "4511x4511", "1639x20000"]
STORED = 800
REPEATS = 15


def write_knockouts(path, rows, regulators):
    """Labels every eighth stored experiment, and each later one, as a knockout."""
    lines = [f"e{row}\t" + (f"g{row * 7 % regulators}" if row % 8 == 0 or row >= STORED else "")
             for row in rows]
    path.write_text("\n".join(["id\tknockout", *lines]) + "\n")
    return "--samples", path


def measure(values, regulators, labelled=False):
    genes = [f"g{i}" for i in range(values.shape[1])]
    with harness.daemon() as daemon:
        listed = daemon.folder / "regulators.txt"
        listed.write_text("\n".join(genes[:regulators]))
        daemon.silence("create", "p", "--transform", "none", "--regulators", listed)
        table = daemon.folder / "table.tsv"

        def prepare(first, end):
            harness.write_table(table, values[first:end], genes, first)
            sheet = write_knockouts(daemon.folder / "sheet.tsv", range(first, end), regulators)
            return "send", "p", table, "--wait", *(sheet if labelled else ())

        daemon.silence(*prepare(0, STORED))
        refreshes, added, warm = [], [], 0
        for index in range(STORED, len(values)):
            send = prepare(index, index + 1)
            time.sleep(0.3)
            wall = daemon.silence(*send)[1] + daemon.silence("edges", "p")[1]
            refresh = daemon.status("p")["last_refresh"]
            refreshes.append(refresh["milliseconds"])
            added.append(wall - refresh["milliseconds"])
            warm += refresh["route"] == "warm"
        return median(refreshes), median(added), warm, daemon.peak_megabytes()


def main():
    print("shape        refresh ms  NumPy ms  ratio  added ms   warm  peak MB  labelled ms")
    for shape in sys.argv[1:] or SHAPES:
        regulators, genes = map(int, shape.split("x"))
        values = baseline.synthetic(genes, STORED + REPEATS, secrets.randbits(32))
        ours, added, warm, peak = measure(values, regulators)
        labelled = measure(values, regulators, labelled=True)[0]
        theirs = baseline.refresh_milliseconds(values, regulators)
        print(f"{shape:12} {ours:10.2f} {theirs:9.1f} {theirs / ours:6.1f} {added:9.1f} "
              f"{warm:3}/{REPEATS} {peak:8.0f} {labelled:12.2f}", flush=True)


if __name__ == "__main__":
    main()
