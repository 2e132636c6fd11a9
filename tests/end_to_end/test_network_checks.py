"""`infer --predict`, `infer --enrich` and `silence enrich`."""
import io
import runpy

import numpy as np
import pandas as pd
import pytest

import networks
from programs import PLAIN

reference = runpy.run_path(str(networks.REFERENCE / "resampling.py"))

SETS = "first\tabout\tg1\tg2\tg3\nsecond\t\tg3\tg4\n"
EDGES = "regulator\ttarget\tscore\ng0\tg1\t3\ng0\tg2\t2\ng5\tg4\t1\ng5\tg3\t0.5\n"


def read(result):
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


def gmt(lab, sets):
    return lab.write("".join("\t".join([name, "na", *genes]) + "\n"
                             for name, genes in sets.items()), "sets.gmt")


def random_sets(genes):
    random = np.random.default_rng(0)
    sets = {f"s{size}": [f"g{i}" for i in random.integers(genes + 10, size=size)]
            for size in range(1, 4 * genes, 17)}
    return {**sets, "foreign": ["x", "y"], "all": [f"g{i}" for i in range(genes)],
            "module": [f"g{i}" for i in range(0, genes, genes // 10)]}


def assert_same_tests(actual, expected):
    assert actual.p_value.is_monotonic_increasing
    both = actual.merge(expected, on=["regulator", "gene_set"], suffixes=("", "_expected"))
    assert len(both) == len(actual) == len(expected) > 0
    for column in ("targets", "set_size", "overlap", "p_value", "fdr"):
        np.testing.assert_allclose(both[column], both[f"{column}_expected"], rtol=1e-9)


@pytest.mark.parametrize("top", [40, 800])
def test_prediction_equals_the_reference(offline, top):
    frame = networks.generate(45, 30)
    labels = np.arange(45) % 2
    frame += 4 * labels[:, None]
    frame.iloc[5:11, 0] = frame.iloc[20:24, 7] = np.nan
    sheet = offline.write("id\tbatch\n" + "".join(f"e{i}\tb{i % 2}\n" for i in range(45)))
    table = read(offline.silence("infer", offline.table(frame), *PLAIN, "--samples", sheet,
                                 "--predict", 4, "--top", top, "--seed", 3))

    def regulators_of(rows):
        edges = networks.oracle(frame.iloc[rows], None, labels[rows]).head(top)
        return [frame.columns.get_indexer(edges.regulator[edges.target == gene]) for gene in frame]

    batches = [list(np.flatnonzero(labels == batch)) for batch in (0, 1)]
    expected = reference["held_out_r2"](frame.to_numpy(), batches, 4, 3, regulators_of)
    assert table.r2.is_monotonic_decreasing
    np.testing.assert_allclose(table.set_index("target").r2[frame.columns], expected, atol=1e-9)


def test_only_real_links_predict(offline):
    frame = networks.generate(100, 100)
    options = *PLAIN, "--predict", 5, "--top", 90, *offline.regulators(frame.columns[:10])
    result = offline.silence("infer", offline.table(frame), *options)
    followers = read(result).query("regulators > 0.5")
    assert followers.r2.mean() > 0.3 > 0.1 > followers.random_r2.mean()
    assert "with as many random regulators" in result.stderr
    again = offline.silence("infer", offline.table(frame), *options, "--threads", 1)
    assert again.stdout == result.stdout

    frame[:] = np.random.default_rng(0).normal(size=frame.shape)
    assert read(offline.silence("infer", offline.table(frame), *options)).r2.mean() < 0


def test_too_few_experiments_for_the_folds(offline):
    table = offline.table(networks.generate(4, 10))
    assert "at most 4" in offline.refusal("infer", table, "--predict", 5)
    assert "too few" in offline.refusal("infer", table, "--predict", 2)


def test_enrichment_equals_the_reference(offline):
    frame = networks.generate(60, 100)
    sets = random_sets(100)
    command = "infer", offline.table(frame), *PLAIN, *offline.regulators(frame.columns[:10])
    edges = offline.silence(*command, "--top", 200)
    inferred = offline.silence(*command, "--top", 200, "--enrich", gmt(offline, sets))
    table = read(inferred)
    assert_same_tests(table, reference["enrichment"](read(edges), sets, frame.columns))
    assert list(table.iloc[0, :2]) == ["g0", "module"]

    command = "enrich", offline.write(edges.stdout), "--gene-sets", "sets.gmt"
    genes = offline.write("\n".join(frame.columns) + "\n")
    assert offline.silence(*command, "--genes", genes).stdout == inferred.stdout
    named = set(read(edges).regulator) | set(read(edges).target)
    assert_same_tests(read(offline.silence(*command, "--top", 50)),
                      reference["enrichment"](read(edges).head(50), sets, named))


@pytest.mark.parametrize("text", [
    "\ufeff" + SETS.replace("\n", "\r\n"),
    SETS.replace("\t", ";"),
    SETS.replace("\t", ",").replace("g4", "g4,"),
    "My pathways\n\n" + SETS.replace("\n", "\t\t\n\n"),
    SETS.replace("g3", "g3,1.0").replace("g1", "g1\tg1"),
])
def test_gene_sets_as_people_save_them(offline, text):
    command = "enrich", offline.write(EDGES), "--gene-sets"
    clean = offline.silence(*command, offline.write(SETS))
    assert list(read(clean).best_targets) == ["g4;g3", "g1;g2", "g3"]
    assert offline.silence(*command, offline.write(text)).stdout == clean.stdout


@pytest.mark.parametrize("text, cause", [
    (SETS.replace("g", "ENSG"), "no gene set matches a gene"),
    (SETS.upper(), "letter case"),
    (SETS + SETS, "line 3: the set 'first' is also on line 1"),
    ("g1\ng2\n", "holds no gene set"),
])
def test_unfit_gene_sets_are_refused(offline, text, cause):
    sets = offline.write(text)
    assert cause in offline.refusal("enrich", offline.write(EDGES), "--gene-sets", sets)
    assert cause in offline.refusal("infer", offline.table(networks.generate(12, 10)),
                                    "--enrich", sets)
