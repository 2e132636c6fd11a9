"""The daemon and `infer` both give the reference estimator's network."""
import runpy

import numpy as np
import pandas as pd
import pytest

from networks import REFERENCE, assert_same, generate, oracle, parse, pieces
from programs import PLAIN, ROOT

SHARED = ROOT.parent / "shared/data"


def assert_both_give(lab, expected, parts, settings, options=()):
    files = [lab.table(part) for part in parts]
    assert_same(lab.infer(*files, *settings, *options), expected)
    lab.create(*settings)
    for file in files:
        lab.silence("send", "p", file, "--wait", *options)
    assert_same(lab.edges(), expected)


@pytest.mark.parametrize(
    "name", ["bsubtilis", "dream5_net3_sub", "beeline_mdc", "sachs", "dream4_mf1"])
def test_real_data_match_the_reference(lab, name):
    folder = SHARED / name
    if not folder.exists():
        pytest.skip(f"{folder} is absent")
    frame = pd.read_csv(folder / "expression.tsv.gz", sep="\t")
    frame.index = [f"e{i}" for i in frame.index]
    listed = folder / "regulators.txt"
    settings = PLAIN + (("--regulators", listed) if listed.exists() else ())
    expected = oracle(frame, listed.read_text().split() if listed.exists() else None)

    assert_same(lab.infer(folder / "expression.tsv.gz", *settings), expected)
    lab.create(*settings)
    for piece in pieces(frame, 7):
        lab.send(piece)
    edges = lab.edges()
    assert_same(edges, expected)
    if name == "bsubtilis":
        aupr, _ = runpy.run_path(str(REFERENCE / "score.py"))["score"](edges, folder)
        assert round(aupr, 3) == 0.165


@pytest.mark.parametrize("experiments, genes, regulators", [
    (60, 40, None), (15, 120, None), (50, 300, 30), (12, 200, 60)])
def test_generated_data_match_the_reference(lab, experiments, genes, regulators):
    frame = generate(experiments, genes)
    names = regulators and list(frame.columns[:regulators])
    settings = PLAIN + (lab.regulators(names) if names else ())
    assert_both_give(lab, oracle(frame, names), pieces(frame, 5), settings)


def test_the_true_edges_rank_first(offline):
    frame = generate(300, 100)
    edges = offline.infer(offline.table(frame), *offline.regulators(frame.columns[:10])).head(90)
    assert set(zip(edges["regulator"], edges["target"])) == {
        (f"g{i % 10}", f"g{i}") for i in range(10, 100)}


def log_cpm(frame):
    return np.log2(1 + 1e6 * frame.div(frame.sum(axis=1), axis=0))


@pytest.mark.parametrize("settings, transform", [
    (("--transform", "log"), lambda frame: np.log2(1 + frame)),
    (("--transform", "log-cpm"), log_cpm),
    (("--transform", "asinh"), lambda frame: np.arcsinh(frame / 150)),
    (("--transform", "asinh", "--cofactor", "5"), lambda frame: np.arcsinh(frame / 5)),
], ids=["log", "log-cpm", "asinh", "cofactor"])
def test_transforms(lab, settings, transform):
    counts = (2 ** generate(30, 110)).round().astype(int)
    assert_both_give(lab, oracle(transform(counts)), pieces(counts, 3), settings)


def test_the_first_data_settle_the_transform(lab):
    counts = (2 ** generate(30, 110)).round().astype(int)
    lab.create()
    assert "log-cpm" in lab.send(counts)
    assert lab.status()["transform"] == "log-cpm"
    assert_same(lab.edges(), oracle(log_cpm(counts)))
    inferred = lab.silence("infer", lab.table(counts), "--top", "all")
    assert "log-cpm" in inferred.stderr
    assert_same(parse(inferred.stdout), oracle(log_cpm(counts)))


