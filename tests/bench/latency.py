"""How long users wait: for small commands, also while the daemon is busy, and for a delta."""
import itertools
import resource
import time
from pathlib import Path
from statistics import median

import zmq

import harness
import baseline

STORED = 300
ROUNDS = 9
SUBSCRIBERS = 1000


class Project:
    def __init__(self, daemon, regulators, count):
        self.daemon, self.shape = daemon, f"{regulators}x{count}"
        self.genes = harness.gene_names(count)
        self.values = baseline.synthetic(count, STORED + 8 * ROUNDS, harness.fresh_seed())
        self.rows = itertools.count(STORED)
        daemon.create(self.genes, regulators, "--transform", "none")
        daemon.silence("send", "p", self.table(0, STORED), "--wait")

    def table(self, first, end):
        return harness.write_table(self.daemon.folder / "t.tsv", self.values[first:end], self.genes,
                                   first)

    def send_one(self, *options, idle=0.0):
        row = next(self.rows)
        table = self.table(row, row + 1)
        time.sleep(idle)
        return self.daemon.silence("send", "p", table, *options)[1]


def commands(project, when):
    daemon = project.daemon
    for name in ("send", "status", "edges"):
        times = [project.send_one() if name == "send" else daemon.silence(name, "p")[1]
                 for _ in range(ROUNDS)]
        harness.report(name + when, project.shape, median(times), "limit", 20, 1)


def during_a_cold_solve(project):
    daemon = project.daemon
    daemon.silence("create", "wide", "--transform", "none")
    genes = harness.gene_names(20_000)
    values = baseline.synthetic(20_000, 600, harness.fresh_seed())
    daemon.silence("send", "wide", harness.write_table(daemon.folder / "wide.tsv", values, genes))
    time.sleep(0.3)
    commands(project, ", during a cold solve")
    status = daemon.status("wide")
    assert status["applied_sequence"] < status["sequence"], "the solve ended too soon"
    daemon.silence("delete", "wide", "--yes")


def during_jobs(project):
    alone = median(project.send_one("--wait", idle=0.3) for _ in range(ROUNDS))
    for name, *options in ("genie3", "--method", "genie3"), ("bootstrap", "--bootstrap", "1000"):
        job = project.daemon.silence("job", "start", "p", *options)[0].strip()
        worst = max(project.send_one("--wait", idle=0.3) for _ in range(ROUNDS))
        project.daemon.silence("job", "cancel", "p", job)
        harness.report(f"worst delay by a job, {name}", project.shape, worst - alone,
                       "limit", 100, 1)


def fan_out(project):
    """From the start of `silence send` until the last subscriber has the delta."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with zmq.Context() as context:
        context.max_sockets = 2 * SUBSCRIBERS
        sockets = [context.socket(zmq.SUB) for _ in range(SUBSCRIBERS)]
        for socket in sockets:
            socket.subscribe(b"p\0")
            socket.connect(project.daemon.endpoint + ".events")

        def deliver():
            project.send_one()
            for socket in sockets:
                while len(socket.recv_multipart()[1]) < 100:  # a heartbeat
                    pass

        for socket in sockets:
            socket.recv_multipart()
        times = [time.sleep(0.3) or harness.timed(deliver)[1] for _ in range(ROUNDS)]
        context.destroy(0)
    harness.report("a delta to 1,000 subscribers", project.shape, median(times), "limit", 100, 1)


def idle(project):
    def nanoseconds():
        tasks = Path(f"/proc/{project.daemon.process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks)

    time.sleep(2)
    before = nanoseconds()
    time.sleep(5)
    harness.report("idle daemon, of a core", project.shape, (nanoseconds() - before) / 5e7, "limit",
                   0.5, 1, "%")


def main():
    for regulators, genes in ((334, 4511), (1639, 20_000))[:1 if harness.QUICK else 2]:
        with harness.daemon() as daemon:
            project = Project(daemon, regulators, genes)
            commands(project, "")
            during_jobs(project)
            if genes < 10_000:
                fan_out(project)
                idle(project)
            during_a_cold_solve(project)


if __name__ == "__main__":
    main()
