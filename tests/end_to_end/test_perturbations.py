"""Labelled perturbations in the live network."""
import sys

import numpy as np
import pandas as pd
import pytest

from networks import REFERENCE, assert_same, generate, oracle, pieces
from programs import PLAIN, ROOT

sys.path.insert(0, str(REFERENCE))
import perturbed  # noqa: E402
from score import score  # noqa: E402

DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the benchmark data are not here")


def screen(experiments, genes, seed=0, batches=1):
    """A linear cascade under single and double perturbations: the table, its sheet, the links."""
    random = np.random.default_rng(seed)
    names = [f"g{i}" for i in range(genes)]
    parents = [random.integers(min(i, 12)) if i > 1 else None for i in range(genes)]
    sheet = pd.DataFrame("", [f"e{i}" for i in range(experiments)], list(perturbed.DOSES))
    for name in sheet.index[::2]:
        for gene in random.choice(names[:14], random.choice([1, 1, 1, 2]), replace=False):
            kind = random.choice(sheet.columns)
            sheet.loc[name, kind] = f"{sheet.loc[name, kind]};{gene}".strip(";")
    values = random.normal(size=(experiments, genes)) + 9 * perturbed.design(sheet, names)
    for gene, parent in enumerate(parents[2:], 2):
        values[:, gene] += (-1) ** gene * 0.7 * values[:, parent]
    sheet["batch"] = random.integers(batches, size=experiments)
    values += sheet[["batch"]].to_numpy() * random.normal(size=genes)
    links = {(names[parent], names[gene]) for gene, parent in enumerate(parents[2:], 2)}
    return pd.DataFrame((values + 20).round(4), sheet.index, names), sheet, links


def samples(lab, sheet):
    return "--samples", lab.write(sheet.to_csv(sep="\t", index_label="id"))


@pytest.mark.parametrize("listed, batches", [(None, 1), (10, 3)])
def test_the_daemon_follows_the_reference_through_every_kind_of_change(lab, listed, batches):
    frame, sheet, _ = screen(260, 200, batches=batches)
    frame.iloc[::9, 5:8] = np.nan
    frame["g20"] = 3
    regulators = listed and list(frame.columns[:listed])
    lab.create(*PLAIN, *(lab.regulators(regulators) if listed else ()))

    def check(ids):
        assert_same(lab.edges(), perturbed.edges(frame.loc[ids], sheet.loc[ids], regulators))

    sent = []
    for piece in pieces(frame, 5):
        lab.send(piece, *samples(lab, sheet))
        sent += list(piece.index)
        if len(sent) > 20:
            check(sent)
    lab.restart()
    gone = [name for name in sent if "g3" in ";".join(sheet.loc[name, list(perturbed.DOSES)])]
    lab.silence("retract", "p", *gone, "--wait")
    kept = [name for name in sent if name not in gone]
    check(kept)
    sheet.loc[kept[0], list(perturbed.DOSES)] = ["g1;g2", "", ""]
    lab.silence("relabel", "p", *samples(lab, sheet.loc[kept[:1]]), "--wait")
    check(kept)
    assert lab.status()["last_refresh"]["route"] == "warm"
    assert lab.edges(300).equals(lab.edges()[:300])

    options = lab.regulators(regulators) if listed else ()
    table = lab.table(frame.loc[kept])
    assert_same(lab.infer(table, *samples(lab, sheet), *options, *PLAIN), lab.edges())


def test_a_checkpoint_keeps_the_responses(lab):
    frame, sheet, _ = screen(300, 200, batches=2)
    lab.restart(log_level="debug")
    lab.create(*PLAIN, *lab.regulators(frame.columns[:20]))
    lab.send(frame[:280], *samples(lab, sheet))
    lab.send(frame[280:290], *samples(lab, sheet))
    lab.restart(log_level="debug")
    lab.send(frame[290:], *samples(lab, sheet))
    assert "loaded the checkpoint" in lab.log.read_text()
    assert_same(lab.edges(), perturbed.edges(frame, sheet, list(frame.columns[:20])))


def test_labels_find_the_direction_of_links(offline):
    frame, sheet, links = screen(160, 40, seed=1)

    def found(*options):
        best = offline.infer(offline.table(frame), *PLAIN, *options)[:len(links)]
        return len(links & set(zip(best.regulator, best.target)))

    assert found(*samples(offline, sheet)) > max(found() + 5, 0.75 * len(links))


def test_genes_that_are_always_perturbed_together_share_the_response(offline):
    frame, sheet, _ = screen(60, 30)
    sheet.loc[sheet.index[1:8:2], "knockout"] = "g20;g21"
    assert_same(offline.infer(offline.table(frame), *samples(offline, sheet), *PLAIN),
                perturbed.edges(frame, sheet))


def test_a_perturbation_that_fills_its_batch_says_nothing(offline):
    frame = generate(30, 12)
    sheet = pd.DataFrame({"batch": ["a"] * 24 + ["b"] * 6, "knockout": [""] * 24 + ["g0"] * 6},
                         frame.index)
    assert_same(offline.infer(offline.table(frame), *samples(offline, sheet), *PLAIN),
                oracle(frame, batches=sheet.batch))


def test_a_label_that_names_no_gene_is_refused(lab):
    frame = generate(12, 5)
    sheet = pd.DataFrame({"knockout": ["G1"] + [""] * 11}, frame.index)
    arguments = (lab.table(frame), *samples(lab, sheet))
    lab.create(*PLAIN)
    for command in (["infer"], ["send", "p"]):
        assert "knockout label 'G1' names no gene" in lab.refusal(*command, *arguments)
    lab.send(frame)
    assert "names no gene" in lab.refusal("relabel", "p", "e0", "--set", "knockdown=nothing")
    assert "two ways" in lab.refusal(
        "relabel", "p", "e0", "--set", "knockdown=g1", "--set", "knockout=g1")


def aupr(lab, name, share=1.0, seed=0):
    """With that share of the set's labels, drawn at random."""
    folder = DATA / name
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col="id")
    sheet[np.random.default_rng(seed).random(len(sheet)) >= share] = None
    listed = folder / "regulators.txt"
    edges = lab.infer(folder / "expression.tsv.gz", *samples(lab, sheet), *PLAIN,
                      *(["--regulators", listed] if listed.exists() else []))
    return score(edges, folder)[0]


@needs_data
def test_knockouts_reach_their_accuracy_and_fewer_labels_never_hurt(offline):
    full = []
    for name in ("dream4_ko1", "dream4_ko2", "dream4_ko3"):
        none = aupr(offline, name, 0)
        full.append(aupr(offline, name))
        tenths, halves = ([aupr(offline, name, share, seed) for seed in range(10)]
                          for share in (0.1, 0.5))
        assert min(tenths + halves) >= none
        assert np.mean(halves) - none >= (full[-1] - none) / 3
    assert np.mean(full) >= 0.577


@needs_data
@pytest.mark.parametrize("name", ["dream5_net3_sub", "sachs"])
def test_real_labels_do_not_hurt(offline, name):
    assert aupr(offline, name) >= aupr(offline, name, 0)
