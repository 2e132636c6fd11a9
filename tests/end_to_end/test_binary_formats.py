"""10x folders, 10x HDF5, h5ad and FCS: what was written, or an error naming the place."""
import csv
import gzip
import io
import json
import shutil
import struct

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from programs import PLAIN, ROOT

SHARED = ROOT.parent / "shared/formats"
COUNTS = np.random.default_rng(1).poisson(0.7, (30, 12)) + np.eye(30, 12, dtype=int)
COUNTS[12:, 0] += 1
GENES = [f"Gene{i}" for i in range(12)]
ENSEMBL = [f"ENSG{i:011}" for i in range(12)]
BARCODES = ["".join("ACGT"[i >> shift & 3] for shift in range(0, 32, 2)) + "-1" for i in range(30)]
EXPRESSION = ["Gene Expression"] * 12
TEXT = h5py.string_dtype()


def inspect(lab, path):
    return json.loads(lab.silence("inspect", path, "--json").stdout)


def stored(lab, *paths):
    """The experiments of a new project that was sent the files."""
    lab.create(*PLAIN)
    lab.silence("send", "p", *paths)
    table = lab.silence("export", "p").stdout
    return pd.read_csv(io.StringIO(table), sep="\t", index_col=0)


def assert_holds(frame, values=COUNTS, genes=GENES, ids=tuple("liver_" + b for b in BARCODES)):
    assert sorted(frame.index) == sorted(ids) and sorted(frame.columns) == sorted(genes)
    np.testing.assert_allclose(frame.loc[list(ids), genes], values, rtol=1e-12)


def assert_refused(lab, path, *words):
    message = lab.refusal("inspect", path)
    assert message.count("\n") == 1 and path.name in message
    for word in words:
        assert word in message


def cut(path, share=0.6):
    data = path.read_bytes()
    path.write_bytes(data[:int(share * len(data))])
    return path


def mtx_lines(counts, field="integer"):
    entries = sparse.coo_matrix(counts)
    return [f"%%MatrixMarket matrix coordinate {field} general", "%",
            f"{counts.shape[1]} {counts.shape[0]} {entries.nnz}",
            *(f"{g + 1} {c + 1} {x}" for c, g, x in zip(entries.row, entries.col, entries.data))]


def write_folder(folder, lines=None, types=EXPRESSION, prefix="", zipped=True, newline="\n",
                 barcodes=BARCODES):
    folder.mkdir(parents=True, exist_ok=True)
    features = map("\t".join, zip(ENSEMBL, GENES, *([types] if types else [])))
    for name, rows in {"matrix.mtx": lines or mtx_lines(COUNTS), "barcodes.tsv": barcodes,
                       "features.tsv" if types else "genes.tsv": features}.items():
        data = (newline.join(rows) + newline).encode()
        (folder / (prefix + name + ".gz" * zipped)).write_bytes(
            gzip.compress(data, 1) if zipped else data)
    return folder


def write_compressed(group, matrix, **options):
    for name in ("data", "indices", "indptr"):
        group.create_dataset(name, data=getattr(matrix, name), **options)


def write_tenx(path, version=3, counts=COUNTS, types=EXPRESSION):
    with h5py.File(path, "w") as file:
        group = file.create_group("matrix" if version == 3 else "mm10")
        write_compressed(group, sparse.csr_matrix(counts), compression="gzip", shuffle=True)
        group["shape"] = counts.shape[::-1]
        lists = {"features/id": ENSEMBL, "features/name": GENES, "features/feature_type": types}
        if version == 2:
            lists = {"genes": ENSEMBL, "gene_names": GENES}
        for name, texts in {**lists, "barcodes": BARCODES}.items():
            group[name] = np.array(texts, "S")
    return path


def write_frame(file, name, version, index, columns, compression):
    """Columns are categorical, which each version of anndata stores in its own way."""
    coded = {key: np.unique(texts, return_inverse=True) for key, texts in columns.items()}
    if version == "0.6":
        arrays = [np.array(index, "S"), *(codes for _, codes in coded.values())]
        file[name] = np.rec.fromarrays(arrays, names=["index", *coded])
    else:
        file.create_group(name).attrs["_index"] = "names"
        place = f"{name}/names" + "/values" * (version == "0.12")
        file.create_dataset(place, data=index, dtype=TEXT, compression=compression)
    for key, (categories, codes) in coded.items():
        place = {"0.6": f"uns/{key}_categories", "0.7": f"{name}/__categories/{key}"}
        file.create_dataset(place.get(version, f"{name}/{key}/categories"),
                            data=categories.tolist(), dtype=TEXT)
        if version != "0.6":
            file[f"{name}/{key}" + "/codes" * (version != "0.7")] = codes


