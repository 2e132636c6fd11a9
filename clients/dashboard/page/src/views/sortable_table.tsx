// A table of edges that can be sorted and filtered, shown a page at a time.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Edge } from "../data/edges";
import { integer } from "../format";
import { edgeLink } from "../links";
import { go } from "../route";

const PAGE_ROWS = 50;
const alphabet = new Intl.Collator("en", { numeric: true });

export interface Column<Row> {
  title: string;
  /** What it sorts by. */
  value: (row: Row) => number | string;
  cell?: (row: Row) => ComponentChildren;
  numeric?: boolean;
}

interface Props<Row> {
  rows: Row[];
  columns: Column<Row>[];
  /** The key of the edge that is open. */
  chosen: string;
  /** Stands beside the filter. */
  children?: ComponentChildren;
  footnote?: string;
}

function sorted<Row>(rows: Row[], column: Column<Row>, direction: number): Row[] {
  const values = rows.map((row) => column.value(row));
  // Names repeat, so it is quicker to collate each once.
  const names = [...new Set(values.filter((item) => typeof item === "string"))].sort((a, b) =>
    alphabet.compare(a, b),
  );
  const places = new Map(names.map((name, place) => [name, place]));
  const order = (item: number | string = NaN) =>
    direction * (typeof item === "string" ? (places.get(item) ?? 0) : item);
  return rows
    .map((row, index) => ({ row, order: order(values[index]) }))
    .map((item) => (Number.isNaN(item.order) ? { ...item, order: Number.MAX_VALUE } : item))
    .sort((a, b) => a.order - b.order)
    .map(({ row }) => row);
}

export function SortableTable<Row extends Edge>({
  rows,
  columns,
  chosen,
  children,
  footnote,
}: Props<Row>) {
  const [sort, setSort] = useState<{ column?: Column<Row>; direction: number }>({ direction: 1 });
  const [filter, setFilter] = useState("");
  const [wantedPage, setPage] = useState(0);
  const shown = useMemo(() => {
    const text = filter.trim().toLowerCase();
    const matching = text ? rows.filter((row) => row.key.toLowerCase().includes(text)) : rows;
    return sort.column ? sorted(matching, sort.column, sort.direction) : matching;
  }, [rows, filter, sort]);
  const lastPage = Math.max(0, Math.ceil(shown.length / PAGE_ROWS) - 1);
  const page = Math.min(wantedPage, lastPage);
  const first = page * PAGE_ROWS;
  const visible = shown.slice(first, first + PAGE_ROWS);

  const sortBy = (column: Column<Row>) => {
    setSort({
      column,
      direction: column === sort.column ? -sort.direction : column.numeric ? -1 : 1,
    });
    setPage(0);
  };
  const order = sort.direction > 0 ? "ascending" : "descending";
  return (
    <>
      <div class="controls">
        <span>{children}</span>
        <input
          type="search"
          name="filter"
          placeholder="Filter by gene"
          aria-label="Filter by gene"
          value={filter}
          onInput={(event) => {
            setFilter(event.currentTarget.value);
            setPage(0);
          }}
        />
      </div>
      <div class="rows" key={page}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th
                  class={column.numeric ? "number" : ""}
                  aria-sort={column === sort.column ? order : "none"}
                >
                  <button onClick={() => sortBy(column)}>{column.title}</button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {visible.map((row) => (
              <tr key={row.key} aria-current={row.key === chosen} onClick={() => go(edgeLink(row))}>
                {columns.map((column) => (
                  <td class={column.numeric ? "number" : ""}>
                    {(column.cell ?? column.value)(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="controls pager">
        <span>
          {shown.length > 0
            ? `${integer(first + 1)}–${integer(first + visible.length)} of ${integer(shown.length)}`
            : "No edges"}
        </span>
        <span>{footnote}</span>
        <span class="buttons">
          <button disabled={page === 0} onClick={() => setPage(page - 1)}>
            Previous
          </button>
          <button disabled={page === lastPage} onClick={() => setPage(page + 1)}>
            Next
          </button>
        </span>
      </div>
    </>
  );
}
