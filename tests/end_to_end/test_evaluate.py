"""`silence evaluate`, against scikit-learn and the definitions written out in NumPy."""
import gzip
import itertools
import json
import runpy
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import auc, average_precision_score, roc_auc_score

from networks import REFERENCE, generate, parse
from programs import ROOT

SHARED = ROOT.parent / "shared" / "data"
EDGES = "a\tb\t0.9\nb\tc\t0.7\na\tc\t0.75\nc\td\t0.5\nd\ta\t0.25\n"
GOLD = "a\tb\nb\tc\nc\td\n"


def evaluate(lab, edges, gold, *options, **streams):
    result = lab.silence("evaluate", edges, "--gold", gold, "--json", *options, **streams)
    return json.loads(result.stdout), result.stderr


def write_rows(lab, rows, name=None):
    return lab.write("".join("\t".join(map(str, row)) + "\n" for row in rows), name)


def random_case(seed, genes=30):
    """Truth and scores as matrices, with ties, unlisted pairs (NaN) and genes outside the truth."""
    random = np.random.default_rng(seed)
    truth = random.random((genes, genes)) < 0.15
    truth[10:] = truth[:, 25:] = False
    np.fill_diagonal(truth, False)
    scores = np.round(random.random(truth.shape) + 0.4 * truth, 1 + seed)
    scores[random.random(truth.shape) < 0.3] = np.nan
    return truth, scores


def write_scores(lab, scores):
    rows = [(f"g{i}", f"g{j}", scores[i, j]) for i, j in np.argwhere(~np.isnan(scores))]
    return write_rows(lab, np.random.default_rng(0).permutation(rows))


def write_truth(lab, truth):
    return write_rows(lab, [(f"g{i}", f"g{j}") for i, j in np.argwhere(truth)])


def motif_ratios(truth, size, scored):
    linked = truth | truth.T
    terms = {"cascade": [], "coregulation": []}
    for x, (middle, y) in itertools.product(range(len(truth)), np.argwhere(truth)):
        if scored[x, y] and not linked[x, y]:
            if truth[x, middle]:
                terms["cascade"].append(((size[x, middle] + size[middle, y]) / 2, size[x, y]))
            if truth[middle, x]:
                terms["coregulation"].append(((size[middle, x] + size[middle, y]) / 2, size[x, y]))
    return {name: np.divide(*np.mean(rows, axis=0)) for name, rows in terms.items()}


@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.parametrize("seed, pairs", enumerate(["gold", "regulators", "all"]))
def test_measures_follow_their_definitions(offline, seed, pairs, undirected):
    truth, scores = random_case(seed)
    baseline = np.sqrt(scores)
    options = ["--pairs", pairs, "--baseline", write_scores(offline, baseline)]
    got, _ = evaluate(offline, write_scores(offline, scores), write_truth(offline, truth),
                      *options, *["--undirected"] * undirected)

    scored = np.outer(truth.any(1) | (pairs == "all"),
                      truth.any(0) | truth.any(1) | (pairs != "gold"))
    np.fill_diagonal(scored, False)
    counted, labels = scored, truth
    if undirected:
        scored, labels = scored | scored.T, truth | truth.T
        scores, baseline = np.fmax(scores, scores.T), np.fmax(baseline, baseline.T)
        counted = np.triu(scored)
    y, ranked = labels[counted], np.nan_to_num(scores[counted], nan=-1)
    assert (got["pairs"], got["true_pairs"]) == (len(y), y.sum())
    assert got["aupr"] == pytest.approx(average_precision_score(y, ranked), abs=1e-12)
    assert got["auroc"] == pytest.approx(roc_auc_score(y, ranked), abs=1e-12)
    cut = np.sort(ranked)[-y.sum()]
    early = y[ranked > cut].sum() + y[ranked == cut].mean() * (y.sum() - (ranked > cut).sum())
    assert got["early_precision"] == pytest.approx(early / y.sum())

    sizes = [np.nan_to_num(matrix) for matrix in (scores, baseline)]
    ratios = [size[counted][y].mean() / size[counted][~y].mean() for size in sizes]
    assert got["discrimination_ratio"] == pytest.approx(ratios[0])
    assert got["kappa"] == pytest.approx(ratios[0] / ratios[1])
    ours, theirs = (motif_ratios(truth, size, scored) for size in sizes)
    for motif in ours:
        assert got[motif]["discrimination_ratio"] == pytest.approx(ours[motif])
        assert got[motif]["kappa"] == pytest.approx(ours[motif] / theirs[motif])


def test_a_list_long_enough_for_threads(offline):
    truth, scores = random_case(3, genes=450)
    got, _ = evaluate(offline, write_scores(offline, scores), write_truth(offline, truth))
    scored = ~np.eye(len(truth), dtype=bool)
    y, ranked = truth[scored], np.nan_to_num(scores[scored], nan=-1)
    assert got["aupr"] == pytest.approx(average_precision_score(y, ranked), abs=1e-12)
    assert got["auroc"] == pytest.approx(roc_auc_score(y, ranked), abs=1e-12)


