import { type Api, answer, client, describe } from "../api";
import { Board } from "../parts/board";
import { Errand, button, card, el } from "../parts/dom";
import { numbered, sideToMove, status } from "../parts/words";

const PERSON = "Person";
const RATINGS = [800, 1000, 1200, 1400, 1600, 1800, 2000, 2200, 2400];
const MOVETIME_MS = 300;
/** So that an instant reply can still be followed. */
const PAUSE_MS = 250;

/** A game between any two of: a person, a rating, a model. */
export class PlayView {
  private readonly errand = new Errand();
  private readonly board = new Board((move) => this.resume([...this.moves, move]));
  private readonly seats = { white: this.seat(PERSON), black: this.seat("Rated 1400") };
  private readonly state = el("p", { role: "status", className: "reason" });
  private readonly record = el("p", "record");
  readonly root = el(
    "div",
    "columns",
    this.board.root,
    card(
      "Game",
      el("div", "row", el("label", "grow", "White", this.seats.white), el("label", "grow", "Black", this.seats.black)),
      this.state,
      this.record,
      el(
        "div",
        "row",
        button("Undo", () => this.undo()),
        button("Reset", () => this.resume([])),
        button("Flip", () => this.board.flip()),
        button("Review this game", () => this.onReview(this.pgn()), "primary"),
      ),
      this.errand.alert,
    ),
  );
  private moves: Api["Move"][] = [];
  private result = "*";
  private knowsModels = false;

  constructor(private readonly onReview: (pgn: string) => void) {}

  enter(): void {
    this.resume(this.moves);
  }

  leave(): void {
    this.errand.cancel();
  }

  private seat(value: string): HTMLSelectElement {
    const options = [PERSON, ...RATINGS.map((rating) => `Rated ${rating}`)].map((name) => el("option", {}, name));
    return Object.assign(el("select", { onchange: () => this.resume(this.moves) }, ...options), { value });
  }

  private async offerModels(signal: AbortSignal): Promise<void> {
    const { models } = await answer(client.GET("/v1/models", { signal }));
    const players = models.filter((model) => model.abilities.includes("analyze"));
    for (const seat of Object.values(this.seats)) seat.append(...players.map(({ name }) => el("option", {}, name)));
    this.knowsModels = true;
  }

  private rating(side: Api["Side"]): number | undefined {
    return RATINGS.find((rating) => this.seats[side].value === `Rated ${rating}`);
  }

  /** Back to the last position in which a person was to move. */
  private undo(): void {
    const lastMover = this.moves.length % 2 === 1 ? "white" : "black";
    this.resume(this.moves.slice(0, this.seats[lastMover].value === PERSON ? -1 : -2));
  }

  private resume(moves: Api["Move"][]): void {
    this.moves = moves;
    this.errand.start(async (signal) => {
      if (!this.knowsModels) await this.offerModels(signal);
      const position = { moves: moves.map((move) => move.uci) };
      const features = await describe(position, signal);
      const side = sideToMove(features.fen);
      const player = this.seats[side].value;
      const isDrawn = features.can_claim_draw && Object.values(this.seats).every((seat) => seat.value !== PERSON);
      this.result = features.winner ? { white: "1-0", black: "0-1" }[features.winner] : features.outcome || isDrawn ? "1/2-1/2" : "*";
      this.board.show({ fen: features.fen, lastMove: position.moves.at(-1), legal: player === PERSON ? features.legal_moves : [] });
      this.state.textContent = isDrawn ? "Draw by repetition or the fifty-move rule." : status(features);
      this.record.textContent = numbered("", moves.map((move) => move.san));
      if (player === PERSON || this.result !== "*") return;
      const rating = this.rating(side);
      const body = rating ? { ...position, rating } : { ...position, model: player, movetime_ms: MOVETIME_MS };
      const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      const [{ move }] = await Promise.all([answer(client.POST("/v1/play", { body, signal })), pause]);
      if (!signal.aborted) this.resume([...moves, move]);
    });
  }

  private pgn(): string {
    const { white, black } = this.seats;
    const tags = { White: white.value, Black: black.value, WhiteElo: this.rating("white"), BlackElo: this.rating("black") };
    const header = Object.entries(tags).flatMap(([name, value]) => (value ? [`[${name} "${value}"]\n`] : []));
    return `${header.join("")}\n${this.record.textContent} ${this.result}\n`;
  }
}