def write_h5ad(path, layout="csr", version="0.8", compression=None, values=COUNTS, cells=BARCODES,
               genes=GENES, **columns):
    with h5py.File(path, "w") as file:
        if layout == "dense":
            file.create_dataset("X", data=values.astype("f4"), compression=compression)
        else:
            x = file.create_group("X")
            write_compressed(x, sparse.coo_matrix(values).asformat(layout), compression=compression)
            x.attrs.update({"h5sparse_format": layout, "h5sparse_shape": values.shape}
                           if version == "0.6" else
                           {"encoding-type": layout + "_matrix", "shape": values.shape})
        write_frame(file, "obs", version, cells, {}, compression)
        write_frame(file, "var", version, genes, columns, compression)
    return path


def write_fcs(path, events, kind="F", order="<", version="3.1", keywords=(), in_header=True,
              end_error=0):
    """The channels are Time, CD4/8 and CD3. `kind` is $DATATYPE, or * for delimited ASCII."""
    numbers = np.ravel(events).tolist()
    if kind in "A*":
        data = "".join(f"{x:6}" if kind == "A" else f"{x},\r\n" for x in numbers).encode()
    else:
        data = struct.pack(f"{order}{len(numbers)}{dict(I='H', F='f', D='d')[kind]}", *numbers)
    start = 1024
    end = start + len(data) - 1 + end_error
    text = {"$PAR": 3, "$tot": len(events), "$MODE": "L", "$DATATYPE": kind.replace("*", "A"),
            "$COM": "", "$BYTEORD": "1,2,3,4" if order == "<" else "4,3,2,1"}
    if version != "2.0":
        text.update({"$BEGINDATA": start, "$ENDDATA": end})
    for n, name in enumerate(["Time", "CD4/8", "CD3"], 1):
        text.update({f"$P{n}N": name, f"$P{n}R": 1024, f"$P{n}E": "0,0",
                     f"$P{n}B": dict(I=16, F=32, D=64, A=6).get(kind, "*")})
    text.update(keywords)
    segment = "/" + "".join(f"{key}/{str(value).replace('/', '//')}/"
                            for key, value in text.items() if value is not None)
    offsets = (58, 57 + len(segment), start * in_header, end * in_header, 0, 0)
    header = f"FCS{version}    " + "".join(f"{offset:8}" for offset in offsets)
    path.write_bytes((header + segment).encode().ljust(start) + data)
    return path


EVENTS = np.array([[1, 10, 700], [2, 10, 700], [3, 512, 0], [4, 1023, 256]])


def in_event_order(frame):
    return frame.sort_index()[["CD4/8", "CD3"]].to_numpy()


@pytest.mark.parametrize("name", ["10x_v3", "10x_v3.h5", "anndata_v0.7.8.h5ad", "krumsiek11.h5ad",
                                  "fcs3_attune.fcs"])
def test_public_files(offline, name):
    if not SHARED.exists():
        pytest.skip("../shared is absent")
    with open(SHARED / "expected.tsv") as table:
        expected = next(row for row in csv.DictReader(table, delimiter="\t") if row["file"] == name)
    found = inspect(offline, SHARED / name)
    for key in ("genes", "experiments", "missing", "sum"):
        assert found[key] == pytest.approx(float(expected[key]), rel=1e-9)


@pytest.mark.parametrize("place, options, named", [
    ("liver/outs/filtered_feature_bc_matrix", {}, ""),
    ("liver/outs/filtered_gene_bc_matrices/mm10", dict(types=None, zipped=False), ""),
    ("liver", dict(zipped=False, newline="\r\n"), "matrix.mtx"),
    ("geo", dict(prefix="liver_"), "liver_matrix.mtx.gz"),
    ("geo", dict(prefix="liver.", types=None), ""),
])
def test_folders(lab, place, options, named):
    assert_holds(stored(lab, write_folder(lab.folder / place, **options) / named))


def test_a_matrix_may_hold_reals_with_cells_in_rows(lab):
    values = COUNTS * 1.5e-7
    folder = write_folder(lab.folder / "liver", mtx_lines(values.T, "real"))
    assert_holds(stored(lab, folder), values)


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_matrix_of_several_blocks_equals_its_table(offline, shuffled):
    random = np.random.default_rng(2)
    counts = random.poisson(0.3, (130_000, 12))
    counts[:, 1] += counts[:, 0]
    lines = mtx_lines(counts)
    if shuffled:
        lines[3:] = random.permutation(lines[3:])
    folder = write_folder(offline.folder / "liver", lines, barcodes=map(str, range(len(counts))))
    table = offline.table(pd.DataFrame(counts[counts.any(axis=1)], columns=GENES))
    edges = [offline.silence("infer", path, *PLAIN).stdout for path in (folder, table)]
    frames = [pd.read_csv(io.StringIO(text), sep="\t") for text in edges]
    pd.testing.assert_frame_equal(*frames, rtol=1e-8)


