// What the page says when something is amiss, or when there is no network to show.
import type { ComponentChildren } from "preact";

import type { Contact, Live } from "../data/live";
import { count } from "../format";
import { State } from "../silenced_pb";

const TROUBLE: Partial<Record<Contact, string>> = {
  "daemon away":
    "The daemon is away. This page shows what it last knew, and will catch up by itself.",
  "server away":
    "The dashboard’s server cannot be reached. This page shows what it last knew, and keeps trying.",
  "token refused":
    "The dashboard was started anew. Open the address that “silence dashboard” printed this time.",
};

export function Banner({ live: { contact, status } }: { live: Live }) {
  const failed = status?.position?.state === State.FAILED;
  const text =
    TROUBLE[contact] ??
    (failed ? `The experiments are safe, but the last refresh failed: ${status.failure}.` : "");
  return (
    <div class="banner" role="alert">
      {text}
    </div>
  );
}

const Notice = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <main class="notice" role="status">
    <h2>{title}</h2>
    {children}
  </main>
);

/** For a page without edges. */
export function Vacancy({ live: { contact, project, projects, status, mirror } }: { live: Live }) {
  if (contact === "daemon away" && !projects) {
    return (
      <Notice title="Waiting for the daemon">
        <p>
          Start it with <code>silenced</code>.
        </p>
      </Notice>
    );
  }
  if (projects?.length === 0) {
    return (
      <Notice title="No projects yet">
        <p>
          Make one with <code>silence create PROJECT</code>, and it will appear here.
        </p>
      </Notice>
    );
  }
  if (projects && project && !status) {
    return (
      <Notice title={`There is no project “${project}”`}>
        <p>It may have been deleted. Choose another from the list.</p>
      </Notice>
    );
  }
  if (!status || !mirror.position)
    return (
      <main class="notice">
        <p class="patient">Loading…</p>
      </main>
    );
  if (status.experiments === 0n) {
    return (
      <Notice title="No experiments yet">
        <p>
          Send some with <code>silence send {project} FILE</code>.
        </p>
      </Notice>
    );
  }
  if (status.experimentsNeeded > 0) {
    return (
      <Notice title="Warming up">
        <progress
          value={Number(status.experiments)}
          max={Number(status.experiments) + status.experimentsNeeded}
        />
        <p>
          The network appears after {count(status.experimentsNeeded, "more experiment")}. With
          fewer, its edges would be mostly chance.
        </p>
      </Notice>
    );
  }
  if (status.position?.state === State.FAILED) return <Notice title="No network" />;
  if (mirror.position.appliedSequence < status.sequence)
    return <Notice title="Working out the network…" />;
  return (
    <Notice title="No edges">
      <p>No regulator and target both vary in these experiments.</p>
    </Notice>
  );
}
