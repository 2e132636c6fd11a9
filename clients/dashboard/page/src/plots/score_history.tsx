// One edge's score in each kept revision.
import { useMemo } from "preact/hooks";

import { count, dateAndTime, integer } from "../format";
import { ACTIVATES } from "../palette";
import type { History } from "../silenced_pb";
import { axis, type Figure, Plot } from "./plot";

export function ScoreHistory({ history }: { history: History }) {
  const { revisions, scores } = history;
  const figure = useMemo<Figure>(
    () => ({
      data: [
        revisions.map((revision) => Number(revision.unixMilliseconds) / 1000),
        scores.map((score) => (Number.isNaN(score) ? null : score)),
      ],
      options: {
        height: 140,
        padding: [8, 18, 0, 0],
        scales: { y: { range: (_, __, most) => [0, 1.1 * most] } },
        axes: [{ ...axis(undefined, 34), space: 70 }, axis("score", 30)],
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
