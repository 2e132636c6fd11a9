// The list of projects, each with its state.
import { useEffect, useState } from "preact/hooks";

import { ask } from "../data/api";
import { useQuery } from "../data/query";
import { ago, count, dateAndTime, integer } from "../format";
import { Pending } from "../panels/pending";
import { projectLink } from "../route";
import { type Job, Job_State, State, type Status, StoredExperiment_Verdict } from "../silenced_pb";

const CLOCK_MILLISECONDS = 30_000;
const MOST_NAMED = 100;

function stateName({ position, experiments }: Status): string {
  if (position?.state === State.FAILED) return "failed";
  if (experiments === 0n) return "empty";
  return position?.state === State.LIVE ? "live" : "warming up";
}

async function fetchQuarantined(project: string): Promise<string[]> {
  const ids: string[] = [];
  let page: Uint8Array = new Uint8Array();
  do {
    const { experiments, nextPage } = await ask(
      project,
      { case: "experiments", value: { page } },
      "experiments",
    );
    for (const { id, verdict } of experiments)
      if (verdict === StoredExperiment_Verdict.QUARANTINED) ids.push(id);
    page = nextPage;
  } while (page.length > 0 && ids.length <= MOST_NAMED);
  return ids;
}

function Quarantine({ status: { project, quarantined, sequence } }: { status: Status }) {
  const [open, setOpen] = useState(false);
  const ids = useQuery(open ? project : "", String(sequence), () => fetchQuarantined(project));
  return (
    <details class="quarantine" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{integer(quarantined)} in quarantine</summary>
      {ids.value ? (
        <p>
          Left out, being on another scale than the rest:{" "}
          <b>{ids.value.slice(0, MOST_NAMED).join(", ")}</b>
          {ids.value.length > MOST_NAMED && " and more"}.
        </p>
      ) : (
        <Pending query={ids} />
      )}
    </details>
  );
}

const JobProgress = ({ job }: { job: Job }) => (
  <label class="job">
    <span>{job.title}</span>
    <span>{job.state === Job_State.QUEUED ? "queued" : `${Math.floor(100 * job.progress)}%`}</span>
    <progress value={job.progress} />
  </label>
);

function Project({ status, current }: { status: Status; current: boolean }) {
  const last = status.lastExperimentUnixMilliseconds;
  return (
    <li class={current ? "project current" : "project"}>
      <a href={projectLink(status.project)} aria-current={current}>
        <b>{status.project}</b>
        <span class="state" data-state={stateName(status)}>
          {stateName(status)}
        </span>
        <span class="muted">{count(status.experiments, "experiment")}</span>
        {last > 0 && (
          <span class="muted" title={dateAndTime(last)}>
            Latest {ago(last)}
          </span>
        )}
      </a>
      {status.quarantined > 0 && <Quarantine status={status} />}
      {status.jobs.map((job) => (
        <JobProgress key={job.id} job={job} />
      ))}
    </li>
  );
}

export function Projects({ projects, current }: { projects: Status[]; current: string }) {
  const [, setTime] = useState(0);
  useEffect(() => {
    const clock = setInterval(() => setTime(Date.now()), CLOCK_MILLISECONDS);
    return () => clearInterval(clock);
  }, []);
  return (
    <nav class="projects" aria-label="Projects">
      <h3>Projects</h3>
      <ul>
        {projects.map((status) => (
          <Project key={status.project} status={status} current={status.project === current} />
        ))}
      </ul>
    </nav>
  );
}
