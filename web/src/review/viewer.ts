import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { glyph, isFault } from "../chess/notation";
import { type Side, type Step, joinMoves, otherSide } from "../chess/rules";
import { type MoveNode, type MoveTree, hasComments, mainLine } from "../chess/tree";
import type { Api } from "../client";
import { ArrowKeys, clampPly } from "../ui/arrow-keys";
import "../ui/board";
import { Component, type Template, stylesWith } from "../ui/component";
import { LinePlayer } from "../ui/line-player";
import lineStyles from "../ui/line-player.css?inline";
import "../ui/move-list";
import { renderMoveTree } from "../ui/move-tree";
import { scrollToBoard } from "../ui/scroll";
import { card, icon, stepButtons, warnings } from "../ui/widgets";
import { graph } from "./graph";
import { keyMoments, performances, story, walkButtons } from "./story";
import { moveBoardState, verdict } from "./verdict";
import ownStyles from "./viewer.css?inline";

/** A reviewed game: its story at ply 0, and then each move's verdict. */
@customElement("kibitz-viewer")
export class Viewer extends Component {
  static override styles = stylesWith(lineStyles, ownStyles);

  @property({ attribute: false }) game!: Api["ReviewedGame"];
  /** The game with the comments and side lines that it was uploaded with. */
  @property({ attribute: false }) notes?: MoveTree;
  @property({ type: Number }) ply: number | null = null;
  @property() side: Side = "white";
  @property({ type: Boolean }) pageKeys = false;

  /** The ply of the point of the story that the board shows for the moment. */
  @state() private previewPly?: number;
  private readonly lines = new LinePlayer(this);
  /** For each ply of `notes`: its move, and then the side lines that replace it. */
  private alternatives: MoveNode[][] = [];

  constructor() {
    super();
    new ArrowKeys(this, this.step);
  }

  private get current(): number {
    return clampPly(this.ply, this.game.moves.length);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("game") || changed.has("ply")) {
      this.lines.close();
      this.previewPly = undefined;
    }
    if (changed.has("notes"))
      this.alternatives = this.notes ? [this.notes, ...this.notes.mainlineNodes()].map(({ children }) => children) : [];
  }

  override render(): TemplateResult {
    const { game, i18n, t, current, lines } = this;
    const move = game.moves[current - 1];
    const shown = move ?? game.moves[(this.previewPly ?? 0) - 1];
    const boardState = lines.boardState ?? (shown ? moveBoardState(shown) : { fen: game.start_fen });
    const chances = shown?.win_percent ?? game.moves[0]?.best.win_percent ?? 50;
    const moments = keyMoments(game, this.side);
    const annotated = this.alternatives.flatMap(([node, other], index) =>
      other || (node && hasComments(node.data)) ? [index + 1] : [],
    );
    return html`<div class="board-layout ${move ? "" : "at-start"}">
      <kibitz-board .boardState=${boardState} .orientation=${this.side} .chances=${chances}>
        ${stepButtons(i18n, this.step, () => this.change({ side: otherSide(this.side) }))} ${lines.renderCloseButton()}
      </kibitz-board>
      <div class="stack">
        ${
          move
            ? html`${walkButtons(i18n, moments, current, this.pick)}
                <section
                  class="card verdict ${move.flags.length > 0 && !isFault(move) ? "mistake" : move.label}"
                  aria-label=${t("verdict.title")}
                  aria-live="polite"
                >
                  ${verdict(i18n, lines, move, game.chess960)}
                  ${annotated.includes(current) ? this.moveNotes(move) : nothing}
                </section>`
            : this.storyCard(moments)
        }
        ${graph(t("review.graph"), game.moves, shown?.ply ?? 0, this.pick)}
        <kibitz-move-list
          .start=${game.start_fen}
          .steps=${game.moves}
          .annotated=${annotated}
          .ply=${current}
          @pick=${({ detail }: CustomEvent<number>) => this.pick(detail)}
        ></kibitz-move-list>
        ${this.momentList(moments)} ${warnings(game.warnings)}
        ${game.degraded ? html`<p class="notice">${t("review.degraded")}</p>` : nothing}
      </div>
    </div>`;
  }

  private readonly step = (plies: number): void => {
    if (this.lines.boardState) this.lines.step(plies);
    else this.change({ ply: clampPly(this.current + plies, this.game.moves.length) });
  };

  private readonly pick = (ply: number): void => {
    this.lines.close();
    this.change({ ply });
    scrollToBoard(this.renderRoot);
  };

  private storyCard([first]: number[]): TemplateResult {
    const { game, i18n, t, side } = this;
    const intro = this.notes?.children[0]?.data.startingComments ?? [];
    return html`<section class="card verdict" aria-label=${t("story.title")}>
      <h2>${game.opening ? `${game.opening.eco} ${game.opening.name}` : t("story.title")}</h2>
      ${intro.map((text) => html`<p class="note">${text}</p>`)}
      ${performances(i18n, game, side, (side) => this.change({ side }))}
      ${story(i18n, game, side, this.pick, (ply) => (this.previewPly = ply))}
      ${
        first
          ? html`<button class="primary" @click=${() => this.pick(first)}>${t("story.start")}${icon("next")}</button>`
          : html`<p class="muted">${t("review.howToStep")}</p>`
      }
    </section>`;
  }

  private moveNotes({ ply, fen_before: start }: Api["ReviewedMove"]): TemplateResult {
    const { i18n, lines } = this;
    const [node, ...sideLines] = this.alternatives[ply - 1] ?? [];
    const { startingComments = [], comments = [] } = node?.data ?? {};
    const pick = (path: Step[], last: MoveNode): void => {
      lines.show({ id: "notes", start, steps: [...path, ...mainLine(last)] }, path.length);
      scrollToBoard(this.renderRoot);
    };
    const shown = joinMoves(lines.shownSteps("notes"));
    const isCurrent = (steps: Step[]): boolean => joinMoves(steps) === shown;
    return html`<div class="stack tight notes" role="group" aria-label=${this.t("notes.own")}>
      <h3 class="caption">${this.t("notes.own")}</h3>
      ${[...startingComments, ...comments].map((text) => html`<p class="note">${text}</p>`)}
      ${sideLines.map((first) => renderMoveTree({ i18n, start, isCurrent, pick }, [first]))}
    </div>`;
  }

  private momentList(moments: number[]): Template {
    if (moments.length === 0) return nothing;
    const button = ({ label, ply, fen_before, san }: Api["ReviewedMove"]): TemplateResult =>
      html`<button class="${label} tinted" @click=${() => this.pick(ply)}>
        ${this.i18n.line(fen_before, [san])}${glyph(label)}
      </button>`;
    const moves = moments.flatMap((ply) => this.game.moves[ply - 1] ?? []);
    return card(this.t("review.keyMoments"), html`<div class="row">${moves.map(button)}</div>`);
  }
}
