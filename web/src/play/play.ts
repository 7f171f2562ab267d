import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { type Ending, gameStatus, result } from "../chess/ending";
import {
  INITIAL_FEN,
  type Side,
  type Step,
  joinMoves,
  otherSide,
  parseSide,
  playMoves,
  sideToMove,
  splitMoves,
} from "../chess/rules";
import { answer } from "../client";
import { sleep } from "../sleep";
import { ArrowKeys, clampPly } from "../ui/arrow-keys";
import "../ui/board";
import type { StateChange, Template } from "../ui/component";
import "../ui/confirm";
import { ignoreDoubleClick } from "../ui/double-click";
import "../ui/move-list";
import { KibitzElement } from "../ui/public-element";
import { scrollToBoard } from "../ui/scroll";
import { Query } from "../ui/tasks";
import { card, stepButtons } from "../ui/widgets";
import "./player-picker";
import { DEFAULT_COMPUTER, PERSON, type Players, humanSides, playRequest, playerName, writePgn } from "./players";

/** So that an instant reply can still be followed. */
const MIN_REPLY_MS = 350;

/** A game between any two of: a person, a rating, a model, a player's imitation. Its children are further buttons. */
@customElement("kibitz-play")
export class KibitzPlay extends KibitzElement {
  /** `person`, a rating, a model's name, or `player:ID`. */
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
  @state() private viewedPly?: number;
  /** A finished game keeps its players, so those chosen after it wait here. */
  @state() private nextPlayers?: Players;
  private steps: Step[] = [];
  /** The game as this element last left it. Any other was set from outside. */
  private knownGame = "";

  /** It follows the game, so a reply to a position that has since been left is never played. */
  private readonly reply: Query<never> = new Query<never>(
    this,
    () => [this.steps, this.isThinking && this.players[this.turn]],
    async (signal) => {
      if (!this.isThinking) return undefined;
      const body = { moves: this.steps.map(({ uci }) => uci), ...playRequest(this.players[this.turn]) };
      const [{ move }] = await Promise.all([
        answer(this.client.POST("/v1/play", { body, signal })),
        sleep(MIN_REPLY_MS, signal),
      ]);
      if (!signal.aborted) this.advance({ moves: joinMoves([...this.steps, move]) });
    },
  );

  constructor() {
    super();
    new ArrowKeys(this, this.step);
  }

  /** The game so far. */
  get pgn(): string {
    return writePgn(this.i18n, this.players, this.steps, this.ending);
  }

  private get players(): Players {
    return { white: this.white || PERSON, black: this.black || DEFAULT_COMPUTER };
  }

  private get people(): Side[] {
    return humanSides(this.players);
  }

  private get gameKey(): string {
    return JSON.stringify([this.players, this.moves, this.ended]);
  }

  private get turn(): Side {
    return sideToMove(this.steps.at(-1)?.fen ?? INITIAL_FEN);
  }

  private get claim(): Ending | undefined {
    return gameStatus(INITIAL_FEN, this.steps).claim;
  }

  private get ending(): Ending | undefined {
    const { ending, claim } = gameStatus(INITIAL_FEN, this.steps);
    const resigned = parseSide(this.ended);
    if (resigned) return { cause: "resignation", winner: otherSide(resigned) };
    return ending ?? (this.ended === "draw" || this.people.length === 0 ? claim : undefined);
  }

