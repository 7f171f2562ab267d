import { type TemplateResult, css, html } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { Part, stylesWith } from "./part";

/** A button that asks before it tells `confirm`. Without a question, it tells at once. */
@customElement("kibitz-confirm")
export class Confirm extends Part {
  static override styles = [
    stylesWith(),
    css`
      :host {
        width: auto;
        container-type: normal;
      }
    `,
  ];

  @property() label = "";
  @property() question = "";
  @query("dialog") private dialog!: HTMLDialogElement;

  override render(): TemplateResult {
    return html`<button @click=${() => (this.question ? this.dialog.showModal() : this.tell("confirm"))}>
        ${this.label}
      </button>
      <dialog aria-labelledby="question">
        <form method="dialog" class="stack">
          <p id="question">${this.question}</p>
          <div class="row">
            <button class="danger" @click=${() => this.confirmed()} type="button">${this.say("confirm.yes")}</button>
            <button autofocus>${this.say("confirm.no")}</button>
          </div>
        </form>
      </dialog>`;
  }

  private confirmed(): void {
    this.dialog.close();
    this.tell("confirm");
  }
}
