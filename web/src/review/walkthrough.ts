import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { glyph } from "../chess/notation";
import { type Side, otherSide } from "../chess/rules";
import type { Api } from "../client";
import "../parts/board";
import { LinePlayer } from "../parts/lines";
import lineStyles from "../parts/lines.css?inline";
import "../parts/move-list";
import { Part, stylesWith } from "../parts/part";
import type { View } from "../parts/requests";
import { StepKeys, clampPly } from "../parts/step-keys";
import { card, revealBoard, stepButtons, table, warnings } from "../parts/widgets";
import { graph } from "./graph";
import { playerName } from "./names";
import { moveScene, verdict } from "./verdict";
import ownStyles from "./walkthrough.css?inline";

/** A reviewed game, move by move. It tells `state` with the ply or the side to show. */
@customElement("kibitz-walkthrough")
export class Walkthrough extends Part {
  static override styles = stylesWith(lineStyles, ownStyles);

  @property({ attribute: false }) game!: Api["ReviewedGame"];
  @property({ type: Number }) ply: number | null = null;
  @property() side: Side = "white";
  @property({ type: Boolean }) pageKeys = false;

  private readonly lines = new LinePlayer(this);

  constructor() {
    super();
    new StepKeys(this, this.step);
  }

  private get current(): number {
    return clampPly(this.ply, this.game.moves.length);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("game") || changed.has("ply")) this.lines.close();
  }

  override render(): TemplateResult {
    const { context, game, words, current } = this;
    const move = game.moves[current - 1];
    const scene = this.lines.scene ?? (move ? moveScene(move) : { fen: game.start_fen });
    const chances = move?.win_percent ?? game.moves[0]?.best.win_percent ?? 50;
    const flip = (): void => this.tell("state", { side: otherSide(this.side) });
    return html`<div class="stage">
      <kibitz-board .context=${context} .scene=${scene} .orientation=${this.side} .chances=${chances}>
        ${stepButtons(words, this.step, flip)}
        ${this.lines.scene ? html`<button class="primary" @click=${() => this.lines.close()}>${this.say("line.close")}</button>` : nothing}
      </kibitz-board>
      <div class="stack">
        <section class="card verdict ${move?.label}" aria-label=${this.say("verdict.title")} aria-live="polite">
          ${move ? verdict(words, this.lines, move, game.chess960) : this.opening()}
        </section>
        ${graph(this.say("review.graph"), game.moves, current, this.pick)}
        <kibitz-move-list
          .context=${context}
          .start=${game.start_fen}
          .steps=${game.moves}
          .ply=${current}
          @pick=${({ detail }: CustomEvent<number>) => this.pick(detail)}
        ></kibitz-move-list>
        ${this.keyMoments()} ${current > 0 ? html`<div class="card">${this.figures()}</div>` : nothing}
        ${warnings(game.warnings)}
        ${game.degraded ? html`<p class="notice">${this.say("review.degraded")}</p>` : nothing}
      </div>
    </div>`;
  }

  private readonly step = (plies: number): void => {
    if (this.lines.scene) this.lines.step(plies);
    else this.tell("state", { ply: clampPly(this.current + plies, this.game.moves.length) });
  };

  private readonly pick = (ply: number): void => {
    this.lines.close();
    this.tell("state", { ply });
    requestAnimationFrame(() => revealBoard(this.renderRoot));
  };

  /** Before the first move, the game as a whole. */
  private opening(): TemplateResult {
    const { opening } = this.game;
    return html`<h2>${opening ? `${opening.eco} ${opening.name}` : this.say("review.summary")}</h2>
      ${this.figures()}
      <p class="muted">${this.say("review.howToStep")}</p>`;
  }

  private figures(): TemplateResult {
    const { game, say, words } = this;
    const heading = (label: Api["Label"]): TemplateResult =>
      html`<span class="${label} tinted figure" title=${say(`label.${label}`)}>${glyph(label)}</span>`;
    const row = (side: Side): unknown[] => {
      const { accuracy, inaccuracies, mistakes, blunders } = game[side];
      return [playerName(words, game, side), words.percent(accuracy, 1), inaccuracies, mistakes, blunders];
    };
    const head = ["", say("figure.accuracy"), heading("inaccuracy"), heading("mistake"), heading("blunder")];
    return table(say("review.summary"), head, [row("white"), row("black")]);
  }

  private keyMoments(): View {
    const moments = this.game.key_moments.flatMap((ply) => this.game.moves[ply - 1] ?? []);
    if (moments.length === 0) return nothing;
    const button = ({ label, ply, fen_before, san }: Api["ReviewedMove"]): TemplateResult =>
      html`<button class="${label} tinted" @click=${() => this.pick(ply)}>
        ${this.words.line(fen_before, [san])}${glyph(label)}
      </button>`;
    return card(this.say("review.keyMoments"), html`<div class="row">${moments.map(button)}</div>`);
  }
}
