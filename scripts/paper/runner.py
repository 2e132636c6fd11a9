"""Runs `silence` in a scratch folder, and reads and writes its tables."""
import json
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Results = dict[str, Any]
FORMS = ("published", "exact")


def read_square(path: Path) -> tuple[list[str], Matrix]:
    with path.open() as file:
        genes = file.readline().rstrip("\n").split("\t")[1:]
        return genes, np.loadtxt(file, delimiter="\t", usecols=range(1, len(genes) + 1))


def read_edges(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()[1:]]


def edge_matrix(path: Path, genes: list[str]) -> Matrix:
    """Targets by regulators: each listed edge's score, or 1 if it has none."""
    place = {gene: i for i, gene in enumerate(genes)}
    matrix = np.zeros((len(genes), len(genes)))
    for regulator, target, *scores in read_edges(path):
        matrix[place[target], place[regulator]] = float(scores[0]) if scores else 1
    return matrix


class Runner:
    """Each list of edges replaces the last one of its name."""

    def __init__(self, program: Path, scratch: Path) -> None:
        self.program = program.resolve()
        self.scratch = scratch

    def run(self, name: str, *arguments: object) -> Path:
        """Returns the file that holds the output."""
        command = [str(word) for word in (self.program, *arguments)]
        with (self.scratch / name).open("w") as output:
            done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        return self.scratch / name

    def simulate(self, *options: object) -> Path:
        folder = Path(mkdtemp(dir=self.scratch))
        self.run("nothing", "simulate", folder, "--seed", 1, "--variation", 0, "--noise", 0,
                 *options)
        return folder

    def respond(self, size: float, *options: object) -> Path:
        """Simulates G, by raising each node in turn by the share `size`."""
        return self.simulate("--response", "--experiments", 0, "--perturb", "overexpression",
                             "--size", size, *options)

    def silenced(self, response: Path, form: str, top: object = "all") -> Path:
        return self.run(f"{form}.tsv", "matrix", response, "--form", form, "--top", top)

    def unsilenced(self, genes: list[str], response: Matrix) -> Path:
        """G as a list of edges."""
        path = self.scratch / "none.tsv"
        with path.open("w") as file:
            file.write("regulator\ttarget\tscore\n")
            for target, row in zip(genes, np.abs(response).tolist()):
                file.writelines(f"{regulator}\t{target}\t{term:.10g}\n"
                                for regulator, term in zip(genes, row) if regulator != target)
        return path

    def evaluate(self, edges: Path, gold: Path, *options: object) -> Results:
        report = self.run("report.json", "evaluate", edges, "--gold", gold, "--pairs", "all",
                          "--json", *options)
        results: Results = json.loads(report.read_text())
        return results

    def compare(self, lists: dict[str, Path], baseline: Path, gold: Path) -> Results:
        """The kappa and AUPR of each list, and the baseline's AUPR."""
        results: Results = {}
        for name, edges in lists.items():
            report = self.evaluate(edges, gold, "--baseline", baseline)
            results[name] = {"kappa": report["kappa"], "aupr": report["aupr"]}
            results["unsilenced"] = {"aupr": report["baseline"]["aupr"]}
        return results
