// Every screen's address: `#section/id/rest?query`. The query holds the attributes of the screen's element.
import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { StateChange } from "../parts/element";

export const SECTIONS = ["review", "players", "analyse", "play"] as const;
export type Section = (typeof SECTIONS)[number];

export interface Address {
  section: Section;
  id?: string;
  rest?: string;
  query: Record<string, string>;
}

/** A change to one of these is a new screen, which Back returns from. Any other replaces the address. */
const SCREEN_KEYS = ["view", "game", "mode", "name", "offset", "fen", "main"];
/** Browsers refuse to rewrite the address as fast as a held key repeats. */
const REWRITE_MS = 120;

export function href(section: Section, id?: string, rest?: string): string {
  return `#${[section, id, rest].flatMap((part) => (part ? encodeURIComponent(part) : [])).join("/")}`;
}

function read(hash: string): Address {
  const [, path = "", query] = /^#?([^?]*)(.*)$/s.exec(hash) ?? [];
  // Unlike decodeURIComponent, this does not throw on an address that was cut short.
  const [section, id, rest] = path.split("/").map((part) => new URLSearchParams(`part=${part}`).get("part") ?? "");
  const known = SECTIONS.find((name) => name === section);
  return known
    ? { section: known, id, rest, query: Object.fromEntries(new URLSearchParams(query)) }
    : { section: "review", query: {} };
}

function write({ section, id, rest, query }: Address): string {
  const search = new URLSearchParams(query).toString();
  return href(section, id, rest) + (search && `?${search}`);
}

/** Whether moves are dropped by more than a step back. That is a new screen too, so that Back undoes it. */
function replacesMoves(before = "", after = ""): boolean {
  return !after.startsWith(before) && !(after && before.startsWith(after));
}

const lastKey = (section = "page"): string => `kibitz.last.${section}`;

/** Where a section's link leads: for a board, to the game or position that was left there. */
export function sectionHref(section: Section): string {
  const isBoard = section === "analyse" || section === "play";
  return (isBoard && localStorage.getItem(lastKey(section))) || href(section);
}

export class Router implements ReactiveController {
  address = read("");
  private rewrite?: ReturnType<typeof setTimeout>;
  private lastRewrite = -Infinity;
  /** The address bar, as it was last read or written. */
  private written = "";

  constructor(private readonly host: ReactiveControllerHost) {
    host.addController(this);
    const bareSection = SECTIONS.find((section) => location.hash === href(section));
    const resumed = bareSection ? sectionHref(bareSection) : location.hash || localStorage.getItem(lastKey());
    if (resumed) history.replaceState(null, "", resumed);
    this.readAddress();
  }

  hostConnected(): void {
    addEventListener("hashchange", () => this.readAddress());
  }

  /** Keeps what the user changed in the address. */
  update(state: StateChange): void {
    const { query } = this.address;
    const entries = Object.entries({ ...query, ...state }).filter(([, value]) => value !== null && value !== false);
    const next = { ...this.address, query: Object.fromEntries(entries.map(([name, value]) => [name, String(value)])) };
    if (SCREEN_KEYS.some((key) => query[key] !== next.query[key]) || replacesMoves(query.moves, next.query.moves)) {
      this.writeAddress();
      history.pushState(null, "", write(next));
      this.written = location.hash;
    } else {
      clearTimeout(this.rewrite);
      this.rewrite = setTimeout(() => this.writeAddress(), this.lastRewrite + REWRITE_MS - performance.now());
    }
    this.address = next;
    this.remember();
  }

  private readAddress(): void {
    clearTimeout(this.rewrite);
    this.written = location.hash;
    this.address = read(location.hash);
    this.remember();
  }

  private writeAddress(): void {
    clearTimeout(this.rewrite);
    // A link has been followed, and its `hashchange` is yet to come.
    if (location.hash !== this.written) return;
    this.lastRewrite = performance.now();
    history.replaceState(null, "", write(this.address));
    this.written = location.hash;
  }

  private remember(): void {
    for (const key of [lastKey(), lastKey(this.address.section)]) localStorage.setItem(key, write(this.address));
    this.host.requestUpdate();
  }
}
