import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { Component } from "../ui/component";
import { formValues } from "../ui/forms";

/** Asks for an API key or a token. It emits `key` with it, or `cancel`. */
@customElement("kibitz-key-form")
export class KeyForm extends Component {
  /** Why it asks: the server wants a key, it has refused this one, or the user wants to change it. */
  @property() reason: "missing" | "refused" | "change" = "missing";

  override render(): TemplateResult {
    const { t, reason } = this;
    return html`<form class="card" @submit=${(event: SubmitEvent) => this.emit("key", formValues(event).key)}>
      <div class="row fields">
        <label>
          <span>${t(`key.${reason}`)}</span>
          <input name="key" type="password" autocomplete="off" required pattern="\\s*[!-~]+\\s*" />
        </label>
        <button class="primary">${t("key.use")}</button>
        ${reason === "missing" ? nothing : html`<button type="button" @click=${() => this.emit("cancel")}>${t("review.cancel")}</button>`}
      </div>
      <p class="muted small">${t("key.help")}</p>
    </form>`;
  }

  protected override firstUpdated(): void {
    this.renderRoot.querySelector("input")?.focus();
  }
}
