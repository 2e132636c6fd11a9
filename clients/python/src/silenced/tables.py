"""Finds the genes, the IDs and the values in what a user hands over.

Only the shape of the data is settled here. The daemon judges names and values.
"""
import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from .errors import Error

Axis = Literal["rows", "columns"]


@dataclasses.dataclass
class Table:
    genes: list[str]
    # None if the experiments have no names.
    ids: list[str] | None
    # Experiments x genes. A slice of its rows is an array, or a SciPy matrix in CSR form.
    matrix: Any

    def __len__(self) -> int:
        return int(self.matrix.shape[0])


def is_missing(value: object) -> bool:
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def text(value: object) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def names(values: Iterable[object], what: str) -> list[str]:
    if isinstance(values, (str, bytes)):
        raise Error(f"the {what}s must be a list, not one string")
    result: list[str] = []
    for value in values:
        if not isinstance(value, str) and (isinstance(value, tuple) or is_missing(value)):
            raise Error(f"the {what} at position {len(result)} is {value!r}; give each one name")
        result.append(text(value))
    return result


def is_default(index: Any) -> bool:
    """Whether a pandas index only numbers its rows."""
    return isinstance(index, pd.RangeIndex) and index.name is None


def make_table(data: Any, genes: Iterable[object] | None, ids: Iterable[object] | None,
               genes_in: Axis | None, known_genes: Callable[[], set[str]]) -> Table:
    if genes_in not in (None, "rows", "columns"):
        raise Error(f"genes_in is {genes_in!r}, not 'rows' or 'columns'")
    own_genes = own_ids = None
    if isinstance(data, pd.Series):
        data, genes_in = data.to_frame(), "rows"
    if isinstance(data, pd.DataFrame):
        matrix = frame_values(data)
        own_ids, own_genes = (None if is_default(axis) else axis for axis in data.axes)
        genes_in = genes_in or orient(own_ids, own_genes, known_genes)
    elif all(hasattr(data, part) for part in ("X", "obs_names", "var_names")):
        if data.X is None:
            raise Error("X is empty; send a layer as an array, with genes= and ids=")
        matrix = data.X
        # AnnData numbers an axis without names "0", "1" and so on.
        own_ids, own_genes = (
            None if all(str(name) == str(i) for i, name in enumerate(axis)) else axis
            for axis in (data.obs_names, data.var_names))
    else:
        matrix = data if hasattr(data, "tocsr") else np.asanyarray(data)
        if matrix.ndim == 1:
            matrix, genes_in = matrix.reshape(1, -1), "columns"
    if len(matrix.shape) != 2 or np.dtype(matrix.dtype).kind not in "iuf":
        raise Error(f"the data are {matrix.dtype} of shape {matrix.shape}; send a table of "
                    "numbers, with NaN for missing ones")
    if genes_in == "rows":
        matrix, own_ids, own_genes = matrix.T, own_genes, own_ids

    genes = own_genes if genes is None else genes
    ids = own_ids if ids is None else ids
    if genes is None:
        raise Error("the genes have no names; pass them as genes=")
    table = Table(names(genes, "gene name"), None if ids is None else names(ids, "ID"),
                  matrix.tocsr() if hasattr(matrix, "tocsr") else matrix)
    check_shape(table)
    return table


def frame_values(frame: pd.DataFrame) -> Any:
    kinds = set(frame.dtypes)
    if wrong := {kind for kind in kinds if kind.kind not in "iuf"}:
        name, kind = next(item for item in frame.dtypes.items() if item[1] in wrong)
        raise Error(f"the column {name!r} holds {kind}, not numbers; if it holds names make it "
                    "the index, and otherwise convert or drop it")
    if kinds and all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in kinds):
        return frame.sparse.to_coo()
    if all(isinstance(kind, np.dtype) for kind in kinds):
        return frame.to_numpy()
    return frame.astype("float64").to_numpy()


def orient(rows: Any, columns: Any, known_genes: Callable[[], set[str]]) -> Axis:
    """Where a DataFrame's genes are. Its shape says nothing."""
    if rows is None:
        return "columns"
    if columns is None:
        return "rows"
    known = known_genes()
    in_rows, in_columns = (not known.isdisjoint(map(text, axis)) for axis in (rows, columns))
    if in_rows != in_columns:
        return "rows" if in_rows else "columns"
    readings = (f"genes_in={where!r} if they are {', '.join(map(text, axis[:3]))}, ..."
                for where, axis in (("rows", rows), ("columns", columns)))
    raise Error(f"cannot tell where the genes are; pass {' or '.join(readings)}")


def check_shape(table: Table) -> None:
    experiments, genes = table.matrix.shape
    if experiments == 0 or genes == 0:
        raise Error("there are no genes or no experiments")
    if len(table.genes) != genes:
        raise Error(f"there are {len(table.genes)} gene names for {genes} values an experiment; if "
                    "the genes are in the rows, pass genes_in='rows'")
    if table.ids is None:
        return
    if len(table.ids) != experiments:
        raise Error(f"there are {len(table.ids)} IDs for {experiments} experiments")
    # The daemon sees only one request at a time, and takes an empty ID for none.
    for name, count in Counter(table.ids).items():
        if count > 1 or not name:
            raise Error(f"{count} experiments have the ID {name!r}; give each its own name")
