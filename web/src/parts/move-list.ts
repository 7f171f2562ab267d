import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { glyph, moveNumber } from "../chess/notation";
import { INITIAL_FEN, type Step, sideToMove } from "../chess/rules";
import type { Api } from "../client";
import styles from "./move-list.css?inline";
import { Part, stylesWith } from "./part";

/** A game's moves, in two columns or, on a phone, one strip. It tells `pick` with a ply. */
@customElement("kibitz-move-list")
export class MoveList extends Part {
  static override styles = stylesWith(styles);

  @property() start = INITIAL_FEN;
  @property({ attribute: false }) steps: (Step & { label?: Api["Label"] })[] = [];
  @property({ type: Number }) ply = 0;

  override render(): TemplateResult {
    // One stop for the Tab key; the arrow keys do the rest.
    const tabStop = Math.max(this.ply, 1);
    return html`<div class="moves" role="group" aria-label=${this.say("moves.title")}>
      ${this.steps.length === 0 ? html`<span class="empty">${this.say("moves.none")}</span>` : nothing}
      ${this.steps.map(({ san, label }, index) => {
        const [before, ply] = [this.steps[index - 1]?.fen ?? this.start, index + 1];
        const side = sideToMove(before);
        const text = this.words.move(san) + glyph(label);
        return html`${side === "white" || index === 0 ? html`<span>${moveNumber(before)}</span>` : nothing}
          <button
            class="${side} ${glyph(label) && label}"
            tabindex=${ply === tabStop ? 0 : -1}
            aria-label="${moveNumber(before)} ${text}"
            aria-current=${ply === this.ply ? "step" : nothing}
            @click=${() => this.tell("pick", ply)}
          >
            ${text}
          </button>`;
      })}
    </div>`;
  }

  /** `scrollIntoView` would scroll the host page too. */
  protected override updated(changed: Map<string, unknown>): void {
    if (!changed.has("ply")) return;
    const list = this.renderRoot.querySelector(".moves");
    const current = list?.querySelector<HTMLElement>("[tabindex='0']");
    if (!list || !current) return;
    const left = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
    list.scrollTo({ left, top: current.offsetTop - (list.clientHeight - current.offsetHeight) / 2 });
    if (this.shadowRoot?.activeElement) current.focus({ preventScroll: true });
  }
}
