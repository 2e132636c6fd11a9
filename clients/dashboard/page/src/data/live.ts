// Keeps the project list and one project's mirror current, through any outage. hub.h describes the
// frames.
import { fromBinary } from "@bufbuild/protobuf";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import { type Event, EventSchema, ReplySchema, type Status } from "../silenced_pb";
import { ask, openEvents, tokenIsRefused } from "./api";
import { Mirror } from "./mirror";

const RETRY_MILLISECONDS = 500;
const REPLY_FRAME = "R".charCodeAt(0);

export type Contact = "connecting" | "connected" | "daemon away" | "server away" | "token refused";

export class Live {
  contact: Contact = "connecting";
  /** Absent before the first list. */
  projects?: Status[];
  readonly mirror = new Mirror();
  private socket?: WebSocket;
  private closed = false;
  /** While a snapshot is on its way, the events that came meanwhile. */
  private backlog?: Event[];
  private stale = true;

  constructor(
    readonly project: string,
    private readonly changed: () => void,
  ) {}

  get status(): Status | undefined {
    return this.projects?.find((status) => status.project === this.project);
  }

  open(): void {
    if (this.closed) return;
    this.stale = true;
    this.socket = openEvents(this.project);
    this.socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
      this.receive(new Uint8Array(data));
    this.socket.onclose = () => void this.reopen();
  }

  close(): void {
    this.closed = true;
    this.socket?.close();
  }

  private async reopen(): Promise<void> {
    if (this.closed) return;
    this.contact = (await tokenIsRefused()) ? "token refused" : "server away";
    this.changed();
    if (this.contact === "server away") setTimeout(() => this.open(), RETRY_MILLISECONDS);
  }

  private receive(frame: Uint8Array): void {
    if (frame[0] === REPLY_FRAME) {
      const { body } = fromBinary(ReplySchema, frame.subarray(1));
      this.contact = body.case === "list" ? "connected" : "daemon away";
      if (body.case === "list") this.projects = body.value.projects;
    } else {
      this.take(fromBinary(EventSchema, frame.subarray(1)));
    }
    void this.catchUp();
    this.changed();
  }

  private take(event: Event): void {
    if (this.backlog) this.backlog.push(event);
    else if (!this.mirror.apply(event)) this.stale = true;
  }

  private async catchUp(): Promise<void> {
    if (!this.stale || this.backlog || this.closed || !this.status) return;
    const backlog: Event[] = (this.backlog = []);
    this.stale = false;
    let pause = 0;
    try {
      this.mirror.reset(await ask(this.project, { case: "snapshot", value: {} }, "snapshot"));
    } catch {
      this.stale = true;
      pause = RETRY_MILLISECONDS;
    }
    this.backlog = undefined;
    for (const event of backlog) this.take(event);
    this.changed();
    setTimeout(() => void this.catchUp(), pause);
  }
}

/** Renders at most once a frame, and so never in a hidden tab. */
export function useLive(project: string): Live {
  const [, setFrame] = useState(0);
  const live = useMemo(() => {
    let request = 0;
    return new Live(project, () => {
      cancelAnimationFrame(request);
      request = requestAnimationFrame(setFrame);
    });
  }, [project]);
  useLayoutEffect(() => {
    live.open();
    return () => live.close();
  }, [live]);
  return live;
}
