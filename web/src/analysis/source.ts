// Whatever a person pastes to set up a position: a FEN, a link to Lichess's analysis board, or games.
import { type Api, KibitzError, type KibitzClient, answer } from "../client";
import type { Words } from "../language/words";

export interface Setup {
  fen: string;
  chess960: boolean;
  moves: Api["Move"][];
  tags: Record<string, string>;
  warnings: Api["Warning"][];
}

export type Candidate = Setup | { error: Api["Problem"] };

const LINK = /^(https?:\/\/|(www\.)?lichess\.org\/)/i;
const LICHESS_BOARD =
  /lichess\.org\/(?:analysis|editor)(?:\/(standard|fromPosition|chess960|pgn))?\/?([^?#]*)(?:.*[?&]fen=([^&#]*))?/i;
/** A board, after a label such as `FEN:` or the start of a tag, if there is one. */
const FEN = /^["'`[]?(?:fen\s*[:=]?\s*)?["'`]?([\da-z]+(?:\/[\da-z]+){3,}[^"'`\n]*)["'`\]]*$/i;

function unescape(text: string): string {
  return (new URLSearchParams(`text=${text}`).get("text") ?? "").replaceAll("_", " ");
}

function recognise(text: string): { fen?: string; pgn?: string; chess960?: boolean } | undefined {
  if (!LINK.test(text)) {
    const fen = FEN.exec(text)?.[1];
    return fen ? { fen } : { pgn: text };
  }
  const [found, kind, path = "", query] = LICHESS_BOARD.exec(text) ?? [];
  if (!found) return undefined;
  const content = unescape(query ?? path);
  if (kind === "pgn") return { pgn: content };
  return { fen: content || undefined, chess960: kind === "chess960" || undefined };
}

/** The server does the reading, so that it repairs what it can and names what it cannot. */
export async function readSource(
  client: KibitzClient,
  { say }: Words,
  text: string,
  signal: AbortSignal,
): Promise<Candidate[]> {
  const source = recognise(text.trim());
  if (!source) throw new Error(say("analysis.unknownLink"));
  if (source.pgn === undefined) {
    const { fen, chess960, warnings } = await answer(client.POST("/v1/features", { body: source, signal }));
    return [{ fen, chess960, moves: [], tags: {}, warnings }];
  }
  const { games } = await answer(client.POST("/v1/games/parse", { body: { pgn: source.pgn }, signal }));
  const [first] = games;
  if (games.length === 1 && first && "error" in first) throw new KibitzError(first.error.status, first.error);
  return games.map((game) => ("error" in game ? game : { ...game, fen: game.start_fen }));
}
