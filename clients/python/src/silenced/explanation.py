"""Why the network has, or lacks, an edge."""
import dataclasses
from collections.abc import Iterable

import pandas as pd

from .v1 import silenced_pb2 as pb


@dataclasses.dataclass(frozen=True)
class Perturbation:
    """What the labelled perturbations of the regulator say."""

    experiments: int
    # The target's response in standard errors: positive if it follows the regulator.
    z: float
    score_without: float


@dataclasses.dataclass(frozen=True, eq=False)
class Explanation:
    regulator: str
    target: str
    revision: int
    summary: list[str]
    score: float
    weight: float
    # From 1, among `pairs`; None if the pair is no edge.
    rank: int | None
    pairs: int
    # The correlation is the sum of the other two.
    correlation: float
    direct: float
    indirect: float
    perturbation: Perturbation | None
    # By gene: correlation, weight and contribution.
    mediators: pd.DataFrame = dataclasses.field(repr=False)
    # By ID: batch, both genes' values as they are and centred, influence and perturbation.
    influential: pd.DataFrame = dataclasses.field(repr=False)
    points: pd.DataFrame = dataclasses.field(repr=False)


def message_frame(messages: Iterable[object], index: str, *columns: str) -> pd.DataFrame:
    fields = [index, *columns]
    rows = [[getattr(message, field) for field in fields] for message in messages]
    return pd.DataFrame(rows, columns=fields).set_index(index)


def make_explanation(edge: pb.Explanation) -> Explanation:
    point = ("id", "batch", "regulator", "target", "centred_regulator", "centred_target",
             "influence", "perturbation")
    labels = edge.perturbation
    return Explanation(
        edge.regulator, edge.target, edge.position.revision, list(edge.summary), edge.score,
        edge.weight, edge.rank or None, edge.pairs, edge.correlation, edge.direct, edge.indirect,
        Perturbation(labels.experiments, labels.z, labels.score_without)
        if edge.HasField("perturbation") else None,
        message_frame(edge.mediators, "gene", "correlation", "weight", "contribution"),
        message_frame(edge.influential, *point), message_frame(edge.points, *point))
