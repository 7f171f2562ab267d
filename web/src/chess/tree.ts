// A game with its comments and side lines, as chessops's PGN tree with the position at each move.
import { Box, ChildNode, Node, type PgnNodeData, makePgn, parsePgn, transform } from "chessops/pgn";
import type { Game } from "chessops/pgn";
import type { Api } from "../client";
import { INITIAL_FEN, type Step, play } from "./rules";

/** `step` is missing from an illegal or a null move onwards. */
export type MoveData = PgnNodeData & { step?: Step };
export type MoveTree = Node<MoveData>;
export type MoveNode = ChildNode<MoveData>;

/** Comments without their commands, such as `[%clk 0:05:00]`, which are for programs. */
function readable(comments: string[] = []): string[] {
  return comments.map((text) => text.replace(/\[(%|earlier eval)[^\]]*\]/g, "").trim()).filter(Boolean);
}

export function buildTree(
  { moves, comments = [] }: Pick<Game<PgnNodeData>, "moves" | "comments">,
  start: string,
  chess960: boolean,
): MoveTree {
  const tree = transform(moves, new Box<string | undefined>(start), (fen, data): MoveData => {
    const step = fen.value ? play(fen.value, data.san, chess960) : undefined;
    fen.value = step?.fen;
    const [startingComments, comments] = [readable(data.startingComments), readable(data.comments)];
    return { san: step?.san ?? data.san, nags: data.nags, startingComments, comments, step };
  });
  tree.children[0]?.data.startingComments?.unshift(...readable(comments));
  return tree;
}

export function readGame(pgn: string | null): Game<PgnNodeData> {
  return parsePgn(pgn ?? "")[0] ?? { headers: new Map(), moves: new Node() };
}

export function writeTree(moves: MoveTree, start: string): string {
  return makePgn({ headers: new Map(start === INITIAL_FEN ? [] : [["FEN", start]]), moves }).trim();
}

/** The moves that `/v1/games/parse` returns, added under `parent`. */
export function fromParsedMoves(moves: Api["ParsedMove"][], parent = new Node<PgnNodeData>()): Node<PgnNodeData> {
  let last = parent;
  for (const { san, comments_before, comments, nags, variations = [] } of moves) {
    const node = new ChildNode<PgnNodeData>({ san, startingComments: comments_before, comments, nags });
    last.children.push(node);
    for (const line of variations) fromParsedMoves(line, last);
    last = node;
  }
  return parent;
}

/** The legal moves of the main line from `node`. */
export function mainLine(node: MoveTree): Step[] {
  return [...node.mainline()].flatMap(({ step }) => step ?? []);
}

/** Adds whatever of the line is new, and returns the line's nodes. */
export function addLine(tree: MoveTree, steps: Step[]): MoveNode[] {
  let parent = tree;
  return steps.map((step) => {
    const known = parent.children.find(({ data }) => data.step?.uci === step.uci);
    const node = known ?? new ChildNode<MoveData>({ san: step.san, step });
    if (!known) parent.children.push(node);
    parent = node;
    return node;
  });
}

export function hasLine(tree: MoveTree, steps: Step[]): boolean {
  let node: MoveTree | undefined = tree;
  for (const { uci } of steps) node = node?.children.find(({ data }) => data.step?.uci === uci);
  return node !== undefined;
}

export function hasComments({ startingComments = [], comments = [] }: MoveData): boolean {
  return startingComments.length + comments.length > 0;
}

/** Whether the tree is more than one bare line. */
export function isAnnotated(tree: MoveTree): boolean {
  const nodes = [...tree.mainlineNodes()];
  return [tree, ...nodes].some(({ children }) => children.length > 1) || nodes.some(({ data }) => hasComments(data));
}
