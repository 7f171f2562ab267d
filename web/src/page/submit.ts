import { type KibitzClient, answer } from "../client";
import { href } from "./address";

/** Files go as their own bytes, so that the server can work out each one's encoding. */
export function asUpload(files: Blob[]): { body: { pgn: string }; bodySerializer: () => FormData } {
  const form = new FormData();
  for (const file of files) form.append("pgn", file);
  return { body: { pgn: "" }, bodySerializer: () => form };
}

/** The sending of games for review. However often it is tried, it makes one review, which it then opens. */
export function submission(
  client: KibitzClient,
  files: Blob[],
  player?: string,
  onAccepted?: () => void,
): (signal: AbortSignal) => Promise<void> {
  // randomUUID is missing from a page that is served without TLS.
  const header = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return async (signal) => {
    const call = player
      ? client.POST("/v1/players/{id}/games", { ...asUpload(files), params: { path: { id: player }, header }, signal })
      : client.POST("/v1/reviews", { ...asUpload(files), params: { header }, signal });
    location.hash = href("review", (await answer(call)).id);
    onAccepted?.();
    // It is under way until the next screen has replaced this one, so that a second click sends nothing.
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
  };
}

/** A file field's files. The field is emptied, so that the same file can be chosen again. */
export function takeFiles({ target }: Event): File[] {
  const field = target as HTMLInputElement;
  const files = [...(field.files ?? [])];
  field.value = "";
  return files;
}
