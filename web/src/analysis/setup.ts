import { type TemplateResult, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Api } from "../client";
import { Part } from "../parts/part";
import { Action, type View } from "../parts/requests";
import { submitted, warnings } from "../parts/widgets";
import { type Candidate, type Setup, readSource } from "./source";

/** A field for a position or games. It tells `setup` with the one that was chosen. */
@customElement("kibitz-setup")
export class SetupForm extends Part {
  @state() private candidates: Candidate[] = [];
  @state() private repairs: Api["Warning"][] = [];
  private readonly reading = new Action(this);

  override render(): TemplateResult {
    return html`<div class="card">
      <form class="stack" @submit=${this.read}>
        <label
          ><span>${this.say("analysis.source")}</span
          ><textarea name="source" rows="2" required spellcheck="false"></textarea>
        </label>
        <div class="row"><button>${this.say("analysis.setUp")}</button></div>
      </form>
      ${this.reading.failure()} ${this.choice()} ${warnings(this.repairs)}
    </div>`;
  }

  private readonly read = (event: SubmitEvent): void => {
    const { source = "" } = submitted(event);
    this.candidates = [];
    this.repairs = [];
    this.reading.cancel();
    this.reading.run(async (signal) => {
      const candidates = await readSource(this.client, this.words, source, signal);
      const [first, ...others] = candidates;
      if (first && "fen" in first && others.length === 0) this.choose(first);
      else this.candidates = candidates;
    });
  };

  private choose(setup: Setup): void {
    this.repairs = setup.warnings;
    this.tell("setup", setup);
  }

  private choice(): View {
    if (this.candidates.length === 0) return nothing;
    const { say } = this;
    const item = (candidate: Candidate, index: number): TemplateResult => {
      if ("error" in candidate) return html`<li class="muted">${index + 1}. ${candidate.error.detail}</li>`;
      const { White = say("side.white"), Black = say("side.black") } = candidate.tags;
      const start = this.words.line(
        candidate.fen,
        candidate.moves.slice(0, 4).map(({ san }) => san),
      );
      return html`<li>
        <button class="link" @click=${() => this.choose(candidate)}>${index + 1}. ${White} – ${Black}</button>
        <span class="muted small">${start}</span>
      </li>`;
    };
    return html`<p role="status"><strong>${say("analysis.whichGame")}</strong></p>
      <ul class="stack tight">
        ${this.candidates.map(item)}
      </ul>`;
  }
}