  private get isThinking(): boolean {
    return this.isRunning && this.players[this.turn] !== PERSON && !this.ending;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("moves")) this.steps = playMoves(INITIAL_FEN, splitMoves(this.moves));
    if (this.gameKey === this.knownGame) return;
    this.knownGame = this.gameKey;
    this.viewedPly = this.nextPlayers = undefined;
    // A person's game goes on after a reload. Any other, such as one that Back has brought, waits to be started.
    this.isRunning = !this.hasUpdated && this.steps.length > 0 && this.people.length > 0 && !this.claim;
  }

  override render(): TemplateResult {
    const { t, steps, ending, turn } = this;
    const ply = clampPly(this.viewedPly ?? Infinity, steps.length);
    const last = steps[ply - 1];
    const fen = last?.fen ?? INITIAL_FEN;
    const side = parseSide(this.side) ?? this.people[0] ?? "white";
    const canMove = ply === steps.length && this.players[turn] === PERSON && !ending;
    const picker = html`<kibitz-player-picker
        .players=${this.nextPlayers ?? this.players}
        @pick=${this.pickPlayers}
      ></kibitz-player-picker>
      ${this.nextPlayers ? html`<div class="row"><button class="primary" @click=${this.newGame}>${t("play.startNext")}</button></div>` : nothing}`;
    return html`<div class="board-layout">
      <kibitz-board
        .boardState=${{ fen, lastMove: last?.uci }}
        .orientation=${side}
        .input=${canMove ? "open" : "waiting"}
        @move=${this.move}
      >
        ${stepButtons(this.i18n, this.step, () => this.change({ side: otherSide(side) }))}
      </kibitz-board>
      <div class="stack">
        <section class="card verdict" aria-label=${t("list.game")}>
          <p class="lead" role="status">
            ${ply < steps.length ? t("play.earlier", { turn: t(`toMove.${sideToMove(fen)}`) }) : this.status()}
          </p>
          ${this.reply.renderError()}
          <div class="row" @click=${ignoreDoubleClick}>
            ${this.gameButtons()}<slot ?hidden=${steps.length === 0}></slot>
          </div>
        </section>
        <kibitz-move-list .steps=${steps} .ply=${ply} @pick=${this.pickPly}></kibitz-move-list>
        ${card(t(ending ? "play.nextGame" : "page.players"), picker)}
      </div>
    </div>`;
  }

  private status(): string {
    const { ending, turn, t } = this;
    if (ending) return this.i18n.ending(ending);
    if (this.players[turn] === PERSON || this.reply.error) return t(`toMove.${turn}`);
    if (this.isRunning) return t("play.thinking", { name: playerName(this.i18n, this.players[turn]) });
    if (this.claim) return t("play.mayClaim");
    return t(this.steps.length > 0 ? "play.paused" : "play.ready");
  }

  private gameButtons(): TemplateResult {
    const { t, steps, ending, people, turn, claim, isRunning } = this;
    const button = (isShown: unknown, text: string, onClick: () => void, style = ""): Template =>
      isShown ? html`<button class=${style} @click=${onClick}>${text}</button>` : nothing;
    const resign = (): void => this.advance({ ended: people.length === 1 ? (people[0] ?? null) : turn });
    const canToggle = !ending && this.players[turn] !== PERSON && (people.length === 0 || !isRunning);
    const toggleText = t(isRunning ? "play.pause" : claim ? "play.playOn" : "play.start");
    return html`${button(!ending && claim, t("play.claim"), () => this.advance({ ended: "draw" }), "primary")}
      ${button(canToggle, toggleText, () => (this.isRunning = !isRunning), claim ? "" : "primary")}
      ${button(steps.length > 0, t("play.undo"), () => this.undo())}
      ${
        steps.length > 0 && !ending && people.length > 0
          ? html`<kibitz-confirm
              label=${t("play.resign")}
              question=${t("play.resignQuestion")}
              @confirm=${resign}
            ></kibitz-confirm>`
          : nothing
      }
      <kibitz-confirm
        label=${t("play.new")}
        question=${steps.length > 0 ? t("play.newQuestion") : ""}
        @confirm=${this.newGame}
      ></kibitz-confirm>`;
  }

  protected override change(state: StateChange): void {
    super.change(state);
    this.knownGame = this.gameKey;
  }

  /** A change after which the computer must not move until it is told to. */
  private changeAndPause(state: StateChange): void {
    this.isRunning = false;
    this.viewedPly = this.nextPlayers = undefined;
    this.change(state);
  }

  private advance(state: StateChange): void {
    this.viewedPly = undefined;
    this.change(state);
    void this.updateComplete.then(() => {
      const { ending } = this;
      if (ending) this.emitPublic("kibitz-game-over", { result: result(ending), cause: ending.cause, pgn: this.pgn });
    });
  }

  /** Back to the last position in which a person was to move. */
  private undo(): void {
    const isComputersMove = this.people.length === 1 && this.players[this.turn] === PERSON;
    this.changeAndPause({ moves: joinMoves(this.steps.slice(0, isComputersMove ? -2 : -1)), ended: null });
  }

  private readonly move = ({ detail: step }: CustomEvent<Step>): void => {
    const steps = [...this.steps, step];
    // The computer's reply would end the right to claim a draw, so it waits.
    this.isRunning = !gameStatus(INITIAL_FEN, steps).claim;
    this.advance({ moves: joinMoves(steps) });
  };

  private readonly newGame = (): void =>
    this.changeAndPause({ moves: null, ended: null, ...(this.nextPlayers && { ...this.nextPlayers, side: null }) });

  private readonly pickPlayers = ({ detail: players }: CustomEvent<Players>): void => {
    if (this.ending) this.nextPlayers = players;
    else this.changeAndPause({ ...players, side: null });
  };

  private readonly step = (plies: number): void => {
    this.viewedPly = clampPly((this.viewedPly ?? this.steps.length) + plies, this.steps.length);
  };

  private readonly pickPly = ({ detail: ply }: CustomEvent<number>): void => {
    this.viewedPly = ply;
    scrollToBoard(this.renderRoot);
  };
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-play": KibitzPlay;
  }
}
