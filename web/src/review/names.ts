import type { Side } from "../chess/rules";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";

export function playerName({ t }: Translator, { tags }: Api["ReviewedGame"], side: Side): string {
  const name = side === "white" ? tags.White : tags.Black;
  return name && name !== "?" ? name : t(`side.${side}`);
}

export function pairing(i18n: Translator, game: Api["ReviewedGame"]): string {
  return `${playerName(i18n, game, "white")} – ${playerName(i18n, game, "black")}`;
}

export function gameResult({ tags }: Api["ReviewedGame"]): string {
  return tags.Result?.replace("*", "").replaceAll("1/2", "½") ?? "";
}
