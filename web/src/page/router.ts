// Every screen's address: `#section/id/rest?query`. The query holds the attributes of the screen's element.
import type { ReactiveController, ReactiveControllerHost } from "lit";
import { loadText, saveText } from "../storage";
import type { StateChange } from "../ui/component";
import { toQuery, withQuery } from "../ui/href";

export const SECTIONS = ["review", "players", "analyse", "play"] as const;
export type Section = (typeof SECTIONS)[number];

export interface Route {
  section: Section;
  id?: string;
  rest?: string;
  query: Record<string, string>;
}

/** The sections whose link leads back to the game or position that was left there. */
const BOARDS: Section[] = ["analyse", "play"];
/** A change to one of these is a new screen, which Back returns from. Any other replaces the address. */
const SCREEN_KEYS = ["view", "game", "mode", "name", "offset", "fen", "main", "pgn", "group", "opponent"];
/** These change only how a board's work is looked at. */
const VIEWPOINT_KEYS = ["ply", "side", "rating"];
/** Browsers refuse to rewrite the address as fast as a held key repeats. */
const REWRITE_MS = 120;

export function href(section: Section, id?: string, rest?: string): string {
  return `#${[section, id, rest].flatMap((part) => (part ? encodeURIComponent(part) : [])).join("/")}`;
}

/** It settles once the screen has changed, so that the action that led here cannot be started twice. */
export async function navigate(hash: string): Promise<void> {
  const before = location.hash;
  location.hash = hash;
  if (location.hash !== before) await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
}

function parse(hash: string): Route {
  const [, path = "", query] = /^#?([^?]*)(.*)$/s.exec(hash) ?? [];
  // Unlike decodeURIComponent, this does not throw on an address that was cut short.
  const [section, id, rest] = path.split("/").map((part) => new URLSearchParams(`part=${part}`).get("part") ?? "");
  const known = SECTIONS.find((name) => name === section);
  const filled = [...new URLSearchParams(query)].filter(([name, value]) => value || name === "chess960");
  return known ? { section: known, id, rest, query: Object.fromEntries(filled) } : { section: "review", query: {} };
}

function format({ section, id, rest, query }: Route): string {
  return withQuery(href(section, id, rest), query);
}

function isSameWork({ query: first }: Route, { query: second }: Route): boolean {
  return Object.keys({ ...first, ...second }).every(
    (key) => VIEWPOINT_KEYS.includes(key) || first[key] === second[key],
  );
}

/** Where a section's link leads. Each tab has its own boards. */
export function sectionHref(section: Section): string {
  return loadText("sessionStorage", `board.${section}`) || href(section);
}

/** The copy that outlasts the tab is only where a new tab starts. */
function saveBoard(route: Route): void {
  for (const area of ["sessionStorage", "localStorage"] as const)
    saveText(area, `board.${route.section}`, format(route));
}

export class Router implements ReactiveController {
  route = parse("");
  private rewrite?: ReturnType<typeof setTimeout>;
  private lastRewrite = -Infinity;
  /** The address bar, as it was last read or written. */
  private written = "";

  constructor(private readonly host: ReactiveControllerHost) {
    host.addController(this);
    const opened = location.hash || (loadText("localStorage", "lastScreen") ?? "");
    for (const section of BOARDS) {
      const key = `board.${section}`;
      const own = opened.startsWith(`${href(section)}?`) ? opened : loadText("localStorage", key);
      if (loadText("sessionStorage", key) === null) saveText("sessionStorage", key, own ?? href(section));
    }
    const bareSection = SECTIONS.find((section) => opened === href(section));
    if (opened) history.replaceState(null, "", bareSection ? sectionHref(bareSection) : opened);
    this.readAddress();
  }

  hostConnected(): void {
    addEventListener("hashchange", () => this.readAddress());
  }

  /** Keeps what the user changed in the address. */
  update(state: StateChange): void {
    const { route: previous } = this;
    const next = { ...previous, query: toQuery({ ...previous.query, ...state }) };
    const dropsMoves = !(next.query.moves ?? "").startsWith(previous.query.moves ?? "");
    if (dropsMoves || SCREEN_KEYS.some((key) => previous.query[key] !== next.query[key])) {
      this.writeAddress();
      history.pushState(null, "", format(next));
      this.written = location.hash;
    } else {
      clearTimeout(this.rewrite);
      this.rewrite = setTimeout(() => this.writeAddress(), this.lastRewrite + REWRITE_MS - performance.now());
    }
    // Looking at an older state, as after Back, does not replace the saved work. Working on it does.
    const isSavedWork = isSameWork(previous, parse(sectionHref(next.section)));
    if (BOARDS.includes(next.section) && (isSavedWork || !isSameWork(previous, next))) saveBoard(next);
    this.show(next);
  }

  private readAddress(): void {
    clearTimeout(this.rewrite);
    this.written = location.hash;
    const route = parse(location.hash);
    const { section } = route;
    if (BOARDS.includes(section) && sectionHref(section) === href(section))
      saveText("sessionStorage", `board.${section}`, format(route));
    if (href(section, route.id, route.rest) !== href(this.route.section, this.route.id, this.route.rest))
      scrollTo(0, 0);
    this.show(route);
  }

  private writeAddress(): void {
    clearTimeout(this.rewrite);
    // A link has been followed, and its `hashchange` is yet to come.
    if (location.hash !== this.written) return;
    this.lastRewrite = performance.now();
    history.replaceState(null, "", format(this.route));
    this.written = location.hash;
  }

  private show(route: Route): void {
    this.route = route;
    saveText("localStorage", "lastScreen", format(route));
    this.host.requestUpdate();
  }
}
