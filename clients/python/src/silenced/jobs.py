"""Jobs as Python values."""
import dataclasses
from collections.abc import Iterable, Mapping
from typing import Literal

from .errors import Error
from .v1 import silenced_pb2 as pb

# By the protocol's numbers.
JOB_STATES = ("queued", "running", "done", "failed", "cancelled")

Top = int | Literal["all"]


@dataclasses.dataclass(frozen=True)
class Analysis:
    """What a job computes; the fields are the options of `silence infer`."""

    method: str = "live"
    options: Mapping[str, object] = dataclasses.field(default_factory=dict)
    seed: int = 1
    # How many edges to keep: by default 2,000,000 of a plain network, else as in `infer`.
    top: Top | None = None
    bootstrap: int = 0
    fdr: float | None = None
    predict: int = 0
    # The genes of each set, by its name.
    enrich: Mapping[str, Iterable[str]] = dataclasses.field(default_factory=dict)
    # Conditions, each as "NAME=VALUE".
    tag: str = ""
    versus: str = ""
    permutations: int = 0

    def message(self) -> pb.Analysis:
        message = pb.Analysis(
            method=self.method, options={name: str(value) for name, value in self.options.items()},
            seed=self.seed, resamples=self.bootstrap, fdr=self.fdr, folds=self.predict,
            tag=self.tag, versus=self.versus, permutations=self.permutations,
            gene_sets=[dict(name=name, genes=list(genes)) for name, genes in self.enrich.items()])
        if self.top is not None:
            set_top(message, self.top)
        return message


@dataclasses.dataclass(frozen=True)
class Job:
    id: int
    title: str
    # "queued", "running", "done", "cancelled" or "failed", with the reason in `failure`.
    state: str
    failure: str
    # From 0 to 1.
    progress: float
    eta_seconds: float | None
    rerun_after: int
    # The project's sequence when its last result was begun; None without a result.
    result_sequence: int | None


def make_job(job: pb.Job) -> Job:
    return Job(job.id, job.title, JOB_STATES[job.state], job.failure, job.progress,
               job.eta_seconds if job.HasField("eta_seconds") else None, job.rerun_after,
               job.result.sequence if job.HasField("result") else None)


def set_top(message: pb.Analysis | pb.EdgesRequest, top: Top) -> None:
    if top == "all":
        message.all = True
    elif isinstance(top, str) or top < 1:
        raise Error(f"top is {top!r}, not 'all' or a whole number above 0")
    else:
        message.top = top


def staleness_notes(page: pb.EdgePage, top: Top) -> list[str]:
    """What the reader of a job's result should know, from its first page."""
    result = page.job.result
    notes = list(result.notes)
    if page.sequence > result.sequence:
        notes.append(f"the result of job {page.job.id} is stale by "
                     f"{page.sequence - result.sequence} changes to the project")
    if not result.complete and (top == "all" or top > result.rows):
        notes.append(f"job {page.job.id} kept only the best {result.rows} edges")
    return notes
