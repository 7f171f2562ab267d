// The lines on the analysis board, read from its attributes and written back to them.
import { INITIAL_FEN, type Step, joinMoves, playMoves, readPosition, splitMoves } from "../chess/rules";
import {
  type MoveTree,
  addLine,
  buildTree,
  fromParsedMoves,
  hasLine,
  isAnnotated,
  mainLine,
  readGame,
  writeTree,
} from "../chess/tree";
import type { StateChange } from "../ui/component";
import type { Setup } from "../ui/position-source";

interface StudyAttributes extends Record<"fen" | "moves" | "main" | "pgn", string | null> {
  chess960: boolean;
}

export interface Study {
  start: string;
  /** Every line that is known: those of `pgn`, `main` and `moves`. */
  tree: MoveTree;
  /** The line in the list of moves. */
  steps: Step[];
  badFen?: string;
  illegalMove?: string;
}

export function readStudy({ fen, moves, main, pgn, chess960 }: StudyAttributes): Study {
  const game = readGame(pgn);
  const start = fen ?? game.headers.get("FEN") ?? INITIAL_FEN;
  if (!readPosition(start))
    return { start: INITIAL_FEN, tree: buildTree(readGame(null), INITIAL_FEN, false), steps: [], badFen: start };
  const tree = buildTree(game, start, chess960);
  addLine(tree, playMoves(start, splitMoves(main), chess960));
  const given = splitMoves(moves);
  const steps = given.length > 0 ? playMoves(start, given, chess960) : mainLine(tree);
  addLine(tree, steps);
  const illegalMove = given[steps.length] ?? [...tree.mainline()].find(({ step }) => !step)?.san;
  return { start, tree, steps, illegalMove };
}

/** Whether `fen` and `moves` are a line of `pgn`. */
export function followsPgn({ fen, moves, pgn, chess960 }: StudyAttributes): boolean {
  const [game, start] = [readGame(pgn), fen ?? INITIAL_FEN];
  if (!moves || start !== (game.headers.get("FEN") ?? INITIAL_FEN)) return false;
  return hasLine(buildTree(game, start, chess960), playMoves(start, splitMoves(moves), chess960));
}

/** The attributes that list `line`, and that keep all the other lines. */
export function lineAttributes({ tree, start }: Study, line: Step[]): StateChange {
  const [moves, main] = [joinMoves(line), joinMoves(mainLine(tree))];
  return { moves, main: main === moves ? null : main, pgn: isAnnotated(tree) ? writeTree(tree, start) : null };
}

export function setupAttributes({ fen, chess960, moves }: Pick<Setup, "fen" | "chess960" | "moves">): StateChange {
  const tree = buildTree({ moves: fromParsedMoves(moves) }, fen, chess960);
  const pgn = isAnnotated(tree) ? writeTree(tree, fen) : null;
  return { fen: fen === INITIAL_FEN ? null : fen, chess960, moves: joinMoves(moves), main: null, pgn, ply: null };
}
