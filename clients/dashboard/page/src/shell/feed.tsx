// The edges that entered and left since the page was opened.
import { useMemo } from "preact/hooks";

import type { Change, Movement } from "../data/mirror";
import { integer, timeOfDay } from "../format";
import { EdgeLink } from "../links";
import type { Route } from "../route";

function Moved({ movement, verb }: { movement: Movement; verb: string }) {
  if (movement.count === 0) return null;
  return (
    <div class={verb}>
      <span class="muted">
        {integer(movement.count)} {verb}
      </span>
      {movement.best.map((edge) => (
        <EdgeLink edge={edge} />
      ))}
    </div>
  );
}

const Entry = ({ change, route }: { change: Change; route: Route }) =>
  useMemo(
    () => (
      <li>
        <div class="when">
          <b>Revision {integer(change.position.revision)}</b>{" "}
          <span class="muted">{timeOfDay(change.time)}</span>
        </div>
        <Moved movement={change.entered} verb="entered" />
        <Moved movement={change.left} verb="left" />
      </li>
    ),
    [change, route],
  );

export const Feed = ({ changes, route }: { changes: Change[]; route: Route }) => (
  <section class="feed" aria-label="Changes">
    <h3>Changes</h3>
    {changes.length === 0 && (
      <p class="muted">Edges that enter or leave the network appear here as experiments arrive.</p>
    )}
    <ul>
      {changes.map((change) => (
        <Entry key={change.number} change={change} route={route} />
      ))}
    </ul>
  </section>
);
