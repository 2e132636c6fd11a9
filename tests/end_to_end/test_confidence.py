"""`infer --bootstrap` and `--fdr`."""
import io
import runpy

import numpy as np
import pandas as pd
import pytest

import networks
from programs import PLAIN

reference = runpy.run_path(str(networks.REFERENCE / "resampling.py"))


def named(values):
    return pd.DataFrame(values.round(4)).rename(index="e{}".format, columns="g{}".format)


def sheet(lab, frame, batches):
    rows = "".join(f"{name}\tb{batch}\n" for name, batch in zip(frame.index, batches))
    return "--samples", lab.write("id\tbatch\n" + rows)


def infer(lab, table, *options):
    result = lab.silence("infer", table, *PLAIN, *options)
    return pd.read_csv(io.StringIO(result.stdout), sep="\t"), result.stderr


def modules(count, size, experiments, loners=0):
    """Gene i follows gene i % count. Returns the table, and each gene's module."""
    values = np.random.default_rng(1).normal(size=(experiments, count * size + loners))
    followers = np.arange(count, count * size)
    values[:, followers] = 0.5 * values[:, followers] + values[:, followers % count]
    frame = named(values)
    module = np.r_[np.arange(count * size) % count, count + np.arange(loners)]
    return frame, pd.Series(module, frame.columns)


def test_columns_equal_the_reference(offline):
    frame = networks.generate(30, 20)
    frame.iloc[3:8, 4] = np.nan
    labels = np.arange(30) % 2
    batches = [list(np.flatnonzero(labels == batch)) for batch in (0, 1)]
    edges, _ = infer(offline, offline.table(frame), *sheet(offline, frame, labels),
                     "--bootstrap", 40, "--top", "all", "--seed", 7)
    ends = [frame.columns.get_indexer(edges[end]) for end in networks.PAIR]
    estimator = runpy.run_path(str(networks.REFERENCE / "estimator.py"))
    random = reference["Random"]

    def bootstrap(values, indices):
        """Scores and evidence, each as resamples x edges."""
        results = []
        for index in indices:
            rows = reference["resample"](batches, random(7, reference["RESAMPLE"], index))
            scores = estimator["infer"](values[rows], range(20), labels[rows])[1]
            evidence = reference["amplified"](scores, estimator["centre"](values, labels)[0][rows])
            results.append((scores[tuple(ends)], evidence[tuple(ends)]))
        return np.swapaxes(results, 0, 1)

    values = frame.to_numpy()
    scores, evidence = bootstrap(values, range(40))
    shuffles = [bootstrap(reference["shuffle"](values, batches, random(7, reference["SHUFFLE"], i)),
                          range(40 + 10 * i, 50 + 10 * i)) for i in range(8)]
    assert len(edges) == 380 and edges.fdr.nunique() > 20
    np.testing.assert_allclose(edges.frequency, reference["frequencies"](scores, 38))
    np.testing.assert_allclose(edges.fdr, reference["rates"](evidence, [s[1] for s in shuffles]))
    ranked = np.mean([np.sort(reference["frequencies"](s[0], 38)) for s in shuffles], axis=0)
    by_frequency = edges.sort_values("frequency", ascending=False, kind="stable")
    np.testing.assert_allclose(by_frequency.shuffled_frequency, ranked[::-1])


@pytest.mark.parametrize("method, kind, shape, batches", [
    ("live", "normal", (12, 40), 1),
    ("live", "normal", (3, 10), 1),
    ("live", "counts", (60, 20), 1),
    ("live", "normal", (60, 15), 30),
    ("pearson", "heavy", (200, 10), 2),
])
def test_independent_genes_give_nothing(offline, method, kind, shape, batches):
    empty = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        values = {"normal": random.normal(size=shape), "heavy": random.standard_t(1.5, shape),
                  "counts": random.poisson(random.lognormal(-1.5, 1.5, shape[1]), shape)}[kind]
        labels = np.arange(shape[0]) % batches
        shifts = 5 * random.normal(size=(batches, shape[1])) * (batches > 1)
        frame = named(values + shifts[labels])
        edges, notes = infer(offline, offline.table(frame), *sheet(offline, frame, labels),
                             "--method", method, "--fdr", 0.05, "--seed", seed)
        empty += edges.empty and "no edge has a false discovery rate of at most 0.05" in notes
    assert empty >= 9


@pytest.mark.parametrize("method, count, size, loners, listed", [
    ("live", 8, 5, 0, False),
    ("live", 3, 2, 40, False),
    ("live", 2, 25, 0, False),
    ("live", 3, 500, 0, True),
    ("pearson", 2, 20, 0, False),
    ("genie3", 4, 4, 0, True),
])
def test_planted_links_are_returned(offline, method, count, size, loners, listed):
    frame, module = modules(count, size, 80, loners)
    options = offline.regulators(frame.columns[:count]) if listed else ()
    options += ("--option", "trees=10") if method == "genie3" else ()
    edges, _ = infer(offline, offline.table(frame), "--method", method, "--fdr", 0.05, *options)
    planted = {(f"g{gene % count}", f"g{gene}") for gene in range(count, count * size)}
    assert len(planted & set(zip(edges.regulator, edges.target))) >= 0.8 * len(planted)
    assert (edges.regulator.map(module) != edges.target.map(module)).mean() <= 0.1
    assert edges.fdr.max() <= 0.05


def test_fdr_filters_the_bootstrap_and_says_where_it_cut(offline):
    table = offline.table(modules(5, 4, 60)[0])
    every, _ = infer(offline, table, "--bootstrap", 100)
    kept, notes = infer(offline, table, "--fdr", 0.05)
    passing = every[every.fdr <= 0.05]
    pd.testing.assert_frame_equal(kept, passing.reset_index(drop=True))
    assert f"keeps {len(kept)} of the best 380 edges" in notes
    assert f"rank {passing.index[-1] + 1} " in notes
    few, notes = infer(offline, table, "--fdr", 0.05, "--top", 7)
    assert list(few.score) == list(kept.score[:7])
    assert "--top cut first, at 7" in notes


@pytest.mark.parametrize("batches, how", [(2, "within each of 2 batches"),
                                          (30, "30 batches drawn whole")])
def test_batches_decide_what_is_drawn(offline, batches, how):
    frame = modules(5, 4, 60)[0]
    edges, notes = infer(offline, offline.table(frame), "--fdr", 0.05,
                         *sheet(offline, frame, np.arange(60) % batches))
    assert how in notes and len(edges) >= 30


def test_a_seed_gives_one_result_at_any_thread_count(offline):
    command = "infer", offline.table(networks.generate(40, 90)), *PLAIN, "--bootstrap", 10
    first = offline.silence(*command, "--threads", 1).stdout
    assert offline.silence(*command, "--threads", 3).stdout == first
    assert offline.silence(*command, "--seed", 2).stdout != first


@pytest.mark.parametrize("options, cause", [
    (("--fdr", 5), "between 0 and 1"),
    (("--fdr", 0), "between 0 and 1"),
    (("--bootstrap", 1), "2 to 10000"),
    (("--predict", 1), "2 to 1000"),
    (("--predict", 5, "--fdr", 0.05), "run them apart"),
    (("--predict", 5, "--enrich", "sets.gmt"), "run them apart"),
])
def test_wrong_usage(offline, options, cause):
    assert cause in offline.refusal("infer", "table.tsv", *options, status=2)
