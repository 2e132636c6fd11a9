// Lays a network out by forces. Genes that have a place are held still, and newcomers fit in.
import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";

import type { Edge } from "../data/edges";
import type { Layout, Point, Side } from "./layout";

// Labels are wide, so the layout is made with round genes and then stretched.
const STRETCH = 1.4;
const RADIUS = 30;
// The simulation's steps times its genes.
const EFFORT = 14_000;
// With more genes than this, names are too small for their overlaps to matter.
const FEW = 150;
const SPOTS_TRIED = 1000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

interface Body extends SimulationNodeDatum {
  x: number;
  y: number;
  neighbours: Body[];
  placed: boolean;
}

/** The `index`th of evenly spread points around `centre`. */
function spiral(centre: Point, index: number, spacing: number): Point {
  const [distance, angle] = [spacing * Math.sqrt(index), index * GOLDEN_ANGLE];
  return { x: centre.x + distance * Math.cos(angle), y: centre.y + distance * Math.sin(angle) };
}

/** Places all that can be reached from `roots`, each around the gene that led to it. */
function spread(roots: Body[]): void {
  const queue = [...roots];
  for (const body of queue) {
    body.neighbours.forEach((next, index) => {
      if (next.placed) return;
      Object.assign(next, spiral(body, index + 1 + (queue.length % 3) / 3, 1.3 * RADIUS), {
        placed: true,
      });
      queue.push(next);
    });
  }
}

/** Starting places: each loose group goes to the free spot nearest the centre, large hubs first. */
function seed(bodies: Body[]): void {
  spread(bodies.filter((body) => body.placed));
  let spot = 0;
  for (const hub of bodies.toSorted((a, b) => b.neighbours.length - a.neighbours.length)) {
    if (hub.placed) continue;
    const room = RADIUS * (1.5 + 1.3 * Math.sqrt(hub.neighbours.length));
    const crowds = (body: Body) =>
      body.placed && (body.x - hub.x) ** 2 + (body.y - hub.y) ** 2 < room ** 2;
    do Object.assign(hub, spiral({ x: 0, y: 0 }, spot++, RADIUS / 2));
    while (bodies.some(crowds));
    hub.placed = true;
    spread([hub]);
  }
}

/** Genes that are held still cannot make room, so a newcomer squeezed between them moves out. */
function stepAside(newcomer: Body, bodies: Body[]): void {
  const wanted = { x: newcomer.x, y: newcomer.y };
  const crowds = (body: Body) =>
    body !== newcomer &&
    (body.x - newcomer.x) ** 2 + (body.y - newcomer.y) ** 2 < (1.7 * RADIUS) ** 2;
  for (let spot = 1; spot < SPOTS_TRIED && bodies.some(crowds); spot++) {
    Object.assign(newcomer, spiral(wanted, spot, RADIUS / 4));
  }
}

export class ForceLayout implements Layout {
  private bodies = new Map<string, Body>();

  update(edges: Edge[], afresh: boolean): boolean {
    const bodies = new Map<string, Body>();
    const bodyOf = (gene: string): Body => {
      const body = bodies.get(gene) ?? { x: 0, y: 0, neighbours: [], placed: false };
      bodies.set(gene, body);
      return body;
    };
    const links = edges.map((edge) => ({
      source: bodyOf(edge.regulator),
      target: bodyOf(edge.target),
    }));
    for (const { source, target } of links) {
      source.neighbours.push(target);
      target.neighbours.push(source);
    }

    const known = [...this.bodies].filter(([gene]) => bodies.has(gene));
    afresh ||= known.length < bodies.size / 3;
    for (const [gene, { x, y }] of afresh ? [] : known) {
      Object.assign(bodyOf(gene), { x, y, fx: x, fy: y, placed: true });
    }
    this.bodies = bodies;
    if (afresh || known.length < bodies.size) this.settle(links, afresh);
    return afresh;
  }

  position(gene: string): Point {
    const { x, y } = this.bodies.get(gene) ?? { x: 0, y: 0 };
    return { x: x * STRETCH, y };
  }

  labelSide(gene: string): Side {
    const { y = 0, neighbours = [] } = this.bodies.get(gene) ?? {};
    return neighbours.every((neighbour) => neighbour.y > y) ? "above" : "below";
  }

  move(gene: string, { x, y }: Point): void {
    Object.assign(this.bodies.get(gene) ?? {}, { x: x / STRETCH, y });
  }

  private settle(links: { source: Body; target: Body }[], afresh: boolean): void {
    const bodies = [...this.bodies.values()];
    seed(bodies);
    const steps = Math.ceil(
      afresh
        ? Math.min(200, 60 + EFFORT / bodies.length)
        : Math.min(40, EFFORT / 4 / bodies.length),
    );
    const length = ({ source, target }: (typeof links)[number]) =>
      RADIUS * (1 + 0.35 * Math.sqrt(Math.max(source.neighbours.length, target.neighbours.length)));
    forceSimulation(bodies)
      .stop()
      .alphaDecay(1 - 0.01 ** (1 / steps))
      .force("links", forceLink<Body, (typeof links)[number]>(links).distance(length))
      .force(
        "repulsion",
        forceManyBody()
          .strength(-120)
          .distanceMax(8 * RADIUS),
      )
      .force("x", forceX().strength(0.08))
      .force("y", forceY().strength(0.075))
      .force("room", forceCollide(RADIUS).iterations(bodies.length < FEW ? 3 : 1))
      .tick(steps);
    if (afresh || bodies.length >= FEW) return;
    for (const body of bodies) if (body.fx === undefined) stepAside(body, bodies);
  }
}
