"""Writes small, valid inputs for the fuzz targets to start from: a folder for each target.

usage: seeds.py SILENCE OUT [FOLDER_OF_REAL_FILES]
"""
import gzip
import io
import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))

from programs import ROOT  # noqa: E402
from test_binary_formats import EVENTS, write_fcs  # noqa: E402

TEXT_TABLES = [
    "gene\ta\tb\nx\t1\t2\ny\t3\tNA\nx\t4\t1e3\n",
    '\ufeffTitle\r\n\r\n"sample";"x";"y"\r\n"a ""1""";1,5;2\r\nb;-3,25;\r\n',
    "x,y\n1.5,2\n1.5,2\n3,4\n",
    '# note\n"a" "b"\n"x" 1 2\n"y" 3 4\n',
    "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tm/a.bam\tb/Aligned.out.sam\n"
    "x\tI;I\t1;9\t5;20\t+;+\t17\t1\t2\ny\tII\t1\t5\t-\t5\t3\t4\n",
    "x\tp53\t1\ny\t\t3\n__no_feature\t\t9\n",
    "N_unmapped\t7\t7\t7\nN_multimapping\t2\t2\t2\nN_noFeature\t0\t5\t95\nN_ambiguous\t0\t0\t0\n"
    "x\t100\t95\t5\ny\t0\t0\t0\n",
    "gene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\nN_unmapped\t\t7\t7\t7\n"
    "N_noFeature\t\t0\t5\t5\nx\tp53\t10\t5\t5\n",
    "Name\tLength\tEffectiveLength\tTPM\tNumReads\nx\t9\t5.5\t250000\t3\ny\t9\t5\t750000\t9\n",
    "target_id\tlength\teff_length\test_counts\ttpm\nx\t9\t5\t3\t1e+06\n",
    '!Series_title\t"t"\n!series_matrix_table_begin\n"ID_REF"\t"a"\t"b"\n"x"\t1\tnull\n"y"\t3\t\n'
    "!series_matrix_table_end\n",
    "#1.2\n2\t2\nNAME\tDescription\ta\tb\nx\t7\t1\t2\ny\tna\t3\t4\n",
    "#1.3\n2\t2\t1\t1\nid\tn\ta\tb\ndose\tna\t5\t6\nx\t7\t1\t2\ny\t8\t3\t4\n",
    "* Block Type = 96\n[Results]\nWell\tOmit\tSample Name\tTarget Name\tCT\tTask\n"
    "1\tfalse\ta\tx\t20\tUNKNOWN\n2\ttrue\ta\tx\t22\t\n3\tfalse\tb\ty\tUndetermined\tNTC\n",
]
FOLDERS = [
    "%%MatrixMarket matrix coordinate integer general\n%\n2 3 4\n1 1 5\n2 1 1\n1 2 7\n2 3 2\n\f"
    "E1\tx\tGene Expression\nE2\ty\tAntibody Capture\n\fAAAC-1\nAAAG-1\nAAAT-1\n",
    "%%MatrixMarket matrix coordinate real general\n3 2 3\n3 2 1.5e-3\n1 1 2\n2 2 4\n\fx\ny\f"
    "a\r\nb\r\nc\r\n",
]
WORKBOOK = {
    "xl/workbook.xml": '<w><p date1904="0"/><sheet name="S" id="1" state="visible"/></w>',
    "xl/_rels/workbook.xml.rels": '<r><R Id="1" Type="/worksheet" Target="s"/>'
    '<R Type="/sharedStrings" Target="t"/><R Type="/styles" Target="/xl/u"/></r>',
    "xl/t": "<s><si><t>gene</t></si><si><t>x</t><rPh><t>k</t></rPh></si></s>",
    "xl/u": '<s><numFmt numFmtId="164" formatCode="[h]d-mmm"/><cellXfs><xf numFmtId="0"/>'
    '<xf numFmtId="164"/></cellXfs></s>',
    "xl/s": '<w><row r="1"><c r="A1" t="s"><v>0</v></c><c s="1"><v>45000.5</v></c>'
    '<c t="inlineStr"><t>b</t></c></row><row><c t="s"><v>1</v></c><c r="B2"><f/><v>1.5</v></c>'
    '<c t="n"><v>2</v></c></row><mergeCell ref="D9:E9"/></w>',
}
SPARSE = "{0}/data f 0 5 1 7 2\n{0}/indices i 0 0 1 0 1\n{0}/indptr i 0 0 2 4\n"
FRAMES = ("obs/n s 0 a b\nobs@_index s 0 n\nvar/n s 0 ENSG01 ENSG02\nvar@_index s 0 n\n"
          "var/symbol/codes i 0 1 -1\nvar/symbol/categories s 0 x y\n")
