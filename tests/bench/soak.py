"""A long stream with many subscribers. Run scripts/test first.

usage: soak.py [EXPERIMENTS [SUBSCRIBERS]]
"""
import subprocess
import sys

from harness import ROOT, daemon

sizes = sys.argv[1:] + ["1000000", "100"][len(sys.argv) - 1:]
with daemon() as lab:
    sys.exit(subprocess.run([ROOT / "build/tests/soak", lab.endpoint, *sizes]).returncode)
