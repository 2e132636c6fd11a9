"""`--tag` and `--versus`."""
import io

import networks
import numpy as np
import pandas as pd
import pytest
from networks import PAIR
from programs import PLAIN

VERSUS = ("--tag", "diet=fat", "--versus", "diet=lean")


def inputs(lab, frame, fat, batches=0):
    """A table and its sheet, in which the rows that `fat` marks have that diet."""
    labels = pd.DataFrame(dict(id=frame.index, batch=batches, diet=np.where(fat, "fat", "lean"),
                               site="north"))
    return lab.table(frame), "--samples", lab.write(labels.to_csv(index=False))


def read(result):
    return pd.read_csv(io.StringIO(result.stdout), sep="\t", float_precision="round_trip")


def planted(experiments=240):
    """In the first third, g0 -> g4 is reversed and g1 -> g6 is new."""
    frame = networks.generate(experiments, 40)
    fat = np.arange(experiments) < experiments // 3
    frame.loc[fat, "g4"] -= 1.6 * frame["g0"]
    frame.loc[fat, "g6"] += 2 * frame["g1"]
    return frame, fat


@pytest.mark.parametrize("method", ["live", "clr"])
def test_a_tag_gives_the_network_of_its_experiments(offline, method):
    frame, fat = planted(60)
    options = (*PLAIN, "--method", method)
    networks.assert_same(offline.infer(*inputs(offline, frame, fat), *options, *VERSUS[:2]),
                         offline.infer(offline.table(frame[fat]), *options))


@pytest.mark.parametrize("batches, note", [
    (np.zeros(240), ""), (np.arange(240) % 4, "within each of 4 batches"),
    (np.arange(240) // 5, "exchanged whole"), (np.arange(240) // 80, "cannot tell")])
def test_planted_differences_are_found(offline, batches, note):
    frame, fat = planted()
    frame.iloc[5, 4] = None
    frame.loc[fat, "g39"] = None
    names = frame.columns[:4]
    result = offline.silence("infer", *inputs(offline, frame, fat, batches), *PLAIN, *VERSUS,
                             *offline.regulators(names), "--fdr", 0.05)
    assert note in result.stderr and "in both conditions: 1 gene" in result.stderr
    found = read(result).set_index(PAIR)
    assert set(found.index[:2]) == {("g0", "g4"), ("g1", "g6")} and len(found) <= 4
    assert found["p"].max() < 1 / 101 <= found["fdr"].min()
    for column, rows in (("weight_tag", fat), ("weight_versus", ~fat)):
        weights = networks.oracle(frame[rows], names, batches[rows]).set_index(PAIR)["weight"]
        np.testing.assert_allclose(found[column], weights[found.index])
    np.testing.assert_allclose(found["weight"], found["weight_tag"] - found["weight_versus"])


@pytest.mark.parametrize("fat, batches", [
    (np.arange(80) < 20, np.zeros(80)), (np.arange(80) % 2 == 0, np.arange(80) // 4),
    (np.arange(80) < 40, np.arange(80) // 5)], ids=["unequal", "tiny cells", "whole batches"])
def test_conditions_that_differ_only_in_their_means_give_no_discoveries(offline, fat, batches):
    runs = []
    for seed in range(20):
        frame = networks.generate(80, 30, seed)
        frame += np.outer(fat + batches, np.random.default_rng(seed).normal(0, 5, 30))
        runs.append(read(offline.silence("infer", *inputs(offline, frame, fat, batches), *PLAIN,
                                         *VERSUS, "--permutations", 39, "--top", "all")))
    # At a rate of 5%, four or more of twenty runs would have a discovery once in 60 times.
    assert sum(run["fdr"].min() <= 0.05 for run in runs) <= 3
    assert 0.035 < (pd.concat(runs)["p"] <= 0.05).mean() < 0.065


def test_jobs_shards_and_threads_agree(lab):
    frame, fat = planted(90)
    files = inputs(lab, frame, fat, np.arange(90) % 2)
    options = (*VERSUS, "--method", "pearson", "--permutations", 30)
    expected = lab.silence("infer", *files, *PLAIN, *options).stdout
    assert lab.silence("infer", *files, *PLAIN, *options, "--threads", 1).stdout == expected
    shards = [lab.write(lab.silence("infer", *files, *PLAIN, *options, "--shard", f"{i}/2").stdout)
              for i in (1, 2)]
    assert [each.read_text().count("\npiece ") for each in shards] == [15, 15]
    assert lab.silence("merge", *shards).stdout == expected

    lab.create(*PLAIN)
    lab.silence("send", "p", *files)
    for job, given in enumerate((options, (*VERSUS[:2], "--method", "pearson")), 1):
        lab.silence("job", "start", "p", *given)
        lab.silence("job", "follow", "p", job)
    assert lab.silence("edges", "p", "--job", 1).stdout == expected
    assert [job["title"] for job in lab.jobs()] == [
        "pearson, diet=fat versus diet=lean, 30 permutations", "pearson, diet=fat"]
    assert "no job has finished a network" in lab.refusal("edges", "p", "--method", "pearson")


def test_refusals(offline):
    frame, fat = planted(30)
    files = inputs(offline, frame, fat)
    for options, message, status in [
        (("--tag", "diet=Fat"), "its values are 'fat', 'lean'", 1),
        (("--tag", "food=fat"), "names are 'diet', 'site'", 1),
        (("--tag", "diet=fat", "--versus", "site=north"), "share 10 experiments", 1),
        (("--tag", "diet"), "NAME=VALUE", 2),
        (VERSUS[2:], "needs a --tag", 2),
        (("--permutations", 50), "only with --versus", 2),
        ((*VERSUS, "--permutations", 5), "takes 20 to", 2),
        ((*VERSUS, "--fdr", 0.001), "--permutations 1000", 2),
        ((*VERSUS, "--bootstrap", 10), "run them apart", 2),
    ]:
        assert message in offline.refusal("infer", *files, *options, status=status)
    assert "--samples" in offline.refusal("infer", files[0], *VERSUS)
    few = inputs(offline, frame, np.arange(30) < 2)
    assert "'diet=fat' is on 2" in offline.refusal("infer", *few, *VERSUS)
