// https://lichess.org/api#tag/Games/operation/apiGamesUser: one request, which streams a game a line.
import { iterate } from "../../client";
import { type Download, type DownloadOptions, type GameSelection, SiteError, siteFetch } from "./site";

interface LichessGame {
  createdAt: number;
  status: string;
}

/** The API refuses an earlier `since`. */
const EARLIEST = 1_356_998_400_070;
const ONGOING = ["created", "started"];

export async function downloadFromLichess(
  { username, speeds, since, max, order }: GameSelection,
  options: DownloadOptions,
): Promise<Download> {
  const query = new URLSearchParams({
    since: `${Math.max(since, EARLIEST)}`,
    max: `${max}`,
    perfType: speeds.flatMap((speed) => (speed === "bullet" ? ["ultraBullet", speed] : speed)).join(),
    sort: order === "newest" ? "dateDesc" : "dateAsc",
    clocks: "true",
    ongoing: "true",
  });
  const url = `https://lichess.org/api/games/user/${encodeURIComponent(username)}?${query}`;
  const response = await siteFetch("lichess", url, "application/x-ndjson", options);
  if (!response) throw new SiteError("unknownUser");

  let text = "";
  for await (const chunk of iterate(response.body?.pipeThrough(new TextDecoderStream()))) {
    text += chunk;
    options.onProgress({ count: text.split("\n").length - 1 });
  }
  const games = text.split("\n").flatMap((line) => (line.trim() ? (JSON.parse(line) as LichessGame) : []));
  // A game in progress is never sent for review. `since` goes by a game's start, so the next download must reach back to it.
  const finished = games.filter(({ status }) => !ONGOING.includes(status));
  const ongoingStarts = games.filter(({ status }) => ONGOING.includes(status)).map(({ createdAt }) => createdAt);
  return {
    file: new Blob(finished.map((game) => `${JSON.stringify(game)}\n`)),
    count: finished.length,
    nextSince: Math.min(Math.max(since, ...finished.map(({ createdAt }) => createdAt + 1)), ...ongoingStarts),
  };
}
