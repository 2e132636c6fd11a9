// What changed between two kept revisions.
import { useState } from "preact/hooks";

import { ask } from "../data/api";
import { type Edge, edgesOf } from "../data/edges";
import { useQuery } from "../data/query";
import { count, dateAndTime, decimal, integer } from "../format";
import { Pending } from "../panels/pending";
import type { EdgeList, Pin, Revision } from "../silenced_pb";
import { type Column, SortableTable } from "./sortable_table";
import { PAIR_COLUMNS } from "./table";

const WEEK_MILLISECONDS = 7 * 24 * 3600 * 1000;
const LATEST = "latest";
const KINDS = ["entered", "left", "changed"] as const;

type Row = Edge & { before: number };

const COLUMNS: Column<Row>[] = [
  ...PAIR_COLUMNS,
  {
    title: "Score before",
    numeric: true,
    value: (row) => row.before,
    cell: (row) => decimal(row.before),
  },
  {
    title: "Score after",
    numeric: true,
    value: (row) => row.score,
    cell: (row) => decimal(row.score),
  },
];

function rowsOf(list: EdgeList | undefined): Row[] {
  const column = (name: string) => list?.columns.find((item) => item.name === name)?.numbers ?? [];
  const [scores, weights] = [column("score_before"), column("weight_before")];
  return edgesOf(list).map((edge, row) => ({
    ...edge,
    before: scores[row] ?? NaN,
    weight: Number.isNaN(edge.weight) ? (weights[row] ?? NaN) : edge.weight,
  }));
}

async function fetchDiff(project: string, from: string, to: string) {
  const when = (choice: string) =>
    choice === LATEST ? {} : { point: { case: "revision" as const, value: BigInt(choice) } };
  const diff = await ask(
    project,
    { case: "diff", value: { before: when(from), after: when(to) } },
    "diff",
  );
  return {
    top: diff.top,
    entered: rowsOf(diff.entered),
    left: rowsOf(diff.left),
    changed: rowsOf(diff.changed),
  };
}

async function fetchChoices(project: string): Promise<{ revisions: Revision[]; pins: Pin[] }> {
  const [{ revisions }, { pins }] = await Promise.all([
    ask(project, { case: "history", value: {} }, "history"),
    ask(project, { case: "pins", value: {} }, "pins"),
  ]);
  return { revisions: revisions.filter((revision) => revision.edges > 0), pins };
}

interface PickerProps {
  label: string;
  revisions: Revision[];
  pins: Pin[];
  value: string;
  choose: (value: string) => void;
}

function Picker({ label, revisions, pins, value, choose }: PickerProps) {
  const name = (revision: Revision) => {
    const pin = pins.find((item) => item.revision?.revision === revision.revision);
    const title = pin ? `Pin “${pin.name}”` : `Revision ${integer(revision.revision)}`;
    return `${title} · ${count(revision.experiments, "experiment")} · ${dateAndTime(revision.unixMilliseconds)}`;
  };
  return (
    <label>
      {label}
      <select name={label} value={value} onChange={(event) => choose(event.currentTarget.value)}>
        <option value={LATEST}>Now</option>
        {revisions.toReversed().map((revision) => (
          <option key={revision.revision} value={String(revision.revision)}>
            {name(revision)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function CompareView({
  project,
  version,
  chosen,
}: {
  project: string;
  version: string;
  chosen: string;
}) {
  const choices = useQuery(project, version, () => fetchChoices(project));
  const [pickedFrom, setFrom] = useState<string>();
  const [to, setTo] = useState(LATEST);
  const [kind, setKind] = useState<(typeof KINDS)[number]>("entered");
  const revisions = choices.value?.revisions ?? [];
  const weekAgo = revisions.findLast(
    (revision) => revision.unixMilliseconds <= Date.now() - WEEK_MILLISECONDS,
  );
  const from = pickedFrom ?? String((weekAgo ?? revisions[0])?.revision ?? LATEST);
  const diff = useQuery(choices.value ? `${from} ${to}` : "", version, () =>
    fetchDiff(project, from, to),
  );

  if (!choices.value)
    return (
      <section class="view">
        <Pending query={choices} />
      </section>
    );
  const found = diff.value;
  return (
    <section class="view">
      <div class="pickers">
        <Picker label="Before" {...choices.value} value={from} choose={setFrom} />
        <Picker label="After" {...choices.value} value={to} choose={setTo} />
      </div>
      {found ? (
        <SortableTable
          rows={found[kind]}
          columns={COLUMNS}
          chosen={chosen}
          footnote="A dash: not among the edges kept from then."
        >
          <span class="buttons">
            {KINDS.map((option) => (
              <button aria-pressed={option === kind} onClick={() => setKind(option)}>
                {integer(found[option].length)} {option}
              </button>
            ))}
          </span>
          <span class="gap">among the best {integer(found.top)}</span>
        </SortableTable>
      ) : (
        <Pending query={diff} />
      )}
    </section>
  );
}
