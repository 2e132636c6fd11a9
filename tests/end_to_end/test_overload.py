"""Floods get back-pressure, limits are refused, and the daemon's memory stays bounded."""
import resource
from pathlib import Path

import numpy as np
import pytest

import networks
from programs import PLAIN


def megabytes(lab, field):
    status = Path(f"/proc/{lab.daemon.pid}/status").read_text()
    return int(status.split(field + ":")[1].split()[0]) // 1024


@pytest.fixture
def capped(offline):
    """A daemon that can allocate only 900 MB more than it has at the start."""
    offline.start(memory_budget_mb=300, refresh_interval_ms=1)
    offline.create(*PLAIN)
    offline.send(networks.generate(20, 20))
    cap = (megabytes(offline, "VmData") + 900) << 20
    resource.prlimit(offline.daemon.pid, resource.RLIMIT_DATA, (cap, cap))
    yield offline
    assert offline.status()["experiments"] == 20
    assert "out of memory" not in offline.log.read_text()


def test_a_flood_of_sends_is_pushed_back_and_others_are_served(capped, connect):
    genes = [f"g{i}" for i in range(50)]
    capped.silence("create", "flood", *PLAIN)
    flooder = connect()
    rows = np.random.default_rng(0).normal(size=(4000, 50)).tolist()
    request = flooder.request(project="flood", send=dict(
        genes=genes, experiments=[dict(values=dict(values=row)) for row in rows]))
    for i in range(100):
        request.id = b"%016d" % i
        flooder.post(request)
    assert connect().ask(configure=dict(top=5)).HasField("acknowledgement")
    replies = [flooder.receive() for _ in range(100)]
    refused = [reply.error for reply in replies if reply.HasField("error")]
    assert 0 < len(refused) < 100 and all(error.retryable for error in refused)
    assert flooder.exchange(request).HasField("acknowledgement")


def test_a_client_that_reads_no_replies_costs_bounded_memory(capped, connect):
    capped.silence("create", "wide", *PLAIN, "--top", 100_000)
    capped.silence("send", "wide", capped.table(networks.generate(20, 400)), "--wait")
    deaf = connect(rcvhwm=1)
    for _ in range(600):  # 2 MB each
        deaf.post(deaf.request(project="wide", snapshot={}))
    other = connect()
    for _ in range(100):  # The daemon takes their requests in turns.
        assert other.ask(status={}).status.experiments == 20
    replies = [deaf.receive().error for _ in range(600)]
    assert any(error.retryable for error in replies)
    assert not any("out of memory" in error.message for error in replies)


def test_a_flood_of_deep_queries_is_pushed_back(capped, connect):
    capped.silence("create", "wide", *PLAIN)
    capped.silence("send", "wide", capped.table(networks.generate(20, 400)), "--wait")
    client = connect()
    for _ in range(200):
        client.post(client.request(project="wide", edges=dict(top=20_000)))
    replies = [client.receive() for _ in range(200)]
    assert all(reply.edges.total == 20_000 or reply.error.retryable for reply in replies)
    assert any(reply.error.retryable for reply in replies)


def test_each_limit_is_refused(capped, connect, schema):
    client = connect()

    def refused(**body):
        error = client.ask(**body).error
        assert error.code == schema.Error.TOO_LARGE
        return error.message

    def wide(project, count):
        capped.silence("create", project, *PLAIN)
        return dict(project=project, send=dict(genes=[f"g{i}" for i in range(count)],
                                               experiments=[dict(values=dict(sparse=True))]))

    assert "100,000" in refused(**wide("a", 100_001))
    assert "regulator list" in refused(**wide("b", 90_000))
    assert "1,000,000" in refused(configure=dict(top=1_000_001))

    # Thirty million empty experiments, which would take gigabytes once parsed.
    empty = b"\x12\x00" * 30_000_000
    client.socket.send(client.request().SerializeToString() + b"\x82\x01\x80\x8e\xce\x1c" + empty)
    assert "2,000,000" in client.receive().error.message
    client.socket.send(bytes((64 << 20) + 1))
    assert connect().ask(hello={}).hello.max_request_bytes == 64 << 20


def test_an_export_over_the_limit_is_refused(offline):
    offline.start()
    offline.create(*PLAIN)
    offline.send(networks.generate(12, 7200))
    assert "50,000,000" in offline.refusal("edges", "p", "--top", "all")
