// One gene in the middle, with its regulators fanned out on the left and its targets on the right.
import type { Edge } from "../data/edges";
import type { Layout, Point, Side } from "./layout";

const REACH = 260;
const HEIGHT = 540;
const WIDEST_ROW = 44;

/** Those who stay keep their seats, and newcomers take the vacated ones. */
function reseat(seated: string[], genes: string[]): string[] {
  const newcomers = genes.filter((gene) => !seated.includes(gene));
  return seated.map((gene) => (genes.includes(gene) ? gene : (newcomers.shift() ?? gene)));
}

export class FanLayout implements Layout {
  private left: string[] = [];
  private right: string[] = [];

  constructor(readonly centre: string) {}

  update(edges: Edge[], afresh: boolean): boolean {
    const right = edges.filter((edge) => edge.regulator === this.centre).map((edge) => edge.target);
    const left = edges
      .map((edge) => edge.regulator)
      .filter((gene) => gene !== this.centre && !right.includes(gene));
    afresh ||=
      left.length !== this.left.length ||
      right.length !== this.right.length ||
      left.some((gene) => this.right.includes(gene)) ||
      right.some((gene) => this.left.includes(gene));
    this.left = afresh ? left : reseat(this.left, left);
    this.right = afresh ? right : reseat(this.right, right);
    return afresh;
  }

  position(gene: string): Point {
    if (gene === this.centre) return { x: 0, y: 0 };
    const [fan, direction] = this.left.includes(gene) ? [this.left, -1] : [this.right, 1];
    const y =
      (fan.indexOf(gene) - (fan.length - 1) / 2) * Math.min(WIDEST_ROW, HEIGHT / fan.length);
    return { x: direction * REACH * Math.sqrt(1 - (y / (0.6 * HEIGHT)) ** 2), y };
  }

  labelSide(gene: string): Side {
    if (gene === this.centre) return "below";
    return this.left.includes(gene) ? "left" : "right";
  }
}
