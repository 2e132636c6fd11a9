import { useMemo } from "preact/hooks";

import type { Edge } from "../data/edges";
import { decimal, integer, signed } from "../format";
import { edgeLink, Sign, verb } from "../links";
import { type Column, SortableTable } from "./sortable_table";

export const PAIR_COLUMNS: Column<Edge>[] = [
  { title: "Regulator", value: (edge) => edge.regulator },
  {
    title: "Effect",
    value: (edge) => verb(edge.weight),
    cell: (edge) => (
      <a
        class="effect"
        href={edgeLink(edge)}
        aria-label={`${edge.regulator} ${verb(edge.weight)} ${edge.target}: explain`}
      >
        <Sign weight={edge.weight} /> {verb(edge.weight)}
      </a>
    ),
  },
  { title: "Target", value: (edge) => edge.target },
];

const COLUMNS: Column<Edge & { rank: number }>[] = [
  { title: "Rank", numeric: true, value: (row) => row.rank, cell: (row) => integer(row.rank) },
  ...PAIR_COLUMNS,
  { title: "Score", numeric: true, value: (row) => row.score, cell: (row) => decimal(row.score) },
  {
    title: "Weight",
    numeric: true,
    value: (row) => row.weight,
    cell: (row) => signed(row.weight, 3),
  },
];

export function TableView({
  edges,
  chosen,
  tolerance,
}: {
  edges: Edge[];
  chosen: string;
  tolerance: number;
}) {
  const rows = useMemo(() => edges.map((edge, index) => ({ ...edge, rank: index + 1 })), [edges]);
  return (
    <section class="view">
      <SortableTable rows={rows} columns={COLUMNS} chosen={chosen}>
        Live values, within {Number((100 * tolerance).toPrecision(2))}%. Explanations and downloads
        are exact.
      </SortableTable>
    </section>
  );
}
