"""The paper's numerical experiments. Each returns the numbers that its drawing needs."""
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path

from runner import FORMS, Matrix, Results, Runner, edge_matrix, read_edges, read_square

# The paper states no sizes of perturbation. Section III takes the limit of small ones. The figures
# need a finite one, without which indirect terms of S vanish and kappa measures rounding.
SMALL_PUSH = 1e-4
FINITE_PUSH = 0.1
CASCADE_NODES = 15


@dataclass(frozen=True)
class Scale:
    recovered_nodes: int
    nodes: int
    bethe_nodes: int
    sizes: tuple[float, ...]
    couplings: tuple[float, ...]
    noises: tuple[float, ...]
    draws: int
    hidden: tuple[float, ...]


FULL = Scale(recovered_nodes=5000, nodes=500, bethe_nodes=190, sizes=(0.2, 0.4, 0.6, 0.8, 1),
             couplings=(0.1, 0.3, 0.5, 0.7, 0.8, 0.9), noises=(0.003, 0.01, 0.03, 0.1, 0.3, 1, 3),
             draws=7, hidden=(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9))
QUICK = Scale(recovered_nodes=150, nodes=60, bethe_nodes=22, sizes=(0.2,), couplings=(0.3,),
              noises=(0.01, 3), draws=1, hidden=(0, 0.6))


def model_network(nodes: int) -> tuple[object, ...]:
    """The options for section III's system: scale-free, of mean degree 4, under S33."""
    return ("--nodes", nodes, "--links", 4 * nodes, "--undirected", "--dynamics", "activation")


def silence_response(runner: Runner, folder: Path) -> tuple[Results, dict[str, Path]]:
    """Scores both forms against G, and returns all three lists too."""
    response = folder / "response.tsv"
    lists = {form: runner.silenced(response, form) for form in FORMS}
    baseline = runner.unsilenced(*read_square(response))
    scores = runner.compare(lists, baseline, folder / "network.tsv")
    return scores, {**lists, "unsilenced": baseline}


def recovery(runner: Runner, scale: Scale) -> Results:
    """Section III. The seconds are those of simulating, silencing and scoring once."""
    start = time.monotonic()
    folder = runner.respond(SMALL_PUSH, *model_network(scale.recovered_nodes))
    simulating = time.monotonic() - start
    links = {tuple(link) for link in read_edges(folder / "network.tsv")}
    results: Results = {"nodes": scale.recovered_nodes, "links": len(links)}
    for form in FORMS:
        start = time.monotonic()
        edges = runner.silenced(folder / "response.tsv", form, 2 * len(links))
        report = runner.evaluate(edges, folder / "network.tsv")
        seconds = simulating + time.monotonic() - start
        ranked = [(tuple(edge[:2]) in links, float(edge[2])) for edge in read_edges(edges)]
        results[form] = {
            "seconds": seconds, "aupr": report["aupr"], "auroc": report["auroc"],
            "found": sum(true for true, _ in ranked[:len(links)]),
            "direct": [score for true, score in ranked if true],
            "indirect": [score for true, score in ranked if not true]}
    return results


def silence_pearson(runner: Runner, table: Path, gold: Path) -> Results:
    lists = {
        form: runner.run(f"{form}.tsv", "infer", table, "--genes-in", "columns", "--transform",
                         "none", "--quarantine", "off", "--method", "pearson", "--option",
                         f"silencing={form}", "--top", "all")
        for form in ("none", *FORMS)}
    baseline = lists.pop("none")
    return runner.compare(lists, baseline, gold)


def perturbations(runner: Runner, scale: Scale) -> Results:
    """Figure S2: Pearson's correlation over one perturbation of each node, and wild types."""
    kinds: dict[str, tuple[object, ...]] = {
        f"+{size:.0%}": ("overexpression", "--size", size) for size in scale.sizes}
    kinds["KO"] = ("knockout",)
    results: Results = {}
    for name, kind in kinds.items():
        folder = runner.simulate(*model_network(scale.nodes), "--experiments", scale.nodes + 1,
                                 "--perturb", *kind)
        table = folder / "experiments.tsv"
        header, wild_type, *perturbed = table.read_text().splitlines(keepends=True)
        for count in (1, scale.nodes, 10 * scale.nodes):
            with table.open("w") as file:
                file.writelines([header, *perturbed])
                file.writelines(f"W{i}{wild_type}" for i in range(count))
            design = results.setdefault(f"wild types: {count:,}", {})
            design[name] = silence_pearson(runner, table, folder / "network.tsv")
    return results


