"""`silence feed` on a folder that is written, renamed and broken while it watches."""
import gzip
import io
import shutil
import signal
import time

import pandas as pd
import pytest

from networks import assert_same, generate
from programs import PATIENCE, PLAIN

FRAME = generate(24, 12)


def rows(frame):
    return frame.to_csv(sep="\t", index_label="sample")


def column(name):
    """A file of one experiment, which takes the file's name."""
    return FRAME.loc[name].rename("count").to_csv(sep="\t", index_label="gene")


class Feeder:
    def __init__(self, lab):
        self.lab = lab
        self.folder = lab.folder / "instrument"
        self.folder.mkdir()
        self.state = lab.folder / "state"
        lab.environment["XDG_STATE_HOME"] = str(self.state)
        self.log = lab.folder / "feed.log"

    def put(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return path

    def once(self, *options, status=0):
        return self.lab.silence("feed", "p", self.folder, "--once", "--settle", 0, *options,
                                status=status).stderr

    def start(self, *options):
        with self.log.open("a") as log:
            self.process = self.lab.spawn("silence", "feed", "p", self.folder, "--settle", 0.05,
                                          "--timeout", 1, *options, stderr=log)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0
        return self.log.read_text()

    def until(self, done):
        deadline = time.monotonic() + PATIENCE
        while not done():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.02)

    def says(self, words):
        self.until(lambda: words in self.log.read_text())

    def listing(self):
        text = self.lab.silence("experiments", "p").stdout
        return pd.read_csv(io.StringIO(text), sep="\t", index_col=0)

    def ids(self):
        return sorted(self.listing().index)

    def holds(self, frame):
        """The project has these values under these IDs, and nothing else."""
        assert self.ids() == sorted(frame.index)
        assert "stored 0 experiments, skipped" in self.lab.send(frame)


@pytest.fixture
def feed(lab):
    lab.create(*PLAIN)
    return Feeder(lab)


def test_a_tree_is_sent_without_its_side_files_and_is_left_as_it_was(lab, feed):
    feed.put("run1/first.tsv", rows(FRAME[:10]))
    feed.put("run2/deep/second.tsv.gz", rows(FRAME[10:23]))
    feed.put("e23.txt", column("e23"))
    (feed.folder / "run2/loop").symlink_to(feed.folder)
    for name in ("README.txt", "run.log", "counts.txt.summary", "aux_info/ambig_info.tsv", ".a.tsv",
                 "~$book.xlsx", "SampleSheet.csv", "b.tsv.part", "c.tmp.tsv", ".git/d.tsv",
                 *(f"reads{i}.bam" for i in range(20))):
        feed.put(name, rows(generate(2, 12, prefix="side")))

    def look():
        return {path: path.lstat().st_ctime_ns for path in feed.folder.rglob("*")}

    before = look()
    assert feed.once().count("passing over") == 4
    feed.holds(FRAME)
    assert_same(lab.edges(), lab.infer(lab.table(FRAME), *PLAIN))
    assert "stored" not in feed.once()
    assert look() == before


def test_a_pattern_and_a_sheet(feed):
    feed.put("a.dat", rows(FRAME[:2]))
    feed.put("b.tsv", rows(FRAME[2:4]))
    sheet = feed.put("design.dat", "id\tbatch\ne0\tx\ne1\t\n")
    feed.once("--pattern", "*.dat", "--samples", sheet, "--batch", "y")
    assert feed.listing()["batch"].to_dict() == dict(e0="x", e1="y")


def test_an_open_file_waits(lab, feed):
    feed.start()
    text = column("e0")
    with (feed.folder / "e0.tsv").open("w") as writer:
        print(text[:text.index("g7")], end="", file=writer, flush=True)
        feed.says("still open for writing")
        assert lab.status()["genes"] == 0
        writer.write(text[text.index("g7"):])
    feed.says("stored 1")
    feed.holds(FRAME[:1])
    feed.stop()


@pytest.mark.parametrize("forget", [False, True])
def test_a_file_that_fixed_half_a_panel_completes_it(lab, feed, forget):
    text = column("e0")
    feed.put("e0.tsv", text[:text.index("g7")])
    feed.once()
    if forget:
        shutil.rmtree(feed.state)
    feed.put("e0.tsv", text)
    feed.put("a.tsv", rows(FRAME[1:]))
    feed.once()
    feed.holds(FRAME)


def test_the_usual_genes_fix_the_panel(feed):
    feed.put("a.tsv", rows(FRAME.iloc[:1, :7]))
    feed.put("b.tsv", rows(FRAME[1:]))
    assert "a.tsv" in feed.once(status=1).splitlines()[-1]
    feed.holds(FRAME[1:])


def test_an_unnamed_row_that_was_cut_short_is_taken_back(lab, feed):
    text = FRAME.to_csv(index=False)
    feed.put("rows.csv", text[:-3])
    feed.once()
    feed.put("rows.csv", text)
    assert "now retracted" in feed.once()
    assert "stored 0" in lab.silence("send", "p", feed.folder / "rows.csv").stderr
    assert len(feed.ids()) == len(FRAME)


