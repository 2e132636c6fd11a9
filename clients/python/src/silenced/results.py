"""The daemon's answers as Python values."""
import dataclasses
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from .v1 import silenced_pb2 as pb

# By the protocol's numbers.
STATES = ("warming-up", "live", "failed")
TRANSFORMS = ("automatic", "none", "log", "log-cpm", "asinh")
VERDICTS = ("used", "quarantined", "released")

PERTURBATIONS = ("knockout", "knockdown", "overexpression")


@dataclasses.dataclass(frozen=True)
class Status:
    project: str
    # "warming-up", "live" or "failed", with the reason in `failure`.
    state: str
    failure: str
    # Acknowledged and not retracted, whether quarantined or not.
    experiments: int
    quarantined: int
    # How many more end the warm-up.
    experiments_needed: int
    genes: int
    regulators: int
    transform: str
    top: int
    revision: int
    # The last change, and the last that the network reflects.
    sequence: int
    applied_sequence: int


def make_status(status: pb.Status) -> Status:
    position = status.position
    return Status(
        status.project, STATES[position.state], status.failure, status.experiments,
        status.quarantined, status.experiments_needed, status.genes, status.regulators,
        TRANSFORMS[status.settings.transform], status.settings.top, position.revision,
        status.sequence, position.applied_sequence)


@dataclasses.dataclass(repr=False)
class Sent:
    """What became of the experiments of one `send`, by ID."""

    stored: list[str] = dataclasses.field(default_factory=list)
    duplicates: list[str] = dataclasses.field(default_factory=list)
    replaced: list[str] = dataclasses.field(default_factory=list)
    # Retracted earlier, and still so.
    retracted: list[str] = dataclasses.field(default_factory=list)
    purged: list[str] = dataclasses.field(default_factory=list)
    # Kept but not used, being on another scale than the rest.
    quarantined: list[str] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    experiments_needed: int = 0
    # For `Client.wait`.
    sequence: int = 0

    def __repr__(self) -> str:
        counts = (f"{len(getattr(self, kind))} {kind}"
                  for kind in ("stored", "duplicates", "replaced", "retracted", "quarantined"))
        return f"<Sent: {', '.join(counts)}>"

    def add(self, ids: Sequence[str], answer: pb.Acknowledgement) -> None:
        by_outcome = {pb.OUTCOME_STORED: self.stored, pb.OUTCOME_DUPLICATE: self.duplicates,
                      pb.OUTCOME_REPLACED: self.replaced, pb.OUTCOME_RETRACTED: self.retracted,
                      pb.OUTCOME_PURGED: self.purged}
        for name, outcome in zip(ids, answer.outcomes, strict=True):
            by_outcome[outcome].append(name)
        self.quarantined += (ids[index] for index in answer.quarantined)
        self.notes += (note for note in answer.notes if note not in self.notes)
        self.experiments_needed = answer.experiments_needed
        self.sequence = answer.sequence

    def explain(self, named: bool) -> None:
        """Adds a note for each outcome that the sender may not expect."""
        for ids, what in (
            (self.quarantined, "quarantined, being on another scale than the rest; correct their "
                               "units and send them with replace=True, or release them"),
            (self.retracted, "retracted earlier, and still so unless sent with replace=True"),
            ([] if named else self.duplicates,
             "skipped, having no names and values that were sent before; if they are new "
             "experiments, ids= keeps them"),
        ):
            if ids:
                more = ", ..." if len(ids) > 5 else ""
                self.notes.append(f"{len(ids)} ({', '.join(ids[:5])}{more}) {what}")


def edge_frame(edges: pb.EdgeList) -> pd.DataFrame:
    genes = np.array(list(edges.genes), dtype=object)
    return pd.DataFrame({
        "regulator": genes[np.fromiter(edges.regulators, np.intp)],
        "target": genes[np.fromiter(edges.targets, np.intp)],
        "score": np.fromiter(edges.scores, float),
        "weight": np.fromiter(edges.weights, float),
        **{column.name: np.fromiter(column.numbers, float) for column in edges.columns}})


def page_frame(page: pb.EdgePage) -> pd.DataFrame:
    if not page.table:
        return edge_frame(page.edges)
    return pd.DataFrame({each.name: list(each.texts or each.numbers) for each in page.table})


def experiment_frame(experiments: Iterable[pb.StoredExperiment]) -> pd.DataFrame:
    frame = pd.DataFrame(
        [(each.id, each.labels.batch, VERDICTS[each.verdict], each.spread, each.unix_milliseconds,
          each.sender, *(list(getattr(each.labels, kind)) for kind in PERTURBATIONS),
          dict(each.labels.tags)) for each in experiments],
        columns=["id", "batch", "verdict", "spread", "time", "sender", *PERTURBATIONS, "tags"])
    frame["time"] = pd.to_datetime(frame["time"], unit="ms", utc=True)
    return frame.set_index("id")
