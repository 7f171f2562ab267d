import { type TemplateResult, css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Api } from "../client";
import { Component, type Template, stylesWith } from "./component";
import { formValues } from "./forms";
import { type Setup, type SetupResult, readSource } from "./position-source";
import { Mutation } from "./tasks";
import { warnings } from "./widgets";

/** A field for a position or games. It emits `setup` with the one that was chosen. Its children are further buttons. */
@customElement("kibitz-position-form")
export class PositionForm extends Component {
  static override styles = [
    stylesWith(),
    css`
      form.row {
        align-items: start;
      }
      textarea {
        flex: 1 1 280px;
        max-height: 9em;
        field-sizing: content;
      }
      .games {
        max-height: 12em;
        overflow-y: auto;
      }
    `,
  ];

  @state() private games: SetupResult[] = [];
  @state() private warnings: Api["Warning"][] = [];
  private readonly reading = new Mutation(this);

  override render(): TemplateResult {
    const label = this.t("analysis.source");
    return html`<div class="stack">
      <form class="row" @submit=${this.read}>
        <textarea
          name="source"
          rows="1"
          required
          spellcheck="false"
          aria-label=${label}
          placeholder=${label}
          @keydown=${submitOnEnter}
        ></textarea>
        <button>${this.t("analysis.setUp")}</button><slot></slot>
      </form>
      ${this.reading.renderError()} ${this.choice()} ${warnings(this.warnings)}
    </div>`;
  }

  private readonly read = (event: SubmitEvent): void => {
    const { source = "" } = formValues(event);
    this.games = [];
    this.warnings = [];
    this.reading.cancel();
    this.reading.run(async (signal) => {
      const games = await readSource(this.client, this.i18n, source, signal);
      const [first, ...others] = games;
      if (first && "fen" in first && others.length === 0) this.choose(first);
      else this.games = games;
    });
  };

  private choose(setup: Setup): void {
    this.renderRoot.querySelector("form")?.reset();
    this.warnings = setup.warnings;
    this.emit("setup", setup);
  }

  private choice(): Template {
    if (this.games.length === 0) return nothing;
    const { t } = this;
    const item = (game: SetupResult, index: number): TemplateResult => {
      if ("error" in game) return html`<li class="muted">${index + 1}. ${game.error.detail}</li>`;
      const { White = t("side.white"), Black = t("side.black") } = game.tags;
      const start = this.i18n.line(
        game.fen,
        game.moves.slice(0, 4).map(({ san }) => san),
      );
      return html`<li>
        <button class="link" @click=${() => this.choose(game)}>${index + 1}. ${White} – ${Black}</button>
        <span class="muted small">${start}</span>
      </li>`;
    };
    return html`<p role="status"><strong>${t("analysis.whichGame")}</strong></p>
      <ul class="stack tight games">
        ${this.games.map(item)}
      </ul>`;
  }
}

/** The field is a text area only so that a pasted game keeps its line breaks. */
function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  (event.target as HTMLTextAreaElement).form?.requestSubmit();
}
