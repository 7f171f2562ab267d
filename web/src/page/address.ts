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
  return known ? { section: known, id, rest, query: Object.fromEntries(new URLSearchParams(query)) } : { section: "review", query: {} };
}

function write({ section, id, rest, query }: Address): string {
  const search = new URLSearchParams(query).toString();
  return href(section, id, rest) + (search && `?${search}`);
}

const lastKey = (section = "page"): string => `kibitz.last.${section}`;

/** Where a section's link leads: for a board, to the game or position that was left there. */
export function sectionHref(section: Section): string {
  const isBoard = section === "analyse" || section === "play";
  return (isBoard && localStorage.getItem(lastKey(section))) || href(section);
}

export class Router implements ReactiveController {
  address: Address;
  private rewrite?: ReturnType<typeof setTimeout>;
  private lastRewrite = -Infinity;

  constructor(private readonly host: ReactiveControllerHost) {
    host.addController(this);
    const bareSection = SECTIONS.find((section) => location.hash === href(section));
    const resumed = bareSection ? sectionHref(bareSection) : location.hash || localStorage.getItem(lastKey());
    if (resumed) history.replaceState(null, "", resumed);
    this.address = read(location.hash);
    this.remember();
  }

  hostConnected(): void {
    addEventListener("hashchange", () => {
      clearTimeout(this.rewrite);
      this.address = read(location.hash);
      this.remember();
    });
  }

  /** Keeps what the user changed in the address. */
  update(state: StateChange): void {
    const { query } = this.address;
    const entries = Object.entries({ ...query, ...state }).filter(([, value]) => value !== null && value !== false);
    const next = { ...this.address, query: Object.fromEntries(entries.map(([name, value]) => [name, String(value)])) };
    // Starting afresh is a new screen too, so that Back undoes it.
    const isNewScreen = SCREEN_KEYS.some((key) => query[key] !== next.query[key]) || (query.moves && !next.query.moves);
    if (isNewScreen) {
      this.writeAddress();
      history.pushState(null, "", write(next));
    } else {
      clearTimeout(this.rewrite);
      this.rewrite = setTimeout(() => this.writeAddress(), this.lastRewrite + REWRITE_MS - performance.now());
    }
    this.address = next;
    this.remember();
  }

  private writeAddress(): void {
    clearTimeout(this.rewrite);
    this.lastRewrite = performance.now();
    history.replaceState(null, "", write(this.address));
  }

  private remember(): void {
    for (const key of [lastKey(), lastKey(this.address.section)]) localStorage.setItem(key, write(this.address));
    this.host.requestUpdate();
  }
}
