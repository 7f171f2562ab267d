import { type Api, KibitzError, type KibitzClient, answer } from "../client";
import { sleep } from "../sleep";

export const GAMES_PER_PAGE = 50;
const POLL_MS = 1_000;
/** A connection can die without a word. */
const POLL_TIMEOUT_MS = 30_000;

export type PolledReview = Api["Review"] & {
  /** The server has gone, and is being tried again. */
  isReconnecting?: boolean;
};

export function isFinished({ status }: Api["ReviewSummary"]): boolean {
  return status === "done" || status === "failed";
}

/** Reads one page of a review, and reports it again as its games finish. It outlasts a restart of the server. */
export async function pollReview(
  client: KibitzClient,
  id: string,
  offset: number,
  signal: AbortSignal,
  onProgress: (review: PolledReview) => void,
): Promise<PolledReview> {
  const read = (
    query: { offset?: number; limit: number; wait_ms?: number },
    signal: AbortSignal,
  ): Promise<Api["Review"]> => answer(client.GET("/v1/reviews/{id}", { params: { path: { id }, query }, signal }));
  let review: PolledReview = await read({ offset, limit: GAMES_PER_PAGE }, signal);
  while (!isFinished(review)) {
    onProgress(review);
    // Finished games are large and do not change, so only the range that is still pending is read again.
    const [first, last] = [review.games.find(isPending), review.games.findLast(isPending)];
    const range = first && last ? { offset: first.index - 1, limit: last.index - first.index + 1 } : { limit: 0 };
    try {
      const update = await read(
        { ...range, wait_ms: POLL_MS },
        AbortSignal.any([signal, AbortSignal.timeout(POLL_TIMEOUT_MS)]),
      );
      const latest = (game: Api["GameEntry"]): Api["GameEntry"] =>
        update.games.find(({ index }) => index === game.index) ?? game;
      review = { ...update, games: review.games.map((game) => (isPending(game) ? latest(game) : game)) };
    } catch (error) {
      if (!(error instanceof KibitzError && error.isTransient)) throw error;
      review = { ...review, isReconnecting: true };
      await sleep(POLL_MS, signal);
    }
  }
  return review;
}

function isPending(game: Api["GameEntry"]): boolean {
  return "pending" in game;
}
