// The panel while nothing is chosen: the project in numbers, and ways in.
import { useMemo } from "preact/hooks";

import type { Edge } from "../data/edges";
import { integer } from "../format";
import { GeneLink } from "../links";
import type { Status } from "../silenced_pb";

const HUBS = 12;

function hubsOf(edges: Edge[]) {
  const hubs = new Map<string, { gene: string; targets: number; repressed: number }>();
  for (const { regulator: gene, weight } of edges) {
    const hub = hubs.get(gene) ?? { gene, targets: 0, repressed: 0 };
    hub.targets += 1;
    hub.repressed += weight < 0 ? 1 : 0;
    hubs.set(gene, hub);
  }
  return [...hubs.values()].sort((a, b) => b.targets - a.targets).slice(0, HUBS);
}

export function Overview({
  status,
  experiments,
  edges,
}: {
  status: Status;
  experiments: bigint;
  edges: Edge[];
}) {
  const hubs = useMemo(() => hubsOf(edges), [edges]);
  const share = (targets: number) => ({ width: `${(100 * targets) / (hubs[0]?.targets ?? 1)}%` });
  return (
    <>
      <h2>{status.project}</h2>
      <dl class="figures">
        <div>
          <dt>Experiments used</dt>
          <dd id="experiments">{integer(experiments)}</dd>
        </div>
        <div>
          <dt>Genes</dt>
          <dd>{integer(status.genes)}</dd>
        </div>
        <div>
          <dt>Regulators</dt>
          <dd>{integer(status.regulators)}</dd>
        </div>
      </dl>
      <p>
        An edge joins a regulator to a gene that it still predicts once the other regulators are
        accounted for. Choose an edge to see why it is there, or a gene to see its neighbours.
      </p>
      {status.regulators === status.genes && (
        <p class="muted">
          Every gene counts as a regulator here, so an arrow means only “predicts”.
        </p>
      )}
      <h3>Regulators with the most targets</h3>
      <ul class="hubs">
        {hubs.map(({ gene, targets, repressed }) => (
          <li key={gene}>
            <GeneLink gene={gene} />
            <span class="bar" title={`${targets - repressed} activated, ${repressed} repressed`}>
              <i class="activates" style={share(targets - repressed)} />
              <i class="represses" style={share(repressed)} />
            </span>
            <span class="number">{integer(targets)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
