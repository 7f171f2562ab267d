import { type Api, type KibitzClient, answer, hasStatus } from "../client";
import { loadText, saveText } from "../storage";
import { withQuery } from "../ui/href";
import { href, navigate } from "./router";

export interface Destination {
  /** The player whose history the games join. */
  player?: string;
  /** `false` stores a player's games for the opening tree alone, and waits until they are there. */
  review?: boolean;
}

const STORING_WAIT_MS = 60_000;

/** Files go as their own bytes, so that the server can work out each one's encoding. */
export function asUpload(files: Blob[]): { body: { pgn: string }; bodySerializer: () => FormData } {
  const form = new FormData();
  for (const file of files) form.append("pgn", file);
  return { body: { pgn: "" }, bodySerializer: () => form };
}

/**
 * Sends games for review. The idempotency key is kept until an answer has come, so the same games make one review
 * however they are sent again: by Retry, by the form's own button, or after a reload.
 */
export async function submitGames(
  client: KibitzClient,
  files: Blob[],
  { player, review }: Destination,
  signal: AbortSignal,
): Promise<Api["Review"]> {
  const storageKey = `idempotency.${player ?? ""}`;
  const send = async (key: string): Promise<Api["Review"]> => {
    saveText("sessionStorage", storageKey, key);
    const header = { "Idempotency-Key": key };
    const query = review === false ? { review, wait_ms: STORING_WAIT_MS } : {};
    const accepted = await answer(
      player
        ? client.POST("/v1/players/{id}/games", {
            ...asUpload(files),
            params: { path: { id: player }, header, query },
            signal,
          })
        : client.POST("/v1/reviews", { ...asUpload(files), params: { header }, signal }),
    );
    saveText("sessionStorage", storageKey, null);
    return accepted;
  };
  // randomUUID is missing from a page that is served without TLS.
  const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    return await send(loadText("sessionStorage", storageKey) ?? newKey());
  } catch (error) {
    // The kept key belongs to other games, whose answer was lost.
    if (hasStatus(error, 409)) return send(newKey());
    throw error;
  }
}

/** Opens a review that `from` has sent, unless the user has gone elsewhere meanwhile. */
export async function openReview(from: Element, { id }: Api["Review"], name: string | null = null): Promise<void> {
  if (from.isConnected) await navigate(withQuery(href("review", id), { name }));
}
