import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { type Ending, result, standing } from "../chess/ending";
import { INITIAL_FEN, type Side, type Step, joinMoves, otherSide, sideToMove, splitMoves, walk } from "../chess/rules";
import { answer } from "../client";
import "../parts/board";
import "../parts/confirm";
import { KibitzElement, type StateChange } from "../parts/element";
import "../parts/move-list";
import { Load, type View, pause } from "../parts/requests";
import { StepKeys, clampPly } from "../parts/step-keys";
import { type Choice, revealBoard, select, stepButtons, switcher } from "../parts/widgets";
import { PERSON, RATINGS, type Seats, opponent, seatName, writePgn } from "./seats";

/** So that an instant reply can still be followed. */
const LEAST_REPLY_MS = 350;
const SIDES = ["white", "black"] as const;

/** A game between any two of: a person, a rating, a model. Its children are shown as further buttons. */
@customElement("kibitz-play")
export class KibitzPlay extends KibitzElement {
  /** `person`, a rating, or a model's name. */
  @property() white: string | null = null;
  @property() black: string | null = null;
  /** In UCI or SAN, with spaces between. */
  @property() moves: string | null = null;
  /** What a player did to end the game: `draw` for a claim, or the side that resigned. */
  @property() ended: string | null = null;
  /** The side at the bottom of the board; the person's by default. */
  @property() side: string | null = null;
  @property({ type: Boolean, attribute: "page-keys" }) pageKeys = false;

  /** Whether the computer makes its moves. */
  @state() private isRunning = false;
  /** An earlier position that is being looked at. */
  @state() private viewed?: number;
  private steps: Step[] = [];

  private readonly models: Load<string[]> = new Load(
    this,
    () => [],
    async (signal) => {
      const { models } = await answer(this.client.GET("/v1/models", { signal }));
      return models.filter(({ abilities }) => abilities.includes("analyze")).map(({ name }) => name);
    },
  );

  /** It follows the game, so a reply to a position that has since been left is never played. */
  private readonly reply: Load<never> = new Load<never>(
    this,
    () => [this.steps, this.isThinking && this.seats[this.turn]],
    async (signal) => {
      if (!this.isThinking) return undefined;
      const body = { moves: this.steps.map(({ uci }) => uci), ...opponent(this.seats[this.turn]) };
      const [{ move }] = await Promise.all([
        answer(this.client.POST("/v1/play", { body, signal })),
        pause(LEAST_REPLY_MS, signal),
      ]);
      if (!signal.aborted) this.advance({ moves: joinMoves([...this.steps, move]) });
    },
  );

  constructor() {
    super();
    new StepKeys(this, this.step);
  }

  /** The game so far. */
  get pgn(): string {
    return writePgn(this.words, this.seats, this.steps, this.ending);
  }

  private get seats(): Seats {
    return { white: this.white || PERSON, black: this.black || "1400" };
  }

  private get people(): Side[] {
    return SIDES.filter((side) => this.seats[side] === PERSON);
  }

  private get turn(): Side {
    return sideToMove(this.steps.at(-1)?.fen ?? INITIAL_FEN);
  }

  private get ending(): Ending | undefined {
    const { ending, claim } = standing(INITIAL_FEN, this.steps);
    if (this.ended === "white" || this.ended === "black")
      return { cause: "resignation", winner: otherSide(this.ended) };
    return ending ?? (this.ended === "draw" || this.people.length === 0 ? claim : undefined);
  }

