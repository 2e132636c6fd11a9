"""TCP on loopback: what each key can and cannot do."""
import os
import stat

import numpy as np
import pytest

import networks
from programs import PLAIN, Watcher, until
from remote import Remote

FRAME = networks.generate(30, 20)
ANYONE = {"hello", "list", "status", "genes", "wait"}
READING = {"subscribe", "snapshot", "edges", "experiments", "explain", "history", "diff", "pins",
           "jobs"}


@pytest.fixture
def remote(offline):
    remote = Remote(offline)
    offline.start(**remote.settings)
    offline.create(*PLAIN)
    offline.send(FRAME.iloc[:20])
    offline.silence("create", "secret")
    return remote


def test_an_instrument_sends_and_a_reader_follows(offline, remote):
    watcher = Watcher(offline, *remote.key("reader", "read", "p"))
    instrument = remote.key("sequencer", "send", "p")
    offline.restart(**remote.settings)
    offline.send(FRAME.iloc[20:], *instrument)
    watcher.catch_up(offline.status())
    networks.assert_mirrors(watcher.edges, networks.oracle(FRAME), 1000)
    assert offline.silence("experiments", "p").stdout.count("\tsequencer") == 10
    assert "secret" not in offline.silence("list", *instrument).stdout
    assert "role send" in offline.refusal("edges", "p", *instrument)
    table = offline.table(FRAME)
    for option in ("--replace", "--accept-panel"):
        assert "role send" in offline.refusal("send", "p", table, option, *instrument)


@pytest.mark.parametrize("role", ["read", "send", "admin"])
def test_every_kind_of_request_is_checked(offline, remote, connect, schema, role):
    remote.key("mine", role, "p other")
    client = connect(remote.endpoint, **remote.socket_options("mine"))
    kinds = {field.name for field in schema.Request.DESCRIPTOR.oneofs_by_name["body"].fields}
    allowed = dict(read=ANYONE | READING, send=ANYONE | {"send"}, admin=kinds - {"backup"})[role]

    def passes(kind, project):
        return client.ask(project=project, **{kind: {}}).error.code != schema.Error.DENIED

    assert {kind for kind in sorted(kinds) if passes(kind, "other")} == allowed
    assert {kind for kind in kinds if passes(kind, "secret")} == {"hello", "list"}
    assert [each.project for each in client.ask(list={}).list.projects] == ["p"]
    assert "secret" in offline.silence("list").stdout


def test_strangers_get_nothing(offline, remote, connect):
    assert "does not allow this key" in offline.refusal("list", *remote.key("stranger"))
    remote.key("known", "admin")
    stolen_name = dict(remote.socket_options("known"),
                       curve_secretkey=remote.socket_options("stranger")["curve_secretkey"])
    clients = [connect(remote.endpoint, **options)
               for options in ({}, remote.socket_options("stranger"), stolen_name)]
    for client in clients:
        client.post(client.request(remove={}))
    assert not any(client.socket.poll(100) for client in clients)
    assert offline.status()["experiments"] == 20

    guessable = connect(remote.endpoint, **dict(remote.socket_options("known"), routing_id=b"a"))
    assert "routing ID" in guessable.ask(status={}).error.message
    remote.server = os.urandom(32).hex()
    assert "expected key" in offline.refusal("list", *remote.key("misled", "admin"))


def test_revocation_cuts_off_open_connections(offline, remote, connect, schema):
    watcher = Watcher(offline, *remote.key("leaver", "admin"))
    client, listener = (connect(remote.endpoint, **remote.socket_options("leaver")) for _ in "ab")
    assert client.ask(status={}).status.experiments == 20
    listener.ask(subscribe={})
    assert listener.socket.recv_multipart()[0] == b"p\0"
    revision = offline.status()["revision"]

    remote.revoke("leaver")
    assert client.ask(retract=dict(ids=["e1"])).error.code == schema.Error.DENIED
    offline.send(FRAME.iloc[20:])
    assert watcher.process.wait(60) == 1 and "this key" in watcher.process.stderr.read()
    while listener.socket.poll(100):
        event = schema.Event.FromString(listener.socket.recv_multipart()[1])
        assert event.position.revision == revision
    until(lambda: offline.status()["subscribers"] == 0)


def test_a_bad_line_allows_nobody_more_and_locks_out_nobody_else(offline, remote):
    good = remote.key("good", "read")
    assert "this key" in offline.refusal("list", *remote.key("vague", "admin", projects=""))
    offline.silence("list", *good)
    offline.stop()
    refused = offline.run("silenced", "--data", offline.data, "--config", "silenced.toml", status=1)
    assert "clients, line 3" in refused.stderr


def test_key_files_are_private(offline, remote):
    options = remote.key("mine", "read")
    assert stat.S_IMODE(options[-1].stat().st_mode) == 0o600
    assert "exists" in offline.refusal("keygen", "mine")
    options[-1].chmod(0o644)
    assert "chmod 600" in offline.refusal("list", *options)
    others = remote.key("other", "read")
    (offline.folder / "clients").chmod(0o666)
    assert "this key" in offline.refusal("list", *others)


@pytest.mark.parametrize("role", ["send", "admin"])
def test_a_feed_passes_on_what_its_key_allows(offline, remote, role):
    options = remote.key("sequencer", role)
    (offline.folder / "runs").mkdir()

    def feed(frame):
        offline.table(frame, "runs/plate.tsv")
        return offline.silence("feed", "p", "runs", "--once", "--settle", 0, *options).stderr

    feed(FRAME.iloc[20:25])
    corrected = FRAME.copy()
    corrected.iloc[22] += np.arange(20)
    messages = feed(corrected.iloc[20:])
    offline.silence("pin", "add", "p", "settled")
    assert ("left out 1 " in messages) == (role == "send")
    networks.assert_same(offline.edges(), networks.oracle(corrected if role == "admin" else FRAME))