@pytest.mark.parametrize("version", [2, 3])
def test_tenx_hdf5(lab, version):
    assert_holds(stored(lab, write_tenx(lab.folder / "liver_raw_feature_bc_matrix.h5", version)))


@pytest.mark.parametrize("layout, version, compression", [
    ("dense", "0.6", None), ("csr", "0.6", "gzip"), ("csc", "0.7", "lzf"), ("dense", "0.8", "lzf"),
    ("csr", "0.8", None), ("csc", "0.12", "gzip")])
def test_h5ad(lab, layout, version, compression):
    path = write_h5ad(lab.folder / "liver.h5ad", layout, version, compression, genes=ENSEMBL,
                      gene_symbols=GENES, feature_types=EXPRESSION[:10] + ["Peaks"] * 2)
    assert_holds(stored(lab, path), COUNTS[:, :10], GENES[:10])


def test_h5ad_keeps_real_names_missing_values_and_a_small_panels_zeros(lab):
    values = np.array([[1, np.nan], [0, 0], [-2, 3]])
    path = write_h5ad(lab.folder / "liver.h5ad", "dense", values=values, genes=GENES[:2],
                      cells=["mouse1", "7", "7-1"])
    assert inspect(lab, path)["missing"] == 1
    assert_holds(stored(lab, path), values, GENES[:2], ["mouse1", "liver_7", "liver_7-1"])


@pytest.mark.parametrize("hdf5", [False, True])
def test_other_features_and_empty_barcodes_are_left_out(lab, hdf5):
    counts = COUNTS.copy()
    counts[0], counts[29] = 0, [0] * 11 + [5]
    types = EXPRESSION[:11] + ["Antibody Capture"]
    path = (write_tenx(lab.folder / "liver.h5", 3, counts, types) if hdf5
            else write_folder(lab.folder / "liver", mtx_lines(counts), types))
    found = inspect(lab, path)
    assert (found["genes"], found["experiments"], found["sum"]) == (11, 30, counts[:, :11].sum())
    assert_holds(stored(lab, path), counts[1:29, :11], GENES[:11],
                 ["liver_" + barcode for barcode in BARCODES[1:29]])
    notes = lab.silence("send", "p", path).stderr
    assert "Antibody Capture" in notes and "2 barcodes with no counts" in notes


@pytest.mark.parametrize("line, text, words", [
    (0, "%%MatrixMarket matrix coordinate pattern general", ["line 1", "pattern"]),
    (0, "%%MatrixMarket matrix coordinate real symmetric", ["line 1", "symmetric"]),
    (0, "gene a b", ["line 1", "no Matrix Market file"]),
    (2, "12 999999999999 5", ["line 3", "30 barcodes"]),
    (2, "12 30 999999999999", ["line 3", "do not fit"]),
    (2, "12 30 5", ["there are more"]),
    (9, "0 2 1", ["line 10", "outside"]),
    (9, "1 31 1", ["line 10", "outside"]),
    (9, "1 2 many", ["line 10", "'1 2 many'"]),
    (-1, "1 1 4", ["cell 1, feature 1", "two entries"]),
    (-1, "", ["cut short"]),
])
def test_bad_matrices(offline, line, text, words):
    lines = mtx_lines(COUNTS)
    lines[line] = text
    assert_refused(offline, write_folder(offline.folder / "run", lines), "matrix.mtx.gz", *words)


def test_bad_folders(offline):
    folder = write_folder(offline.folder / "run")
    cut(folder / "matrix.mtx.gz")
    assert_refused(offline, folder, "matrix.mtx.gz", "cut short")
    (folder / "barcodes.tsv.gz").unlink()
    assert_refused(offline, folder, "no barcodes.tsv")
    assert_refused(offline, write_folder(folder, prefix="other_"), "2 matrices")


@pytest.mark.parametrize("name, change, words", [
    ("indptr", lambda old: old[::-1], ["/matrix/indptr", "offset 1"]),
    ("indptr", lambda old: 2 * old, ["/matrix/indptr", "entries"]),
    ("indices", lambda old: old - 1, ["/matrix/indices", "entry 0 is -1"]),
    ("indices", lambda old: old[1:], ["/matrix/indices"]),
    ("data", lambda old: old * np.inf, ["cell 1, feature 1", "infinite"]),
    ("data", lambda old: old.astype("S"), ["/matrix/data", "numbers"]),
    ("shape", lambda old: [12, 10**15], ["over the limit"]),
    ("barcodes", lambda old: old[1:], ["/matrix/barcodes", "30 barcodes"]),
    ("data", lambda old: h5py.ExternalLink("other.h5", "/matrix/data"), ["another file"]),
    ("data", lambda old: dict(shape=old.shape, external=[("other.h5", 0, 9999)]), ["another file"]),
    ("data", lambda old: dict(shape=(10**13,), chunks=(10**4,)), ["does not store"]),
    ("data", lambda old: dict(shape=old.shape), ["does not store"]),
])
def test_bad_hdf5(offline, name, change, words):
    path = write_tenx(offline.folder / "run.h5")
    shutil.copy(path, offline.folder / "other.h5")
    with h5py.File(path, "r+") as file:
        new = change(file["matrix"].pop(name)[:])
        if isinstance(new, dict):
            file["matrix"].create_dataset(name, dtype="i4", **new)
        else:
            file["matrix"][name] = new
    assert_refused(offline, path, *words)