  private get isThinking(): boolean {
    return this.isRunning && this.seats[this.turn] !== PERSON && !this.ending;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("moves")) this.steps = walk(INITIAL_FEN, splitMoves(this.moves));
    // A person's game goes on after a reload; one between computers waits to be started.
    if (!this.hasUpdated) this.isRunning = this.steps.length > 0 && this.people.length > 0;
  }

  override render(): TemplateResult {
    const { context, say, steps, ending, turn } = this;
    const ply = clampPly(this.viewed ?? Infinity, steps.length);
    const last = steps[ply - 1];
    const side = SIDES.find((side) => side === this.side) ?? this.people[0] ?? "white";
    const canMove = ply === steps.length && this.seats[turn] === PERSON && !ending;
    const move = ({ detail }: CustomEvent<Step>): void => {
      this.isRunning = true;
      this.advance({ moves: joinMoves([...this.steps, detail]) });
    };
    return html`<div class="stage">
      <kibitz-board
        .context=${context}
        .scene=${{ fen: last?.fen ?? INITIAL_FEN, lastMove: last?.uci }}
        .orientation=${side}
        .input=${canMove ? "open" : "waiting"}
        @move=${move}
      >
        ${stepButtons(this.words, this.step, () => this.change({ side: otherSide(side) }))}
      </kibitz-board>
      <div class="stack">
        <section class="card verdict" aria-label=${say("list.game")}>
          <p class="lead" role="status">${this.status()}</p>
          ${this.reply.failure()}
          <div class="row">${this.gameButtons()}<slot ?hidden=${steps.length === 0}></slot></div>
        </section>
        <kibitz-move-list .context=${context} .steps=${steps} .ply=${ply} @pick=${this.pick}></kibitz-move-list>
        <section class="card" aria-label=${say("page.players")}>${this.seating()}</section>
      </div>
    </div>`;
  }

  private status(): string {
    const { ending, turn, say } = this;
    if (ending) return this.words.ending(ending);
    if (this.seats[turn] === PERSON || this.reply.error) return say(`toMove.${turn}`);
    if (this.isRunning) return say("play.thinking", { name: seatName(this.words, this.seats[turn]) });
    return say(this.steps.length > 0 ? "play.paused" : "play.ready");
  }

  private gameButtons(): TemplateResult {
    const { context, say, steps, ending, people, turn } = this;
    const isUnderWay = steps.length > 0 && !ending;
    const toggle = (): void => void (this.isRunning = !this.isRunning);
    const button = (isShown: unknown, text: string, onClick: () => void, style = ""): View =>
      isShown ? html`<button class=${style} @click=${onClick}>${text}</button>` : nothing;
    const resign = (): void => this.advance({ ended: people.length === 1 ? (people[0] ?? null) : turn });
    const canStart = !ending && people.length < 2 && (people.length === 0 || this.seats[turn] !== PERSON);
    const isPausable = people.length === 0 || !this.isRunning;
    return html`${button(canStart && isPausable, say(this.isRunning ? "play.pause" : "play.start"), toggle, "primary")}
      ${button(!ending && standing(INITIAL_FEN, steps).claim, say("play.claim"), () => this.advance({ ended: "draw" }), "primary")}
      ${button(steps.length > 0, say("play.undo"), () => this.undo())}
      ${
        isUnderWay && people.length > 0
          ? html`<kibitz-confirm
              .context=${context}
              label=${say("play.resign")}
              question=${say("play.resignQuestion")}
              @confirm=${resign}
            ></kibitz-confirm>`
          : nothing
      }
      <kibitz-confirm
        .context=${context}
        label=${say("play.new")}
        question=${steps.length > 0 ? say("play.newQuestion") : ""}
        @confirm=${() => this.rearrange({ moves: null, ended: null })}
      ></kibitz-confirm>`;
  }

  private seating(): TemplateResult {
    const { say, seats, people } = this;
    const offered = new Set([PERSON, ...RATINGS, ...(this.models.value ?? []), seats.white, seats.black]);
    const choices = [...offered].map((seat): Choice<string> => [seat, seatName(this.words, seat)]);
    const sides = SIDES.map((side): Choice<Side> => [side, say(`play.as.${side}`)]);
    const takeSide = (side: Side): void => {
      const computer = [seats[otherSide(side)], seats[side]].find((seat) => seat !== PERSON) ?? "1400";
      this.rearrange({ [side]: PERSON, [otherSide(side)]: computer, side: null });
    };
    return html`${switcher(say("play.yourSide"), sides, people.length === 1 ? (people[0] ?? null) : null, takeSide)}
      <div class="row fields">
        ${SIDES.map((side) => select(say(`side.${side}`), choices, seats[side], (seat) => this.rearrange({ [side]: seat, side: null })))}
      </div>
      ${this.models.failure()}`;
  }

  /** A change after which the computer must not move until it is told to. */
  private rearrange(state: StateChange): void {
    this.isRunning = false;
    this.viewed = undefined;
    this.change(state);
  }

  private advance(state: StateChange): void {
    this.viewed = undefined;
    this.change(state);
    void this.updateComplete.then(() => {
      const { ending } = this;
      if (ending) this.announce("kibitz-game-over", { result: result(ending), cause: ending.cause, pgn: this.pgn });
    });
  }

  /** Back to the last position in which a person was to move. */
  private undo(): void {
    const isComputersMove = this.people.length === 1 && this.seats[this.turn] === PERSON;
    this.rearrange({ moves: joinMoves(this.steps.slice(0, isComputersMove ? -2 : -1)), ended: null });
  }

  private readonly step = (plies: number): void => {
    this.viewed = clampPly((this.viewed ?? this.steps.length) + plies, this.steps.length);
  };

  private readonly pick = ({ detail: ply }: CustomEvent<number>): void => {
    this.viewed = ply;
    revealBoard(this.renderRoot);
  };
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-play": KibitzPlay;
  }
}
