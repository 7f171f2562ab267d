import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Side } from "../chess/rules";
import { type Api, answer, answerOrNull } from "../client";
import { Component } from "../ui/component";
import "../ui/confirm";
import { download } from "../ui/download";
import { fileButton } from "../ui/forms";
import { withQuery } from "../ui/href";
import { Mutation, Query } from "../ui/tasks";
import { card, warnings } from "../ui/widgets";
import { href } from "./router";
import { asUpload } from "./submit";

const PATH = "/v1/players/{id}/repertoires/{side}";
const POLL_MS = 20_000;

/** One side's repertoire: its size, the mistakes in it, and a field to replace it. */
@customElement("kibitz-repertoire")
export class Repertoire extends Component {
  @property() player = "";
  @property() side: Side = "white";

  private readonly sending = new Mutation(this);
  private readonly downloading = new Mutation(this);
  private readonly removing = new Mutation(this, { canRetry: false });
  private readonly summary: Query<Api["Repertoire"] | null> = new Query(
    this,
    () => [this.player, this.side],
    async (signal, setData) => {
      const read = (wait_ms: number): Promise<Api["Repertoire"] | null> =>
        answerOrNull(this.client.GET(PATH, { params: { path: this.path, query: { wait_ms } }, signal }));
      let summary = await read(0);
      while (summary?.status === "checking") {
        setData(summary);
        summary = await read(POLL_MS);
      }
      return summary;
    },
  );

  private get path(): { id: string; side: Side } {
    return { id: this.player, side: this.side };
  }

  override render(): TemplateResult {
    const { t } = this;
    const { isPending } = this.sending;
    const summary = this.summary.render((summary) =>
      summary ? this.describe(summary) : html`<p class="muted">${t("repertoire.none")}</p>`,
    );
    return card(
      t(`repertoire.${this.side}`),
      html`${this.sending.renderError()} ${this.downloading.renderError()} ${this.removing.renderError()} ${summary}`,
      fileButton(t(isPending ? "upload.sending" : "upload.choose"), this.send, isPending),
    );
  }

  private describe({ status, positions, mistakes, warnings: notes }: Api["Repertoire"]): TemplateResult {
    const { t, client, side, player } = this;
    const params = { path: this.path };
    const mistake = ({ fen, move, reason }: Api["RepertoireMistake"]): TemplateResult =>
      html`<li>
        <a href=${withQuery(href("analyse"), { fen, moves: move.uci, side })}>${this.i18n.line(fen, [move.san])}?</a>
        ${reason?.text}
      </li>`;
    const save = (signal: AbortSignal): Promise<void> =>
      download(`${player}-${side}.pgn`, client.GET(`${PATH}/pgn`, { params, parseAs: "blob", signal }));
    const remove = async (signal: AbortSignal): Promise<void> => {
      await answer(client.DELETE(PATH, { params, signal }));
      this.summary.refetch();
    };
    return html`<p role="status">
        ${status === "done" ? t("repertoire.size", { positions, mistakes: mistakes.length }) : t(`repertoire.${status}`)}
      </p>
      ${
        mistakes.length > 0
          ? html`<ul class="stack tight">
              ${mistakes.map(mistake)}
            </ul>`
          : nothing
      }
      ${warnings(notes.filter(({ code }) => code !== "repertoire_mistake"))}
      <div class="row toolbar">
        <a class="button" href=${withQuery(href("players", player), { view: "openings", colour: side })}
          >${t("repertoire.findings")}</a
        >
        <button @click=${() => this.downloading.run(save)}>${t("review.download")}</button>
        <kibitz-confirm
          label=${t("list.remove")}
          question=${t("repertoire.removeQuestion")}
          @confirm=${() => this.removing.run(remove)}
        ></kibitz-confirm>
      </div>`;
  }

  /** The server saves the file at once and checks it afterwards, whether or not anyone waits. */
  private readonly send = (files: File[]): void =>
    this.sending.run(async (signal) => {
      await answer(
        this.client.PUT(PATH, { ...asUpload(files), params: { path: this.path, query: { wait_ms: 0 } }, signal }),
      );
      this.summary.refetch();
    });
}
