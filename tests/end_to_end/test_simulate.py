"""`silence simulate` against the paper's equations in NumPy, and the script that reruns it."""
import hashlib
import io
import json
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

from programs import BIN, PATIENCE, ROOT

EXACT = ("--variation", 0, "--noise", 0)


class Simulated:
    def __init__(self, lab, *options):
        lab.files += 1
        self.folder = lab.folder / f"simulated{lab.files}"
        self.messages = lab.silence("simulate", self.folder, *options).stderr
        network = pd.read_csv(self.folder / "network.tsv", sep="\t")
        self.links = list(zip(network.regulator, network.target))
        self.regulators = (self.folder / "regulators.txt").read_text().split()
        self.inputs = (self.folder / "experiments.tsv", "--samples", self.folder / "samples.tsv",
                       "--regulators", self.folder / "regulators.txt")

    def table(self, name="experiments"):
        return pd.read_csv(self.folder / f"{name}.tsv", sep="\t", index_col=0,
                           float_precision="round_trip")

    def adjacency(self, nodes):
        """A_ij is 1 if j regulates i."""
        matrix = np.zeros((nodes, nodes))
        for regulator, target in self.links:
            matrix[int(target[1:]) - 1, int(regulator[1:]) - 1] += 1
        return matrix

    def found(self, lab, *command):
        """The share of the true links among as many top edges."""
        text = lab.silence(*command, "--top", len(self.links)).stdout
        edges = pd.read_csv(io.StringIO(text), sep="\t")
        return len(set(zip(edges.regulator, edges.target)) & set(self.links)) / len(self.links)


def rates(dynamics, influx, adjacency, x):
    """S27 and S33, for one experiment a row."""
    if dynamics == "repression":
        return influx - x - x * (x @ adjacency.T)
    return influx - x + (x / (1 + x)) @ adjacency.T


@pytest.mark.parametrize("dynamics, influx, kind, factor, options", [
    ("repression", 1, "knockout", 0, ()),
    ("repression", 1, "overexpression", 101, ("--size", 100, "--undirected")),
    ("repression", 3, "knockdown", 0.5, ("--network", "bethe", "--influx", 3)),
    ("activation", 0, "knockout", 0, ("--undirected",)),
    ("activation", 1, "knockdown", 0.8, ("--size", 0.2, "--network", "random")),
    ("activation", 1, "overexpression", 2, ("--network", "cascade")),
])
def test_experiments_are_steady_states(offline, dynamics, influx, kind, factor, options):
    made = Simulated(offline, "--nodes", 45, "--experiments", 50, "--dynamics", dynamics,
                     "--perturb", kind, *EXACT, *options)
    table, labels = made.table(), made.table("samples")[kind]
    held = table.columns.to_numpy() == labels.to_numpy()[:, None]
    x = table.to_numpy()
    assert np.abs(rates(dynamics, influx, made.adjacency(45), x)[~held]).max() < 1e-10
    assert x[~held].min() > 0
    np.testing.assert_allclose(x[held], factor * x[0][held.nonzero()[1]], rtol=1e-14)
    assert list(labels.fillna("")[:len(made.regulators) + 2]) == ["", *made.regulators, ""]


def test_a_small_perturbation_gives_the_linear_response(offline):
    made = Simulated(offline, "--nodes", 61, "--dynamics", "activation", "--response",
                     "--perturb", "overexpression", "--size", 1e-5, "--experiments", 1, *EXACT)
    local = made.adjacency(61) / (1 + made.table().to_numpy())**2
    paths = np.linalg.inv(np.eye(61) - local)
    np.testing.assert_allclose(made.table("response"), paths / np.diag(paths), atol=1e-5)
    assert made.found(offline, "matrix", made.folder / "response.tsv") == 1


def test_networks_have_their_shapes(offline):
    def adjacency(nodes, *options):
        made = Simulated(offline, "--nodes", nodes, "--experiments", 0, *options)
        matrix = made.adjacency(nodes)
        assert matrix.max() == 1 and not matrix.diagonal().any()
        assert made.regulators == [f"G{j + 1}" for j in np.flatnonzero(matrix.any(axis=0))]
        assert (matrix == matrix.T).all() == ("--undirected" in options)
        return matrix

    assert (adjacency(9, "--network", "cascade") == np.eye(9, k=-1)).all()
    bethe = adjacency(17, "--network", "bethe", "--degree", 4, "--undirected")
    assert list(bethe.sum(axis=0)) == [4] * 5 + [1] * 12
    for direction in ((), ("--undirected",)):
        hubs = adjacency(1000, "--links", 4000, *direction)
        even = adjacency(1000, "--links", 4000, "--network", "random", *direction)
        assert hubs.sum() == even.sum() == 4000
        assert hubs.sum(axis=0).max() > 40 and even.sum(axis=0).max() < 20
        assert adjacency(6, "--links", 28, *direction).sum() == 28
        assert adjacency(50, "--links", 10, *direction).sum() == 10
    assert adjacency(200, "--regulator-count", 12).any(axis=0).sum() == 12


def test_noise_has_its_stated_size_and_leaves_the_rest_alone(offline):
    common = ("--perturb", "overexpression", "--response", "--undirected", "--experiments", 200)
    clean = Simulated(offline, *common, "--noise", 0)
    noisy = Simulated(offline, *common, "--noise", 0.05, "--response-noise", 0.3)
    errors = np.log(noisy.table() / clean.table()).to_numpy()
    assert errors.std() == pytest.approx(0.05, rel=0.02) and abs(errors.mean()) < 0.002
    assert np.mean(np.abs(errors) > 0.098) == pytest.approx(0.05, abs=0.007)
    errors = (noisy.table("response") / clean.table("response")).to_numpy() - 1
    assert np.nanstd(errors) == pytest.approx(0.3, rel=0.04) and not errors.diagonal().any()


