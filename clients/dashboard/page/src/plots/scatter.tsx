// The two genes' values in each experiment, coloured by batch.
import { useMemo, useState } from "preact/hooks";
import type uPlot from "uplot";

import { BATCHES, OTHER_BATCHES } from "../palette";
import type { Explanation } from "../silenced_pb";
import { axis, type Figure, padded, Plot } from "./plot";

const REACH_PIXELS = 12;

interface Dot {
  id: string;
  batch: string;
  x: number;
  y: number;
}

interface Group {
  name: string;
  colour: string;
  holds: (batch: string) => boolean;
}

/** The largest batches get a colour each, and the rest share one. */
function groupsOf(dots: Dot[]): Group[] {
  const sizes = new Map<string, number>();
  for (const { batch } of dots) sizes.set(batch, (sizes.get(batch) ?? 0) + 1);
  const named = [...sizes]
    .sort((a, b) => b[1] - a[1])
    .slice(0, BATCHES.length)
    .map(([batch]) => batch)
    .sort();
  const groups = named.map((name, index) => ({
    name: name || "no batch",
    colour: BATCHES[index] ?? OTHER_BATCHES,
    holds: (batch: string) => batch === name,
  }));
  const others = {
    name: `${sizes.size - named.length} more`,
    colour: OTHER_BATCHES,
    holds: (batch: string) => !named.includes(batch),
  };
  return sizes.size > named.length ? [...groups, others] : groups;
}

function nearest(plot: uPlot, dots: Dot[]): Dot | undefined {
  const { left = -Infinity, top = -Infinity } = plot.cursor;
  let [found, reach]: [Dot | undefined, number] = [undefined, REACH_PIXELS];
  for (const dot of left < 0 ? [] : dots) {
    const distance = Math.hypot(plot.valToPos(dot.x, "x") - left, plot.valToPos(dot.y, "y") - top);
    if (distance < reach) [found, reach] = [dot, distance];
  }
  return found;
}

export function Scatter({ explanation }: { explanation: Explanation }) {
  const { regulator, target, points } = explanation;
  const [centred, setCentred] = useState(false);
  const [pointed, setPointed] = useState<Dot>();
  const { groups, figure } = useMemo(() => {
    const dots = points
      .filter((point) => !Number.isNaN(point.regulator + point.target))
      .map((point) => ({
        id: point.id,
        batch: point.batch,
        x: centred ? point.centredRegulator : point.regulator,
        y: centred ? point.centredTarget : point.target,
      }))
      .sort((a, b) => a.x - b.x);
    const groups = groupsOf(dots);
    const series = groups.map(({ colour }) => ({
      paths: () => null,
      points: { show: true, size: dots.length > 500 ? 4 : 6, width: 0, fill: `${colour}b0` },
    }));
    const figure: Figure = {
      data: [
        dots.map((dot) => dot.x),
        ...groups.map((group) => dots.map((dot) => (group.holds(dot.batch) ? dot.y : null))),
      ],
      options: {
        height: 210,
        padding: [6, 8, 0, 0],
        scales: { x: { time: false, range: padded }, y: { range: padded } },
        axes: [axis(regulator, 20), axis(target, 30)],
        series: [{}, ...series],
        hooks: { setCursor: [(plot) => setPointed(nearest(plot, dots))] },
      },
    };
    return { groups, figure };
  }, [explanation, centred]);

  return (
    <figure>
      <Plot figure={figure} label={`${target} against ${regulator}, one dot for each experiment`} />
      {pointed && (
        <span class="tip">
          {pointed.id}
          {pointed.batch && ` · ${pointed.batch}`}
        </span>
      )}
      {groups.length > 1 && (
        <ul class="legend">
          {groups.map(({ name, colour }) => (
            <li>
              <i class="dot" style={{ background: colour }} /> {name}
            </li>
          ))}
          <li>
            <label>
              <input type="checkbox" checked={centred} onChange={() => setCentred(!centred)} />{" "}
              centre each batch
            </label>
          </li>
        </ul>
      )}
    </figure>
  );
}
