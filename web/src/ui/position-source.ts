// Whatever a person pastes to set up a position: a FEN, a link to Lichess's analysis board, or games.
import { type Api, KibitzError, type KibitzClient, answer } from "../client";
import type { Translator } from "../i18n/translator";

export interface Setup {
  fen: string;
  chess960: boolean;
  moves: Api["ParsedMove"][];
  tags: Record<string, string>;
  warnings: Api["Warning"][];
}

export type SetupResult = Setup | { error: Api["Problem"] };

const LINK = /^(https?:\/\/|(www\.)?lichess\.org\/)/i;
const LICHESS_BOARD =
  /lichess\.org\/(?:analysis|editor)(?:\/(standard|fromPosition|chess960|pgn))?\/?([^?#]*)(?:.*[?&]fen=([^&#]*))?/i;
/** A label such as `FEN:`, or a tag that stands alone. */
const FEN_LABEL = /^\[\s*fen\s+["“]([^"”]*)["”]\s*\]$|^(?:position\s+)?fen\s*[:=]?\s*(.*)$/is;
const RANK = /^[1-8pnbrqk]+$/i;

function unescape(text: string): string {
  return (new URLSearchParams(`text=${text}`).get("text") ?? "").replaceAll("_", " ");
}

/** The text as one FEN or EPD line, if it starts like a board, however it was wrapped or spaced. */
export function recognizeFen(text: string): string | undefined {
  const [labelled, inTag, afterLabel] = FEN_LABEL.exec(text) ?? [];
  const bare = (inTag ?? afterLabel ?? text).replace(/^(["'`]+)(.*?)\1$/s, "$2").trim();
  const fields = bare.replace(/\s*\/\s*/g, "/").split(/\s+/);
  const sideField = fields.findIndex((field, index) => index > 0 && /^[wb]$/i.test(field));
  const board = fields.slice(0, Math.max(sideField, 1));
  const hasSpacesForSlashes = board.length === 8 && board.every((rank) => RANK.test(rank));
  const placement = board.join(hasSpacesForSlashes ? "/" : "");
  // No move and no tag starts like this, and `1/2-1/2` is a result.
  const isBoard = /^[\da-z]+\/[\da-z]+(\/|$)/i.test(placement) && placement.split("/").some((rank) => RANK.test(rank));
  return isBoard || labelled ? [placement, ...fields.slice(board.length)].join(" ") : undefined;
}

function recognize(text: string): { fen?: string; pgn?: string; chess960?: boolean } | undefined {
  if (!LINK.test(text)) {
    const fen = recognizeFen(text);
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
  { t }: Translator,
  text: string,
  signal: AbortSignal,
): Promise<SetupResult[]> {
  const source = recognize(text.trim());
  if (!source) throw new Error(t("analysis.unknownLink"));
  if (source.pgn === undefined) {
    const { fen, chess960, warnings } = await answer(client.POST("/v1/features", { body: source, signal }));
    return [{ fen, chess960, moves: [], tags: {}, warnings }];
  }
  try {
    const body = { pgn: source.pgn, variations: true };
    const { games } = await answer(client.POST("/v1/games/parse", { body, signal }));
    const [first] = games;
    if (games.length === 1 && first && "error" in first) throw new KibitzError(first.error.status, first.error);
    return games.map((game) => ("error" in game ? game : { ...game, fen: game.start_fen }));
  } catch (error) {
    const isNeither = error instanceof KibitzError && error.problem?.code === "no_game";
    throw isNeither ? new Error(t("analysis.nothingFound")) : error;
  }
}
