// Reviews a game through the generated client, and prints what went wrong in it.
import createClient from "openapi-fetch";
import type { paths } from "../src/generated/api";

const kibitz = createClient<paths>({
  baseUrl: process.env.KIBITZ_URL ?? "http://127.0.0.1:8080",
  headers: { Authorization: `Bearer ${process.env.KIBITZ_KEY ?? ""}` },
});

const pgn = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#";
const { data, error } = await kibitz.POST("/v1/reviews", { body: { pgn, black_rating: 900, wait_ms: 120_000 } });
if (error) throw new Error(error.detail);

for (const game of data.games) {
  if (!("moves" in game)) continue;
  for (const move of game.moves.filter((move) => move.reason)) console.log(move.label, move.reason?.text);
}
