import { type Api, answer, client, describe, events } from "../api";
import { Board } from "../parts/board";
import { type Child, Errand, button, card, el, fill, form, table } from "../parts/dom";
import { numbered, percent, score, status, title } from "../parts/words";

const RATINGS = [800, 1200, 1600, 2000, 2400];
const LIKELY_MOVES = 4;
const SHOWN_TERMS = 10;
const MOVETIME_MS = 3000;

/** Any position: the engine's lines, what people would play, and the evaluation term by term. */
export class AnalyseView {
  private readonly errand = new Errand();
  private readonly board = new Board((move) => this.advance(move.uci));
  private readonly source = el("textarea", { rows: 1 });
  private readonly state = el("p", { role: "status" });
  private readonly lines = el("div", "lines");
  private readonly people = el("div", "stack tight");
  private readonly terms = el("div");
  readonly root = el(
    "div",
    "columns",
    el(
      "div",
      "stack",
      this.board.root,
      el(
        "div",
        "row",
        button("Back", () => this.open(this.start, this.moves.slice(0, -1))),
        button("Next", () => this.advance(this.mainLine[this.moves.length])),
        button("Reset", () => this.open({}, [])),
        button("Flip", () => this.board.flip()),
      ),
      form(() => this.setUp(), "row", el("label", "grow", "FEN or PGN", this.source), el("button", {}, "Set up")),
      this.errand.alert,
    ),
    el("div", "stack", card("Engine", this.state, this.lines), card("What people play", this.people), card("Term by term", this.terms)),
  );
  private start: Api["PositionRequest"] = {};
  private moves: string[] = [];
  /** The moves so far, and those that Back has stepped out of. */
  private mainLine: string[] = [];

  enter(): void {
    this.open(this.start, this.moves);
  }

  leave(): void {
    this.errand.cancel();
  }

  private advance(uci?: string): void {
    if (uci) this.open(this.start, [...this.moves, uci]);
  }

  private setUp(): void {
    const text = this.source.value.trim();
    if (/^\S*\/\S*\//.test(text)) return this.open({ fen: text }, []);
    this.errand.start(async (signal) => {
      const [game] = (await answer(client.POST("/v1/games/parse", { body: { pgn: text }, signal }))).games;
      if (!game || "error" in game) throw new Error(game?.error.detail);
      this.open({ fen: game.start_fen, chess960: game.chess960 }, game.moves.map((move) => move.uci));
    });
  }

  private open(start: Api["PositionRequest"], moves: string[]): void {
    this.errand.start(async (signal) => {
      const position = { ...start, moves };
      const features = await describe(position, signal);
      if (start !== this.start || moves.some((uci, ply) => uci !== this.mainLine[ply])) this.mainLine = moves;
      Object.assign(this, { start, moves });
      this.board.show({ fen: features.fen, lastMove: moves.at(-1), legal: features.legal_moves });
      const notes = [status(features), features.opening?.name, ...features.warnings.map((warning) => warning.detail)];
      this.state.textContent = notes.join(" ");
      fill(this.terms, ...itemise(features.evaluation));
      fill(this.lines);
      const { ratings } = await answer(client.POST("/v1/human-moves", { body: { ...position, ratings: RATINGS }, signal }));
      fill(this.people, ...chart(ratings));
      const body = { ...position, multipv: 3, movetime_ms: MOVETIME_MS };
      const stream = await answer(client.POST("/v1/analyze/stream", { body, parseAs: "stream", signal }));
      for await (const { data } of events<Api["Deepening"]>(stream)) this.showLines(features, data);
    });
  }

  private showLines({ fen, winner }: Api["Features"], { lines, depth }: Api["Deepening"]): void {
    const row = (line: Api["Line"]): Node =>
      el("button", { onclick: () => this.advance(line.uci[0]) }, el("strong", "score", score(line.score)), numbered(fen, line.san));
    fill(this.lines, ...lines.map(row), lines.length > 0 && el("span", "muted", `Depth ${depth}`));
    this.board.showChances(lines[0]?.win_percent ?? (winner ? { white: 100, black: 0 }[winner] : 50));
    this.board.mark(lines[0]?.uci[0] ? [{ squares: lines[0].uci[0], brush: "green" }] : []);
  }
}

/** A bar for each rating, in which a move keeps its colour. */
function chart(ratings: Api["RatingMoves"][]): Node[] {
  const likely = [...new Set(ratings.flatMap(({ moves }) => moves.slice(0, LIKELY_MOVES).map((move) => move.san)))];
  const segment = ({ san, probability }: Api["LikelyMove"]): Node => {
    const part = el("span", { title: `${san} ${percent(probability)}` }, probability > 0.14 ? `${san} ${percent(probability)}` : san);
    part.style.width = `${100 * probability}%`;
    part.style.background = `hsl(${(205 + 67 * likely.indexOf(san)) % 360} 48% 80%)`;
    return part;
  };
  return ratings.map(({ rating, moves }) =>
    el("div", "rating", el("span", "muted", String(rating)), el("div", "segments", ...moves.slice(0, LIKELY_MOVES).map(segment))),
  );
}

function itemise({ terms, score: total }: Api["ItemisedScore"]): Child[] {
  const ranked = terms.filter((term) => term.cp !== 0).sort((a, b) => Math.abs(b.cp) - Math.abs(a.cp));
  const rows = ranked.slice(0, SHOWN_TERMS).map((term) => [title(term.name), score(term)]);
  const rest = ranked.slice(SHOWN_TERMS).reduce((sum, term) => sum + term.cp, 0);
  if (rest !== 0) rows.push(["Smaller terms", score({ cp: rest })]);
  return [table(["Static score, for White", score(total)], rows)];
}