def test_the_default_pairs_follow_the_list_and_are_stated(offline):
    truth, scores = random_case(0)
    gold = write_truth(offline, truth)
    got, messages = evaluate(offline, write_scores(offline, scores), gold)
    assert got["pair_set"] == "all" and "scored 870 ordered pairs" in messages
    genes = offline.write("g1\nsilent\n")
    assert evaluate(offline, write_scores(offline, scores), gold, "--genes", genes)[0][
        "pairs"] == 31 * 30
    scores[12:] = np.nan
    got, messages = evaluate(offline, write_scores(offline, scores), gold)
    assert got["pair_set"] == "gold" and "--pairs gold" in messages


def test_listed_negatives_bring_dream5s_rules(offline):
    truth, scores = random_case(0)
    labels = {(f"g{i}", f"g{j}"): int(truth[i, j]) for i in range(10) for j in range(25) if i != j}
    order = sorted(np.argwhere(scores > 0.5), key=lambda pair: -scores[tuple(pair)])
    rows = [(f"g{i}", f"g{j}", scores[i, j]) for i, j in order]
    got, messages = evaluate(offline, write_rows(offline, rows),
                             write_rows(offline, [(*pair, y) for pair, y in labels.items()]))
    found = [labels[row[:2]] for row in rows if row[:2] in labels]
    positives, rest = truth.sum(), len(labels) - len(found)
    hits = np.cumsum(found + [(positives - sum(found)) / rest] * rest)
    ranks = np.arange(1, len(labels) + 1)
    recall, false_rate = hits / positives, (ranks - hits) / (len(labels) - positives)
    assert got["aupr"] == pytest.approx(auc(recall, hits / ranks) / (1 - 1 / positives))
    assert got["auroc"] == pytest.approx(np.diff(false_rate) @ (recall[1:] + recall[:-1]) / 2)
    assert "DREAM5" in messages


def test_dream5_ranks_only_the_first_100000_lines(offline):
    gold = offline.write("a\tb\t1\nb\tc\t1\na\tc\t0\nc\ta\t0\n")
    got, messages = evaluate(offline, offline.write("x\ty\n" * 99_999 + "a\tb\nb\tc\n"), gold)
    assert got["ranked_pairs"] == 1 and "first 100,000" in messages


@pytest.mark.skipif(not SHARED.exists(), reason="needs the DREAM5 files in ../shared/data")
@pytest.mark.parametrize("name, published", [("genie3", (0.093, 0.617)),
                                             ("silenced_pearson", (0.081, 0.581))])
def test_published_dream5_scores(offline, name, published):
    folder = SHARED / "dream5_scoring"
    got, _ = evaluate(offline, folder / f"net3_{name}.tsv.gz", folder / "net3_gold.tsv.gz")
    assert (round(got["aupr"], 3), round(got["auroc"], 3)) == published
    assert (got["pairs"], got["true_pairs"]) == (152_280, 2_066)


def test_a_stray_spelling_in_the_list_is_reported(offline):
    _, messages = evaluate(offline, offline.write(EDGES + "A\td\t0.1\n"), offline.write(GOLD))
    assert "differ in case or punctuation: A" in messages


def test_the_default_pairs_agree_with_the_reference_scorer(offline):
    frame = generate(40, 30)
    frame.to_csv(offline.folder / "expression.tsv.gz", sep="\t", index=False)
    gold = write_truth(offline, random_case(0)[0]).rename(offline.folder / "gold.tsv")
    score = runpy.run_path(str(REFERENCE / "score.py"))["score"]

    def check(*options):
        text = offline.silence("infer", offline.table(frame), "--top", "all", *options).stdout
        got, _ = evaluate(offline, offline.write(text), gold)
        assert (got["aupr"], got["auroc"]) == pytest.approx(score(parse(text), offline.folder))

    check()
    check("--regulators", offline.write("\n".join(frame.columns[:12]), "regulators.txt"))


def test_odd_rows_are_reported(offline):
    gold = offline.write(GOLD + "a\tb\nd\td\na\tB\n")
    got, messages = evaluate(offline, offline.write(EDGES + "a\tb\t0.1\nd\tb\tNA\n"), gold)
    assert got["gold"] == dict(repeated_rows=1, unmatched_rows=1, contradictions=0, self_loops=1)
    assert (got["true_pairs"], got["repeated_edges"], got["ranked_pairs"]) == (4, 1, 5)
    for phrase in ("1 repeated row", "never names B", "differ only in case", "with no score"):
        assert phrase in messages


