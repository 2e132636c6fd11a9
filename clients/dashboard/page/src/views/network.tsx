import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { type Edge, edgeKey } from "../data/edges";
import type { Mirror } from "../data/mirror";
import { count, integer } from "../format";
import { Graph } from "../graph/graph";
import { Sign } from "../links";
import { geneLink, type Route } from "../route";

// More than the last is no longer a picture; the table and the search reach the rest.
const SIZES = [30, 80, 200, 500, 1000];
const FIRST_SIZE = 80;
const PAN_STEP = 60;
const ZOOM_STEP = 1.25;

const KEYS: Partial<Record<string, (graph: Graph) => void>> = {
  ArrowLeft: (graph) => graph.pan(PAN_STEP, 0),
  ArrowRight: (graph) => graph.pan(-PAN_STEP, 0),
  ArrowUp: (graph) => graph.pan(0, PAN_STEP),
  ArrowDown: (graph) => graph.pan(0, -PAN_STEP),
  "+": (graph) => graph.zoom(ZOOM_STEP),
  "=": (graph) => graph.zoom(ZOOM_STEP),
  "-": (graph) => graph.zoom(1 / ZOOM_STEP),
  "0": (graph) => graph.fit(),
};

interface Props {
  route: Route;
  mirror: Mirror;
  /** The edges of the route's gene, once they are known. */
  around?: Edge[];
  /** Holds the graph that is on screen. */
  graph: RefObject<Graph>;
}

/** The overview stays alive behind a neighbourhood or another view, and so keeps its layout. */
function Canvas({ edges, label, route, mirror, graph }: Props & { edges?: Edge[]; label: string }) {
  const container = useRef<HTMLDivElement>(null);
  const own = useRef<Graph>();
  useLayoutEffect(() => {
    const made = container.current ? new Graph(container.current) : undefined;
    own.current = made;
    return () => made?.destroy();
  }, []);
  useLayoutEffect(() => {
    if (!edges || !own.current) return;
    graph.current = own.current;
    own.current.show(edges, (key) => mirror.has(key));
    own.current.choose([route.gene, edgeKey(route.regulator, route.target)]);
    return () => (graph.current = null);
  }, [edges, route]);

  const press = (event: KeyboardEvent) => {
    const action = KEYS[event.key];
    if (!action || !own.current || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(own.current);
  };
  return (
    <div
      ref={container}
      class={edges ? "canvas" : "canvas concealed"}
      tabIndex={0}
      role="application"
      aria-label={`${label}. Arrow keys pan; plus and minus zoom. The table lists the same edges.`}
      onKeyDown={press}
    />
  );
}

export function NetworkView(props: Props) {
  const { route, mirror, around, graph } = props;
  const [size, setSize] = useState(FIRST_SIZE);
  const all = mirror.edges;
  const best = useMemo(() => all.slice(0, size), [all, size]);
  const shown = route.view === "";
  return (
    <section class={shown ? "view" : "view concealed"}>
      <div class="controls">
        {route.gene ? (
          <span>
            <a href={geneLink("")}>‹ Whole network</a>{" "}
            <span class="gap">
              Around <b>{route.gene}</b>
            </span>
          </span>
        ) : (
          <label>
            The best{" "}
            <select
              name="size"
              value={size}
              onChange={(event) => setSize(Number(event.currentTarget.value))}
            >
              {SIZES.map((option) => (
                <option value={option}>{integer(option)}</option>
              ))}
            </select>{" "}
            {size < all.length
              ? `of ${count(all.length, "edge")}`
              : `edges (there are ${integer(all.length)})`}
          </label>
        )}
        <span class="buttons">
          <button aria-label="Zoom out" onClick={() => graph.current?.zoom(1 / ZOOM_STEP)}>
            −
          </button>
          <button aria-label="Zoom in" onClick={() => graph.current?.zoom(ZOOM_STEP)}>
            +
          </button>
          <button onClick={() => graph.current?.fit()}>Fit</button>
          <button title="Lay the genes out afresh" onClick={() => graph.current?.tidy()}>
            Tidy
          </button>
        </span>
      </div>
      <div class="stage">
        <Canvas {...props} edges={shown && !route.gene ? best : undefined} label="The network" />
        {route.gene && (
          <Canvas
            key={route.gene}
            {...props}
            edges={shown ? around : undefined}
            label="The neighbourhood"
          />
        )}
      </div>
      <ul class="legend">
        <li>
          <i class="dot regulator" /> regulator
        </li>
        <li>
          <i class="dot target" /> target
        </li>
        <li>
          <Sign weight={1} /> activates
        </li>
        <li>
          <Sign weight={-1} /> represses
        </li>
        {route.gene ? (
          <li>
            <i class="dashes" /> outside the top edges
          </li>
        ) : (
          <li>
            <i class="glow" /> new
          </li>
        )}
        <li>thicker scores higher</li>
      </ul>
    </section>
  );
}
