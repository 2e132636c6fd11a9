// Draws edges with Cytoscape, touching only what has changed.
import cytoscape, { type Core, type EventObjectEdge, type EventObjectNode } from "cytoscape";

import type { Edge } from "../data/edges";
import { geneLink, go, link } from "../route";
import type { Layout } from "./layout";
import { GRAPH_STYLE } from "./style";

const MARGIN = 20;
const CLOSEST_FIT = 1.3;
const NEW_MILLISECONDS = 2500;

type Looks = Record<string, number | boolean | string>;

function geneLooks(edges: Edge[]): Map<string, Looks> {
  const targets = new Map(edges.map((edge) => [edge.target, 0]));
  for (const { regulator } of edges) targets.set(regulator, (targets.get(regulator) ?? 0) + 1);
  const size = (count: number) => Math.min(26, Math.round(9 + 3 * Math.sqrt(count)));
  // In a large graph, which is seen from afar, the main regulators keep legible names.
  const afar = Math.round(Math.sqrt(targets.size / 100));
  const font = (count: number) => 12 * (count >= 5 ? Math.max(1, afar) : 1);
  return new Map(
    [...targets].map(([gene, count]) => [
      gene,
      { regulates: count > 0, size: size(count), font: font(count) },
    ]),
  );
}

export class Graph {
  private readonly cy: Core;
  private readonly sizeWatcher = new ResizeObserver(() => {
    this.cy.resize();
    this.fit();
  });
  private edges: Edge[] = [];
  /** Once the user has panned or zoomed, the view is theirs until they ask for a fit. */
  private steered = false;

  constructor(
    container: HTMLElement,
    private readonly layout: Layout,
  ) {
    this.cy = cytoscape({
      container,
      style: GRAPH_STYLE,
      minZoom: 0.05,
      maxZoom: 4,
      autounselectify: true,
      boxSelectionEnabled: false,
      textureOnViewport: true,
    });
    this.cy.on("tap", "node", ({ target }: EventObjectNode) => go(geneLink(target.id())));
    this.cy.on("tap", "edge", ({ target: edge }: EventObjectEdge) =>
      go(link({ regulator: edge.source().id(), target: edge.target().id() })),
    );
    this.cy.on("drag", "node", ({ target }: EventObjectNode) =>
      this.layout.move?.(target.id(), target.position()),
    );
    this.cy.on("dragpan scrollzoom pinchzoom", () => (this.steered = true));
    this.cy.on("mouseover", "node, edge", () => (container.style.cursor = "pointer"));
    this.cy.on("mouseout", "node, edge", () => (container.style.cursor = ""));
    this.sizeWatcher.observe(container);
  }

  destroy(): void {
    this.sizeWatcher.disconnect();
    this.cy.destroy();
  }

  /** `edges` are best first. Those that are not `published` are drawn faintly. */
  show(edges: Edge[], published: (key: string) => boolean): void {
    this.edges = edges;
    const afresh = this.layout.update(edges, false);
    const genes = geneLooks(edges);
    const wanted = new Set([...genes.keys(), ...edges.map((edge) => edge.key)]);
    const best = edges[0]?.score || 1;
    const added = this.cy.collection();
    const draw = (id: string, looks: Looks, ends?: { source: string; target: string }) => {
      const element = this.cy.getElementById(id);
      if (element.empty()) {
        added.merge(
          this.cy.add({
            data: { id, ...looks, ...ends },
            position: ends ? undefined : this.layout.position(id),
          }),
        );
      } else if (Object.entries(looks).some(([name, value]) => element.data(name) !== value)) {
        element.data(looks);
      }
    };
    this.cy.batch(() => {
      this.cy.remove(this.cy.elements().filter((element) => !wanted.has(element.id())));
      for (const [gene, looks] of genes)
        draw(gene, { ...looks, side: this.layout.labelSide(gene) });
      for (const { key, regulator, target, score, weight } of edges) {
        const width = 0.6 + Math.round((6 * score) / best) / 4;
        const { centre } = this.layout;
        const looks = {
          width,
          represses: weight < 0,
          faint: !published(key),
          inward: target === centre,
          outward: regulator === centre,
        };
        draw(key, looks, { source: regulator, target });
      }
    });
    if (afresh) this.place();
    else if (added.nonempty()) {
      added.edges().flashClass("new", NEW_MILLISECONDS);
      if (!this.steered && !this.inView(added)) this.fit();
    }
  }

  /** Highlights the genes and edges with these names and keys. */
  choose(ids: string[]): void {
    this.cy.elements(".chosen").removeClass("chosen");
    for (const id of ids) this.cy.getElementById(id).addClass("chosen");
  }

  tidy(): void {
    this.layout.update(this.edges, true);
    this.place();
  }

  fit(): void {
    this.steered = false;
    this.cy.fit(undefined, MARGIN);
    if (this.cy.zoom() > CLOSEST_FIT) this.cy.zoom(CLOSEST_FIT).center();
  }

  zoom(factor: number): void {
    this.steered = true;
    const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
  }

  pan(x: number, y: number): void {
    this.steered = true;
    this.cy.panBy({ x, y });
  }

  picture(): Promise<Blob> {
    return this.cy.png({
      output: "blob-promise",
      full: true,
      bg: "#fff",
      maxWidth: 3000,
      maxHeight: 3000,
    });
  }

  private place(): void {
    this.cy.batch(() => {
      for (const node of this.cy.nodes()) {
        node
          .position(this.layout.position(node.id()))
          .data("side", this.layout.labelSide(node.id()));
      }
    });
    this.fit();
  }

  private inView(elements: cytoscape.Collection): boolean {
    const [box, view] = [elements.boundingBox(), this.cy.extent()];
    return box.x1 >= view.x1 && box.x2 <= view.x2 && box.y1 >= view.y1 && box.y2 <= view.y2;
  }
}
