import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { Action, Load, type View } from "../parts/requests";
import { LIST_SIZE, card, pager, saveFile, table } from "../parts/widgets";
import { PlayerView } from "./view";

/** A player's exercises, the longest due first. Each opens the game that it comes from. */
@customElement("kibitz-homework")
export class Homework extends PlayerView {
  @property({ type: Number }) offset = 0;

  private readonly download = new Action(this);
  private readonly page: Load<Api["ExerciseList"]> = new Load(
    this,
    () => [this.player, this.offset],
    (signal) => {
      const query = { offset: this.offset, limit: LIST_SIZE };
      return answer(this.client.GET("/v1/players/{id}/exercises", { params: { path: this.path, query }, signal }));
    },
  );

  override render(): View {
    const { say, words } = this;
    const row = ({
      game,
      ply,
      fen,
      played,
      kind,
      motifs,
      theme,
      rating,
      attempts,
      due_at,
    }: Api["Exercise"]): unknown[] => {
      const topics =
        motifs.length > 0 ? motifs.map((motif) => say(`motif.${motif}`)) : theme ? [say(`theme.${theme}`)] : [];
      return [
        html`<button class="link" @click=${() => this.openPosition(game, ply, fen)}>
            ${words.line(fen, [played.san])}
          </button>
          <p class="muted small">${[say(`exercise.${kind}`), ...topics].join(" · ")}</p>`,
        rating,
        attempts,
        Date.parse(due_at) <= Date.now()
          ? html`<span class="badge mistake">${say("homework.now")}</span>`
          : words.moment(due_at),
      ];
    };
    const study = async (signal: AbortSignal): Promise<void> => {
      const params = { path: this.path, query: { due: true } };
      saveFile(
        "exercises.pgn",
        await answer(this.client.GET("/v1/players/{id}/exercises/pgn", { params, parseAs: "blob", signal })),
      );
    };
    return this.page.render(({ exercises, total, next_offset }) => {
      if (total === 0) return html`<p class="card">${say("homework.none")}</p>`;
      const head = [say("homework.exercise"), say("figure.rating"), say("homework.attempts"), say("homework.when")];
      const content = html`${this.download.failure()} ${table(say("progress.homework"), head, exercises.map(row))}
      ${pager(words, { offset: this.offset, hasMore: next_offset !== null }, (offset) => this.tell("state", { offset }))}`;
      return card(
        say("homework.count", { total }),
        content,
        html`<button @click=${() => this.download.run(study)}>${say("homework.download")}</button>`,
      );
    });
  }
}
