import { Chessground } from "@lichess-org/chessground";
import type { Api as Ground } from "@lichess-org/chessground/api";
import groundStyles from "@lichess-org/chessground/assets/chessground.base.css?inline";
import markStyles from "@lichess-org/chessground/assets/chessground.brown.css?inline";
import pieceStyles from "@lichess-org/chessground/assets/chessground.cburnett.css?inline";
import type { Key } from "@lichess-org/chessground/types";
import { chessgroundDests } from "chessops/compat";
import { makeSquare } from "chessops/util";
import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { readTyped } from "../chess/notation";
import { INITIAL_FEN, type Side, play, readPosition, sideToMove } from "../chess/rules";
import ownStyles from "./board.css?inline";
import { Component, type Template, stylesWith } from "./component";
import { formValues } from "./forms";
import { icon } from "./widgets";

export interface Shape {
  /** A move in UCI for an arrow, or one square for a ring. */
  squares: string;
  brush: "green" | "red" | "yellow" | "blue";
}

export interface BoardState {
  fen: string;
  lastMove?: string;
  shapes?: Shape[];
}

const PROMOTIONS = { q: "queen", r: "rook", b: "bishop", n: "knight" } as const;

const ends = (uci: string): Key[] => (uci.match(/[a-h][1-8]/g) ?? []) as Key[];

/** A board, with its children as controls below it. A move is dragged, tapped or typed, and emitted as `move`. */
@customElement("kibitz-board")
export class Board extends Component {
  static override styles = stylesWith(groundStyles, markStyles, pieceStyles, ownStyles);

  @property({ attribute: false }) boardState: BoardState = { fen: INITIAL_FEN };
  @property() orientation: Side = "white";
  @property({ type: Boolean }) chess960 = false;
  /** `waiting` keeps the field for moves in place, and its focus, while no move is taken. */
  @property() input: "none" | "waiting" | "open" = "none";
  /** White's win percent, for a bar beside the board; `null` while it is unknown. */
  @property({ attribute: false }) chances?: number | null;

