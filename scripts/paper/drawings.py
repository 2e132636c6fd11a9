"""One drawing for each study. Panels carry the paper's letters, and dotted lines its claims."""
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from runner import FORMS, Results

KAPPA = "silencing κ"
CLAIM = {"color": "black", "linestyle": ":", "linewidth": 1}


def panels(*settings: dict[str, str]) -> tuple[Figure, Any]:
    figure = Figure(figsize=(4 * len(settings), 3.4), layout="constrained")
    axes = figure.subplots(1, len(settings), squeeze=False)[0]
    for panel, setting in zip(axes, settings):
        panel.set(**setting)
    return figure, axes


def kappa_panel(title: str, xlabel: str, xscale: str = "linear") -> dict[str, str]:
    return {"title": title, "xlabel": xlabel, "xscale": xscale, "ylabel": KAPPA, "yscale": "log"}


def plot_forms(panel: Any, places: list[Any], points: list[Results]) -> None:
    for form in FORMS:
        panel.plot(places, [point[form]["kappa"] for point in points], "o-", label=form)
    panel.axhline(1, color="grey", linewidth=1)


def with_legends(figure: Figure) -> Figure:
    for panel in figure.axes:
        panel.legend(fontsize="small")
    return figure


def recovery(results: Results) -> Figure:
    figure, axes = panels(*(
        {"title": f"{form}: {results[form]['found']:,} of {results['links']:,} links",
         "xlabel": "log10 |S|", "ylabel": "pairs", "yscale": "log"} for form in FORMS))
    for panel, form in zip(axes, FORMS):
        panel.hist(np.log10(results[form]["direct"]), 40, label="links")
        panel.hist(np.log10(results[form]["indirect"]), 40, alpha=0.8, label="strongest others")
    return with_legends(figure)


def perturbations(results: Results) -> Figure:
    figure, axes = panels(*(kappa_panel(f"Pearson, {design}", "perturbation")
                            for design in results))
    for panel in axes[1:]:
        panel.sharey(axes[0])
    for panel, points in zip(axes, results.values()):
        plot_forms(panel, list(points), list(points.values()))
    return with_legends(figure)


def direction(results: Results) -> Figure:
    figure, (sizes, kappas) = panels(
        {"title": "b. Terms of G and S", "xlabel": "distance", "ylabel": "mean size",
         "yscale": "log"}, kappa_panel("c. Silencing by distance", "distance"))
    for colour, (name, lattice) in zip(("C2", "C4"), results.items()):
        g, s = (np.array(lattice[form]["by_distance"]) for form in ("unsilenced", "published"))
        distances = np.arange(1, len(g) + 1)
        sizes.plot(distances, g, "s--", color=colour, label=f"G, {name}")
        sizes.plot(distances, s, "o-", color=colour, label=f"S, {name}")
        kappas.plot(distances, (s[0] / s) / (g[0] / g), "o-", color=colour, label=name)
    return with_legends(figure)


def noise(results: Results) -> Figure:
    figure, (cascade, critical, network) = panels(
        kappa_panel("a. Cascade", "noise θ", "log"),
        {"title": "b. Critical noise", "xlabel": "g", "ylabel": "θ at κ = 1"},
        kappa_panel("c. Scale-free network", "noise θ", "log"))
    theta, lines = np.array(results["theta"]), results["cascades"]
    for line in lines:
        cascade.plot(theta, line["kappa"], ".-", label=f"g = {line['g']}")
    cascade.plot(theta, 1 / theta, label="paper: 1 / θ", **CLAIM)
    cascade.axhline(1, color="grey", linewidth=1)
    critical.plot([line["g"] for line in lines], [line["critical"] for line in lines], "o-",
                  label="published")
    critical.axhline(1, label="paper, for most g", **CLAIM)
    critical.set_ylim(bottom=0)
    plot_forms(network, list(theta), results["network"])
    network.plot([0.2, 0.75], [(0.2 / 0.75)**-0.9, 1], label="paper", **CLAIM)
    return with_legends(figure)


def hiding(results: Results) -> Figure:
    figure, axes = panels(
        kappa_panel("b. By kind of pair", "hidden share η"),
        kappa_panel("c. Joined over isolated pairs", "ρ", "log"),
        {"title": "d. Largest component", "xlabel": "f", "ylabel": "ρ", "yscale": "log"},
        {"title": "e. Visible degree", "xlabel": "1 − η", "ylabel": "mean degree"},
        kappa_panel("f. Hidden nodes", "hidden share η"))
    kinds, paths, giant, degree, hidden = axes
    points = results["points"]
    split = [point for point in points if "rho" in point]
    for kind in ("joined", "isolated"):
        kinds.plot([point["eta"] for point in split], [point[f"kappa_{kind}"] for point in split],
                   "o-", label=kind)
    kinds.axhline(1, label="paper, isolated", **CLAIM)
    rho = [point["rho"] for point in split]
    plot_forms(paths, rho, split)
    paths.axvline(1, label="paper: lost below", **CLAIM)
    shares = np.linspace(0.05, 0.99)
    giant.plot([point["giant"] for point in split], rho, "o", label="measured")
    giant.plot(shares, shares**2 / (1 - shares**2), label="S47", **CLAIM)
    eta = np.array([point["eta"] for point in points])
    degree.plot(1 - eta, [point["degree"] for point in points], "o", label="measured")
    degree.plot([0, 1], [0, 4], label="S50", **CLAIM)
    plot_forms(hidden, list(eta), points)
    hidden.axvline(0.57, label="paper: lost above", **CLAIM)
    return with_legends(figure)
