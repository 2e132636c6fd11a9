"""Sends a large sparse matrix in each single-cell format: the client's memory, and the disk."""
import argparse
import gzip
import tempfile
from pathlib import Path

import h5py
import numpy as np
from scipy import sparse

import harness

GENES = [f"G{i}" for i in range(20_000)]
REGULATORS = 300
PER_CELL = len(GENES) // 20
FORMATS = ["mtx.gz", "10x-hdf5", "h5ad-csr", "h5ad-csc"]


def make_counts(cells):
    """Each cell has one non-zero count among each 20 genes."""
    random = np.random.default_rng()
    genes = (random.integers(20, size=(cells, PER_CELL), dtype="u1")
             + np.arange(0, len(GENES), 20, dtype="i4"))
    usual = np.array([1, 1, 1, 1, 2, 2, 3, 7], "u1")
    counts = usual[random.integers(len(usual), size=genes.size, dtype="u1")]
    starts = np.arange(cells + 1) * PER_CELL
    return sparse.csr_matrix((counts, genes.ravel(), starts), (cells, len(GENES)))


def write_folder(path, counts, barcodes):
    path.mkdir()
    (path / "features.tsv").write_text("".join(f"{g}\t{g}\tGene Expression\n" for g in GENES))
    (path / "barcodes.tsv").write_text("\n".join(barcodes) + "\n")

    def words(count, end):
        return np.array([f"{n}{end}" for n in range(count + 1)], "S")

    genes, cells, values = words(len(GENES), " "), words(len(barcodes), " "), words(9, "\n")
    with gzip.open(path / "matrix.mtx.gz", "wb", compresslevel=1) as out:
        out.write(b"%%%%MatrixMarket matrix coordinate integer general\n%d %d %d\n"
                  % (len(GENES), len(barcodes), counts.nnz))
        for first in range(0, len(barcodes), 1000):
            part = counts[first:first + 1000].tocoo()
            lines = [genes[part.col + 1], cells[first + part.row + 1], values[part.data]]
            out.write(np.rec.fromarrays(lines).tobytes().replace(b"\0", b""))


def write_tenx(path, counts, barcodes):
    with h5py.File(path, "w") as file:
        for name, kind in (("data", "i4"), ("indices", "i8"), ("indptr", "i8")):
            file.create_dataset(f"matrix/{name}", data=getattr(counts, name), dtype=kind,
                                chunks=(80_000,), maxshape=(None,), shuffle=True, compression=1)
        file["matrix/shape"] = counts.shape[::-1]
        file["matrix/barcodes"] = np.array(barcodes, "S")
        file["matrix/features/name"] = np.array(GENES, "S")


def write_h5ad(path, counts, barcodes):
    with h5py.File(path, "w") as file:
        for name, kind in (("data", "f4"), ("indices", "i4"), ("indptr", "i4")):
            file.create_dataset(f"X/{name}", data=getattr(counts, name), dtype=kind)
        file["X"].attrs.update({"encoding-type": f"{counts.format}_matrix", "shape": counts.shape})
        for frame, names in (("obs", barcodes), ("var", GENES)):
            file.create_dataset(f"{frame}/_index", data=names, dtype=h5py.string_dtype())
            file[frame].attrs["_index"] = "_index"


def send(path):
    """The client's peak megabytes, and the megabytes of the daemon's folder."""
    with harness.daemon() as daemon:
        daemon.create(GENES, REGULATORS)
        peak = harness.cost("--endpoint", daemon.endpoint, "send", "p", path)[1]
        daemon.process.terminate()
        daemon.process.wait()
        disk = sum(file.stat().st_size for file in Path(daemon.data).rglob("*") if file.is_file())
    return peak, disk / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=500 if harness.QUICK else 30_000)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    options = parser.parse_args()
    counts = make_counts(options.cells)
    barcodes = [f"cell{i}" for i in range(options.cells)]
    size = f"{options.cells} of {len(GENES)} genes"
    for name in options.formats:
        write = {"mtx.gz": write_folder, "10x-hdf5": write_tenx}.get(name, write_h5ad)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "run"
            write(path, counts.tocsc() if name == "h5ad-csc" else counts, barcodes)
            peak, disk = send(path)
        harness.report(f"send {name}, client's memory", size, peak, "the limit", 500, 1, "MB")
        harness.report(f"send {name}, disk", size, disk, "dense doubles",
                       8 * options.cells * len(GENES) / 1e6, unit="MB")


if __name__ == "__main__":
    main()
