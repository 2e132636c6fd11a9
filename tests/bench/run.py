"""Runs the parts of the benchmark in turn, then lists the missed rows, worst first."""
import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

import harness

PARTS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.py"))
         if path.stem not in ("harness", "run")}
ONLY_WHEN_NAMED = ("accuracy", "soak")
MISSED = re.compile(r"([\d.]+)x +([\d.]+)x +MISSED$")


def main():
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="smaller inputs, for a rough look")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {min(unknown)}; there are {', '.join(PARTS)}")
    environment = dict(os.environ, SILENCED_BENCH_QUICK="1" if options.quick else "")
    harness.print_row(*harness.HEADINGS)
    missed, failed = [], []
    for name in options.parts or [name for name in PARTS if name not in ONLY_WHEN_NAMED]:
        with subprocess.Popen([sys.executable, "-u", PARTS[name]], env=environment,
                              stdout=subprocess.PIPE, text=True) as part:
            for line in part.stdout:
                print(line, end="", flush=True)
                if match := MISSED.search(line):
                    missed.append((float(match[1]) / float(match[2]), line))
        if part.returncode != 0:
            failed.append(name)
            print(f"{name} failed with status {part.returncode}", flush=True)
    print(f"\nMissed, worst first: {len(missed)}")
    print(*(line for _, line in sorted(missed)), sep="", end="", flush=True)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
