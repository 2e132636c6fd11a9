"""`silence inspect` on each kind of file, beside a library that only loads it."""
import functools
import tempfile
from pathlib import Path

import h5py
import pandas as pd
import scipy.io

import harness
import sparse

CELLS = [10] if harness.QUICK else [10, 200, 2000]
read_tsv = functools.partial(pd.read_csv, sep="\t", index_col=0)


def read_hdf5(path):
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return [file[name][()] for name in names if isinstance(file[name], h5py.Dataset)]


def frame(counts, barcodes):
    """Of a tenth of the cells, as text is dense."""
    kept = max(3, len(barcodes) // 10)
    return pd.DataFrame(counts[:kept].T.toarray(), sparse.GENES, barcodes[:kept]).rename_axis(
        "gene")


def write_gct(path, *data):
    table = frame(*data).rename_axis("Name")
    heading = "#1.2\n%d\t%d\n" % table.shape
    table.insert(0, "Description", "na")
    path.write_text(heading + table.to_csv(sep="\t"))


# By file name: how to write it, the peer, and how that reads it.
KINDS = {
    "t.csv.gz": (lambda path, *data: frame(*data).to_csv(
        path, compression=dict(method="gzip", compresslevel=1)), "pandas", pd.read_csv),
    "t.gct": (write_gct, "pandas", functools.partial(read_tsv, skiprows=2)),
    "t.xlsx": (lambda path, *data: frame(*data)[:1000].to_excel(path), "openpyxl", pd.read_excel),
    "10x": (sparse.write_folder, "SciPy", lambda path: scipy.io.mmread(path / "matrix.mtx.gz")),
    "10x.h5": (sparse.write_tenx, "h5py", read_hdf5),
    "t.h5ad": (sparse.write_h5ad, "h5py", read_hdf5)}


def main():
    for cells in CELLS:
        data = sparse.make_counts(cells), [f"cell{i}" for i in range(cells)]
        for name, (write, peer, read) in KINDS.items():
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, name)
                write(path, *data)
                size = sum(file.stat().st_size for file in Path(folder).rglob("*"))
                harness.report(f"read {name}", f"{size / 1e3:,.0f} kB",
                               harness.silence("inspect", path)[1], peer,
                               harness.timed(read, path)[1])


if __name__ == "__main__":
    main()
