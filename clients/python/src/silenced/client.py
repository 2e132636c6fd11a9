import builtins
import functools
import getpass
import logging
import os
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, Literal

import pandas as pd

from . import packing
from .connection import Connection
from .endpoint import Endpoint
from .errors import Error
from .explanation import Explanation, make_explanation
from .history import When, diff_frame, history_frame, revision_frame, when_message
from .jobs import Analysis, Job, Top, make_job, set_top, staleness_notes
from .labels import Label, make_labels
from .mirror import Change
from .results import (PERTURBATIONS, TRANSFORMS, Sent, Status, experiment_frame, make_status,
                      page_frame)
from .session import Session
from .subscriber import Subscriber
from .tables import Axis, Table, make_table, names
from .v1 import silenced_pb2 as pb

# As much as `silence send` puts into a request, so that the same data settle the transform.
REQUEST_BYTES = 16 << 20
# An upper bound on a request's version and ID, and on a field's tag and length.
ENVELOPE_BYTES = 64


class Client:
    """A connection to the daemon, for one thread at a time.

    Each call blocks until it is answered. After a lost connection or a retryable refusal the same
    bytes are sent again, which the daemon never applies twice. Refusals are raised as `Error`.

    `endpoint` defaults to SILENCE_ENDPOINT, or the user's private socket; a tcp:// one needs the
    file `key`, by default SILENCE_KEY. A daemon is looked for during `connect_timeout` seconds;
    once found, it may be silent, gone or busy for `timeout`.
    `note` receives each sentence that the user should see, and by default logs it as a warning.
    """

    def __init__(self, endpoint: str | None = None, *, key: "str | os.PathLike[str] | None" = None,
                 timeout: float = 10, connect_timeout: float = 1.5,
                 note: Callable[[str], object] = logging.getLogger("silenced").warning) -> None:
        self._connect = functools.partial(
            Connection, Endpoint(endpoint, key), connect_timeout, timeout)
        self._session = Session(self._connect(note))
        self._note = note

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.connection.close()

    def create(self, project: str, regulators: Iterable[object] | None = None, *,
               transform: Literal["none", "log", "log-cpm", "asinh"] | None = None,
               cofactor: float | None = None, top: int | None = None,
               tolerance: float | None = None, quarantine: bool = True) -> None:
        """Without `regulators` every gene is one. Without `transform` the first data settle it."""
        if transform is not None and transform not in TRANSFORMS:
            raise Error(f"the transform {transform!r} is not one of {', '.join(TRANSFORMS[1:])}")
        if isinstance(regulators, pd.DataFrame):
            raise Error("the regulators are a whole table; pass the column with their names")
        listed = [] if regulators is None else names(regulators, "regulator")
        if regulators is not None and not listed:
            raise Error("the list of regulators is empty; leave it out to use every gene")
        settings = dict(transform=TRANSFORMS.index(transform or "automatic"), cofactor=cofactor,
                        top=top, tolerance=tolerance, quarantine_off=not quarantine)
        self._change(pb.Request(project=project, create=dict(settings=settings, regulators=listed)))

    def delete(self, project: str) -> None:
        """Removes the project with all its experiments."""
        self._change(pb.Request(project=project, remove={}))

    def list(self) -> builtins.list[Status]:
        return [*map(make_status, self._session.call(pb.Request(list={}), "list").projects)]

    def status(self, project: str) -> Status:
        return make_status(self._session.call(pb.Request(project=project, status={}), "status"))

    def send(self, project: str, data: Any, *, genes: Iterable[object] | None = None,
             ids: Iterable[object] | None = None, genes_in: Axis | None = None,
             batch: Label = None, tags: Mapping[str, Label] | None = None, knockout: Label = None,
             knockdown: Label = None, overexpression: Label = None, replace: bool = False,
             accept_panel: bool = False, wait: bool = False) -> Sent:
        """Stores experiments. Once this returns they are on disk; sending them again is harmless.

        `data` is a DataFrame, a Series (one experiment), an object with `X`, `obs_names` and
        `var_names` such as AnnData, or an array or SciPy sparse matrix with `genes`. NaN is a
        missing value. Arrays hold one experiment a row unless `genes_in` is "rows". A DataFrame
        needs `genes_in`, unless only one axis has names, or only one has genes that the project
        knows. Experiments without names get IDs from their values.

        A label is one value for all, a list with one for each experiment, or a dict or Series by
        ID. `replace` overwrites experiments of the same ID, retracted or not. `accept_panel`
        confirms genes that differ from the project's.
        """
        def known_genes() -> set[str]:
            known = self._session.call(pb.Request(project=project, genes={}), "genes")
            return {*known.genes, *known.regulators}

        table = make_table(data, genes, ids, genes_in, known_genes)
        perturbations = dict(zip(PERTURBATIONS, (knockout, knockdown, overexpression)))
        labels = make_labels(table, batch, tags, perturbations)
        request = pb.Request(project=project, send=pb.SendRequest(
            genes=table.genes, replace=replace, accept_panel=accept_panel, sender=user_name()))
        sent = Sent()
        try:
            self._send_table(request, table, labels, sent)
        except Error as error:
            error.sent = sent
            if sent.stored or sent.replaced:
                error.args = (f"{error} ({len(sent.stored) + len(sent.replaced)} experiments were "
                              "stored before; to finish, mend this and send the same data again, "
                              "or to undo, retract the error's sent.stored)",)
            raise
        finally:
            sent.explain(named=table.ids is not None)
            for note in sent.notes:
                self._note(note)
        if wait:
            self.wait(project, sent.sequence)
        return sent

    def retract(self, project: str, ids: str | Iterable[object] = (), *, batch: str | None = None,
                wait: bool = False) -> int:
        """Takes out experiments, or a whole batch. Returns how many were in the project."""
        request = pb.Request(project=project, retract=dict(ids=id_list(ids), batch=batch))
        return [*self._change(request, wait).outcomes].count(pb.OUTCOME_RETRACTED)

    def purge(self, project: str, ids: str | Iterable[object], *, wait: bool = False) -> None:
        """Retracts experiments for good, and returns once no file of the daemon holds them."""
        self._change(pb.Request(project=project, purge=dict(ids=id_list(ids))), wait)

    def backup(self, folder: str | os.PathLike[str]) -> int:
        """Has the daemon copy its data into a new folder on its machine. Returns the bytes."""
        request = pb.Request(backup=dict(folder=os.path.abspath(os.path.expanduser(folder))))
        return int(self._session.call(request, "backup").bytes)

    def release(self, project: str, ids: str | Iterable[object], *, wait: bool = False) -> None:
        """Exempts experiments from the quarantine."""
        self._change(pb.Request(project=project, release=dict(ids=id_list(ids))), wait)

    def wait(self, project: str, sequence: int | None = None) -> Status:
        """Returns once the network reflects the change `sequence`; by default, all so far."""
        if sequence is None:
            sequence = self.status(project).sequence
        request = pb.Request(project=project, wait=dict(sequence=sequence))
        return check_not_failed(make_status(self._session.call(request, "status")))

    def edges(self, project: str, top: Top = 1000, *, method: str = "live",
              at: When = None, job: int = 0, gene: str = "") -> pd.DataFrame:
        """The columns regulator, target, score and weight; best first, with exact values.

        With another `method`, it is the newest network that a job made by it. With `job`, it is
        that job's result, which may have more columns or be a table of its own. With `at`, it is
        a past network, of which only the top K is kept. With `gene`, it is that gene's best `top`
        regulators and best `top` targets in the live network.
        """
        query = pb.EdgesRequest(method="" if method == "live" else method, job=job, gene=gene)
        set_top(query, top)
        if at is not None:
            query.at.CopyFrom(when_message(at))
        frames = []
        for page in self._session.pages(pb.Request(project=project, edges=query), "edges"):
            frames.append(page_frame(page))
            for note in staleness_notes(page, top) if page.HasField("job") else ():
                self._note(note)
        if page.position.state != pb.STATE_LIVE:
            status = check_not_failed(self.status(project))
            if status.experiments_needed:
                self._note(f"{project} is warming up: it has edges after "
                           f"{status.experiments_needed} more experiments")
        return pd.concat(frames, ignore_index=True)

    def explain(self, project: str, regulator: str, target: str, *,
                points: int = 2000) -> Explanation:
        """Why the live network has, or lacks, an edge; with its values in `points` experiments."""
        query = pb.ExplainRequest(regulator=regulator, target=target, most_points=points)
        request = pb.Request(project=project, explain=query)
        return make_explanation(self._session.call(request, "explanation"))

    def history(self, project: str, regulator: str = "", target: str = "") -> pd.DataFrame:
        """The kept revisions; for an edge, also its score, weight and rank in each, or NaN."""
        request = pb.Request(project=project, history=dict(regulator=regulator, target=target))
        return history_frame(self._session.call(request, "history"))

    def diff(self, project: str, before: When, after: When = None, *, top: int = 0) -> pd.DataFrame:
        """The edges that entered, left or changed among the best `top`, by default K."""
        query = pb.DiffRequest(before=when_message(before), after=when_message(after), top=top)
        return diff_frame(self._session.call(pb.Request(project=project, diff=query), "diff"))

    def pin(self, project: str, name: str, at: When = None) -> None:
        """Keeps a network for good; by default that of every change so far."""
        if at is None:
            self.wait(project)
        self._change(pb.Request(project=project, pin=dict(name=name, at=when_message(at))))

    def unpin(self, project: str, name: str) -> None:
        self._change(pb.Request(project=project, unpin=dict(name=name)))

    def pins(self, project: str) -> pd.DataFrame:
        """By name: the revision, its time, sequence and experiments."""
        pins = self._session.call(pb.Request(project=project, pins={}), "pins").pins
        names = pd.Index([pin.name for pin in pins], name="name")
        return revision_frame(pin.revision for pin in pins).set_index(names)

    def start_job(self, project: str, analysis: Analysis | str, *, rerun_after: int = 0) -> int:
        """Returns the job's number. It runs again after every `rerun_after` changes, if given."""
        if isinstance(analysis, str):
            analysis = Analysis(analysis)
        job = pb.StartJobRequest(analysis=analysis.message(), rerun_after=rerun_after)
        return self._change(pb.Request(project=project, start_job=job)).job

    def cancel_job(self, project: str, job: int) -> None:
        self._change(pb.Request(project=project, cancel_job=dict(job=job)))

    def jobs(self, project: str) -> builtins.list[Job]:
        listed = self._session.call(pb.Request(project=project, jobs={}), "jobs")
        return [*map(make_job, listed.jobs)]

    def follow_job(self, project: str, job: int,
                   progress: Callable[[Job], object] = lambda job: None) -> Job:
        """Returns once the job is done, and raises if it fails or is cancelled."""
        request = pb.Request(project=project, jobs=dict(job=job, follow=True))
        while True:
            now = make_job(self._session.call(request, "jobs").jobs[0])
            if now.state == "done":
                return now
            if now.state not in ("queued", "running"):
                raise Error(f"job {job} " + (f"failed: {now.failure}" if now.failure
                                             else "was cancelled"))
            progress(now)

    def experiments(self, project: str) -> pd.DataFrame:
        """By ID: batch, verdict, spread, time, sender, the perturbed genes and the tags."""
        pages = self._session.pages(pb.Request(project=project, experiments={}), "experiments")
        return experiment_frame(each for page in pages for each in page.experiments)

    def changes(self, project: str) -> Generator[Change, None, None]:
        """The published network, then each change to it as it comes, on its own connection.

        After missed deltas the mirror resynchronises, and once started it outlasts any absence of
        the daemon. Raises if the project is missing or deleted.
        """
        return Subscriber(project, self._connect, self._note).run()

    def _change(self, request: pb.Request, wait: bool = False) -> pb.Acknowledgement:
        answer: pb.Acknowledgement = self._session.call(request, "acknowledgement")
        for note in answer.notes:
            self._note(note)
        if wait:
            self.wait(request.project, answer.sequence)
        return answer

    def _send_table(self, request: pb.Request, table: Table, labels: builtins.list[bytes],
                    sent: Sent) -> None:
        limit = self._session.hello().max_request_bytes
        room = min(REQUEST_BYTES, limit - request.ByteSize() - ENVELOPE_BYTES)
        first = 0
        for count, experiments in packing.split(packing.pack_experiments(table, labels), room):
            try:
                answer = self._session.call(request, "acknowledgement", experiments)
            except Error as error:
                if error.experiment is not None:
                    error.experiment += first
                raise
            sent.add(table.ids[first:first + count] if table.ids else [*answer.ids], answer)
            first += count


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def id_list(ids: str | Iterable[object]) -> list[str]:
    return [ids] if isinstance(ids, str) else names(ids, "ID")


def check_not_failed(status: Status) -> Status:
    if status.state == "failed":
        raise Error(f"the experiments of {status.project} are safe, but its last refresh failed: "
                    f"{status.failure}", "internal")
    return status
