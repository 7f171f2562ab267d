import type { StateChange } from "./component";

/** An element's attributes as a query, without those that are unset. */
export function toQuery(state: StateChange): Record<string, string> {
  const entries = Object.entries(state).filter(([, value]) => value !== null && value !== false);
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

export function withQuery(href: string, state: StateChange): string {
  const query = new URLSearchParams(toQuery(state)).toString();
  return query ? href + (href.includes("?") ? "&" : "?") + query : href;
}
