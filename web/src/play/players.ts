// Who plays a side: `person`, a rating such as `1400`, a model's name, or `player:ID` for an imitation of that player.
import { type PgnNodeData, defaultGame, extend, makePgn } from "chessops/pgn";
import { type Ending, result } from "../chess/ending";
import { SIDES, type Side, type Step } from "../chess/rules";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";

export const PERSON = "person";
export const DEFAULT_COMPUTER = "1400";
const MOVETIME_MS = 300;

export type Players = Record<Side, string>;

const isRating = (player: string): boolean => /^\d+$/.test(player);
const imitatedId = (player: string): string | undefined => /^player:(.+)$/s.exec(player)?.[1];

export function humanSides(players: Players): Side[] {
  return SIDES.filter((side) => players[side] === PERSON);
}

export function playerName({ t }: Translator, player: string): string {
  if (player === PERSON) return t("play.person");
  const name = imitatedId(player);
  if (name) return t("play.imitation", { name });
  return isRating(player) ? t("play.rated", { rating: player }) : player;
}

export function playRequest(player: string): Api["PlayRequest"] {
  const opponent = imitatedId(player);
  if (opponent) return { opponent };
  return isRating(player) ? { rating: Number(player) } : { model: player, movetime_ms: MOVETIME_MS };
}

export function writePgn(i18n: Translator, players: Players, steps: Step[], ending?: Ending): string {
  const game = defaultGame<PgnNodeData>(() => new Map([["Result", result(ending)]]));
  for (const [tag, player] of Object.entries({ White: players.white, Black: players.black })) {
    game.headers.set(tag, playerName(i18n, player));
    if (isRating(player)) game.headers.set(`${tag}Elo`, player);
  }
  extend(
    game.moves,
    steps.map(({ san }) => ({ san })),
  );
  return makePgn(game);
}
