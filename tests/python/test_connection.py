"""Projects, outages, the mirror and the examples."""
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from networks import assert_mirrors, generate
from programs import PATIENCE, ROOT


def test_the_package_is_typed(site):
    assert (site / "silenced/py.typed").exists()
    assert (site / "silenced/v1/silenced_pb2.pyi").exists()


def test_projects(silenced, lab, client, notes, monkeypatch):
    monkeypatch.setenv("SILENCE_ENDPOINT", lab.endpoint)
    with silenced.Client() as other:
        other.create("a", ["g0", "g1"], transform="asinh", cofactor=5, top=7)
    assert [(each.project, each.top) for each in client.list()] == [("a", 7), ("p", 1000)]
    assert client.wait("a").state == "warming-up"
    assert client.edges("a").empty and "warming up" in notes[-1]
    assert client.experiments("a").empty
    client.delete("a")
    with pytest.raises(silenced.Error) as refused:
        client.status("a")
    assert refused.value.code == "not_found"


def test_no_daemon_or_a_silent_one_is_an_error(silenced, lab):
    with pytest.raises(silenced.Error, match="ipc://PATH"):
        silenced.Client(str(lab.socket))
    with pytest.raises(silenced.Error, match="no daemon is running"):
        silenced.Client(f"{lab.endpoint}-absent", connect_timeout=0.1).list()
    with silenced.Client(lab.endpoint, timeout=0.5) as client:
        lab.daemon.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, lab.daemon.pid, os.WSTOPPED)
        with pytest.raises(silenced.Error, match="has not answered"):
            client.list()
        lab.stop(signal.SIGKILL)
        with pytest.raises(silenced.Error, match="gone away"):
            client.list()


def test_a_send_outlasts_a_restart(silenced, lab, client):
    with silenced.Client(lab.endpoint, timeout=PATIENCE) as patient, ThreadPoolExecutor() as pool:
        patient.list()
        lab.stop(signal.SIGKILL)
        sending = pool.submit(patient.send, "p", generate(12, 9), genes_in="columns")
        lab.start()
        assert len(sending.result().stored) == client.status("p").experiments == 12


def test_changes_keep_a_mirror_through_a_restart(silenced, lab, client):
    client.create("m", transform="none", top=20)
    changes = client.changes("m")
    assert next(changes).entered.empty
    frame = generate(60, 30)
    held = {}
    for first in range(0, 60, 10):
        if first == 30:
            lab.restart(signal.SIGKILL, refresh_interval_ms=1)
        client.send("m", frame[first:first + 10], genes_in="columns", wait=True)
        for change in changes:
            for edge in change.left.itertuples():
                del held[edge.regulator, edge.target]
            for edges, known in ((change.entered, False), (change.changed, True)):
                for edge in edges.itertuples():
                    assert ((edge.regulator, edge.target) in held) == known
                    held[edge.regulator, edge.target] = (edge.score, edge.weight)
            if change.experiments == first + 10:
                break
        assert change.resynchronised == (first == 30)
        assert_mirrors(held, client.edges("m", "all"), 20)
        assert change.mirror.edges()["score"].tolist() == sorted(
            (score for score, _ in held.values()), reverse=True)
    client.delete("m")
    with pytest.raises(silenced.Error, match="deleted"):
        list(changes)


def test_the_examples(lab, client):
    def example(name, *arguments):
        path = ROOT / "clients/python/examples" / name
        assert len(path.read_text().splitlines()) <= 20
        lab.processes.append(subprocess.Popen(
            [sys.executable, path, *arguments], env=lab.environment, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        return lab.processes[-1]

    subscriber = example("subscriber.py", "p", "g0")
    assert subscriber.stdout.readline() == "# 0 experiments: 0 targets\n"
    readings = [json.dumps(dict(well=well, plate="p7", signal=row.to_dict()))
                for well, row in generate(15, 6).iterrows()]
    output = example("instrument.py", "p").communicate("\n".join(readings + readings[:1]))[0]
    assert output.count("stored") == 15 and output.endswith("p7-e0 known\n")
    gains = 0
    for line in subscriber.stdout:
        gains += line.startswith("g0 gains")
        if line.startswith("# 15"):
            break
    assert (gains, line) == (5, "# 15 experiments: 5 targets\n")
