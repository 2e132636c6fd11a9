// One edge's score in each kept revision.
import { useMemo } from "preact/hooks";

import { count, dateAndTime, day, integer, timeOfDay } from "../format";
import { ACTIVATES } from "../palette";
import type { History } from "../silenced_pb";
import { axis, type Figure, Plot } from "./plot";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const STEPS = [
  [1, 2, 5, 10, 30],
  [1, 2, 5, 10, 30].map((n) => n * MINUTE),
  [1, 3, 6, 12].map((n) => n * HOUR),
  [1, 2, 7, 14, 30, 90, 365, 1460].map((n) => n * DAY),
].flat();

function tickLabels(_: unknown, ticks: number[], __: number, ___: number, step: number): string[] {
  return ticks.map((seconds) => (step < DAY ? timeOfDay : day)(1000 * seconds));
}

export function ScoreHistory({ history }: { history: History }) {
  const { revisions, scores } = history;
  const figure = useMemo<Figure>(
    () => ({
      data: [
        revisions.map((revision) => Number(revision.unixMilliseconds) / 1000),
        scores.map((score) => (Number.isNaN(score) ? null : score)),
      ],
      options: {
        height: 120,
        padding: [8, 24, 0, 0],
        scales: { y: { range: (_, __, most) => [0, 1.1 * most] } },
        axes: [
          { ...axis(undefined, 22), space: 75, incrs: STEPS, values: tickLabels },
          axis("score", 30),
        ],
        series: [
          {},
          { stroke: ACTIVATES, width: 2, points: { show: true, size: 4, fill: ACTIVATES } },
        ],
      },
    }),
    [history],
  );
  const present = scores.filter((score) => !Number.isNaN(score)).length;
  const since = revisions[0]?.unixMilliseconds;
  if (present === 0 || since === undefined)
    return <p class="muted">It was not among the top edges of any kept revision.</p>;
  return (
    <figure>
      {revisions.length > 1 && <Plot figure={figure} label="The edge's score over time" />}
      <figcaption class="muted">
        Among the top edges in {integer(present)} of {count(revisions.length, "kept revision")}{" "}
        since {dateAndTime(since)}.
      </figcaption>
    </figure>
  );
}
