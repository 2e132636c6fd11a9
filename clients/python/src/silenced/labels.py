"""Lines up batches, tags and perturbations with a table's experiments."""
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from .errors import Error
from .tables import Table, is_default, is_missing, text
from .v1 import silenced_pb2 as pb

# One value for all experiments, a list with one for each, or a dict or Series by ID.
Label = str | float | Iterable[Any] | Mapping[Any, Any] | None


def spread(label: Any, table: Table, what: str) -> list[Any]:
    """One value for each experiment."""
    if pd.api.types.is_scalar(label):
        return [label] * len(table)
    by_id = isinstance(label, pd.Series) and table.ids is not None and not is_default(label.index)
    if not by_id and not isinstance(label, Mapping):
        values = list(label)
        if len(values) != len(table):
            raise Error(f"{what} has {len(values)} entries for {len(table)} experiments; give one "
                        "for each, or a dict by ID")
        return values

    ids = table.ids or []
    of_id = {text(key): value for key, value in label.items()}
    if len(of_id) != len(label):
        raise Error(f"{what} has several entries for one ID; keep one")
    # A Series is a column of a sample sheet, and may cover more; a dict may cover fewer.
    if by_id and (absent := set(ids) - of_id.keys()):
        raise Error(f"{what} has no entry for the experiment {min(absent)!r}; check its index")
    if not by_id and (unknown := of_id.keys() - set(ids)):
        raise Error(f"{what} names {min(unknown)!r}, which is not among the IDs; check its keys")
    return [of_id.get(name) for name in ids] if ids else [None] * len(table)


def make_labels(table: Table, batch: Label, tags: Mapping[str, Label] | None,
                perturbations: Mapping[str, Label]) -> list[bytes]:
    """For each experiment, an encoded Experiment that has only labels."""
    tags = {} if tags is None else dict(tags.items())
    shared = all(map(pd.api.types.is_scalar, (batch, *tags.values(), *perturbations.values())))
    labels = [pb.Labels() for _ in range(1 if shared else len(table))]

    def given(label: Label, what: str) -> Iterable[tuple[pb.Labels, Any]]:
        pairs = zip(labels, [] if label is None else spread(label, table, what))
        return ((own, value) for own, value in pairs if not is_missing(value))

    for own, value in given(batch, "batch"):
        own.batch = text(value)
    for name, label in tags.items():
        for own, value in given(label, f"the tag {name!r}"):
            own.tags[text(name)] = text(value)
    for kind, label in perturbations.items():
        for own, value in given(label, kind):
            genes = text(value).split(";") if pd.api.types.is_scalar(value) else value
            getattr(own, kind).extend(filter(None, (text(gene).strip() for gene in genes)))
    encoded = [pb.Experiment(labels=own).SerializeToString() for own in labels]
    return encoded * len(table) if shared else encoded
