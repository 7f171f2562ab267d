import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { joinMoves, parseSide } from "../chess/rules";
import { type MoveTree, isAnnotated, writeTree } from "../chess/tree";
import type { Api } from "../client";
import "../training/retry";
import { Component, type Template } from "../ui/component";
import { segmented } from "../ui/forms";
import { withQuery } from "../ui/href";
import { scrollToTop } from "../ui/scroll";
import { Query } from "../ui/tasks";
import { gameResult, pairing, playerName } from "./names";
import { type GameSource, fetchNotes } from "./notes";
import "./viewer";

/** Web servers commonly refuse a longer address. A fragment is not sent to them, so it may be longer. */
const MAX_URL_LENGTH = 8_000;

/** One reviewed game under its heading, to step through or to retry. Its children are further buttons. */
@customElement("kibitz-game")
export class Game extends Component {
  @property({ attribute: false }) game!: Api["ReviewedGame"];
  @property({ attribute: false }) source!: GameSource;
  @property({ type: Number }) ply: number | null = null;
  @property() side: string | null = null;
  @property() mode: string | null = null;
  @property({ type: Boolean }) pageKeys = false;
  @property() analysisHref: string | null = null;
  /** Whether the user opened the game, and so expects to see it. */
  @property({ type: Boolean }) scrollsIntoView = false;

  private readonly notes: Query<MoveTree> = new Query(
    this,
    () => [this.game],
    (signal) => fetchNotes(this.client, this.source, this.game, signal),
  );

  override render(): TemplateResult {
    const { game, t, i18n } = this;
    const mode = this.mode === "retry" ? "retry" : "moves";
    const side = parseSide(this.side);
    const names = { white: playerName(i18n, game, "white"), black: playerName(i18n, game, "black") };
    const modes = segmented(
      t("list.view"),
      [
        ["moves", t("moves.title")],
        ["retry", t("retry.title")],
      ],
      mode,
      (mode) => this.change({ mode, ply: null }),
    );
    return html`<div class="stack">
      <div class="row spread">
        <div class="row">
          <slot name="before"></slot>
          <h2 class="lead">${pairing(i18n, game)} <span class="muted">${gameResult(game)}</span></h2>
        </div>
        <div class="row toolbar">${modes}${this.analysisLink()}<slot></slot></div>
      </div>
      ${
        mode === "retry"
          ? html`<kibitz-retry
              .game=${game}
              .review=${"review" in this.source ? this.source.review : null}
              .names=${names}
              .side=${side}
              .ply=${this.ply}
            ></kibitz-retry>`
          : html`<kibitz-viewer
                .game=${game}
                .notes=${this.notes.data}
                .ply=${this.ply}
                .side=${side ?? "white"}
                .pageKeys=${this.pageKeys}
              ></kibitz-viewer>
              ${this.notes.renderError()}`
      }
    </div>`;
  }

  protected override updated(changed: PropertyValues<this>): void {
    if (changed.has("game") && this.scrollsIntoView) requestAnimationFrame(() => scrollToTop(this, innerHeight / 3));
  }

  private analysisLink(): Template {
    const { analysisHref } = this;
    if (!analysisHref || this.mode === "retry") return nothing;
    const { start_fen: fen, moves, chess960 } = this.game;
    const { data: notes } = this.notes;
    const state = { fen, moves: joinMoves(moves), ply: this.ply ?? 0, side: parseSide(this.side) ?? null, chess960 };
    const withNotes = withQuery(analysisHref, {
      ...state,
      pgn: notes && isAnnotated(notes) ? writeTree(notes, fen) : null,
    });
    const fits = analysisHref.includes("#") || withNotes.length <= MAX_URL_LENGTH;
    return html`<a class="button" href=${fits ? withNotes : withQuery(analysisHref, state)}
      >${this.t("page.analyse")}</a
    >`;
  }
}