HDF5 = [
    SPARSE.format("matrix") + "matrix/shape i 0 2 2\nmatrix/barcodes s 0 AC-1 AG-1\n"
    "matrix/features/name s 0 x y\nmatrix/features/feature_type s 0 Peaks Peaks\n",
    SPARSE.format("mm") + "mm/shape i 0 2 2\nmm/barcodes v 0 AC-1 AG-1\nmm/gene_names s 0 x y\n",
    SPARSE.format("X") + "X@shape i 0 2 2\nX@encoding-type s 0 csr_matrix\n" + FRAMES,
    SPARSE.format("X") + "X@h5sparse_shape i 0 2 2\nX@h5sparse_format s 0 csc\n" + FRAMES,
    "X f 2 1 2 nan 4\nvar/feature_types i 0 0 0\nvar/__categories/feature_types s 0 g\n" + FRAMES,
]


def tables(scratch):
    files = [text.encode() for text in TEXT_TABLES]
    files.append(gzip.compress(files[0][:9], mtime=0) + gzip.compress(files[0][9:], mtime=0))
    for kind, order, version in ("F", "<", "3.1"), ("I", ">", "2.0"), ("A", "<", "3.0"), (
            "*", "<", "3.0"), ("D", ">", "3.1"):
        keywords = {"$P2E": "4,1", "$P3G": 2, "$P2S": "s", "$SPILLOVER": "2,CD3,Time,1,0.1,0,1"}
        files.append(write_fcs(scratch / "f", EVENTS, kind, order, version, keywords).read_bytes())
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for name, text in WORKBOOK.items():
            archive.writestr(name, text)
    files.append(zipped.getvalue())
    parts = "".join(f"{name}\n{text}\f" for name, text in WORKBOOK.items())
    packed = ([text.encode() for text in texts] for texts in (FOLDERS, [parts], HDF5))
    for container, contents in enumerate([files, *packed]):
        for content in contents:
            yield from (bytes([container, options]) + content for options in (4, 11))


def parsers(silence, scratch):
    table = scratch / "table.tsv"
    table.write_text("sample\tx\ty\tz\na\t1\t2\t0\nb\t2\t5\t1\nc\t4\t1\t7\nd\t0\t3\t2\n")
    shard = subprocess.run([silence, "infer", table, "--method", "genie3", "--option", "trees=2",
                            "--shard", "1/1"], check=True, capture_output=True, text=True).stdout
    texts = [  # In the order of parsers.cc.
        ['id,batch,knockout,dose\na,1,x;y,"2,5"\nb,2,,\n', "Title\n\nID\tknockdown\nb\tx\na\t\n"],
        ["batch\n1\n\n", "id;overexpression\na;x\nb;y\n"],
        ["x\ny\n# note\nx\n", 'gene,family\n"x",a\ny,b\n', "x, y, z"],
        ["regulator\ttarget\tscore\tweight\nx\ty\t2\t-1\ny\tx\tNA\t1\n", "x y\ny z\n",
         ",TF,target,importance\n0,x,y,1.5\n", "x\tpp\ty\n"],
        ["x\ty\t1\ny\tx\t0\n", "source;target;sign\nx;y;+\ny;z;false\n"],
        ["one\tabout\tx\ty\ntwo\t\ty\tz,1.0\t\none\tagain\tx\n"],
        ["\tx\ty\ny\t0.5\t1\nx\tNA\t0.5\n", "1 0.5\n0.5 1\n", "x,y\n1,2\n3,4\n"],
        [shard, shard[:shard.rindex("end ")]],
        ['silence feed journal 1\n1 2 1 7 "a.tsv" 1 2 3 0 1 0 1 "a" 1 "a" 1 "a" "b" 1 "a" 5 0 \n',
         "feed 0000000000000001/00000000000000ff"],
        ["120", "paper-v1", "90m", "2027-01-31", "2027-01-31T14:05:09Z", "2027-01-31 14:05"],
    ]
    for parser, examples in enumerate(texts):
        yield from (bytes([parser]) + text.encode() for text in examples)


