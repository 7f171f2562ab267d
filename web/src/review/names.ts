import type { Side } from "../chess/rules";
import type { Api } from "../client";
import type { Words } from "../language/words";

export function playerName({ say }: Words, { tags }: Api["ReviewedGame"], side: Side): string {
  const name = side === "white" ? tags.White : tags.Black;
  return name && name !== "?" ? name : say(`side.${side}`);
}

export function pairing(words: Words, game: Api["ReviewedGame"]): string {
  return `${playerName(words, game, "white")} – ${playerName(words, game, "black")}`;
}

export function gameResult({ tags }: Api["ReviewedGame"]): string {
  return tags.Result?.replace("*", "").replaceAll("1/2", "½") ?? "";
}