def test_hidden_nodes_act_but_do_not_appear(offline):
    whole = Simulated(offline, "--response", "--experiments", 1)
    part = Simulated(offline, "--response", "--experiments", 1, "--hidden", 0.3)
    seen = part.table().columns
    assert len(seen) == 70
    assert part.links == [link for link in whole.links if set(link) <= set(seen)]
    np.testing.assert_allclose(
        part.table("response"), whole.table("response").loc[seen, seen], atol=1e-11)


def test_a_seed_settles_every_bit(offline):
    def lines(*options):
        return (Simulated(offline, *options).folder / "experiments.tsv").read_bytes().splitlines()

    usual = lines("--threads", 1)
    assert lines("--threads", 4) == usual
    assert lines("--experiments", 13) == usual[:14]
    assert lines("--seed", 2)[1] != usual[1]
    # Holds other processors, compilers and standard libraries to the same numbers.
    assert hashlib.sha256(b"".join(usual)).hexdigest()[:16] == "0f1b3a4c88f386bc"


@pytest.mark.parametrize("options", [(), ("--seed", 5), ("--perturb", "none")])
def test_infer_recovers_much_of_the_network(offline, options):
    made = Simulated(offline, *options)
    assert made.found(offline, "infer", *made.inputs) > (0.55 if "none" in options else 0.75)
    assert ("knockout" in made.table("samples")) == ("none" not in options)


def test_a_stream_equals_the_files_and_keeps_its_rate(lab):
    lab.silence("simulate", "--project", "p", "--experiments", 5)
    start = time.monotonic()
    made = Simulated(lab, "--project", "p", "--experiments", 151, "--rate", 500)
    assert time.monotonic() - start > 0.3
    assert "stored 146 experiments, skipped 5 duplicates" in made.messages
    assert lab.silence("export", "p").stdout == (made.folder / "experiments.tsv").read_text()
    live = lab.silence("edges", "p", "--top", 50, "--format", "sif").stdout
    assert live == lab.silence("infer", *made.inputs, "--top", 50, "--format", "sif").stdout
    assert "E1" in lab.refusal("simulate", "--project", "p", "--seed", 2)


def test_a_signal_ends_a_slow_stream(lab):
    lab.create()
    stream = lab.spawn("silence", "simulate", "--project", "p", "--rate", 0.001)
    while lab.status()["experiments"] == 0:
        assert stream.poll() is None
    stream.send_signal(signal.SIGINT)
    assert "stored 1 experiment\n" in stream.communicate(timeout=PATIENCE)[1]
    assert stream.returncode == 0


@pytest.mark.parametrize("options, status, cause", [
    ("--nodes 1", 2, "at least 2 nodes"),
    ("--nodes 100001", 2, "is over"),
    ("--nodes 5 --links 21", 2, "at most 20 links"),
    ("--undirected --links 7", 2, "must be even"),
    ("--network cascade --links 7", 2, "settle its links"),
    ("--network ring", 2, "scale-free, random"),
    ("--regulator-count 101", 2, "more nodes"),
    ("--size 0.5", 2, "has a size"),
    ("--perturb knockdown --size 2", 2, "whole level"),
    ("--perturb none --response", 2, "needs a perturbation"),
    ("--noise -1", 2, "not from 0"),
    ("--rate 5", 2, "needs --project"),
    ("--hidden 1", 1, "hide fewer"),
    ("--network cascade --dynamics activation --influx 0", 1, "die out"),
])
def test_impossible_requests_are_refused(offline, options, status, cause):
    assert cause in offline.refusal("simulate", "out", *options.split(), status=status)
    assert not (offline.folder / "out").exists()


def test_a_failed_run_leaves_no_files(offline):
    # A knockout leaves two nodes that fade too slowly ever to rest.
    triangle = ("simulate", "out", "--nodes", 3, "--undirected", "--dynamics", "activation")
    assert "no steady state" in offline.refusal(*triangle)
    assert not any((offline.folder / "out").iterdir())
    offline.silence(*triangle, "--influx", 1)


def test_nothing_is_overwritten(offline):
    sheet = offline.write("mine", "samples.tsv")
    assert "samples.tsv exists" in offline.refusal("simulate", ".")
    assert sheet.read_text() == "mine"


def test_the_paper_is_reproduced_at_a_small_size(offline):
    subprocess.run([sys.executable, ROOT / "scripts/paper/main.py", "--quick", "--silence",
                    BIN / "silence", offline.folder], check=True, timeout=PATIENCE)
    assert sum(path.stat().st_size > 10_000 for path in offline.folder.glob("*.png")) == 5
    recovery, sizes, lattices, noise, hiding = (
        json.loads((offline.folder / f"{name}.json").read_text())
        for name in ("section-3", "figure-s2", "figure-s3", "figure-s4", "figure-s5"))
    assert recovery["published"]["found"] == recovery["exact"]["found"] == 600
    few, _, many = (design["+20%"]["exact"]["kappa"] for design in sizes.values())
    assert few < 1 < many
    assert all(lattice["published"]["kappa"] > 10 for lattice in lattices.values())
    quiet, loud = noise["cascades"][0]["kappa"]
    assert quiet > 10 * loud
    whole, part = hiding["points"]
    assert whole["exact"]["kappa"] > part["exact"]["kappa"]
    assert part["kappa_joined"] > part["kappa_isolated"] == pytest.approx(1, abs=0.25)
