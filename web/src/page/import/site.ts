// What the importers for Lichess and chess.com have in common. The browser calls those sites itself.
import type { Api } from "../../client";
import { sleep } from "../../sleep";

export const SITE_NAMES = { lichess: "Lichess", chesscom: "Chess.com" };
export type Site = keyof typeof SITE_NAMES;

export interface GameSelection {
  site: Site;
  username: string;
  speeds: Api["Speed"][];
  /** In milliseconds since 1970. */
  since: number;
  max: number;
  /** Which games to take when there are more than `max`. */
  order: "newest" | "oldest";
}

export interface Download {
  /** In the site's own format, which the server reads. */
  file: Blob;
  count: number;
  /** The `since` of the next download that misses no game. */
  nextSince: number;
}

export type DownloadProgress = { count: number } | { retryAt: number };

export interface DownloadOptions {
  signal: AbortSignal;
  onProgress: (progress: DownloadProgress) => void;
}

export class SiteError extends Error {
  override readonly name = "SiteError";

  constructor(readonly reason: "unknownUser" | "rateLimited" | "unreachable") {
    super(reason);
  }
}

/** Lichess asks for a full minute after a 429, and chess.com names no time. */
const RATE_LIMIT_WAIT_MS = 60_000;
const MAX_TRIES = 3;

/** It outlasts a download, so that cancelling and starting again does not cut the wait short. */
const blockedUntil: Record<Site, number> = { lichess: 0, chesscom: 0 };

/** A GET that waits out a 429. It gives `undefined` for what does not exist. */
export async function siteFetch(
  site: Site,
  url: string,
  accept: string,
  { signal, onProgress }: DownloadOptions,
): Promise<Response | undefined> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const retryAt = blockedUntil[site];
    if (retryAt > Date.now()) {
      onProgress({ retryAt });
      await sleep(retryAt - Date.now(), signal);
    }
    const response = await fetch(url, {
      headers: { Accept: accept },
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal,
    });
    if (response.ok) return response;
    if (response.status === 404 || response.status === 410) return undefined;
    if (response.status !== 429) throw new SiteError("unreachable");
    blockedUntil[site] = Date.now() + RATE_LIMIT_WAIT_MS;
  }
  throw new SiteError("rateLimited");
}