def test_batches_and_missing_values(lab):
    frame = generate(45, 30)
    batches = np.arange(45) % 3
    frame = frame.add(5 * batches, axis=0).mask(np.random.default_rng(1).random(frame.shape) < 0.05)
    sheet = lab.write(pd.DataFrame({"id": frame.index, "batch": batches}).to_csv(index=False))
    assert_both_give(
        lab, oracle(frame, None, batches), pieces(frame, 4), PLAIN, ("--samples", sheet))


def test_batch_option(lab):
    frame = generate(30, 20)
    lab.create(*PLAIN)
    lab.send(frame[:14], "--batch", "first")
    lab.send(frame[14:] + 3, "--batch", "second")
    assert_same(lab.edges(), oracle(
        pd.concat([frame[:14], frame[14:] + 3]), None, np.arange(30) >= 14))


def test_orientation_and_separator_do_not_matter(offline):
    frame = generate(20, 30)
    turned = offline.write(frame.T.to_csv(index_label="gene"), "turned.csv")
    assert_same(offline.infer(turned, *PLAIN), oracle(frame))
    bare = offline.write(frame.T.to_csv(), "bare.csv")
    assert "--genes-in" in offline.refusal("infer", bare)
    assert_same(offline.infer(bare, "--genes-in", "rows", *PLAIN), oracle(frame))


def test_the_panel_settles_the_orientation(lab):
    frame = generate(20, 30)
    lab.create(*PLAIN)
    lab.send(frame[:10])
    lab.silence("send", "p", lab.write(frame[10:].T.to_csv(), "bare.csv"), "--wait")
    assert_same(lab.edges(), oracle(frame))


def test_a_changed_panel_needs_confirming(lab):
    frame = generate(40, 25)
    parts = [frame.iloc[:20, :22], frame.iloc[20:, 2:]]
    files = [lab.table(part) for part in parts]
    expected = oracle(pd.concat(parts))
    lab.create(*PLAIN)
    lab.send(parts[0])
    for command in (("send", "p", files[1]), ("infer", *files)):
        message = lab.refusal(*command)
        for words in ("20 matched", "3 new", "2 absent", "--accept-panel"):
            assert words in message
    lab.send(parts[1], "--accept-panel")
    assert_same(lab.edges(), expected)
    assert_same(lab.infer(*files, "--accept-panel", *PLAIN), expected)


@pytest.mark.parametrize("place", [0, 12, 24])
def test_quarantine_does_not_depend_on_order(lab, place):
    frame = generate(24, 120)
    wild = generate(1, 120, seed=1, prefix="wild") * 1000
    parts = [part for part in (frame[:place], wild, frame[place:]) if len(part)]
    assert_both_give(lab, oracle(frame), parts, ("--transform", "none"))
    status = lab.status()
    assert (status["experiments"], status["quarantined"]) == (25, 1)


def test_the_sender_hears_of_quarantine(lab):
    frame = generate(20, 120)
    frame.loc["e7"] *= 1000
    lab.create("--transform", "none")
    assert [line for line in lab.send(frame).splitlines() if "quarantined" in line and "e7" in line]
    assert_same(lab.infer(lab.table(frame), *PLAIN), oracle(frame))


def test_exports_come_in_pages_of_one_revision(lab, connect):
    frame = generate(21, 700)
    lab.create(*PLAIN)
    lab.send(frame[:20])
    expected = oracle(frame[:20])
    assert_same(lab.edges(300_000), expected.head(300_000))

    raw = connect()
    pages = [raw.ask(edges=dict(all=True)).edges]
    lab.send(frame[20:])
    while pages[-1].next_page:
        pages.append(raw.ask(edges=dict(page=pages[-1].next_page)).edges)
    assert len(pages) > 1
    assert {(page.position.revision, page.total) for page in pages} == {
        (pages[0].position.revision, len(expected))}
    scores = np.concatenate([list(page.edges.scores) for page in pages])
    np.testing.assert_allclose(scores, expected["score"], atol=1e-8)
