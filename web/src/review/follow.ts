import { type Api, KibitzError, type KibitzClient, answer } from "../client";
import { pause } from "../parts/requests";

export const PAGE_SIZE = 50;
const POLL_MS = 1_000;
/** A connection can die without a word. */
const PATIENCE_MS = 30_000;

export type FollowedReview = Api["Review"] & {
  /** The server has gone, and is being tried again. */
  isReconnecting?: boolean;
};

export function isFinished({ status }: Api["ReviewSummary"]): boolean {
  return status === "done" || status === "failed";
}

/** Reads one page of a review, and shows it again as its games finish. It outlasts a restart of the server. */
export async function followReview(
  client: KibitzClient,
  id: string,
  offset: number,
  signal: AbortSignal,
  show: (review: FollowedReview) => void,
): Promise<FollowedReview> {
  const read = (
    query: { offset?: number; limit: number; wait_ms?: number },
    signal: AbortSignal,
  ): Promise<Api["Review"]> => answer(client.GET("/v1/reviews/{id}", { params: { path: { id }, query }, signal }));
  let review: FollowedReview = await read({ offset, limit: PAGE_SIZE }, signal);
  while (!isFinished(review)) {
    show(review);
    // Finished games are large and do not change, so only the stretch that is still pending is read again.
    const [first, last] = [review.games.find(isPending), review.games.findLast(isPending)];
    const stretch = first && last ? { offset: first.index - 1, limit: last.index - first.index + 1 } : { limit: 0 };
    try {
      const news = await read(
        { ...stretch, wait_ms: POLL_MS },
        AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
      );
      const latest = (game: Api["GameEntry"]): Api["GameEntry"] =>
        news.games.find(({ index }) => index === game.index) ?? game;
      review = { ...news, games: review.games.map((game) => (isPending(game) ? latest(game) : game)) };
    } catch (error) {
      if (!(error instanceof KibitzError && error.isTransient)) throw error;
      review = { ...review, isReconnecting: true };
      await pause(POLL_MS, signal);
    }
  }
  return review;
}

function isPending(game: Api["GameEntry"]): boolean {
  return "pending" in game;
}
