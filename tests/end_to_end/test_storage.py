"""Backups, purges, damage and a full disk, with the real programs."""
import re
import resource
import signal
import struct
import threading

import pytest

import networks
from programs import PLAIN, until

FRAME = networks.generate(200, 300)
FRAME.iloc[:, 7] += 1 / 3  # so that these values are in no file by chance
REGULATORS = list(FRAME.columns[:5])


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def holders(folder, value):
    return [path for path, data in files(folder).items() if struct.pack("d", value) in data]


def damage(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 0xff
    path.write_bytes(data)


def largest(folder, pattern):
    return max(folder.rglob(pattern), key=lambda path: path.stat().st_size)


def is_private(folder):
    return all(path.stat().st_mode & 0o077 == 0 for path in (folder, *folder.rglob("*")))


def ids(lab):
    return [line.split("\t")[0] for line in lab.silence("experiments", "p").stdout.splitlines()[1:]]


def assert_fresh(lab, frame):
    until(lambda: (status := lab.status())["applied_sequence"] == status["sequence"])
    networks.assert_same(lab.edges(), lab.infer(lab.table(frame), *lab.regulators(REGULATORS),
                                                *PLAIN))


@pytest.fixture
def filled(lab):
    """150 experiments in three requests, with a checkpoint, a pin and a finished job."""
    lab.create(*PLAIN, *lab.regulators(REGULATORS))
    for first in (0, 50, 100):
        lab.send(FRAME.iloc[first:first + 50])
    lab.silence("pin", "add", "p", "v1")
    lab.silence("job", "start", "p", "--method", "pearson", "--wait")
    until(lambda: any((lab.data / "derived").glob("*.blob")))
    return lab


def test_a_backup_during_ingest_restores_to_the_same_network(filled):
    lab = filled
    tables = [lab.table(FRAME.iloc[first:first + 2]) for first in range(150, 200, 2)]
    sender = threading.Thread(target=lambda: [lab.silence("send", "p", each) for each in tables])
    sender.start()
    least = until(lambda: (count := lab.status()["experiments"]) > 150 and count)
    lab.silence("backup", "backup")
    sender.join()
    assert "not empty" in lab.refusal("backup", "backup")
    assert "lies within" in lab.refusal("backup", lab.data / "inner")
    pinned = lab.silence("edges", "p", "--at", "v1").stdout
    result = lab.silence("edges", "p", "--method", "pearson").stdout
    lab.stop()

    assert "not empty" in lab.run("silenced", "restore", "backup", "--data", lab.data,
                                  status=1).stderr
    assert "is a backup" in lab.run("silenced", "--data", "backup", status=1).stderr
    lab.data = lab.folder / "restored"
    lab.run("silenced", "restore", "backup", "--data", lab.data, umask=0)
    assert is_private(lab.folder / "backup") and is_private(lab.data)
    lab.start()
    count = lab.status()["experiments"]
    assert count >= least
    assert_fresh(lab, FRAME.iloc[:count])
    assert lab.silence("edges", "p", "--at", "v1").stdout == pinned
    assert lab.silence("edges", "p", "--method", "pearson").stdout == result

    damage(largest(lab.folder / "backup/db", "*.log"), 100)
    assert "damaged" in lab.run("silenced", "restore", "backup", "--data", "x", status=1).stderr
    assert not files(lab.folder / "x")


def test_a_purge_leaves_no_version_in_any_file(filled):
    lab = filled
    first, second = FRAME.iloc[[0]], FRAME.iloc[[0]] * 1.1
    assert any("derived" in path.parts for path in holders(lab.data, first.iloc[0, 7]))
    lab.restart()
    lab.send(second, "--replace")
    assert holders(lab.data, second.iloc[0, 7])
    assert "no experiment 'typo'" in lab.refusal("purge", "p", "e0", "typo")
    assert "v1" in lab.silence("purge", "p", "e0", "--wait").stderr
    assert_fresh(lab, FRAME.iloc[1:150])

    for again in (FRAME.iloc[:50], second, first * 2, first.rename(index={"e0": "renamed"})):
        assert "purged" in lab.send(again, "--replace")
    assert "purged" in lab.refusal("pin", "export", "p", "v1", "bundle")
    assert lab.silence("edges", "p", "--at", "v1").stdout
    lab.silence("job", "start", "p", "--wait")
    lab.restart(signal.SIGKILL)
    assert_fresh(lab, FRAME.iloc[1:150])
    lab.stop()
    assert holders(lab.data, first.iloc[0, 7]) == holders(lab.data, second.iloc[0, 7]) == []
    assert holders(lab.data, FRAME.iloc[1, 7])
    lab.run("silenced", "verify", "--data", lab.data)


def test_small_experiments_are_purged_from_tables_and_stay_out_of_a_salvage(lab):
    small = FRAME.iloc[:20, :10]
    lab.create(*PLAIN)
    lab.send(small)
    lab.restart()
    assert [path.suffix for path in holders(lab.data, small.iloc[3, 7])] == [".sst"]
    lab.silence("purge", "p", "e3")
    lab.stop(signal.SIGKILL)
    assert holders(lab.data, small.iloc[3, 7]) == []
    lab.run("silenced", "salvage", "new", "--data", lab.data)
    lab.data = lab.folder / "new"
    lab.start()
    assert "purged" in lab.send(small.rename(index={"e3": "renamed"}), "--replace")
    assert len(ids(lab)) == 19


def test_deleting_a_project_frees_the_disk(filled):
    filled.silence("delete", "p", "--yes")
    filled.stop(signal.SIGKILL)
    assert holders(filled.data, FRAME.iloc[0, 7]) == []
    assert sum(map(len, files(filled.data).values())) < 100_000


@pytest.mark.parametrize("pattern", ["*.sst", "*.blob", "MANIFEST*"])
def test_damage_to_what_is_derived_costs_no_experiment(filled, pattern):
    lab = filled
    result = lab.silence("edges", "p", "--method", "pearson").stdout
    lab.restart()
    lab.stop()
    damage(largest(lab.data / "derived", pattern), 300)
    assert "history" in lab.run("silenced", "verify", "--data", lab.data, status=1).stdout
    lab.start()
    lab.send(FRAME.iloc[150:])
    assert_fresh(lab, FRAME)
    until(lambda: lab.spawn("silence", "edges", "p", "--method", "pearson").communicate()[0]
          == result)


@pytest.mark.parametrize("pattern", ["*.log", "*.blob"])
def test_a_salvage_names_what_it_lost(filled, pattern):
    lab = filled
    if pattern == "*.blob":
        lab.restart()
    assert "another daemon" in lab.run("silenced", "verify", "--data", lab.data, status=1).stderr
    lab.stop()
    assert "150 experiments" in lab.run("silenced", "verify", "--data", lab.data).stdout
    path = largest(lab.data / "db", pattern)
    damage(path, path.read_bytes().index(struct.pack("d", FRAME.iloc[70, 7])))
    before = files(lab.data)
    found = lab.run("silenced", "verify", "--data", lab.data, status=1)
    salvage = lab.run("silenced", "salvage", "new", "--data", lab.data, status=1)
    report = salvage.stdout
    assert "the rest is saved" in salvage.stderr
    assert files(lab.data) == before

    lab.data = lab.folder / "new"
    lab.run("silenced", "verify", "--data", lab.data)
    lab.start()
    lost = set(FRAME.index[:150]) - set(ids(lab))
    if pattern == "*.blob":
        assert "'e70'" in found.stdout
        assert set(re.findall(r"lost the experiment '(\w+)'", report)) == lost == {"e70"}
    else:
        assert lost == set(FRAME.index[50:100])
        assert "lost 1 write" in report and "lost 50 experiments" in report
    assert_fresh(lab, FRAME.iloc[:150].drop(lost))
    lab.send(FRAME)
    assert_fresh(lab, FRAME)


def test_sends_wait_for_room_while_reads_go_on(filled):
    lab = filled
    edges = lab.edges()
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(lab.daemon.pid, resource.RLIMIT_FSIZE, (4096, unlimited))
    sender = lab.spawn("silence", "send", "p", lab.table(FRAME.iloc[150:]), "--wait")
    assert any("trying again" in line for line in sender.stderr)
    assert lab.edges().equals(edges) and len(ids(lab)) == 150
    resource.prlimit(lab.daemon.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert sender.wait() == 0
    assert_fresh(lab, FRAME)


def test_a_newer_format_is_refused_untouched(filled):
    filled.stop(signal.SIGKILL)
    (filled.data / "format").write_text("silenced 2\n")
    (filled.data / "lock").unlink()
    before = files(filled.data)
    for command in ((), ("verify",), ("salvage", "new")):
        result = filled.run("silenced", *command, "--data", filled.data, status=1)
        assert "in format 2" in result.stderr
    assert files(filled.data) == before


def test_an_existing_folder_becomes_private(offline):
    offline.data.mkdir()
    offline.data.chmod(0o777)
    offline.start()
    assert is_private(offline.data)
