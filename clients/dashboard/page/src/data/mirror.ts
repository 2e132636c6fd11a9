// The page's copy of a published network, and the latest changes to it.
import type { Event, Position, Snapshot } from "../silenced_pb";
import { bestFirst, type Edge, edgesOf } from "./edges";

const CHANGES_KEPT = 20;
const EXAMPLES = 3;

export interface Movement {
  count: number;
  best: Edge[];
}

export interface Change {
  number: number;
  time: number;
  position: Position;
  entered: Movement;
  left: Movement;
}

const movement = (edges: Edge[]): Movement => ({
  count: edges.length,
  best: edges.sort(bestFirst).slice(0, EXAMPLES),
});

export class Mirror {
  /** Absent before the first snapshot. */
  position?: Position;
  /** Newest first. */
  changes: Change[] = [];
  private held = new Map<string, Edge>();
  private ranked?: Edge[];

  /** Best first. It is the same array until the network changes. */
  get edges(): Edge[] {
    return (this.ranked ??= [...this.held.values()].sort(bestFirst));
  }

  has(key: string): boolean {
    return this.held.has(key);
  }

  reset({ position, edges }: Snapshot): void {
    if (!position) return;
    const before = this.held;
    this.held = new Map(edgesOf(edges).map((edge) => [edge.key, edge]));
    if (this.position) {
      const entered = [...this.held.values()].filter((edge) => !before.has(edge.key));
      const left = [...before.values()].filter((edge) => !this.held.has(edge.key));
      this.record(position, entered, left);
    }
    this.position = position;
    this.ranked = undefined;
  }

  /** False if something was missed, so that a snapshot is needed. */
  apply({ position, body }: Event): boolean {
    if (!position || position.epoch !== this.position?.epoch) return false;
    if (position.revision <= this.position.revision) return true;
    if (body.case !== "delta" || position.revision !== this.position.revision + 1n) return false;
    const entered = edgesOf(body.value.entered);
    const left = edgesOf(body.value.left);
    for (const edge of entered.concat(edgesOf(body.value.changed))) this.held.set(edge.key, edge);
    for (const edge of left) this.held.delete(edge.key);
    this.record(position, entered, left);
    this.position = position;
    this.ranked = undefined;
    return true;
  }

  private record(position: Position, entered: Edge[], left: Edge[]): void {
    if (entered.length + left.length === 0) return;
    const number = (this.changes[0]?.number ?? 0) + 1;
    const change = {
      number,
      time: Date.now(),
      position,
      entered: movement(entered),
      left: movement(left),
    };
    this.changes = [change, ...this.changes].slice(0, CHANGES_KEPT);
  }
}