def test_cut_damaged_and_foreign_hdf5(offline):
    path = offline.folder / "run.h5ad"
    assert_refused(offline, cut(write_h5ad(path)), "cut short")
    path.write_bytes(gzip.compress(write_h5ad(path).read_bytes()))
    assert_refused(offline, path, "gunzip")
    with h5py.File(write_h5ad(path, compression="lzf"), "r+") as file:
        file["X/data"].id.write_direct_chunk((0,), b"\xff" * 40)
    assert_refused(offline, path, "/X/data", "damaged")
    with h5py.File(write_h5ad(path)) as file:
        reference = file["obs/names"].id.get_offset()
    with open(path, "r+b") as file:
        file.seek(reference + 12)
        file.write(b"\xff\xff\xff\x7f")
    assert_refused(offline, path, "/obs/names", "damaged")
    real = b"\x11\x20\x1f\x00\x04\x00"  # A 4-byte real's type, up to the low half of its width.
    dense = write_h5ad(path, "dense", compression="gzip").read_bytes()
    path.write_bytes(dense.replace(real, real[:-1] + b"\xf4"))
    assert_refused(offline, path, "/X", "type of its numbers")
    with h5py.File(path, "w") as file:
        file["images"] = [1]
    assert_refused(offline, path, "neither", "'images'")


@pytest.mark.parametrize("options", [
    {}, dict(order=">", end_error=1), dict(kind="D", in_header=False, end_error=-1),
    dict(kind="I", order=">", version="2.0", keywords={"$tot": None}), dict(kind="I"),
    dict(kind="A", version="3.0"), dict(kind="*", version="2.0")])
def test_fcs(lab, options):
    frame = stored(lab, write_fcs(lab.folder / "A1.fcs", EVENTS, **options))
    assert frame.shape == (4, 2)
    np.testing.assert_array_equal(in_event_order(frame), EVENTS[:, 1:])


def test_fcs_is_masked_and_linearised(lab):
    path = write_fcs(lab.folder / "A1.fcs", EVENTS | 0x8400, "I",
                     keywords={"$P2E": "4,0", "$P2G": 3, "$P3G": 8})
    assert inspect(lab, path)["sum"] == EVENTS[:, 1:].sum()
    np.testing.assert_allclose(in_event_order(stored(lab, path)),
                               np.c_[10 ** (4 * EVENTS[:, 1] / 1024), EVENTS[:, 2] / 8], rtol=1e-9)


def test_fcs_keeps_every_event_once(lab):
    (lab.folder / "plate2").mkdir()
    first = write_fcs(lab.folder / "A1.fcs", EVENTS)
    second = write_fcs(lab.folder / "plate2/A1.fcs", EVENTS[:3])
    assert len(stored(lab, first, second, shutil.copy(first, lab.folder / "renamed.fcs"))) == 7


@pytest.mark.parametrize("keywords, words", [
    ({"$tot": 3}, ["DATA", "3 events"]), ({"$tot": 10**12}, ["$TOT", "limit"]),
    ({"$PAR": 10**9}, ["$PAR"]), ({"$PAR": 4}, ["$P4B"]), ({"$MODE": "C"}, ["list mode"]),
    ({"$BYTEORD": "3,4,1,2"}, ["$BYTEORD"]), ({"$P2B": 10}, ["$P2B"]), ({"$P2G": "x"}, ["$P2G"]),
    ({"$BEGINDATA": 1023}, ["$BEGINDATA"])])
def test_bad_fcs(offline, keywords, words):
    assert_refused(offline, write_fcs(offline.folder / "A1.fcs", EVENTS, keywords=keywords), *words)


def test_half_copied_fcs(offline):
    path = write_fcs(offline.folder / "A1.fcs", np.r_[EVENTS, np.zeros((40, 3))])
    assert_refused(offline, path, "event 5", "only zeros")


@pytest.mark.parametrize("share, segment", [(0.03, "HEADER"), (0.1, "TEXT"), (0.99, "DATA")])
def test_cut_fcs(offline, share, segment):
    path = cut(write_fcs(offline.folder / "A1.fcs", EVENTS), share)
    assert_refused(offline, path, segment, "cut short")