  /** A pawn's move that waits for its piece. */
  @state() private promoting = "";
  @state() private error = "";
  @query(".squares") private squares!: HTMLElement;
  private ground?: Ground;
  /** What the ground last showed. Setting it again would drop a piece that is being dragged. */
  private shown = "";

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.ground?.destroy();
    this.ground = undefined;
    this.shown = "";
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("boardState") && changed.get("boardState")?.fen !== this.boardState.fen)
      this.promoting = this.error = "";
  }

  override render(): TemplateResult {
    return html`<div class="frame">
        ${this.bar()}
        <div
          class="squares"
          role="img"
          aria-label=${this.describe()}
          data-fen=${this.boardState.fen}
          tabindex="-1"
          @pointerdown=${this.onPointerDown}
          @touchend=${this.retargetTouch}
        ></div>
        ${this.promotionChoice()}
      </div>
      <div class="controls"><slot></slot>${this.moveField()}</div>
      ${this.error ? html`<p class="notice error" role="alert">${this.error}</p>` : nothing}`;
  }

  protected override updated(changed: PropertyValues): void {
    if (!this.isConnected) return;
    this.ground ??= Chessground(this.squares, {
      animation: { enabled: !matchMedia("(prefers-reduced-motion)").matches },
      premovable: { enabled: false },
      movable: { free: false, events: { after: (from, to) => this.dropped(from + to) } },
    });
    const { fen, lastMove, shapes = [] } = this.boardState;
    const showing = [fen, lastMove, this.orientation, this.input].join();
    if (showing !== this.shown && !this.promoting) {
      const position = readPosition(fen);
      const turnColor = sideToMove(fen);
      const dests = position && chessgroundDests(position, { chess960: this.chess960 });
      this.shown = showing;
      this.ground.cancelMove();
      this.ground.set({
        fen,
        turnColor,
        orientation: this.orientation,
        check: position?.isCheck() ?? false,
        lastMove: lastMove ? ends(lastMove) : undefined,
        movable: { color: this.input === "open" ? turnColor : undefined, dests },
      });
    }
    this.ground.setAutoShapes(
      shapes.flatMap(({ squares, brush }) => {
        const [orig, dest] = ends(squares);
        return orig ? [{ orig, dest, brush }] : [];
      }),
    );
    // Left to the next frame, the arrows of a board that has just turned are drawn on the one that it replaced.
    this.ground.state.dom.redrawNow();
    if (changed.has("promoting")) this.renderRoot.querySelector<HTMLElement>(".promotion button")?.focus();
  }

  private readonly onPointerDown = (): void => {
    // Chessground remembers where the board is, but the page around it may have moved since.
    this.ground?.state.dom.bounds.clear();
    // It also keeps a press from moving the focus, which would leave the arrow keys to the field that was used last.
    this.squares.focus({ preventScroll: true });
  };

  /** Chessground ends a drag on the document, where a touch seems to come from the outermost shadow host. */
  private readonly retargetTouch = (event: TouchEvent): void => {
    const drag = this.ground?.state.draggable.current;
    const outermost = event.composedPath().findLast((node) => node instanceof ShadowRoot);
    if (drag?.originTarget === event.target && outermost) drag.originTarget = outermost.host;
  };

  private describe(): string {
    const pieces = [...(readPosition(this.boardState.fen)?.board ?? [])];
    const list = (side: Side): string => {
      const own = pieces.filter(([, piece]) => piece.color === side);
      return own.map(([square, { role }]) => `${this.t(`piece.${role}`)} ${makeSquare(square)}`).join(", ");
    };
    return this.t("board.description", { white: list("white"), black: list("black") });
  }

  private bar(): Template {
    if (this.chances === undefined) return nothing;
    if (this.chances === null) return html`<div class="bar"></div>`;
    return html`<div
      class="bar known ${this.orientation}"
      role="meter"
      aria-label=${this.t("board.chances")}
      aria-valuenow=${this.chances}
    >
      <div style=${styleMap({ height: `${this.chances}%` })}></div>
    </div>`;
  }

  private promotionChoice(): Template {
    if (!this.promoting) return nothing;
    const cancel = (): void => void (this.promoting = "");
    return html`<div
      class="promotion cg-wrap"
      role="group"
      aria-label=${this.t("board.promote")}
      @keydown=${(event: KeyboardEvent) => event.key === "Escape" && cancel()}
    >
      ${Object.entries(PROMOTIONS).map(
        ([letter, role]) =>
          html`<button aria-label=${this.t(`piece.${role}`)} @click=${() => this.dropped(this.promoting + letter)}>
            <piece class="${role} ${sideToMove(this.boardState.fen)}"></piece>
          </button>`,
      )}
      <button class="cancel" @click=${cancel}>${this.t("board.cancel")}</button>
    </div>`;
  }

  private moveField(): Template {
    if (this.input === "none") return nothing;
    return html`<form @submit=${this.typed}>
      <input
        class="typed"
        name="move"
        aria-label=${this.t("board.move")}
        placeholder=${this.t("board.move")}
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
      />
      <button class="square" aria-label=${this.t("board.enter")}>${icon("enter")}</button>
    </form>`;
  }

  private dropped(uci: string): void {
    const { fen } = this.boardState;
    const step = this.input === "open" ? play(fen, uci, this.chess960) : undefined;
    // The ground has moved the piece by itself, so it is set again whatever becomes of the move.
    this.shown = "";
    this.promoting = !step && play(fen, `${uci}q`) ? uci : "";
    this.requestUpdate();
    if (step) this.emit("move", step);
  }

  private readonly typed = (event: SubmitEvent): void => {
    const { move } = formValues(event);
    if (!move) return;
    const step = readTyped(this.boardState.fen, move, this.t("board.letters"), this.chess960);
    if (this.input !== "open") this.error = this.t("board.notNow");
    else if (!step) this.error = this.t("board.illegal", { move });
    else {
      (event.target as HTMLFormElement).reset();
      this.error = "";
      this.emit("move", step);
    }
  };
}