@pytest.mark.parametrize("text", [
    "TF\ttarget\timportance\n" + EDGES,
    "# a comment\nMy network\n\nGene1\tGene2\tEdgeWeight\n" + EDGES,
    "x\ty\tstrength\n" + EDGES,
    "\ufeff" + EDGES.replace("\t", ";").replace(".", ",").replace("\n", "\r\n"),
    EDGES.replace("\t", "  "),
    '"regulatoryGene" "targetGene" "weight"\n' + "".join(
        '"{}" "{}" "{}" {}\n'.format(i, *row.split()) for i, row in enumerate(EDGES.splitlines())),
    ",Score,Target,Regulator\n" + "".join(
        "{0},{3},{2},{1}\n".format(i, *row.split()) for i, row in enumerate(EDGES.splitlines())),
])
def test_lists_as_tools_and_people_save_them(offline, text):
    gold = offline.write(GOLD)
    assert evaluate(offline, offline.write(text), gold)[0] == evaluate(
        offline, offline.write(EDGES), gold)[0]


@pytest.mark.parametrize("text", [
    "Gene1,Gene2,Type\na,b,+\nb,c,-\nc,d,+\n",
    "a\tb\t1\nb\tc\t-1\nc\td\t1\n",
    "a\tb\tActivation\t11\nb\tc\tRepression\t12;13\nc\td\tUnknown\t14\n",
    "regulator\ttarget\tsign\na\tb\t1\nb\tc\t0\nc\td\t-1\n",
])
def test_signs_in_a_gold_standard_are_true_edges(offline, text):
    edges = offline.write(EDGES)
    assert evaluate(offline, edges, offline.write(text))[0] == evaluate(
        offline, edges, offline.write(GOLD))[0]


def test_our_own_exports_gzipped_on_standard_input(offline):
    values = np.random.default_rng(0).normal(size=(20, 4))
    table, gold = offline.table(pd.DataFrame(values, columns=list("abcd")).rename("e{}".format)), \
        offline.write(GOLD)
    packed = offline.folder / "edges.gz"
    areas = set()
    for name in ("tsv", "csv", "pyscenic", "dream", "sif"):
        packed.write_bytes(
            gzip.compress(offline.silence("infer", table, "--format", name).stdout.encode()))
        with packed.open() as stdin:
            got, _ = evaluate(offline, "-", gold, stdin=stdin)
        areas.add((got["aupr"], got["auroc"], got["ranked_pairs"]))
        assert (got["discrimination_ratio"] is None) == (name == "sif")
    assert len(areas) == 1


def test_ranking_by_the_weights_magnitude(offline):
    edges = offline.write("regulator\ttarget\tscore\tweight\na\tc\t3\t0.1\na\tb\t2\t-0.9\n")
    gold = offline.write("a\tb\n")
    assert [evaluate(offline, edges, gold, "--pairs", "all", "--by", by)[0]["aupr"]
            for by in ("score", "weight")] == [0.5, 1]


@pytest.mark.parametrize("edges, gold, message", [
    (EDGES + "a\td\thigh\n", GOLD, "line 6, column 3: 'high' is not a number"),
    ("a\td\t#DIV/0!\n" + EDGES, GOLD, "line 1, column 3: '#DIV/0!' is not a number"),
    (EDGES + "a\td", GOLD, "line 6, column 3: the row ends early"),
    (EDGES + "\td\t1\n", GOLD, "line 6, column 1: a gene's name is missing"),
    ("regulator,target,score\na,b,0,5\n", GOLD, "line 2: this row has more"),
    ("regulator\ttarget\tscore\n", GOLD, "no edges"),
    ("a\nb\n", GOLD, "no edge list"),
    (EDGES, "x\ty\n", "share no gene"),
    (EDGES, "a\tb\t0\n", "no true edge"),
])
def test_refusals(offline, edges, gold, message):
    assert message in offline.refusal(
        "evaluate", offline.write(edges), "--gold", offline.write(gold))


def test_curves(offline):
    truth, scores = random_case(1)
    edges = write_scores(offline, scores).rename(offline.folder / "<a&b>.tsv")
    gold = write_truth(offline, truth)
    got, _ = evaluate(offline, edges, gold, "--curves", "out")
    out = offline.folder / "out"
    roc = pd.read_csv(out / "roc.tsv", sep="\t")
    assert auc(roc.false_positive_rate, roc.true_positive_rate) == pytest.approx(got["auroc"])
    steps = pd.read_csv(out / "precision_recall.tsv", sep="\t")
    assert np.diff(steps.recall, prepend=0) @ steps.precision == pytest.approx(got["aupr"])
    for name, area in (("roc", "auroc"), ("precision_recall", "aupr")):
        text = "".join(ElementTree.parse(out / f"{name}.svg").getroot().itertext())
        assert f"{got[area]:.3f}, '<a&b>.tsv'" in text
    again = ("evaluate", edges, "--gold", gold, "--curves", "out")
    assert "--overwrite" in offline.refusal(*again)
    assert f"aupr\t{got['aupr']:#.4g}\n" in offline.silence(*again, "--overwrite").stdout
