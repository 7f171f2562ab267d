import { type TemplateResult, css, html, nothing } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import type { Translator } from "../i18n/translator";
import { Component, stylesWith } from "./component";
import { ignoreDoubleClick } from "./double-click";
import { icon } from "./widgets";

/** A button that asks before it emits `confirm`. Without a question, it emits at once. */
@customElement("kibitz-confirm")
export class Confirm extends Component {
  static override styles = [
    stylesWith(),
    css`
      :host {
        display: inline-block;
        width: auto;
        container-type: normal;
        font-size: inherit;
      }
      dialog {
        white-space: normal;
      }
      .quiet {
        min-height: 32px;
        border-color: transparent;
        color: var(--muted);
        vertical-align: middle;
      }
    `,
  ];

  @property() label = "";

  @property() question = "";
  /** Shows a bin in place of the label, for a row of a list. */
  @property({ type: Boolean }) isCompact = false;
  @query("dialog") private dialog!: HTMLDialogElement;

  override render(): TemplateResult {
    return html`<div @click=${ignoreDoubleClick}>
      <button
        class=${this.isCompact ? "square quiet" : ""}
        aria-label=${this.label}
        title=${this.isCompact ? this.label : nothing}
        @click=${() => (this.question ? this.dialog.showModal() : this.emit("confirm"))}
      >
        ${this.isCompact ? icon("remove") : this.label}
      </button>
      <dialog aria-labelledby="question">
        <form method="dialog" class="stack">
          <p id="question">${this.question}</p>
          <div class="row">
            <button class="danger" @click=${() => this.confirmed()} type="button">${this.t("confirm.yes")}</button>
            <button autofocus>${this.t("confirm.no")}</button>
          </div>
        </form>
      </dialog>
    </div>`;
  }

  private confirmed(): void {
    this.dialog.close();
    this.emit("confirm");
  }
}

/** For the last cell of a table's row. `subject` tells the rows' buttons apart for a screen reader. */
export function removeButton({ t }: Translator, subject: string, question: string, remove: () => void): TemplateResult {
  return html`<kibitz-confirm
    isCompact
    label="${t("list.remove")}: ${subject}"
    question=${question}
    @confirm=${remove}
  ></kibitz-confirm>`;
}
