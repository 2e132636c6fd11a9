"""Bad input gets an error with the cause and the remedy, and costs nothing that is stored."""
import random
import socket
import subprocess

import pytest

from networks import assert_same, generate, oracle
from programs import PLAIN

STORED = generate(12, 3)
HEADER = "sample\tg0\tg1\tg2\n"


@pytest.fixture
def stocked(lab):
    """A daemon with a project, which must still be whole and usable after the test."""
    lab.create(*PLAIN)
    lab.send(STORED[:-1])
    yield lab
    lab.send(STORED[-1:])
    assert_same(lab.edges(), oracle(STORED))


def assert_says(message, *phrases):
    for phrase in phrases:
        assert phrase in message


@pytest.mark.parametrize("text, phrases", [
    (HEADER + "a\t1\t2\t3\nb\t1\t2\nc\t4\t5\t6\n", ["line 3"]),
    (HEADER + "a\t1\t2\t3\nb\t1\toops\t3\nc\t4\t5\t6\n", ["line 3", "g1", "oops"]),
    (HEADER + "a\t1\t2\t3\nb\t1\t2\tinf\nc\t4\t5\t6\n", ["line 3", "g2"]),
    ("", ["empty"]),
    (HEADER, []),
], ids=["ragged", "text", "infinity", "empty", "header-only"])
def test_a_bad_table(stocked, text, phrases):
    file = stocked.write(text, "bad.tsv")
    for command in (("send", "p"), ("infer",)):
        assert_says(stocked.refusal(*command, file), "bad.tsv", *phrases)


def test_a_missing_file(stocked):
    assert_says(stocked.refusal("send", "p", "absent.tsv"), "absent.tsv")
    assert_says(stocked.refusal("create", "q", "--regulators", "absent.txt"), "absent.txt")


def test_a_reused_id_refuses_the_whole_request(stocked):
    file = stocked.write(HEADER + "new\t1\t2\t3\ne4\t4\t5\t6\n", "reused.tsv")
    assert_says(stocked.refusal("send", "p", file), "reused.tsv", "line 3", "e4", "--replace")


def test_an_unknown_id_retracts_nothing(stocked):
    assert_says(stocked.refusal("retract", "p", "e0", "nobody"), "nobody")


def test_an_unknown_project(stocked):
    for command in (["send", stocked.table(STORED)], ["retract", "e0"], ["edges"], ["watch"],
                    ["status"], ["delete", "--yes"]):
        assert_says(stocked.refusal(command[0], "lost", *command[1:]), "lost", "create")


def test_a_taken_or_unfit_project_name(stocked):
    assert_says(stocked.refusal("create", "p"), "'p'")
    assert_says(stocked.refusal("create", "../p"), "letters")


def test_values_that_the_transform_cannot_take(stocked):
    stocked.silence("create", "q", "--transform", "log")
    file = stocked.write(HEADER + "a\t1\t2\t3\nb\t1\t-2\t3\n", "negative.tsv")
    assert_says(stocked.refusal("send", "q", file), "negative.tsv", "line 3", "g1", "log")


def test_regulators_that_match_no_gene(stocked):
    stocked.silence("create", "q", *stocked.regulators(["lexA", "recA"]))
    assert_says(stocked.refusal("send", "q", stocked.table(STORED)), "lexA", "g0")


def test_a_project_over_the_memory_budget(stocked):
    stocked.restart(memory_budget_mb=200)
    stocked.silence("create", "q", *PLAIN)
    message = stocked.refusal("send", "q", stocked.table(generate(2, 20_000)))
    assert_says(message, "memory", "regulator")


def test_too_many_genes_or_edges(stocked):
    stocked.restart(max_genes=50, max_published_edges=1000, max_export_edges=2000)
    assert_says(stocked.refusal("create", "q", "--top", 1001), "1,000")
    stocked.silence("create", "q", *PLAIN)
    assert_says(stocked.refusal("send", "q", stocked.table(generate(2, 51))), "51 genes", "50")
    stocked.silence("send", "q", stocked.table(generate(12, 50)), "--wait")
    assert_says(stocked.refusal("edges", "q", "--top", "all"), "2,000")


def test_junk_on_the_socket(stocked, connect, schema):
    junk = random.Random(0)
    with socket.socket(socket.AF_UNIX) as plain:
        plain.connect(str(stocked.socket))
        plain.sendall(b"GET / HTTP/1.1\r\n\r\n" + junk.randbytes(1000))
    raw = connect()
    valid = raw.sending(STORED).SerializeToString()
    for frame in [b"", valid[:-3], *(junk.randbytes(size) for size in range(1, 200))]:
        raw.socket.send(frame)
        assert raw.receive().error.code == schema.Error.INVALID
    raw.socket.send_multipart([b"two", b"frames"])
    assert raw.receive().error.code == schema.Error.INVALID


def test_malformed_requests(stocked, connect, schema):
    raw = connect()

    def sending(genes=("g0", "g1", "g2"), name="x", **values):
        return dict(send=dict(genes=genes, experiments=[dict(id=name, values=values)]))

    for body in (
        {}, dict(version=99, status={}), dict(send={}), sending(values=[1, 2]),
        sending(values=[1, 2, float("inf")]), sending(name="a\tb", values=[1, 2, 3]),
        sending(values=[1], sparse=True, positions=[3]),
        sending(values=[1, 2], sparse=True, positions=[1, 0]),
        dict(project="q", create=dict(settings=dict(transform=77))),
        dict(project="q", create=dict(settings=dict(tolerance=float("nan")))),
    ):
        error = raw.ask(**body).error
        assert (error.code, error.retryable) == (schema.Error.INVALID, False), body
        assert error.message
    assert raw.ask(edges=dict(page=b"never issued")).HasField("error")


def test_no_daemon(offline):
    senders = [offline.spawn("silence", *command) for command in (
        ["list"], ["watch", "p"], ["send", "p", offline.table(STORED)])]
    for sender in senders:
        assert_says(sender.communicate()[1], offline.endpoint, "start one with 'silenced'")
        assert sender.returncode == 1


def test_a_send_that_fails_part_way_can_be_undone(stocked):
    good = stocked.write(HEADER + "it's new\t1\t2\t3\n-dash\t3\t1\t2\n")
    taken = stocked.write(HEADER + "e0\t4\t5\t6\n")
    message = stocked.refusal("send", "p", good, taken)
    assert_says(message, "stored 2 experiments", "send the same files again")
    undo = message.split("run: ")[1].splitlines()[0]
    subprocess.run(undo, shell=True, check=True, env=stocked.environment)
