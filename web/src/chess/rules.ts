// The rules, from chessops, in the API's terms: FEN, and UCI that is king-takes-rook only in Chess960.
import { Chess, castlingSide, normalizeMove } from "chessops/chess";
import { INITIAL_FEN, makeFen, parseFen } from "chessops/fen";
import { makeSanAndPlay, parseSan } from "chessops/san";
import type { Move } from "chessops/types";
import { kingCastlesTo, makeUci, parseUci } from "chessops/util";
import type { Api } from "../client";

export { INITIAL_FEN };
export type Side = Api["Side"];
export const SIDES = ["white", "black"] as const;

/** A move and the position that it leads to. */
export interface Step {
  uci: string;
  san: string;
  fen: string;
}

export function readPosition(fen: string): Chess | undefined {
  const position = parseFen(fen).chain((setup) => Chess.fromSetup(setup));
  return position.isOk ? position.value : undefined;
}

export function sideToMove(fen: string): Side {
  return fen.split(" ")[1] === "b" ? "black" : "white";
}

/** The side that an attribute names, if it names one. */
export function parseSide(text: string | null | undefined): Side | undefined {
  return SIDES.find((side) => side === text);
}

/** What makes two positions the same: a FEN without its move counters. */
export function positionKey(fen: string): string {
  return fen.split(" ").slice(0, 4).join(" ");
}

export function otherSide(side: Side): Side {
  return side === "white" ? "black" : "white";
}

function readMove(position: Chess, text: string): Move | undefined {
  const uci = parseUci(text);
  const move = uci ? normalizeMove(position, uci) : parseSan(position, text);
  return move && position.isLegal(move) ? move : undefined;
}

/** Plays a move in UCI or SAN, if it is legal. */
export function play(fen: string, text: string, chess960 = false): Step | undefined {
  const position = readPosition(fen);
  const move = position && readMove(position, text);
  if (!move) return undefined;
  const wing = chess960 ? undefined : castlingSide(position, move);
  const uci = makeUci(wing ? { ...move, to: kingCastlesTo(position.turn, wing) } : move);
  const san = makeSanAndPlay(position, move);
  return { uci, san, fen: makeFen(position.toSetup()) };
}

/** Plays the moves up to the first that is not legal. */
export function playMoves(fen: string, moves: string[], chess960 = false): Step[] {
  const steps: Step[] = [];
  for (const text of moves) {
    const step = play(steps.at(-1)?.fen ?? fen, text, chess960);
    if (!step) break;
    steps.push(step);
  }
  return steps;
}

/** The moves of an attribute, such as `e2e4 e7e5`. */
export function splitMoves(text: string | null): string[] {
  return text?.match(/[^\s,]+/g) ?? [];
}

export function joinMoves(steps: { uci: string }[]): string | null {
  return steps.map((step) => step.uci).join(" ") || null;
}
