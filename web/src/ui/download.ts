import { answer } from "../client";

/** Saves the answer to a call that was made with `parseAs: "blob"`. */
export async function download(name: string, call: Parameters<typeof answer<Blob>>[0]): Promise<void> {
  // An empty answer has no body to parse.
  const href = URL.createObjectURL((await answer(call)) ?? new Blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
