"""A subscriber's copy of a published network. It knows nothing of sockets."""
import dataclasses

import pandas as pd

from .results import STATES
from .v1 import silenced_pb2 as pb

Pair = tuple[str, str]
# Score and weight, by regulator and target.
Edges = dict[Pair, tuple[float, float]]


def pairs(edges: pb.EdgeList) -> list[Pair]:
    genes = list(edges.genes)
    return [(genes[r], genes[t]) for r, t in zip(edges.regulators, edges.targets)]


def keyed(edges: pb.EdgeList) -> Edges:
    return dict(zip(pairs(edges), zip(edges.scores, edges.weights)))


def ranked(edges: Edges) -> pd.DataFrame:
    rows = [(*pair, *edges[pair]) for pair in sorted(edges, key=lambda p: (-edges[p][0], p))]
    frame = pd.DataFrame(rows, columns=["regulator", "target", "score", "weight"])
    return frame.astype({"score": float, "weight": float})


@dataclasses.dataclass(frozen=True, eq=False)
class Change:
    """One step of a mirror. The frames have the columns of `Client.edges`.

    They always lead from the previous step to this one, also across a resynchronisation.
    """

    revision: int
    state: str
    experiments: int
    # Whether it comes from a snapshot: at the start, and after missed deltas.
    resynchronised: bool
    entered: pd.DataFrame
    # With their last values.
    left: pd.DataFrame
    changed: pd.DataFrame
    # The same object at each step.
    mirror: "Mirror"


class Mirror:
    """All of the top K and nothing below 1.1 K, with values within the project's tolerance."""

    def __init__(self) -> None:
        self._edges: Edges = {}
        self._position: tuple[int, int] | None = None

    def __len__(self) -> int:
        return len(self._edges)

    def edges(self) -> pd.DataFrame:
        """Best first."""
        return ranked(self._edges)

    def covers(self, position: pb.Position) -> bool:
        """Whether an event or snapshot at `position` holds nothing new."""
        return (self._position is not None and position.epoch == self._position[0]
                and position.revision <= self._position[1])

    def reset(self, snapshot: pb.Snapshot) -> Change:
        old, new = self._edges, keyed(snapshot.edges)
        entered = {pair: values for pair, values in new.items() if pair not in old}
        changed = {pair: values for pair, values in new.items() if old.get(pair, values) != values}
        return self._step(snapshot.position, True, entered, old.keys() - new.keys(), changed)

    def apply(self, event: pb.Event) -> Change | None:
        """None, with the mirror as it was, unless `event` is the delta that follows on."""
        position, delta = event.position, event.delta
        if not event.HasField("delta") or self._position != (position.epoch, position.revision - 1):
            return None
        entered, left, changed = keyed(delta.entered), set(pairs(delta.left)), keyed(delta.changed)
        held = self._edges.keys()
        if not (held.isdisjoint(entered) and held >= left and held >= changed.keys()):
            return None
        return self._step(position, False, entered, left, changed)

    def _step(self, position: pb.Position, resynchronised: bool, entered: Edges, left: set[Pair],
              changed: Edges) -> Change:
        gone = {pair: self._edges.pop(pair) for pair in left}
        self._edges.update(entered)
        self._edges.update(changed)
        self._position = (position.epoch, position.revision)
        return Change(position.revision, STATES[position.state], position.experiments,
                      resynchronised, ranked(entered), ranked(gone), ranked(changed), self)
