import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { type Edge, edgeKey } from "../data/edges";
import type { Mirror } from "../data/mirror";
import { count, integer } from "../format";
import { FanLayout } from "../graph/fan_layout";
import { ForceLayout } from "../graph/force_layout";
import { Graph } from "../graph/graph";
import { SELECTIONS } from "../graph/selection";
import { Sign } from "../links";
import { geneLink, type Route } from "../route";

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
function Canvas({
  edges,
  centre,
  route,
  mirror,
  graph,
}: Props & { edges?: Edge[]; centre?: string }) {
  const container = useRef<HTMLDivElement>(null);
  const own = useRef<Graph>();
  useLayoutEffect(() => {
    const layout = centre ? new FanLayout(centre) : new ForceLayout();
    const made = container.current ? new Graph(container.current, layout) : undefined;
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
      aria-label={"The graph. Arrow keys pan; plus and minus zoom. The table lists its edges."}
      onKeyDown={press}
    />
  );
}

export function NetworkView(props: Props) {
  const { route, mirror, around, graph } = props;
  const [selection, setSelection] = useState(0);
  const all = mirror.edges;
  const best = useMemo(() => SELECTIONS[selection]?.select(all) ?? [], [all, selection]);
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
          <span>
            <select
              name="selection"
              aria-label="Edges to draw"
              value={selection}
              onChange={(event) => setSelection(Number(event.currentTarget.value))}
            >
              {SELECTIONS.map(({ title }, index) => (
                <option value={index}>{title}</option>
              ))}
            </select>
            <span class="gap">
              {integer(best.length)} of {count(all.length, "edge")}
            </span>
          </span>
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
        <Canvas key={selection} {...props} edges={shown && !route.gene ? best : undefined} />
        {route.gene && (
          <Canvas
            key={route.gene}
            {...props}
            edges={shown ? around : undefined}
            centre={route.gene}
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
