"""`silence edges --top all` in each format, beside pandas writing the same edges from memory."""
import io

import numpy as np
import pandas as pd

import harness

SHAPES = [(10, 100)] + ([] if harness.QUICK else [(30, 1000), (30, 10_000)])
WRITERS = {
    "tsv": lambda edges: edges.to_csv(sep="\t", index=False),
    "csv": lambda edges: edges.to_csv(index=False),
    "json": lambda edges: edges.to_json(orient="records"),
    "graphml": lambda edges: edges.to_xml(index=False, parser="etree", pretty_print=False),
    "sif": lambda edges: edges.assign(kind="regulates")[["regulator", "kind", "target"]].to_csv(
        sep="\t", index=False, header=False),
    "pyscenic": lambda edges: edges[["regulator", "target", "score"]].to_csv(index=False),
    "dream": lambda edges: edges[["regulator", "target", "score"]].to_csv(
        sep="\t", index=False, header=False)}


def main():
    for regulators, count in SHAPES:
        genes = harness.gene_names(count)
        values = np.random.default_rng().normal(8, 1, (100, count))
        with harness.daemon() as daemon:
            daemon.create(genes, regulators)
            daemon.silence("send", "p", harness.write_table(daemon.folder / "t.tsv", values, genes),
                           "--wait")
            command = "edges", "p", "--top", "all"
            edges = pd.read_csv(io.StringIO(daemon.silence(*command)[0]), sep="\t")
            sample = edges[:30_000]
            for name, write in WRITERS.items():
                harness.report(f"edges as {name}", f"{len(edges):,} edges",
                               daemon.silence(*command, "--format", name)[1], "pandas (scaled)",
                               harness.timed(write, sample)[1] * len(edges) / len(sample))


if __name__ == "__main__":
    main()
