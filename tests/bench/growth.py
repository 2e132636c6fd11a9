"""Commands and methods at two sizes, ten times apart: time and peak memory per unit."""
import contextlib

import numpy as np

import harness

REGULATORS = 20 if harness.QUICK else 100
STORED, GENES = (30, 50) if harness.QUICK else (100, 1000)
INFER = "infer t.tsv --regulators regulators.txt"
METHODS = ("pearson", "spearman", "significance", "mi", "clr", "aracne", "genie3 --option trees=2",
           "tigress --option resamples=4", "boosting --option trees=2")
COMMANDS = [
    "send p t.tsv --wait", "list", "status p", "experiments p", "export p", "history p",
    "edges p --top all", "pin add p first", "retract p e0 --wait", "release p e1 --wait",
    "relabel p e2 e3 --batch b --wait", "configure p --top {top} --wait", "diff p first",
    "purge p e4 --wait", "backup {folder}/copy", "delete p --yes",
    "create q --regulators regulators.txt", "feed q . --pattern t.tsv --once --settle 0",
    "delete q --yes", "merge 1.shard 2.shard", "inspect t.tsv",
    "simulate sim --nodes {genes} --experiments {experiments}",
    *(f"{INFER} --method {name}" for name in METHODS)]


def costs(experiments, count):
    genes = harness.gene_names(count)
    with harness.daemon() as daemon, contextlib.chdir(daemon.folder):
        harness.write_table("t.tsv", np.random.default_rng().normal(8, 1, (experiments, count)),
                            genes)
        daemon.create(genes, REGULATORS)
        for shard in 1, 2:
            harness.run("sh", "-c", f'"$0" {INFER} --method genie3 --option trees=1 '
                        f"--shard {shard}/2 > {shard}.shard", harness.BIN / "silence")
        blanks = dict(folder=daemon.folder, genes=count, experiments=experiments, top=10 * count)
        return [harness.cost("--endpoint", daemon.endpoint,
                             *command.format(**blanks).split())
                for command in COMMANDS]


def main():
    usual = costs(STORED, GENES)
    for experiments, genes in (10 * STORED, GENES), (STORED, 10 * GENES):
        for command, *both in zip(COMMANDS, usual, costs(experiments, genes)):
            harness.report_growth(command.replace(INFER + " --method", "infer").split(" --")[0],
                                  f"{experiments} of {genes} genes", *both)


if __name__ == "__main__":
    main()
