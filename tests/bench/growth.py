"""Commands, exports and methods at two sizes, ten times apart: time and peak memory per unit."""
import contextlib

import numpy as np

import harness

REGULATORS = 20 if harness.QUICK else 100
STORED, GENES = (30, 50) if harness.QUICK else (100, 1000)
INFER = "infer t.tsv --regulators regulators.txt"
COMMANDS = [
    "send p t.tsv --wait", "list", "status p", "experiments p", "export p", "history p",
    "edges p --top all", "retract p e0", "inspect t.tsv",
    *(f"{INFER} --top all --format {name}"
      for name in ("tsv", "csv", "json", "graphml", "sif", "pyscenic", "dream")),
    *(f"{INFER} --method {name}" for name in ("spearman", "mi", "clr", "aracne")),
    "backup copy", "delete p --yes"]


def costs(experiments, count):
    genes = harness.gene_names(count)
    with harness.daemon() as daemon, contextlib.chdir(daemon.folder):
        harness.write_table("t.tsv", np.random.default_rng().normal(8, 1, (experiments, count)),
                            genes)
        daemon.create(genes, REGULATORS)
        return [harness.cost("--endpoint", daemon.endpoint,
                             *command.replace("copy", str(daemon.folder / "copy")).split())
                for command in COMMANDS]


def main():
    usual = costs(STORED, GENES)
    for experiments, genes in (10 * STORED, GENES), (STORED, 10 * GENES):
        for command, *both in zip(COMMANDS, usual, costs(experiments, genes)):
            harness.report_growth(command.replace(INFER, "infer"),
                                  f"{experiments} of {genes} genes", *both)


if __name__ == "__main__":
    main()
