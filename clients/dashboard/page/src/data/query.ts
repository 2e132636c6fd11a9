import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { messageOf } from "./api";

const PAUSE_MILLISECONDS = 1000;
// The pause after an answer is also this many times what it took, so that open pages leave the
// daemon most of its time.
const PAUSE_PER_WAIT = 5;
const LONGEST_PAUSE_MILLISECONDS = 10_000;

/** Empty while the first answer is on its way. */
export interface Query<T> {
  value?: T;
  error?: string;
}

/**
 * The answer to the question that `subject` names; an empty subject asks nothing. When `version`
 * changes it is asked again, after a pause, and the last answer stands meanwhile. Nothing is
 * asked while the version is empty.
 */
export function useQuery<T>(
  subject: string,
  version: string,
  question: () => Promise<T>,
): Query<T> {
  const [answer, setAnswer] = useState<Query<T> & { subject: string }>();
  const askAgain = useRef<() => void>();

  useLayoutEffect(() => {
    const state = { wanted: subject !== "", busy: false, due: false };
    const run = async () => {
      state.due = state.busy;
      if (state.busy || !state.wanted) return;
      state.busy = true;
      const start = performance.now();
      const result = await question().then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (askAgain.current === again) setAnswer({ subject, ...result });
      const pause = Math.max(PAUSE_MILLISECONDS, PAUSE_PER_WAIT * (performance.now() - start));
      setTimeout(
        () => {
          state.busy = false;
          if (state.due) again();
        },
        Math.min(pause, LONGEST_PAUSE_MILLISECONDS),
      );
    };
    const again = () => void run();
    askAgain.current = again;
    return () => {
      state.wanted = false;
    };
  }, [subject]);
  useLayoutEffect(() => {
    if (version) askAgain.current?.();
  }, [subject, version]);

  return answer?.subject === subject ? answer : {};
}
