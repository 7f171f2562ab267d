import type { paths } from "../client";

export type ExerciseQuery = NonNullable<paths["/v1/players/{id}/exercises"]["get"]["parameters"]["query"]>;

/** A `filter` attribute, such as a priority's `exercises_query`. The server checks it, and names what is wrong. */
export function parseFilter(filter: string | null): ExerciseQuery {
  return Object.fromEntries(new URLSearchParams(filter ?? ""));
}
