"""Presses Tab in a real bash."""
import os
import pty
import re
import subprocess

import pytest

from programs import PATIENCE

HOME_KEY = "\x01"


def completed(lab, keys):
    """The words that bash would run after `keys`."""
    script = lab.write(lab.silence("completion", "bash").stdout, "bashrc")
    ours, theirs = pty.openpty()
    try:
        shell = subprocess.Popen(
            ["bash", "--rcfile", script, "-i"], stdin=theirs, stdout=theirs, stderr=theirs,
            cwd=lab.folder, env=dict(lab.environment, INPUTRC=os.devnull), start_new_session=True)
        lab.processes.append(shell)
        os.write(ours, f"silence {keys}{HOME_KEY}printf '%s\\0' >words \nexit\n".encode())
        assert shell.wait(PATIENCE) == 0
    finally:
        os.close(ours)
        os.close(theirs)
    return (lab.folder / "words").read_text().split("\0")[1:-1]


@pytest.mark.parametrize("keys, line", [
    ("cre\t", "create"),
    ("job sta\t", "job start"),
    ("pin li\tp --time\t", "pin list p --timeout"),
    ("--endpoint ipc:///run/job ed\tp --to\t", "--endpoint ipc:///run/job edges p --top"),
    ("--key job jo\tca\t", "--key job job cancel"),
    ("send job --wa\t--genes-in r\t", "send job --wait --genes-in rows"),
    ("send p --genes-in=c\t", "send p --genes-in=columns"),
    ("send p cou\t", "send p counts.tsv"),
    ("create p --regulators cou\t", "create p --regulators counts.tsv"),
])
def test_tab_completes(offline, keys, line):
    offline.write("", "counts.tsv")
    assert completed(offline, keys) == line.split()


def test_names_stay_text(offline):
    name = "run 7 $(touch ran) `touch ran`;'*.tsv"
    offline.write("", name)
    assert completed(offline, "send '$(touch ran)' --wa\tru\t") == [
        "send", "$(touch ran)", "--wait", name]
    assert not (offline.folder / "ran").exists()


def test_offers_are_those_of_the_help(offline):
    def offers(*words):
        with offline.write("".join(f"{word}\0" for word in words)).open() as line:
            return offline.silence("completion", "words", stdin=line).stdout.split()

    for command in ((), ("job",), ("job", "start"), ("send",)):
        text = offline.silence(*command, "--help").stdout
        listed = text.partition("Subcommands:\n")[2].partition("\n\n")[0]
        assert offers(*command, "") == re.findall(r"^  (\w+)", listed, re.M)
        options = re.findall(r"^  (?:-h,)?(--[\w-]+)", text, re.M)
        assert sorted(offers(*command, "-")) == sorted(options)
