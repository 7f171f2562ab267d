import { type TemplateResult, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Side } from "../chess/rules";
import { type Api, KibitzError, answer } from "../client";
import { Part } from "../parts/part";
import { Action, Load } from "../parts/requests";
import { card, warnings } from "../parts/widgets";
import { href } from "./address";
import { asUpload, takeFiles } from "./submit";

/** One side's repertoire: its size, the mistakes in it, and a field to replace it. */
@customElement("kibitz-repertoire")
export class Repertoire extends Part {
  @property() player = "";
  @property() side: Side = "white";

  private readonly sending = new Action(this);
  private readonly summary: Load<Api["Repertoire"] | null> = new Load(
    this,
    () => [this.player, this.side],
    (signal) =>
      answer(this.client.GET("/v1/players/{id}/repertoires/{side}", { params: this.params, signal })).catch(
        (error: unknown) => {
          if (error instanceof KibitzError && error.status === 404) return null;
          throw error;
        },
      ),
  );

  private get params(): { path: { id: string; side: Side } } {
    return { path: { id: this.player, side: this.side } };
  }

  override render(): TemplateResult {
    const { say } = this;
    const field = html`<label class="button file"
      >${say(this.sending.isBusy ? "repertoire.checking" : "upload.choose")}
      <input type="file" multiple @change=${this.send}
    /></label>`;
    const summary = this.summary.render((summary) =>
      summary ? this.describe(summary) : html`<p class="muted">${say("repertoire.none")}</p>`,
    );
    return card(say(`repertoire.${this.side}`), html`${this.sending.failure()}${summary}`, field);
  }

  private describe({ positions, mistakes, warnings: notes }: Api["Repertoire"]): TemplateResult {
    const mistake = ({ fen, move, reason }: Api["RepertoireMistake"]): TemplateResult => {
      const query = new URLSearchParams({ fen, moves: move.uci, ply: "0", side: this.side });
      return html`<li>
        <a href="${href("analyse")}?${query}">${this.words.line(fen, [move.san])}?</a> ${reason?.text}
      </li>`;
    };
    return html`<p role="status">${this.say("repertoire.size", { positions, mistakes: mistakes.length })}</p>
      <ul class="stack tight">
        ${mistakes.map(mistake)}
      </ul>
      ${warnings(notes.filter(({ code }) => code !== "repertoire_mistake"))}`;
  }

  private readonly send = (event: Event): void => {
    const files = takeFiles(event);
    if (files.length === 0) return;
    this.sending.run(async (signal) => {
      await answer(
        this.client.PUT("/v1/players/{id}/repertoires/{side}", { ...asUpload(files), params: this.params, signal }),
      );
      this.summary.retry();
    });
  };
}
