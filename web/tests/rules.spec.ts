// What runs without a browser: the rules, typed moves, the translations and the module's size.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { gameStatus } from "../src/chess/ending";
import { readTyped } from "../src/chess/notation";
import { INITIAL_FEN, play, splitMoves, playMoves } from "../src/chess/rules";
import { events } from "../src/client";
import { MESSAGES, type MessageKey } from "../src/i18n/translator";
import { recognizeFen } from "../src/ui/position-source";

const after = (moves: string): string => playMoves(INITIAL_FEN, splitMoves(moves)).at(-1)?.fen ?? INITIAL_FEN;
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
    gameStatus(INITIAL_FEN, playMoves(INITIAL_FEN, splitMoves("Nf3 Nf6 Ng1 Ng8 ".repeat(times))));
  const repetition = { cause: "repetition" };
  expect([1, 2, 4].map(shuffled)).toEqual([{}, { claim: repetition }, { claim: repetition, ending: repetition }]);
  expect(gameStatus("8/7k/8/8/8/8/R7/K7 w - - 100 90", [])).toEqual({ claim: { cause: "fifty_moves" } });
});

test("a FEN is told from a game, however it was wrapped", () => {
  const fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1";
  const wrapped = [
    `FEN: "${fen}"`,
    `[FEN "${fen}"]`,
    fen.replaceAll("/", " / "),
    fen.replaceAll("/", " "),
    fen.replace("4P3", "4P\n3"),
    fen.replace(" b", "\r\nb"),
  ];
  expect(wrapped.map(recognizeFen)).toEqual(wrapped.map(() => fen));
  const games = ["1/2-1/2", "1. e4 e5 1/2-1/2", `[FEN "${fen}"]\n\n1... Kd7`, "e4 b6"];
  expect(games.map(recognizeFen)).toEqual(games.map(() => undefined));
});

test("an event stream is read in any pieces, and one that breaks off is an error", async () => {
  const read = async (text: string): Promise<unknown[]> => {
    const body = new ReadableStream<Uint8Array<ArrayBuffer>>({
      start(controller) {
        for (const byte of new TextEncoder().encode(text)) controller.enqueue(Uint8Array.of(byte));
        controller.close();
      },
    });
    const found: unknown[] = [];
    for await (const event of events(body)) found.push(event);
    return found;
  };
  const info = ': keep-alive\r\n\r\nevent: info\r\ndata: "é"\r\n\r\n';
  expect(await read(`${info}event: done\ndata: 1\n\n`)).toEqual([
    { name: "info", data: "é" },
    { name: "done", data: 1 },
  ]);
  await expect(read(info)).rejects.toMatchObject({ status: 0 });
  await expect(read('event: problem\ndata: {"status": 503}\n\n')).rejects.toMatchObject({ status: 503 });
});

test("every translation has the blanks of its English message", () => {
  const blanks = (text: string): string[] => (text.match(/\{\w+\}/g) ?? []).toSorted();
  for (const [language, messages] of Object.entries(MESSAGES)) {
    const differing = Object.entries(MESSAGES.en).filter(
      ([key, text]) => blanks(messages[key as MessageKey]).join() !== blanks(text).join(),
    );
    expect(differing, language).toEqual([]);
  }
});

test("the module is one file of under 150 kB, gzipped", () => {
  const module = readFileSync("dist/kibitz.js");
  expect(gzipSync(module).length).toBeLessThan(150_000);
  expect(module.toString()).not.toMatch(/\b(from|import\(?)\s*["`]\.\//);
});
