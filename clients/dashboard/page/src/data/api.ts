// Requests to the dashboard's server, which passes those that only read on to the daemon.
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { type Reply, ReplySchema, RequestSchema } from "../silenced_pb";

/** Moves the token out of the address, where it could be copied or shown by accident. */
function takeToken(): string {
  const given = new URLSearchParams(location.search).get("token");
  if (given) {
    localStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname + location.hash);
  }
  return localStorage.getItem("token") ?? "";
}

const token = takeToken();
const headers = { Authorization: `Bearer ${token}` };

async function call(path: string, options: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, { ...options, headers });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

type Question = NonNullable<MessageInitShape<typeof RequestSchema>["body"]>;
type Kind = NonNullable<Reply["body"]["case"]>;
type Answer<K extends Kind> = Extract<Reply["body"], { case: K }>["value"];

export async function ask<K extends Kind>(
  project: string,
  body: Question,
  expected: K,
): Promise<Answer<K>> {
  const request = toBinary(RequestSchema, create(RequestSchema, { project, body }));
  const response = await call("query", { method: "POST", body: request });
  const reply = fromBinary(ReplySchema, new Uint8Array(await response.arrayBuffer()));
  if (reply.body.case !== expected) throw new Error("the daemon's reply does not fit the request");
  return reply.body.value as Answer<K>;
}

export async function fetchEdgeFile(project: string, format: string): Promise<Blob> {
  return (await call(`download?${new URLSearchParams({ project, format }).toString()}`)).blob();
}

export function openEvents(project: string): WebSocket {
  const query = new URLSearchParams({ project, token }).toString();
  const socket = new WebSocket(`ws://${location.host}/events?${query}`);
  socket.binaryType = "arraybuffer";
  return socket;
}

/** Whether a server is there and refuses the token. A WebSocket does not tell. */
export const tokenIsRefused = (): Promise<boolean> =>
  fetch("events", { headers }).then(
    (response) => response.status === 401,
    () => false,
  );

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
