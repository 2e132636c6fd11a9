// One gene's regulators and targets.
import type { Edge } from "../data/edges";
import type { Mirror } from "../data/mirror";
import type { Neighbourhood } from "../data/neighbourhood";
import type { Query } from "../data/query";
import { count, decimal } from "../format";
import { EdgeLink } from "../links";
import { geneLink, go, link } from "../route";
import { GeneSearch } from "../shell/search";
import { Heading } from "./heading";
import { Pending } from "./pending";

function EdgeList({ title, edges, mirror }: { title: string; edges: Edge[]; mirror: Mirror }) {
  if (edges.length === 0) return null;
  return (
    <table class="brief">
      <thead>
        <tr>
          <th>{title}</th>
          <th class="number">Score</th>
        </tr>
      </thead>
      <tbody>
        {edges.map((edge) => (
          <tr key={edge.key} class={mirror.has(edge.key) ? "" : "faint"}>
            <td>
              <EdgeLink edge={edge} />
            </td>
            <td class="number">{decimal(edge.score)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface Props {
  gene: string;
  genes: string[];
  around: Query<Neighbourhood>;
  mirror: Mirror;
}

export function GenePanel({ gene, genes, around, mirror }: Props) {
  const found = around.value;
  const among = (end: "regulator" | "target", noun: string) =>
    count(mirror.edges.filter((edge) => edge[end] === gene).length, noun);
  const explain = (other: string) =>
    go(
      link(
        found?.targets.length
          ? { regulator: gene, target: other }
          : { regulator: other, target: gene },
      ),
    );
  return (
    <>
      <Heading close={geneLink("")}>{gene}</Heading>
      {!found ? (
        <Pending query={around} />
      ) : found.edges.length === 0 ? (
        <p>This gene has no edges. A gene takes part only if it varies between experiments.</p>
      ) : (
        <>
          <p class="muted">
            Among the project’s top edges it has {among("target", "regulator")} and{" "}
            {among("regulator", "target")}. Edges in grey rank lower.
          </p>
          <GeneSearch
            name="partner"
            label={
              found.targets.length > 0
                ? "Missing a target? Ask why"
                : "Missing a regulator? Ask why"
            }
            genes={genes}
            choose={explain}
          />
          <EdgeList title="Best regulators" edges={found.regulators} mirror={mirror} />
          <EdgeList title="Best targets" edges={found.targets} mirror={mirror} />
        </>
      )}
    </>
  );
}
