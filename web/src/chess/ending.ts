import { type Side, type Step, positionKey, readPosition } from "./rules";

export interface Ending {
  cause: "checkmate" | "stalemate" | "insufficient_material" | "repetition" | "fifty_moves" | "resignation";
  winner?: Side;
}

export interface GameStatus {
  /** What has ended the game, whatever the players want. */
  ending?: Ending;
  /** The draw that a player may claim. */
  claim?: Ending;
}

/** By FIDE's laws: three times or fifty moves allow a claim, and five times or seventy-five end the game. */
export function gameStatus(start: string, steps: Step[]): GameStatus {
  const fen = steps.at(-1)?.fen ?? start;
  const position = readPosition(fen);
  if (!position) return {};
  if (position.isCheckmate()) return { ending: { cause: "checkmate", winner: position.outcome()?.winner } };
  if (position.isStalemate()) return { ending: { cause: "stalemate" } };
  if (position.isInsufficientMaterial()) return { ending: { cause: "insufficient_material" } };
  const seen = [start, ...steps.map((step) => step.fen)].map(positionKey);
  const times = seen.filter((earlier) => earlier === positionKey(fen)).length;
  const draw = (repetitions: number, moves: number): Ending | undefined => {
    if (times >= repetitions) return { cause: "repetition" };
    return position.halfmoves >= 2 * moves ? { cause: "fifty_moves" } : undefined;
  };
  return { ending: draw(5, 75), claim: draw(3, 50) };
}

export function result(ending?: Ending): string {
  if (!ending) return "*";
  return ending.winner ? { white: "1-0", black: "0-1" }[ending.winner] : "1/2-1/2";
}
