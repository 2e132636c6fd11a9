// What the page shows lives in the address's fragment, so links, bookmarks and Back all work.
import { useEffect, useState } from "preact/hooks";

const FIELDS = ["project", "view", "gene", "regulator", "target"] as const;

/** An empty field is the ordinary case. */
export type Route = Record<(typeof FIELDS)[number], string>;

export const NO_EDGE = { regulator: "", target: "" };

function current(): Route {
  const fields = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(FIELDS.map((name) => [name, fields.get(name) ?? ""])) as Route;
}

const address = (route: Partial<Route>): string =>
  "#" + new URLSearchParams(Object.entries(route).filter(([, value]) => value)).toString();

/** The address of the present route with some fields changed. */
export const link = (changes: Partial<Route>): string => address({ ...current(), ...changes });

export const projectLink = (project: string): string => address({ project });

export const geneLink = (gene: string): string => link({ view: "", gene, ...NO_EDGE });

export function go(href: string): void {
  location.hash = href;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const update = () => setRoute(current());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
