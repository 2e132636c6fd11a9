"""The commands of the README and the walk-through run as they are written."""
import os
import re
import signal
import subprocess

import numpy as np
import pytest

import networks
from programs import BIN, PATIENCE, ROOT


def script_of(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)
    text = "".join(block for block in blocks if not block.startswith("scripts/"))
    # The usual port may be taken on this machine.
    return text.replace("silence dashboard", "silence dashboard --port 0")


@pytest.mark.parametrize("page, outputs", [
    ("README.md", ["edges.tsv"]),
    ("docs/walkthrough.md", ["edges.tsv", "confident.tsv", "best.tsv", "changes.tsv"])])
def test_the_commands_run(offline, page, outputs):
    levels = networks.generate(60, 120, prefix="mouse")
    levels = levels.rename(columns={"g0": "Hnf4a", "g12": "Apoa1"})
    counts = np.exp2(levels).round().astype(int).T
    offline.write(counts.to_csv(sep="\t", index_label="gene"), "counts.tsv")
    offline.write("\n".join(counts.index[:12]), "regulators.txt")
    offline.write("id\tbatch\n" + "".join(f"mouse{i}\trun{i % 2}\n" for i in range(60)),
                  "samples.tsv")
    offline.environment.pop("XDG_DATA_HOME", None)
    shell = subprocess.Popen(
        ["bash", "-ec", script_of(page)], cwd=offline.folder, env=offline.environment, text=True,
        stdout=subprocess.PIPE, start_new_session=True)
    try:
        assert any(line.startswith("http://127.0.0.1:") for line in shell.stdout)
        assert shell.wait(PATIENCE) == 0
    finally:
        os.killpg(shell.pid, signal.SIGKILL)
    for name in outputs:
        assert (offline.folder / name).read_text().count("\n") > 10
    assert "\nHnf4a\tApoa1\t" in (offline.folder / "edges.tsv").read_text()


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}

    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            assert not anchor or anchor in anchors(target), (page, anchor)


def test_every_subcommand_is_in_the_manual():
    usage = subprocess.run([BIN / "silence", "--help"], capture_output=True, text=True).stdout
    names = re.findall(r"^  ([a-z]+)  +[A-Z]", usage, re.M)
    manual = (ROOT / "docs/commands.md").read_text()
    assert len(names) > 20 and [name for name in names if f"`{name}`" not in manual] == []
