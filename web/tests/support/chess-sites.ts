// A stand-in for the public APIs of Lichess and chess.com, written from their documentation.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";

export interface SiteGame {
  white: string;
  black: string;
  /** In SAN, without numbers. White wins, unless the game is still going on. */
  moves: string;
  daysAgo: number;
  speed?: string;
  variant?: string;
  isOngoing?: boolean;
}

const DAY_MS = 86_400_000;
const NOW = Date.now();
const time = ({ daysAgo }: SiteGame): number => 1000 * Math.floor((NOW - daysAgo * DAY_MS) / 1000);
const month = (game: SiteGame): string => new Date(time(game)).toISOString().slice(0, 7).replace("-", "/");

export class ChessSites {
  games: SiteGame[] = [];
  /** Statuses to answer the next requests with. */
  refusals: number[] = [];
  readonly requests: string[] = [];
  mostAtOnce = 0;
  private running = 0;
  private readonly server = createServer((request, response) => {
    const url = new URL(`https:/${request.url}`);
    this.requests.push(url.host + url.pathname);
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.running);
    const body = url.host === "lichess.org" ? this.lichess(url, request.headers.accept) : this.chessCom(url);
    const status = this.refusals.shift() ?? (body === undefined ? 404 : 200);
    // Slow enough for requests that were made together to overlap.
    setTimeout(() => {
      this.running--;
      response.writeHead(status, { "Access-Control-Allow-Origin": "*" }).end(status === 200 ? body : "{}");
    }, 30);
  });

  /** The page's requests to the two sites come here instead, with the site's name at the start of their path. */
  async open(page: Page): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    await page.context().addInitScript(
      (port) => {
        const fetch = window.fetch.bind(window);
        window.fetch = (input, init) =>
          fetch(typeof input === "string" ? input.replace("https://", `http://127.0.0.1:${port}/`) : input, init);
      },
      (this.server.address() as AddressInfo).port,
    );
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private gamesOf(username = ""): SiteGame[] {
    return this.games.filter(({ white, black }) => [white, black].some((name) => name.toLowerCase() === username));
  }

  private lichess({ pathname, searchParams: query }: URL, accept?: string): string | undefined {
    const own = this.gamesOf(/^\/api\/games\/user\/([\w-]+)$/.exec(pathname)?.[1]?.toLowerCase());
    if (own.length === 0 || accept !== "application/x-ndjson") return undefined;
    const direction = query.get("sort") === "dateAsc" ? 1 : -1;
    const record = (game: SiteGame): object => ({
      id: `game${String(this.games.indexOf(game)).padStart(4, "0")}`,
      rated: true,
      variant: "standard",
      speed: game.speed ?? "rapid",
      createdAt: time(game),
      status: game.isOngoing ? "started" : "resign",
      winner: game.isOngoing ? undefined : "white",
      players: {
        white: { user: { name: game.white }, rating: 1200 },
        black: { user: { name: game.black }, rating: 1200 },
      },
      moves: game.moves,
      clock: { initial: 600, increment: 0 },
      clocks:
        query.get("clocks") === "true"
          ? game.moves.split(" ").map((_, ply) => 60_000 - 300 * Math.floor(ply / 2))
          : undefined,
    });
    return own
      .filter(
        (game) => time(game) >= Number(query.get("since")) && (!game.isOngoing || query.get("ongoing") === "true"),
      )
      .filter(({ variant, speed = "rapid" }) =>
        query
          .get("perfType")
          ?.split(",")
          .includes(variant ?? speed),
      )
      .toSorted((a, b) => direction * (time(a) - time(b)))
      .slice(0, Number(query.get("max")))
      .map((game) => `${JSON.stringify(record(game))}\n`)
      .join("");
  }

  /** Its addresses have the name in small letters. */
  private chessCom({ pathname }: URL): string | undefined {
    const [, username, path] = /^\/pub\/player\/([\w-]+)\/games\/(.*)$/.exec(pathname) ?? [];
    const own = this.gamesOf(username).toSorted((a, b) => time(a) - time(b));
    if (own.length === 0) return undefined;
    const archives = [...new Set(own.map(month))].map(
      (name) => `https://api.chess.com/pub/player/${username}/games/${name}`,
    );
    const record = (game: SiteGame): object => ({
      url: `https://www.chess.com/game/live/${this.games.indexOf(game)}`,
      pgn: `[White "${game.white}"]\n[Black "${game.black}"]\n[Result "1-0"]\n\n${game.moves} 1-0\n`,
      end_time: time(game) / 1000,
      time_control: "600",
      time_class: game.speed ?? "rapid",
      rules: game.variant ?? "chess",
      white: { username: game.white, rating: 900, result: "win" },
      black: { username: game.black, rating: 900, result: "resigned" },
    });
    return JSON.stringify(
      path === "archives" ? { archives } : { games: own.filter((game) => month(game) === path).map(record) },
    );
  }
}
