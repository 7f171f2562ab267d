import type { Api } from "../client";
import { type Step, play, sideToMove } from "./rules";

/** King, queen, rook, bishop and knight. Each language has its own five letters, in this order. */
export const ENGLISH_LETTERS = "KQRBN";

const GLYPHS: Partial<Record<Api["Label"], string>> = {
  brilliant: "!!",
  great: "!",
  inaccuracy: "?!",
  mistake: "?",
  blunder: "??",
};

export function glyph(label?: Api["Label"]): string {
  return (label && GLYPHS[label]) ?? "";
}

/** PGN's numeric annotation glyphs, from `$1` on, as print has them. */
const NAGS = [
  "!",
  "?",
  "!!",
  "??",
  "!?",
  "?!",
  "□",
  "",
  "",
  " =",
  " =",
  " =",
  " ∞",
  " ⩲",
  " ⩱",
  " ±",
  " ∓",
  " +−",
  " −+",
];

export function nagGlyph(nag: number): string {
  return NAGS[nag - 1] ?? "";
}

export function isFault({ label }: { label: Api["Label"] }): boolean {
  return glyph(label).startsWith("?");
}

export function changeLetters(san: string, from: string, to: string): string {
  return san.replace(/[A-Z]/g, (letter) => to[from.indexOf(letter)] ?? letter);
}

/** `12.` or `12…` for the move from `fen`. */
export function moveNumber(fen: string): string {
  return (fen.split(" ")[5] ?? "1") + (sideToMove(fen) === "white" ? "." : "…");
}

/** The ply of the move from `fen`, counted from 1 at the initial position. */
export function plyFrom(fen: string): number {
  return 2 * Number(fen.split(" ")[5] ?? 1) - (sideToMove(fen) === "white" ? 1 : 0);
}

/** Each move of a line from `fen`, with its number where print would have one. */
export function numbered(fen: string, moves: string[]): string[] {
  return moves.map((san, index) => {
    if (index === 0) return `${moveNumber(fen)} ${san}`;
    const ply = plyFrom(fen) + index;
    return ply % 2 === 1 ? `${(ply + 1) / 2}. ${san}` : san;
  });
}

export function score(value: Api["Score"] | null): string {
  if (!value) return "#";
  return "mate" in value ? `#${value.mate}` : (value.cp > 0 ? "+" : "") + (value.cp / 100).toFixed(2);
}

/** A move as a person types it. A small letter that names a file is a pawn's, so `bxc4` is never the bishop's. */
export function readTyped(fen: string, typed: string, letters: string, chess960: boolean): Step | undefined {
  const text = typed.replace(/^\s*\d+[.…]+|e\.p\.|[\s+#!?=-]/g, "");
  if (/^[0o]{2,3}$/i.test(text)) return play(fen, Array.from(text, () => "O").join("-"), chess960);
  const [, head = "", target, promotion = ""] = /^(.*)([a-h][1-8])([a-z])?$/i.exec(text) ?? [];
  if (!target) return undefined;
  const english = (letter: string): string => changeLetters(letter.toUpperCase(), letters, ENGLISH_LETTERS);
  const first = head.charAt(0);
  const isPiece = !/[a-h]/.test(first) && (letters + ENGLISH_LETTERS).includes(first.toUpperCase());
  const from = isPiece ? english(first) + head.slice(1).toLowerCase() : head.toLowerCase();
  // No pawn becomes a king, so here the king's letter in Spanish and French is the English rook's.
  const promoted = /r/i.test(promotion) ? promotion : english(promotion);
  return play(fen, from + (target + promoted).toLowerCase(), chess960);
}
