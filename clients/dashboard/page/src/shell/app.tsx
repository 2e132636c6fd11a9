import { useLayoutEffect, useRef } from "preact/hooks";

import { useLive } from "../data/live";
import { geneLink, go, link, NO_EDGE, projectLink, type Route, useRoute } from "../route";
import type { Status } from "../silenced_pb";
import { Feed } from "./feed";
import { Banner, Vacancy } from "./notices";
import { Projects } from "./projects";
import { Workspace } from "./workspace";

/** "/" goes to the search, and Escape closes what is open. */
function useShortcuts(route: Route): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      if (event.defaultPrevented) return;
      if (event.key === "Escape" && route.target) go(link(NO_EDGE));
      else if (event.key === "Escape" && route.gene) go(geneLink(""));
      else if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
        event.preventDefault();
        document.getElementById("search")?.focus();
      }
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [route]);
}

const latestFirst = (a: Status, b: Status) =>
  Number(b.lastExperimentUnixMilliseconds - a.lastExperimentUnixMilliseconds);

export function App() {
  const route = useRoute();
  const live = useLive(route.project);
  const { status, mirror } = live;
  useShortcuts(route);

  // The list stays on screen while another project's connection is made.
  const projects = useRef<Status[]>([]);
  projects.current = live.projects ?? projects.current;
  const busiest = projects.current.toSorted(latestFirst)[0]?.project;
  useLayoutEffect(() => {
    if (!route.project && busiest) location.replace(projectLink(busiest));
    document.title = route.project ? `${route.project} · silenced` : "silenced";
  }, [route.project, busiest]);

  return (
    <>
      <Banner live={live} />
      <div class="columns" data-contact={live.contact}>
        <div class="sidebar">
          <h1>
            <img src="icon.svg" alt="" /> silenced
          </h1>
          <Projects projects={projects.current} current={route.project} />
          {status && <Feed changes={mirror.changes} route={route} />}
        </div>
        {status && mirror.position && mirror.edges.length > 0 ? (
          <Workspace
            key={route.project}
            live={live}
            status={status}
            position={mirror.position}
            route={route}
          />
        ) : (
          <Vacancy live={live} />
        )}
      </div>
    </>
  );
}
