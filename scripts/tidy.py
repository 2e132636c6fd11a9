"""Runs clang-tidy on every C++ source, tests included.

usage: tidy.py BUILD_FOLDER

Nearly all of clang-tidy's time goes on library headers, so the sources of one target are checked
as a single unit that includes them all.
"""
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Highway includes these files again for each instruction set, so they cannot share a unit.
ALONE = ("core/matrix/kernels.cc", "core/forests/split.cc")


def units(build: Path) -> list[tuple[Path, list[str]]]:
    """Writes the units, and returns each with its compiler flags."""
    sources: dict[str, list[str]] = defaultdict(list)
    flags: dict[str, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = entry["file"]
        if source.endswith(".pb.cc"):
            continue
        target = re.findall(r"CMakeFiles/(\w+)\.dir", entry["command"])[0]
        name = Path(source).stem if source.endswith(ALONE) else target
        sources[name].append(source)
        words = shlex.split(entry["command"])
        flags[name] = [word for word in words[1:words.index("-o")] if word != "-Werror"]

    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    result = []
    for name in sorted(sources, key=lambda key: -len(sources[key])):
        unit = folder / f"{name}.cc"
        unit.write_text("".join(f'#include "{source}"\n' for source in sources[name]))
        result.append((unit, flags[name]))
    return result


def check(unit: tuple[Path, list[str]]) -> bool:
    path, flags = unit
    done = subprocess.run(
        ["clang-tidy", "--quiet", "--config-file=.clang-tidy", str(path), "--", *flags],
        capture_output=True, text=True)
    print(f"clang-tidy {path.stem}: {'ok' if done.returncode == 0 else 'FAILED'}", flush=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(0 if all(list(pool.map(check, units(Path(sys.argv[1]).resolve())))) else 1)
