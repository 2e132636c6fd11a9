// One project's views, and the panel beside them.
import { useLayoutEffect, useRef } from "preact/hooks";

import { ask } from "../data/api";
import { edgeKey } from "../data/edges";
import type { Live } from "../data/live";
import { fetchNeighbourhood } from "../data/neighbourhood";
import { useQuery } from "../data/query";
import type { Graph } from "../graph/graph";
import { EdgePanel } from "../panels/edge";
import { GenePanel } from "../panels/gene";
import { Overview } from "../panels/overview";
import { geneLink, go, link, type Route } from "../route";
import type { Position, Status } from "../silenced_pb";
import { CompareView } from "../views/compare";
import { NetworkView } from "../views/network";
import { TableView } from "../views/table";
import { Downloads } from "./downloads";
import { GeneSearch } from "./search";

const VIEWS = { "": "Network", table: "Table", compare: "Compare" };
const NO_GENES: string[] = [];

interface Props {
  live: Live;
  status: Status;
  position: Position;
  route: Route;
}

export function Workspace({ live: { project, mirror, contact }, status, position, route }: Props) {
  const { view, gene, regulator, target } = route;
  const whileConnected = (...parts: bigint[]) => (contact === "connected" ? parts.join() : "");
  const version = whileConnected(position.epoch, position.revision);
  const panel = useQuery(project, whileConnected(status.panelHash), () =>
    ask(project, { case: "genes", value: {} }, "genes"),
  );
  const genes = panel.value?.genes ?? NO_GENES;
  const around = useQuery(gene, version, () => fetchNeighbourhood(project, gene));
  const graph = useRef<Graph>(null);
  const chosen = edgeKey(regulator, target);

  // The keyboard follows what was opened.
  const details = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    details.current?.scrollTo(0, 0);
    if (!document.activeElement?.closest(".rows")) details.current?.querySelector("h2")?.focus();
  }, [gene, chosen]);

  return (
    <>
      <main data-revision={String(position.revision)}>
        <header>
          <nav aria-label="Views">
            {Object.entries(VIEWS).map(([name, title]) => (
              <a href={link({ view: name })} aria-current={name === view}>
                {title}
              </a>
            ))}
          </nav>
          <GeneSearch
            name="search"
            label="Find a gene"
            genes={genes}
            choose={(name) => go(geneLink(name))}
          />
          <Downloads project={project} graph={view === "" ? graph : undefined} />
        </header>
        <div class="stage">
          <NetworkView route={route} mirror={mirror} around={around.value?.edges} graph={graph} />
          {view === "table" && (
            <TableView
              edges={mirror.edges}
              chosen={chosen}
              tolerance={status.settings?.tolerance ?? 0}
            />
          )}
          {view === "compare" && (
            <CompareView project={project} version={version} chosen={chosen} />
          )}
        </div>
      </main>
      <aside ref={details} aria-label="Details">
        {regulator && target ? (
          <EdgePanel project={project} version={version} regulator={regulator} target={target} />
        ) : gene ? (
          <GenePanel gene={gene} genes={genes} around={around} mirror={mirror} />
        ) : (
          <Overview status={status} experiments={position.experiments} edges={mirror.edges} />
        )}
      </aside>
    </>
  );
}