def test_a_changed_file_corrects_only_its_own(lab, feed):
    feed.put("a.tsv", rows(FRAME[:10]))
    feed.put("b.tsv", rows(FRAME[10:12]))
    feed.once()
    lab.silence("retract", "p", "e1")
    lab.silence("send", "p", lab.table(FRAME[2:3] + 5), "--replace")
    lab.restart()
    feed.put("a.tsv", rows(FRAME[:9] + 1))
    feed.once()
    expected = pd.concat([FRAME[:1] + 1, FRAME[2:3] + 5, FRAME[3:9] + 1, FRAME[10:12]])
    feed.holds(expected)

    feed.put("b.tsv", rows(FRAME.loc[["e0", "e10", "e11"]]))
    assert "'e0' is taken" in feed.once(status=1)
    feed.holds(expected)

    feed.put("b.tsv", rows(FRAME[10:12]))
    feed.put("a.tsv", rows(FRAME[:10]))
    feed.once()
    assert "e9" in feed.ids() and "e1" not in feed.ids()


def test_a_name_that_is_used_for_the_next_run_loses_nothing(feed):
    for part in (FRAME[:12], FRAME[12:]):
        feed.put("results.tsv", rows(part))
        feed.once()
    feed.holds(FRAME)


@pytest.mark.parametrize("forget", [False, True])
def test_renames_and_copies_send_nothing_twice(feed, forget):
    path = feed.put("e0.tsv", column("e0"))
    feed.once()
    path = path.rename(feed.folder / "renamed.tsv")
    shutil.copy(path, feed.folder / "spare.tsv")
    if forget:
        shutil.rmtree(feed.state)
    assert "is a copy of" in feed.once()
    feed.holds(FRAME[:1])
    (feed.folder / "spare.tsv").unlink()
    path.write_text(column("e1"))
    feed.once()
    feed.holds(FRAME[1:2].set_axis(["e0"]))


def test_a_retraction_outlasts_a_rename_and_a_lost_journal(lab, feed):
    path = feed.put("e0.tsv", column("e0"))
    feed.put("rest.tsv", rows(FRAME[1:]))
    feed.once()
    lab.silence("retract", "p", "e0", "e5")
    path.rename(feed.folder / "renamed.tsv")
    feed.once()
    feed.holds(FRAME.drop(["e0", "e5"]))
    (feed.folder / "renamed.tsv").rename(path)
    next(feed.state.rglob("feed-*")).write_text("silence feed journal 1\n9 99999999999 1 \"")
    feed.once()
    feed.holds(FRAME.drop(["e0", "e5"]))


def test_bad_files_are_reported_once_and_tried_again(lab, feed):
    wider = generate(4, 13, seed=1, prefix="w")
    feed.put("a.tsv", rows(FRAME[:8]))
    feed.start()
    feed.says("stored 8")
    feed.put("broken.tsv", rows(FRAME[8:12]) + "e99\t1\n")
    feed.put("wider.tsv", rows(wider[:3]))
    feed.says("genes differ")
    feed.put("c.tsv", rows(FRAME[12:]))
    feed.says("stored 12")
    lab.send(wider[3:], "--accept-panel")
    feed.says("stored 3")
    feed.put("broken.tsv", rows(FRAME[8:12]))
    feed.says("stored 4")
    assert feed.stop().count("not sent") == 2
    assert len(feed.ids()) == 28


def test_it_outlasts_the_daemon_and_fills_a_new_project(offline):
    lab, feed = offline, Feeder(offline)
    feed.put("a.tsv", rows(FRAME[:10]))
    feed.start()
    feed.says("the feed waits")
    lab.start()
    lab.create(*PLAIN)
    feed.says("stored 10")
    lab.stop(signal.SIGKILL)
    feed.put("b.tsv", rows(FRAME[10:]))
    lab.start()
    feed.says("stored 14")
    lab.stop()
    shutil.rmtree(lab.data)
    lab.start()
    lab.create(*PLAIN)
    feed.until(lambda: lab.status()["experiments"] == len(FRAME))
    feed.stop()

    lab.silence("delete", "p", "--yes")
    lab.create(*PLAIN)
    others = generate(40, 12, seed=2, prefix="other")
    lab.send(others)
    feed.once()
    feed.holds(pd.concat([FRAME, others]))


def test_a_10x_run_is_one_input(lab, feed):
    feed.start()
    feed.put("run1/barcodes.tsv.gz", "AAAC-1\nAAAG-1\n")
    feed.put("run1/matrix.mtx.gz",
             "%%MatrixMarket matrix coordinate integer general\n3 2 3\n1 1 4\n3 1 1\n2 2 7\n")
    feed.says("waits for its")
    feed.put("run1/features.tsv.gz", "".join(f"E{i}\tg{i}\tGene Expression\n" for i in range(3)))
    feed.says("stored 2")
    ids = feed.ids()
    (feed.folder / "run1").rename(feed.folder / "renamed")
    feed.says("skipped 2")
    assert "not sent" not in feed.stop()
    assert feed.ids() == ids
