import type { Query } from "../data/query";
import { sentence } from "../format";

/** Stands in for an answer that has not come. */
export const Pending = ({ query }: { query: Query<unknown> }) => (
  <p class={query.error ? "pending" : "pending patient"} role="status">
    {query.error ? sentence(query.error) : "Asking the daemon…"}
  </p>
);
