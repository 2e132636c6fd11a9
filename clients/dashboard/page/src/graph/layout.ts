import type { Edge } from "../data/edges";

export interface Point {
  x: number;
  y: number;
}

export type Side = "above" | "below" | "left" | "right";

/** Where genes stand. A gene keeps its place while edges come and go. */
export interface Layout {
  /** A gene that all edges meet. They stop short of it, so that their heads can be told apart. */
  readonly centre?: string;
  /** Returns whether it began afresh, which it does when asked to or when it must. */
  update(edges: Edge[], afresh: boolean): boolean;
  position(gene: string): Point;
  /** Where its name is clear of its edges. */
  labelSide(gene: string): Side;
  /** The user has dragged it. */
  move?(gene: string, to: Point): void;
}
