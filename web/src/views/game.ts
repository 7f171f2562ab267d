import type { Api } from "../api";
import { Board, type Mark } from "../parts/board";
import { type Child, button, card, el, fill, table } from "../parts/dom";
import { graph } from "../parts/graph";
import { numbered, percent, score, title } from "../parts/words";

const GLYPHS: Partial<Record<Api["Label"], string>> = { brilliant: "!!", great: "!", inaccuracy: "?!", mistake: "?", blunder: "??" };

function isFault(move: Api["ReviewedMove"]): boolean {
  return GLYPHS[move.label]?.startsWith("?") ?? false;
}

/** One reviewed game, move by move. */
export class GameView {
  readonly root = el("div", { className: "columns", tabIndex: -1 });
  private readonly board = new Board();
  private readonly chart = el("div");
  private readonly verdict = el("section", { className: "card verdict", ariaLabel: "Verdict", ariaLive: "polite" });
  private readonly list = el("div", "moves");
  private readonly buttons: HTMLButtonElement[];
  private ply = 0;

  constructor(private readonly game: Api["ReviewedGame"]) {
    this.buttons = game.moves.map((move) => this.moveButton(move, move.san));
    for (const [index, move] of game.moves.entries()) {
      if (move.side === "white" || index === 0) this.list.append(el("span", "muted", `${move.move_number}.`));
      if (move.side === "black" && index === 0) this.list.append(el("span", "muted", "…"));
      this.list.append(this.buttons[index] ?? "");
    }
    const moments = game.key_moments.flatMap((ply) => game.moves[ply - 1] ?? []);
    const controls = [button("Back", () => this.go(this.ply - 1)), button("Next", () => this.go(this.ply + 1))];
    fill(
      this.root,
      el("div", "stack", this.board.root, this.chart, el("div", "row", ...controls, button("Flip", () => this.board.flip()))),
      el(
        "div",
        "stack",
        this.verdict,
        moments.length > 0 &&
          card("Key moments", el("div", "chips", ...moments.map((move) => this.moveButton(move, numbered(move.fen_before, [move.san]))))),
        card(game.opening ? `${game.opening.eco} ${game.opening.name}` : "Moves", this.summary(), this.list),
        ...game.warnings.map((warning) => el("p", "muted", warning.detail)),
      ),
    );
    this.root.addEventListener("keydown", (event) => {
      const target = { ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, Home: 0, End: game.moves.length }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      this.go(target);
    });
    this.go(0);
    requestAnimationFrame(() => this.root.focus({ preventScroll: true }));
  }

  private moveButton(move: Api["ReviewedMove"], text: string): HTMLButtonElement {
    const pick = button(text + (GLYPHS[move.label] ?? ""), () => this.go(move.ply), move.label);
    return Object.assign(pick, { title: title(move.label) });
  }

  private summary(): HTMLElement {
    const row = (name: string, side: Api["SideSummary"]): string[] => [
      name,
      side.accuracy === null ? "–" : `${side.accuracy}%`,
      ...[side.inaccuracies, side.mistakes, side.blunders].map(String),
    ];
    const { tags, white, black } = this.game;
    return table(["", "Accuracy", "?!", "?", "??"], [row(tags.White ?? "White", white), row(tags.Black ?? "Black", black)]);
  }

  private go(ply: number): void {
    const { moves, start_fen } = this.game;
    this.ply = Math.min(Math.max(ply, 0), moves.length);
    const move = moves[this.ply - 1];
    this.board.show({ fen: move?.fen ?? start_fen, lastMove: move?.uci });
    this.board.showChances(move?.win_percent ?? moves[0]?.best.win_percent ?? 50);
    this.board.mark(move && isFault(move) ? marks(move) : []);
    fill(this.chart, graph(moves, this.ply, (picked) => this.go(picked)));
    fill(this.verdict, ...(move ? explain(move) : [el("p", "muted", "Step through the game with the arrow keys, or pick a key moment.")]));
    this.buttons.forEach((pick, index) => (pick.ariaCurrent = index + 1 === this.ply ? "step" : null));
    this.list.scrollTop = (this.buttons[this.ply - 1]?.offsetTop ?? 0) - this.list.clientHeight / 2;
  }
}

function marks({ best, reason }: Api["ReviewedMove"]): Mark[] {
  const punishment = reason?.kind === "allowed" ? reason : undefined;
  return [
    ...best.uci.slice(0, 1).map((squares): Mark => ({ squares, brush: "green" })),
    ...(punishment?.line.uci.slice(0, 1) ?? []).map((squares): Mark => ({ squares, brush: "red" })),
    ...(reason?.squares ?? []).map((squares): Mark => ({ squares, brush: "yellow" })),
  ];
}

function explain(move: Api["ReviewedMove"]): Child[] {
  const { best, human, reason, fen_before } = move;
  const heading = el("h2", {}, `${numbered(fen_before, [move.san])} `, el("span", `tag ${move.label}`, title(move.label)));
  const others = move.acceptable_moves.slice(1, 7).map((other) => other.san);
  const odds =
    human &&
    `At ${human.rating}, ${percent(human.played_probability)} of players choose this, and ${percent(human.good_move_probability)} find a good move.`;
  return [
    el("div", "row", heading, el("strong", "score", score(move.score))),
    reason && el("p", "reason", reason.text),
    isFault(move) && el("p", {}, `Best was ${numbered(fen_before, best.san.slice(0, 6))} (${score(best.score)}).`),
    others.length > 0 && el("p", {}, `Also fine: ${others.join(", ")}.`),
    isFault(move) && human?.natural_move && el("p", {}, `The most natural good move was ${human.natural_move.san}.`),
    odds && el("p", "muted", odds),
  ];
}
