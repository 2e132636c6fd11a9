"""Jobs in the daemon give what `infer` gives, whatever happens meanwhile."""
import signal

import pytest

import networks
from programs import PLAIN, Watcher, until

QUICK = ("--method", "genie3", "--option", "trees=20")
ENDLESS = ("--method", "genie3", "--option", "trees=100000")


@pytest.fixture
def data(lab):
    frame = networks.generate(80, 160)
    lab.create(*PLAIN)
    lab.send(frame.iloc[:60])
    return frame


def start(lab, *options):
    return int(lab.silence("job", "start", "p", *options).stdout)


def inferred(lab, frame, *options):
    return lab.silence("infer", lab.table(frame), *PLAIN, *options).stdout


def test_a_result_equals_infer_and_says_how_stale_it_is(lab, data):
    watcher = Watcher(lab)
    assert "job start p --method genie3" in lab.refusal("edges", "p", "--method", "genie3")
    assert start(lab, *QUICK, "--wait") == 1
    for top in ("7", "all"):  # all takes several pages
        result = lab.silence("edges", "p", "--method", "genie3", "--top", top)
        assert result.stdout == inferred(lab, data.iloc[:60], *QUICK, "--top", top)
        assert "it is current" in result.stderr
    watcher.step()
    assert [(job["id"], job["state"]) for job in watcher.jobs] == [(1, "done")]

    lab.send(data.iloc[60:])
    lab.restart(signal.SIGKILL)
    result = lab.silence("edges", "p", "--job", 1)
    assert result.stdout == inferred(lab, data.iloc[:60], *QUICK)
    assert "stale by 20 changes" in result.stderr


@pytest.mark.parametrize("options", [
    ("--fdr", "0.1", "--bootstrap", "10"), ("--predict", "3"), ("--enrich", "sets.gmt")])
def test_every_analysis_runs_as_a_job(lab, data, options):
    lab.write("first\t\t" + "\t".join(data.columns[::16]) + "\n", "sets.gmt")
    job = start(lab, "--method", "pearson", *options, "--wait")
    expected = inferred(lab, data.iloc[:60], "--method", "pearson", *options)
    assert expected.count("\n") > 1
    assert lab.silence("edges", "p", "--job", job).stdout == expected


def test_a_job_keeps_its_experiments_and_its_progress_through_a_crash(lab, data):
    slow = ("--method", "genie3", "--option", "trees=400")
    start(lab, *slow)
    running = until(lambda: [job for job in lab.jobs() if job["progress"] > 0])[0]
    lab.silence("retract", "p", "e3")
    lab.restart(signal.SIGKILL)
    resumed = until(lambda: [job for job in lab.jobs() if job["progress"] > 0])[0]
    assert resumed["progress"] >= running["progress"]
    lab.silence("job", "follow", "p", 1)
    assert lab.silence("edges", "p", "--job", 1).stdout == inferred(lab, data.iloc[:60], *slow)


def test_a_running_job_holds_up_nothing_and_can_be_cancelled(lab, data):
    start(lab, *ENDLESS)
    follower = lab.spawn("silence", "job", "follow", "p", 1)
    until(lambda: lab.status()["jobs"][0]["state"] == "running")
    lab.send(data.iloc[60:])
    networks.assert_same(lab.edges(), networks.oracle(data))
    start(lab, "--method", "pearson", "--wait")
    assert "job follow p 1" in lab.refusal("edges", "p", "--method", "genie3")

    lab.silence("job", "cancel", "p", 1)
    assert "cancelled" in follower.communicate()[1] and follower.returncode == 1
    lab.restart()
    assert [job["state"] for job in lab.jobs()] == ["cancelled", "done"]
    assert "ended already" in lab.refusal("job", "cancel", "p", 2)
    assert "no job 9" in lab.refusal("job", "follow", "p", 9)


def test_deleting_a_project_ends_its_jobs(lab, data):
    start(lab, *ENDLESS)
    lab.silence("delete", "p", "--yes")
    lab.create(*PLAIN)
    assert lab.jobs() == []
    assert "at least 3 experiments" in lab.refusal("job", "start", "p")
    lab.stop()


def test_a_job_reruns_as_data_accrue(lab, data):
    start(lab, "--method", "pearson", "--rerun-after", 10, "--wait")
    lab.send(data.iloc[60:65])
    assert lab.jobs()[0]["result"]["experiments"] == 60 and lab.jobs()[0]["state"] == "done"
    lab.restart()
    lab.send(data.iloc[65:70])
    lab.silence("job", "follow", "p", 1)
    expected = inferred(lab, data.iloc[:70], "--method", "pearson")
    assert lab.silence("edges", "p", "--method", "pearson").stdout == expected

    lab.silence("job", "cancel", "p", 1)
    lab.send(data.iloc[70:])
    assert lab.silence("edges", "p", "--method", "pearson").stdout == expected


def test_old_jobs_are_forgotten_but_not_a_methods_newest_network(lab, data):
    start(lab, "--method", "spearman", "--top", 5, "--wait")
    for _ in range(25):
        start(lab, "--method", "pearson", "--top", 5, "--wait")
    assert len(lab.jobs()) == 23
    result = lab.silence("edges", "p", "--method", "spearman")
    assert "kept only the best 5 edges" in result.stderr and result.stdout.count("\n") == 6


def test_jobs_keep_within_the_budget_and_give_way_to_experiments(offline):
    lab, frame = offline, networks.generate(20, 1000)
    lab.start(memory_budget_mb=64)
    lab.create(*PLAIN)
    lab.send(frame)
    # A list of edges takes 72 bytes for each.
    assert "memory budget" in lab.silence("job", "start", "p", "--wait", status=1).stderr
    start(lab, *ENDLESS, "--top", 750_000)
    until(lambda: lab.jobs()[1]["state"] == "running")
    lab.silence("create", "q", *PLAIN)
    sent = lab.silence("send", "q", lab.table(networks.generate(20, 2000)), "--wait")
    assert "giving back the memory" in sent.stderr
