"""`silence inspect`, workbooks, and files as real tools wrote them."""
import csv
import datetime
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from programs import ROOT

REAL = ROOT.parent / "shared/formats"
needs_real_files = pytest.mark.skipif(not REAL.exists(), reason="../shared/formats is absent")
TABLE = [["gene", "a", "b"], ["lexA", 1.5, 2], ["recA", 3, None], ["sigB", 4, 0.25]]


def inspect(lab, *arguments):
    return json.loads(lab.silence("inspect", "--json", *arguments).stdout)


def totals(report):
    return [report[key] for key in ("genes", "experiments", "missing", "sum")]


def workbook(lab, name="book.xlsx", hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(lab.folder / name)
    return lab.folder / name


def raw_workbook(lab, rows, strings=""):
    """With backslashes, odd letter case, prefixes and a wrong dimension, as some writers have."""
    with zipfile.ZipFile(lab.folder / "raw.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl\\workbook.xml", '<workbook><sheet name="S" r:id="1"/></workbook>')
        archive.writestr("xl\\_rels\\workbook.xml.rels", (
            '<r><Relationship Id="1" Type="t/worksheet" Target="/xl/s.xml"/>'
            '<Relationship Id="2" Type="t/sharedStrings" Target="sharedStrings.xml"/></r>'))
        archive.writestr("xl\\sharedstrings.xml", f"<sst>{strings}</sst>")
        archive.writestr("xl\\s.xml", f'<x:worksheet><x:dimension ref="A1"/>{rows}</x:worksheet>')
    return lab.folder / "raw.xlsx"


@needs_real_files
def test_real_files_agree_with_other_readers(offline):
    with open(REAL / "expected.tsv") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            flags = [] if row["flags"] == "-" else row["flags"].split()
            report = inspect(offline, REAL / row["file"], *flags)
            assert totals(report) == pytest.approx(list(map(float, totals(row))), rel=1e-9), row
            assert report["first_gene"] == row["first_gene"]


@needs_real_files
def test_feature_counts_and_its_cleaned_copy_give_the_same_edges(offline):
    raw, cleaned = (offline.silence("infer", REAL / name).stdout
                    for name in ("featurecounts.txt", "counts_cleaned_crlf.csv"))
    assert raw == cleaned
    assert len(raw.splitlines()) == 1 + 1000


def test_inspect_reports_what_the_rules_would_do(offline):
    values = np.random.default_rng(1).normal(size=(6, 120))
    values[2] *= 50
    values[4, 7] = np.nan
    frame = pd.DataFrame(values, list("abcdef"), ["g1"] + [f"g{i}" for i in range(1, 120)])
    path = offline.table(frame.assign(Batch=1))
    report = inspect(offline, path)
    assert totals(report) == pytest.approx([120, 6, 1, np.nansum(values)])
    expected = dict(format="text", genes_in="columns", dropped=["Batch"], transform="none",
                    repeated_genes=["g1"], suspicious=["c"], refusal=None)
    assert {key: report[key] for key in expected} == expected
    assert "suspicious   1: c" in offline.silence("inspect", path).stdout


def test_inspect_reports_a_refused_value_and_goes_on_after_a_bad_file(offline):
    refused = offline.write("gene,a,b\ng1,1,2\ng2,3,1e200\n")
    result = offline.silence("inspect", "--json", offline.write("", "empty"), refused, status=1)
    assert "empty is empty" in result.stderr
    assert "line 3, column 3" in json.loads(result.stdout)["refusal"]


def test_a_workbook_is_read_like_text(offline):
    shifted = [["Run 7"], []] + [[None, *row] for row in TABLE]
    for sheets in (dict(A=TABLE), dict(A=shifted), dict(Notes=[["by", "hand"]], Empty=[], A=TABLE),
                   dict(Old=TABLE[:3] + [["x", 5, 6]], A=TABLE, hidden=["Old"])):
        report = inspect(offline, workbook(offline, "named.csv", **sheets))
        assert (report["format"], totals(report)) == ("xlsx", [3, 2, 1, 10.75])


def test_inline_and_rich_strings_and_cells_with_no_address(offline):
    rows = ('<row><c t="inlineStr"><is><t>gene</t></is></c><c t="str"><v>a "1"</v></c></row>'
            '<row r="4"><c t="s"><v>0</v></c><c><f>1+1</f><v>2</v></c></row>')
    strings = "<si><r><t>lex</t></r><r><t>A&amp;</t></r><rPh><t>sound</t></rPh></si>"
    report = inspect(offline, raw_workbook(offline, rows, strings))
    assert (report["first_gene"], report["first_experiment"]) == ("lexA&", 'a "1"')
    assert report["sum"] == 2
    merged = raw_workbook(offline, rows + '<mergeCell ref="A4:A6"/>', strings)
    assert "'A4:A6' are merged" in offline.refusal("inspect", merged)


@pytest.mark.parametrize("row, message", [
    ([datetime.date(2021, 3, 1), 1, 2], "cell A5: the gene name '2021-03-01' is a date"),
    (["#NAME?", 1, 2], "cell A5: the gene name '#NAME?' is a spreadsheet's error"),
    (["fur", 1, datetime.date(2021, 1, 5)], "cell C5: '2021-01-05' for gene 'fur'"),
    (["fur", "#DIV/0!", 2], "cell B5: '#DIV/0!' for gene 'fur'"),
    (["fur", "=1+1", 2], "cell B5: the formula has no stored result"),
])
def test_a_bad_cell_is_named(offline, row, message):
    assert f"sheet 'A', {message}" in offline.refusal("inspect", workbook(offline, A=TABLE + [row]))


def test_ambiguous_cut_and_inflated_workbooks_are_refused(offline):
    path = workbook(offline, Raw=TABLE, Scaled=TABLE)
    assert "which sheet to read, of 'Raw', 'Scaled'" in offline.refusal("inspect", path)
    path.write_bytes(path.read_bytes()[:2000])
    assert "cut short" in offline.refusal("inspect", path)
    far_cells = '<row><c r="XFD"><v>1</v></c></row>' * 10_000
    for rows in (" " * 70_000_000, far_cells):
        assert "unpacks to over" in offline.refusal("inspect", raw_workbook(offline, rows))
    assert "is damaged at byte" in offline.refusal("inspect", raw_workbook(offline, "<row>"))


def test_qpcr_results_are_found_among_an_instruments_sheets(offline):
    results = [["Block Type", "96-Well"], [], ["Well", "Sample Name", "Target Name", "CT"],
               [1, "a", "x", 20], [2, "a", "x", "Undetermined"], [3, "b", "x", 25]]
    report = inspect(offline, workbook(offline, Amplification_Data=TABLE, Results=results))
    assert (report["format"], totals(report)) == ("qPCR", [1, 2, 1, 45])


def test_sample_sheets_and_regulator_lists_may_be_workbooks(offline):
    ids = [f"s{i}" for i in range(10)]
    table = offline.table(pd.DataFrame(np.random.default_rng(2).normal(size=(10, 4)), ids,
                                       ["g1", "g2", "g3", "g4"]))
    sheet = [["id", "batch"]] + [[name, datetime.date(2024, 5, 1 + i % 2)]
                                 for i, name in enumerate(ids)]
    as_text = offline.silence(
        "infer", table, *offline.regulators(["g1", "g3"]),
        "--samples", offline.write("".join(f"{name},{batch}\n" for name, batch in sheet)))
    as_workbooks = offline.silence(
        "infer", table, "--regulators", workbook(offline, "tfs.xlsx", A=[["TF"], ["g1"], ["g3"]]),
        "--samples", workbook(offline, A=sheet))
    assert as_workbooks.stdout == as_text.stdout
