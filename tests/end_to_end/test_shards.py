"""`infer --shard` and `merge`."""
import pytest

import networks

FOREST = ("--method", "genie3", "--option", "trees=10")


def shard(lab, table, number, *options):
    return lab.write(lab.silence("infer", table, *options, "--shard", number).stdout)


@pytest.mark.parametrize("options", [
    FOREST, ("--method", "boosting"), ("--method", "tigress"), ("--method", "consensus"),
    ("--method", "aracne"), ("--method", "live"), (*FOREST, "--bootstrap", "10"),
    ("--method", "pearson", "--predict", "4")], ids=" ".join)
def test_merged_shards_equal_a_single_run(offline, options):
    frame = networks.generate(40, 30)
    frame.iloc[3, 4] = None
    table = offline.table(frame)
    sheet = offline.write("id\tbatch\n" + "".join(f"e{i}\tb{i % 2}\n" for i in range(40)))
    options = (*options, "--samples", sheet, *offline.regulators(frame.columns[:12]), "--seed", 5)
    expected = offline.silence("infer", table, *options).stdout
    shards = [shard(offline, table, f"{i}/3", *options) for i in (3, 1, 2)]
    table.unlink()
    assert offline.silence("merge", *shards).stdout == expected


def test_shards_share_the_work_and_may_outnumber_it(offline):
    table = offline.table(networks.generate(20, 4))
    shards = [shard(offline, table, f"{i}/6", *FOREST) for i in range(1, 7)]
    assert [each.read_text().count("\npiece ") for each in shards] == [1, 1, 1, 1, 0, 0]
    shards[1].write_bytes(shards[1].read_bytes().replace(b"\n", b"\r\n"))
    assert (offline.silence("merge", *shards).stdout
            == offline.silence("infer", table, *FOREST).stdout)


def test_shards_that_do_not_make_one_run_are_refused(offline):
    table = offline.table(networks.generate(20, 12))
    first, second = (shard(offline, table, f"{i}/2", *FOREST) for i in (1, 2))
    text = second.read_text()
    other_data = offline.table(networks.generate(20, 12, seed=1))
    for others, message in [
        ([], "missing: 2/2"),
        ([second, second], "2/2 is repeated"),
        ([shard(offline, table, "2/3", *FOREST)], "the number of shards"),
        ([shard(offline, table, "2/2", *FOREST, "--seed", 2)], "the seed"),
        ([shard(offline, table, "2/2", *FOREST[:3], "trees=11")], "its options"),
        ([shard(offline, other_data, "2/2", *FOREST)], "the experiments"),
        ([offline.write(text[:text.rindex("end")])], "unfinished or damaged"),
        ([offline.write(text.replace("piece A", "piece B", 1))], "unfinished or damaged"),
        ([table], "is not a shard"),
        ([offline.write("")], "is not a shard"),
    ]:
        assert message in offline.refusal("merge", first, *others)
    for number in ("0/2", "3/2", "2"):
        assert "--shard" in offline.refusal("infer", table, "--shard", number, status=2)
