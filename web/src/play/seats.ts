// Who plays a side: `person`, a rating such as `1400`, or a model's name.
import { makePgn, type PgnNodeData, defaultGame, extend } from "chessops/pgn";
import { type Ending, result } from "../chess/ending";
import type { Side, Step } from "../chess/rules";
import type { Api } from "../client";
import type { Words } from "../language/words";

export const PERSON = "person";
export const RATINGS = ["800", "1000", "1200", "1400", "1600", "1800", "2000", "2200", "2400"];
const MOVETIME_MS = 300;

export type Seats = Record<Side, string>;

const isRating = (seat: string): boolean => /^\d+$/.test(seat);

export function seatName({ say }: Words, seat: string): string {
  if (seat === PERSON) return say("play.person");
  return isRating(seat) ? say("play.rated", { rating: seat }) : seat;
}

export function opponent(seat: string): Api["PlayRequest"] {
  return isRating(seat) ? { rating: Number(seat) } : { model: seat, movetime_ms: MOVETIME_MS };
}

export function writePgn(words: Words, seats: Seats, steps: Step[], ending?: Ending): string {
  const game = defaultGame<PgnNodeData>(() => new Map([["Result", result(ending)]]));
  for (const [tag, seat] of Object.entries({ White: seats.white, Black: seats.black })) {
    game.headers.set(tag, seatName(words, seat));
    if (isRating(seat)) game.headers.set(`${tag}Elo`, seat);
  }
  extend(
    game.moves,
    steps.map(({ san }) => ({ san })),
  );
  return makePgn(game);
}
