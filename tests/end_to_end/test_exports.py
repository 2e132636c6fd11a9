"""Each --format, read back by a parser that is not ours."""
import csv
import io
import json
from xml.etree import ElementTree

import pytest

from networks import PAIR, generate, oracle
from programs import PLAIN

NAMES = ["=SUM(A1)", "a,b", 'say "hi"', "<x>&y", "back\\slash", "two words", "@at", "α;β"]
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"


def in_spreadsheet(name):
    return "'" + name if name[0] in "=@" else name


def read_table(text, separator, header):
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    if header:
        assert rows.pop(0) == header
    return [(row[0], row[1], *map(float, row[2:])) for row in rows]


def read_graphml(text):
    nodes, edges = set(), []
    for element in ElementTree.fromstring(text).find(GRAPHML + "graph"):
        data = {entry.get("key"): entry.text for entry in element}
        if element.tag == GRAPHML + "node":
            assert data["name"] == element.get("id") and data["name"] not in nodes
            nodes.add(data["name"])
        else:
            ends = (element.get("source"), element.get("target"))
            assert set(ends) <= nodes
            edges.append((*ends, float(data["score"]), float(data["weight"])))
    return edges


def read_json(text):
    return [(e["regulator"], e["target"], e["score"], e["weight"]) for e in json.loads(text)]


def test_every_format_holds_the_same_edges_with_names_as_text(offline):
    frame = generate(30, len(NAMES)).set_axis(NAMES, axis=1)
    table = offline.table(frame)

    def printed(form):
        return offline.silence("infer", table, *PLAIN, "--format", form).stdout

    edges = read_json(printed("json"))
    expected = oracle(frame).set_index(PAIR)
    assert len(edges) == len(expected)
    for regulator, target, score, weight in edges:
        assert (score, weight) == pytest.approx(tuple(expected.loc[regulator, target]))

    assert read_graphml(printed("graphml")) == edges
    assert printed("sif").splitlines() == [
        f"{r}\t{'activates' if weight > 0 else 'represses'}\t{t}" for r, t, _, weight in edges]
    cells = [(in_spreadsheet(r), in_spreadsheet(t), *values) for r, t, *values in edges]
    header = ["regulator", "target", "score", "weight"]
    assert read_table(printed("tsv"), "\t", header) == cells
    assert read_table(printed("csv"), ",", header) == cells
    assert read_table(printed("pyscenic"), "\t", ["TF", "target", "importance"]) == [
        cell[:3] for cell in cells]
    assert read_table(printed("dream"), "\t", None) == [
        (r, t, score / edges[0][2]) for r, t, score, _ in cells]


def test_documents_are_whole_when_empty_and_when_paged(lab):
    def both():
        return [read(lab.silence("edges", "p", "--top", "all", "--format", form).stdout)
                for form, read in (("json", read_json), ("graphml", read_graphml))]

    lab.create(*PLAIN)
    assert both() == [[], []]
    lab.send(generate(12, 330))
    from_json, from_graphml = both()
    assert len(from_json) == 330 * 329 and from_graphml == from_json