def sessions():
    """Lists of requests, in protobuf's text format."""
    draw = random.Random(1)

    def send(ids, labels="", more=""):
        rows = (f"experiments {{id: '{id}' labels {{{labels}}} "
                f"values {{values: {[draw.randrange(99) / 4 for _ in range(4)]}}}}}" for id in ids)
        return f"send {{genes: ['w', 'x', 'y', 'z'] {' '.join(rows)} {more}}}"

    settle = "wait {sequence: 12}"
    live = ["create {settings {top: 4 tolerance: 0.1} regulators: ['x', 'y']}",
            send("abcdefghijkl"), settle]
    yield ["hello {}", "create {settings {transform: TRANSFORM_ASINH cofactor: 5}}", "list {}",
           send("a", "batch: 'b' tags {key: 'k' value: 'v'}", "sender: 's'"), "status {}",
           "genes {most: 2}", "experiments {with_values: true}", "remove {}"]
    yield ["create {}", send("ab", more="rehearsal: 1"), "send {genes: ['x', 'v'] accept_panel: "
           "true experiments {values {sparse: true positions: 1 values: 3} earlier: 1}}"]
    yield ["create {}", send("abc"), "subscribe {}", "purge {ids: 'a'}", "backup {}", send("a")]
    yield ["create {}", send("abcdefghijkl"), settle, send("m", "knockout: 'x'"),
           "wait {sequence: 13}", "edges {all: true}", "explain {regulator: 'x' target: 'w'}"]
    yield [*live, "snapshot {}", "edges {top: 5}", "edges {gene: 'x'}", "edges {page: 'page'}",
           "explain {regulator: 'x' target: 'y' most_points: 3}"]
    yield [*live, send("a", more="replace: true"), "retract {ids: 'b'}", "release {ids: 'c'}",
           "relabel {ids: 'd' labels {batch: 'b' knockdown: 'y'}}", "retract {batch: 'b'}",
           "configure {regulators {names: 'w'} top: 2 tolerance: 0}"]
    yield [*live, "pin {name: 'v' at {revision: 1}}", send("m"), "wait {sequence: 13}", "pins {}",
           "history {regulator: 'x' target: 'y'}", "diff {before {pin: 'v'} top: 3}",
           "edges {at {unix_milliseconds: 9999999999999}}", "experiments {pin: 'v'}",
           "unpin {name: 'v'}"]
    option = "method: '{}' options {{key: '{}' value: '{}'}}".format
    for analysis in ["method: 'live' resamples: 20 fdr: 0.5", "method: 'spearman' folds: 2",
                     "method: 'response' all: true", "gene_sets {name: 's' genes: ['w', 'z']} "
                     "method: 'clr' top: 3", option("mi", "silencing", "exact"),
                     option("genie3", "trees", 2), option("boosting", "rate", 0.5),
                     option("tigress", "resamples", 4), option("aracne", "bins", 3),
                     option("significance", "shuffles", 9), option("consensus", "trees", 2)]:
        yield [*live, f"start_job {{analysis {{{analysis} seed: 1}} rerun_after: 1}}",
               "jobs {job: 1 follow: true}", "edges {job: 1}", "jobs {}", "cancel_job {job: 1}"]


def encode(scratch, message, text):
    (scratch / "session.proto").write_text(
        'syntax = "proto3"; import "silenced/v1/silenced.proto"; option optimize_for=LITE_RUNTIME;'
        "message Session { repeated silenced.v1.Request request = 1; }")
    return subprocess.run(
        ["protoc", f"--encode={message}", "-I", scratch, "-I", ROOT / "proto", "session.proto"],
        input=text.encode(), check=True, stdout=subprocess.PIPE).stdout


def requests(scratch):
    for session in sessions():
        yield encode(scratch, "Session", "".join(f"request {{{text}}}" for text in session))


def routes(scratch):
    for target in ("/", "/main.js", "/metrics", "/events?project=p", "/download?project=p&format="
                   "tsv", "/download?format=graphml&project=p&token=7e57"):
        yield f"GET\n{target}\nlocalhost:1\nhttp://localhost:1\nBearer 7e57\n\n".encode()
        yield f"HEAD\n{target}\n[::1]\n\n\na=b; $\n".encode()
    for query in ("snapshot {}", "genes {most: 1}", "edges {gene: 'x' top: 1}", "pins {}",
                  "explain {regulator: 'x' target: 'y'}", "history {regulator: 'x' target: 'y'}",
                  "diff {before {revision: 1}}", "experiments {}", "retract {ids: 'e1'}"):
        yield (b"POST\n/query?token=7e57\n127.0.0.1\n\n\n\n" +
               encode(scratch, "silenced.v1.Request", "project: 'p' " + query))


def real_tables(folder):
    """The first lines of each file."""
    for path in sorted(folder.glob("*")):
        if path.is_file():
            start = path.read_bytes()[:6000]
            yield b"\0\1" + (start[:start.rfind(b"\n") + 1] or start)


def main(silence, out, *real):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        seeds = {
            "tables": [*tables(scratch), *(seed for path in real for seed in real_tables(path))],
            "parsers": list(parsers(silence, scratch)),
            "requests": list(requests(scratch)),
            "routes": list(routes(scratch)),
        }
    for target, inputs in seeds.items():
        (out / target).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (out / target / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
