// chess.com's Published-Data API: a list of the months that have games, and then one request for each month.
import { type Download, type DownloadOptions, type GameSelection, SiteError, siteFetch } from "./site";

interface ChessComGame {
  /** In seconds since 1970. */
  end_time: number;
  time_class: string;
  rules: string;
}

const DAY_MS = 86_400_000;

export async function downloadFromChessCom(
  { username, speeds, since, max, order }: GameSelection,
  options: DownloadOptions,
): Promise<Download> {
  const base = `https://api.chess.com/pub/player/${encodeURIComponent(username.toLowerCase())}/games`;
  const read = async <T>(path: string): Promise<T | undefined> =>
    (await siteFetch("chesscom", `${base}/${path}`, "application/json", options))?.json() as T | undefined;
  const list = await read<{ archives: string[] }>("archives");
  if (!list) throw new SiteError("unknownUser");

  // A day early, since the archives' months need not end at midnight in UTC.
  const firstMonth = new Date(since - DAY_MS).toISOString().slice(0, 7).replace("-", "/");
  const months = list.archives
    .flatMap((url) => /\d{4}\/\d\d$/.exec(url) ?? [])
    .filter((month) => month >= firstMonth)
    .toSorted();
  const timeClasses: string[] = speeds.map((speed) => (speed === "correspondence" ? "daily" : speed));
  const isWanted = ({ rules, time_class, end_time }: ChessComGame): boolean =>
    rules === "chess" && timeClasses.includes(time_class) && 1000 * end_time >= since;
  const direction = order === "newest" ? -1 : 1;

  let games: ChessComGame[] = [];
  for (const month of order === "newest" ? months.toReversed() : months) {
    if (games.length >= max) break;
    const wanted = (await read<{ games: ChessComGame[] }>(month))?.games.filter(isWanted) ?? [];
    games = [...games, ...wanted.toSorted((a, b) => direction * (a.end_time - b.end_time))].slice(0, max);
    options.onProgress({ count: games.length });
  }
  return {
    file: new Blob([JSON.stringify({ games })]),
    count: games.length,
    nextSince: Math.max(since, ...games.map(({ end_time }) => 1000 * end_time + 1)),
  };
}
