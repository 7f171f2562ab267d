// What runs without a browser: the rules, typed moves, the catalogues and the module's size.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { standing } from "../src/chess/ending";
import { readTyped } from "../src/chess/notation";
import { INITIAL_FEN, play, splitMoves, walk } from "../src/chess/rules";
import { CATALOGUES, type Phrase } from "../src/language/words";

const after = (moves: string): string => walk(INITIAL_FEN, splitMoves(moves)).at(-1)?.fen ?? INITIAL_FEN;
const CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";
const PROMOTION = "8/P6k/8/8/8/8/8/K7 w - - 0 1";

test("a typed move is read as a person means it", () => {
  const cases: [fen: string, typed: string, san?: string, letters?: string][] = [
    [INITIAL_FEN, "Ngf3", "Nf3"],
    [INITIAL_FEN, "1. nf3!", "Nf3"],
    [INITIAL_FEN, "Ng1-f3", "Nf3"],
    [INITIAL_FEN, "b1c3", "Nc3"],
    [INITIAL_FEN, "E4", "e4"],
    [INITIAL_FEN, "B4", "b4"],
    [INITIAL_FEN, "Sf3", "Nf3", "KDTLS"],
    [INITIAL_FEN, "C4", "c4", "RDTFC"],
    [INITIAL_FEN, "e5"],
    [after("e4 e5"), "bxc4"],
    [after("e4 e5"), "Bc4", "Bc4"],
    [after("e4 e5"), "Re2", "Ke2", "RDTFC"],
    [after("e4 a6 e5 d5"), "exd6 e.p.", "exd6"],
    [after("Nf3 a6 d4 a5"), "Nd2"],
    [CASTLING, "0-0", "O-O"],
    [CASTLING, "o-o-o", "O-O-O"],
    [PROMOTION, "a8=N", "a8=N"],
    [PROMOTION, "a7a8r", "a8=R"],
    [PROMOTION, "a7a8r", "a8=R", "RDTFC"],
    [PROMOTION, "a8D", "a8=Q", "KDTLS"],
    [PROMOTION, "a8"],
  ];
  for (const [fen, typed, san, letters = "KQRBN"] of cases)
    expect(readTyped(fen, typed, letters, false)?.san, typed).toBe(san);
});

test("castling is king-takes-rook only in Chess960", () => {
  expect(play(CASTLING, "e1h1")?.uci).toBe("e1g1");
  expect(play(CASTLING, "O-O", true)?.uci).toBe("e1h1");
});

test("a draw may be claimed at the third time and the fiftieth move, and the fifth time ends the game", () => {
  const shuffled = (times: number): unknown =>
    standing(INITIAL_FEN, walk(INITIAL_FEN, splitMoves("Nf3 Nf6 Ng1 Ng8 ".repeat(times))));
  const repetition = { cause: "repetition" };
  expect([1, 2, 4].map(shuffled)).toEqual([{}, { claim: repetition }, { claim: repetition, ending: repetition }]);
  expect(standing("8/7k/8/8/8/8/R7/K7 w - - 100 90", [])).toEqual({ claim: { cause: "fifty_moves" } });
});

test("every translation has the blanks of its English phrase", () => {
  const blanks = (text: string): string[] => (text.match(/\{\w+\}/g) ?? []).toSorted();
  for (const [language, catalogue] of Object.entries(CATALOGUES)) {
    const differing = Object.entries(CATALOGUES.en).filter(
      ([phrase, text]) => blanks(catalogue[phrase as Phrase]).join() !== blanks(text).join(),
    );
    expect(differing, language).toEqual([]);
  }
});

test("the module is one file of under 150 kB, gzipped", () => {
  const module = readFileSync("dist/kibitz.js");
  expect(gzipSync(module).length).toBeLessThan(150_000);
  expect(module.toString()).not.toMatch(/\b(from|import\(?)\s*["`]\.\//);
});
