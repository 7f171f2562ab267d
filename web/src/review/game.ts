import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Side, joinMoves } from "../chess/rules";
import type { Api } from "../client";
import { Part } from "../parts/part";
import type { View } from "../parts/requests";
import { switcher } from "../parts/widgets";
import "../training/retry";
import { gameResult, pairing, playerName } from "./names";
import "./walkthrough";

/** One reviewed game under its heading, to step through or to retry. It tells `state` with what should change. */
@customElement("kibitz-game")
export class Game extends Part {
  @property({ attribute: false }) game!: Api["ReviewedGame"];
  /** The id of the review that holds the game, if it may be read. */
  @property() review: string | null = null;
  @property({ type: Number }) ply: number | null = null;
  @property() side: string | null = null;
  @property() mode: string | null = null;
  @property({ type: Boolean }) pageKeys = false;
  @property() analysisHref: string | null = null;

  private get chosenSide(): Side | undefined {
    return this.side === "white" || this.side === "black" ? this.side : undefined;
  }

  override render(): TemplateResult {
    const { context, game, say, words } = this;
    const mode = this.mode === "retry" ? "retry" : "moves";
    const pass = ({ detail }: CustomEvent): void => this.tell("state", detail);
    const names = { white: playerName(words, game, "white"), black: playerName(words, game, "black") };
    return html`<div class="stack">
      <div class="row spread">
        <div class="row">
          <slot name="before"></slot>
          <h2 class="lead">${pairing(words, game)} <span class="muted">${gameResult(game)}</span></h2>
        </div>
        <div class="row toolbar">
          ${switcher(
            say("list.view"),
            [
              ["moves", say("moves.title")],
              ["retry", say("retry.title")],
            ],
            mode,
            (mode) => this.tell("state", { mode, ply: null }),
          )}
          ${this.analysisLink()}<slot></slot>
        </div>
      </div>
      ${
        mode === "retry"
          ? html`<kibitz-retry
              .context=${context}
              .game=${game}
              .review=${this.review}
              .names=${names}
              .side=${this.chosenSide}
              .ply=${this.ply}
              @state=${pass}
            ></kibitz-retry>`
          : html`<kibitz-walkthrough
              .context=${context}
              .game=${game}
              .ply=${this.ply}
              .side=${this.chosenSide ?? "white"}
              .pageKeys=${this.pageKeys}
              @state=${pass}
            ></kibitz-walkthrough>`
      }
    </div>`;
  }

  private analysisLink(): View {
    if (!this.analysisHref || this.mode === "retry") return nothing;
    const { start_fen: fen, moves, chess960 } = this.game;
    const query = new URLSearchParams({
      fen,
      moves: joinMoves(moves) ?? "",
      ply: String(this.ply ?? 0),
      side: this.chosenSide ?? "white",
    });
    if (chess960) query.set("chess960", "true");
    return html`<a class="button" href="${this.analysisHref}?${query}">${this.say("page.analyse")}</a>`;
  }
}