def direction(runner: Runner, scale: Scale) -> Results:
    """Figure S3: the mean size of a term at each distance along the links, from 1 on."""
    results = {}
    for name, options in (("directed", ()), ("undirected", ("--undirected",))):
        folder = runner.respond(FINITE_PUSH, "--network", "bethe", "--nodes", scale.bethe_nodes,
                                *options)
        results[name], lists = silence_response(runner, folder)
        genes, _ = read_square(folder / "response.tsv")
        distance = shortest_path(edge_matrix(folder / "network.tsv", genes), unweighted=True)
        steps = range(1, int(min(6, distance[np.isfinite(distance)].max())) + 1)
        for form, edges in lists.items():
            terms = edge_matrix(edges, genes)
            results[name][form]["by_distance"] = [terms[distance == d].mean() for d in steps]
    return results


def cascade_kappa(runner: Runner, gold: Path, response: Matrix) -> float:
    genes = [f"G{i + 1}" for i in range(len(response))]
    table = runner.scratch / "cascade.tsv"
    rows = ["\t".join([gene, *map(repr, row)]) for gene, row in zip(genes, response.tolist())]
    table.write_text("\n".join(["\t".join(["gene", *genes]), *rows, ""]))
    report = runner.evaluate(runner.silenced(table, "published"), gold,
                             "--baseline", runner.unsilenced(genes, response))
    return float(report["kappa"])


def critical_noise(noises: tuple[float, ...], kappas: list[float]) -> float | None:
    """Where kappa first falls to 1, interpolated on logarithmic axes."""
    for i in range(1, len(noises)):
        if kappas[i - 1] > 1 >= kappas[i]:
            share = np.log(kappas[i - 1]) / np.log(kappas[i - 1] / kappas[i])
            return float(noises[i - 1] * (noises[i] / noises[i - 1])**share)
    return None


def noise(runner: Runner, scale: Scale) -> Results:
    """Figure S4. A term's noise has a standard deviation of theta times its size."""
    gold = runner.simulate("--network", "cascade", "--nodes", CASCADE_NODES, "--undirected",
                           "--experiments", 0) / "network.tsv"
    places = np.arange(CASCADE_NODES)
    distance = np.abs(places[:, None] - places)
    # Unlike NumPy's newer generators, this one promises the same numbers in every release.
    errors = np.random.RandomState(1).normal(size=(scale.draws, *distance.shape)) * (distance > 0)
    cascades = []
    for g in scale.couplings:
        kappas = [float(np.median([cascade_kappa(runner, gold, g**distance * (1 + theta * error))
                                   for error in errors])) for theta in scale.noises]
        cascades.append({"g": g, "kappa": kappas, "critical": critical_noise(scale.noises, kappas)})
    network = [
        silence_response(runner, runner.respond(FINITE_PUSH, *model_network(scale.nodes),
                                                "--response-noise", theta))[0]
        for theta in scale.noises]
    critical = {form: critical_noise(scale.noises, [point[form]["kappa"] for point in network])
                for form in FORMS}
    return {"theta": scale.noises, "cascades": cascades, "network": network, "critical": critical}


def hiding(runner: Runner, scale: Scale) -> Results:
    """Figure S5. A pair is isolated if every path between its nodes passes a hidden one."""
    points = []
    for eta in scale.hidden:
        folder = runner.respond(FINITE_PUSH, *model_network(scale.nodes), "--hidden", eta)
        point, lists = silence_response(runner, folder)
        genes, response = read_square(folder / "response.tsv")
        links = edge_matrix(folder / "network.tsv", genes) > 0
        _, component = connected_components(links)
        isolated = component[:, None] != component
        joined = ~isolated & ~np.eye(len(genes), dtype=bool)
        point.update(eta=eta, degree=links.sum() / len(genes),
                     giant=np.bincount(component).max() / len(genes))
        if isolated.any():
            point["rho"] = joined.sum() / isolated.sum()
            matrices = (edge_matrix(lists["published"], genes), np.abs(response))
            for name, pairs in (("joined", joined & ~links), ("isolated", isolated)):
                after, before = (terms[links].mean() / terms[pairs].mean() for terms in matrices)
                point[f"kappa_{name}"] = after / before
        points.append(point)
    return {"points": points}
