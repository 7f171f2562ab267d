import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { glyph, moveNumber } from "../chess/notation";
import { INITIAL_FEN, type Step, sideToMove } from "../chess/rules";
import type { Api } from "../client";
import { Component, stylesWith } from "./component";
import styles from "./move-list.css?inline";
import { scrollWithin } from "./scroll";

/** A game's moves, in two columns or, on a phone, one strip. It emits `pick` with a ply. */
@customElement("kibitz-move-list")
export class MoveList extends Component {
  static override styles = stylesWith(styles);

  @property() start = INITIAL_FEN;
  @property({ attribute: false }) steps: (Step & { label?: Api["Label"] })[] = [];
  /** The plies that have a comment or a side line. */
  @property({ attribute: false }) annotated: number[] = [];
  @property({ type: Number }) ply = 0;

  override render(): TemplateResult {
    // One stop for the Tab key; the arrow keys do the rest.
    const tabStop = Math.max(this.ply, 1);
    return html`<div class="moves" role="group" aria-label=${this.t("moves.title")}>
      ${this.steps.length === 0 ? html`<span class="empty">${this.t("moves.none")}</span>` : nothing}
      ${this.steps.map(({ san, label }, index) => {
        const [before, ply] = [this.steps[index - 1]?.fen ?? this.start, index + 1];
        const side = sideToMove(before);
        const text = this.i18n.move(san) + glyph(label);
        return html`${side === "white" || index === 0 ? html`<span>${moveNumber(before)}</span>` : nothing}
          <button
            class="${side} ${glyph(label) && label} ${this.annotated.includes(ply) ? "annotated" : ""}"
            tabindex=${ply === tabStop ? 0 : -1}
            aria-label="${moveNumber(before)} ${text}"
            aria-current=${ply === this.ply ? "step" : nothing}
            @click=${() => this.emit("pick", ply)}
          >
            ${text}
          </button>`;
      })}
    </div>`;
  }

  protected override updated(changed: Map<string, unknown>): void {
    if (!changed.has("ply")) return;
    const current = "[tabindex='0']";
    scrollWithin(this.renderRoot.querySelector(".moves"), current);
    if (this.shadowRoot?.activeElement)
      this.renderRoot.querySelector<HTMLElement>(current)?.focus({ preventScroll: true });
  }
}
