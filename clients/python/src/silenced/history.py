"""A project's history as Python values."""
import datetime
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .results import edge_frame
from .v1 import silenced_pb2 as pb

# A revision, a pin's name, a day's end, a time (local unless it has a zone), or None for now.
When = int | str | datetime.date | None


def when_message(when: When) -> pb.When:
    if when is None:
        return pb.When()
    if isinstance(when, str):
        return pb.When(pin=when)
    if isinstance(when, datetime.date):
        if not isinstance(when, datetime.datetime):
            when = datetime.datetime.combine(when, datetime.time(23, 59, 59, 999_000))
        return pb.When(unix_milliseconds=round(when.timestamp() * 1000))
    return pb.When(revision=when)


def revision_frame(revisions: Iterable[pb.Revision]) -> pd.DataFrame:
    frame = pd.DataFrame(
        [(each.revision, each.unix_milliseconds, each.sequence, each.experiments)
         for each in revisions], columns=["revision", "time", "sequence", "experiments"])
    frame["time"] = pd.to_datetime(frame["time"], unit="ms", utc=True)
    return frame


def history_frame(history: pb.History) -> pd.DataFrame:
    frame = revision_frame(history.revisions)
    if history.ranks:
        frame = frame.assign(score=list(history.scores), weight=list(history.weights),
                             rank=[rank or np.nan for rank in history.ranks])
    return frame


def diff_frame(diff: pb.Diff) -> pd.DataFrame:
    parts = {change: edge_frame(getattr(diff, change)) for change in ("entered", "left", "changed")}
    return pd.concat(parts, names=["change", None]).reset_index("change").reset_index(drop=True)
