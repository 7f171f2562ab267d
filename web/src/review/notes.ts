// The comments and side lines that a game was uploaded with. The server keeps them in its annotated PGN, among its own.
import { type Game, PgnParser, type PgnNodeData, emptyHeaders } from "chessops/pgn";
import { isFault } from "../chess/notation";
import { type MoveNode, type MoveTree, buildTree } from "../chess/tree";
import { type Api, type KibitzClient, answer, iterate } from "../client";

/** Where a game can be read: in a review, or in a player's history. */
export type GameSource = { review: string } | { player: string };

/** Ends each comment that Kibitz writes. */
const KIBITZ_COMMENT = "[%best ";
const IDENTIFYING_TAGS = ["White", "Black", "Event", "Site", "Date", "Round"];

/** The uploaded game as a tree, or `undefined` if it is no longer there. The download stops once it has come. */
export async function fetchNotes(
  client: KibitzClient,
  source: GameSource,
  game: Api["ReviewedGame"],
  signal: AbortSignal,
): Promise<MoveTree | undefined> {
  const options = { parseAs: "stream", signal } as const;
  const body = await answer(
    "review" in source
      ? client.GET("/v1/reviews/{id}/pgn", { params: { path: { id: source.review } }, ...options })
      : client.GET("/v1/players/{id}/games/pgn", {
          params: { path: { id: source.player }, query: days(game) },
          ...options,
        }),
  );
  const matches: Game<PgnNodeData>[] = [];
  const parser = new PgnParser((parsed) => isSameGame(parsed, game) && matches.push(parsed), emptyHeaders, Infinity);
  for await (const text of iterate(body?.pipeThrough(new TextDecoderStream()))) {
    parser.parse(text, { stream: true });
    if (matches.length > 0) break;
  }
  parser.parse("");
  const [found] = matches;
  if (!found) return undefined;
  removeReview(found.moves.children, game.moves);
  return buildTree(found, game.start_fen, game.chess960);
}

/** A filter that holds the game, whichever of its two dates the server goes by. */
function days({ tags }: Api["ReviewedGame"]): { from?: string; to?: string } {
  const dates = [tags.Date, tags.UTCDate].flatMap((date) => date?.replaceAll(".", "-") ?? []).toSorted();
  const isRealDay = (date: string): boolean => new Date(date).toJSON()?.slice(0, 10) === date;
  return dates.every(isRealDay) ? { from: dates[0], to: dates.at(-1) } : {};
}

function isSameGame({ headers, moves }: Game<PgnNodeData>, game: Api["ReviewedGame"]): boolean {
  const sans = (line: Iterable<{ san: string }>): string => Array.from(line, ({ san }) => san).join();
  const agrees = (tag: string): boolean => !game.tags[tag] || game.tags[tag] === headers.get(tag);
  return IDENTIFYING_TAGS.every(agrees) && sans(moves.mainline()) === sans(game.moves);
}

/** Takes out what Kibitz added to a line: its comments, and after a fault the better line and the refutation. */
function removeReview(firstSiblings: MoveNode[], reviewed: Api["ReviewedMove"][]): void {
  let siblings = firstSiblings;
  for (const move of reviewed) {
    const [node] = siblings;
    if (!node) return;
    node.data.comments = node.data.comments?.filter((text) => !text.includes(KIBITZ_COMMENT));
    if (isFault(move) || move.flags.length > 0) {
      for (const line of [[move.san, ...(move.refutation?.san ?? [])], move.best.san]) {
        if (siblings.length > 1 && isBareStartOf(siblings.at(-1), line)) siblings.pop();
      }
    }
    for (const line of move.variations ?? []) {
      removeReview(
        siblings.slice(1).filter(({ data }) => data.san === line[0]?.san),
        line,
      );
    }
    siblings = node.children;
  }
}

/** Whether a side line is `line` as Kibitz writes it: its first eight plies, with nothing added. */
function isBareStartOf(first: MoveNode | undefined, line: string[]): boolean {
  const nodes = first ? [first, ...first.mainlineNodes()] : [];
  const isBare = nodes.every(({ data, children }) => !data.comments?.length && children.length <= 1);
  return isBare && nodes.map(({ data }) => data.san).join() === line.slice(0, 8).join();
}
