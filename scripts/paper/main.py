"""Reruns section III and figures S2-S5 of the silencing paper, with fixed seeds."""
import argparse
import json
import sys
import tempfile
from pathlib import Path

import drawings
import studies
from runner import Runner

BUILD = Path(__file__).resolve().parents[2] / "build"
PARTS = {
    "section-3": (studies.recovery, drawings.recovery),
    "figure-s2": (studies.perturbations, drawings.perturbations),
    "figure-s3": (studies.direction, drawings.direction),
    "figure-s4": (studies.noise, drawings.noise),
    "figure-s5": (studies.hiding, drawings.hiding),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/reproduce", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=BUILD / "paper",
                        help="where the drawings and their numbers go (default build/paper)")
    parser.add_argument("--quick", action="store_true", help="small networks and few points")
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--silence", type=Path, default=BUILD / "bin/silence",
                        help="the program to run (default build/bin/silence)")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    scale = studies.QUICK if arguments.quick else studies.FULL
    for name in arguments.only or PARTS:
        study, draw = PARTS[name]
        with tempfile.TemporaryDirectory() as scratch:
            results = study(Runner(arguments.silence, Path(scratch)), scale)
        (arguments.folder / f"{name}.json").write_text(json.dumps(results, indent=1) + "\n")
        drawing = arguments.folder / f"{name}.png"
        draw(results).savefig(drawing, dpi=80)
        print(f"wrote {drawing} and its numbers", file=sys.stderr)


if __name__ == "__main__":
    main()
