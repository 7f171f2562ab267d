import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { Load, type View } from "../parts/requests";
import { LIST_SIZE, pager, table } from "../parts/widgets";
import { PlayerView } from "./view";

/** A player's games, newest first. */
@customElement("kibitz-history")
export class History extends PlayerView {
  @property({ type: Number }) offset = 0;

  private readonly page: Load<Api["History"]> = new Load(
    this,
    () => [...this.selection, this.offset],
    (signal) => {
      const query = { ...this.filters, offset: this.offset, limit: LIST_SIZE };
      return answer(this.client.GET("/v1/players/{id}/games", { params: { path: this.path, query }, signal }));
    },
  );

  override render(): View {
    const { say, words } = this;
    const row = ({ id, side, opponent, opening, date, result, accuracy, blunders }: Api["HistoryGame"]): unknown[] => [
      html`<button class="link" @click=${() => this.tell("state", { game: id, side })}>
          ${say(`history.${side}`, { opponent: opponent ?? "?" })}
        </button>
        <p class="muted small">${[date && words.day(date), opening?.name].filter(Boolean).join(" · ")}</p>`,
      result ? html`<span class="tinted ${result}">${say(`result.${result}`)}</span>` : "",
      words.percent(accuracy),
      blunders,
    ];
    return this.page.render(({ games, next_offset }) => {
      if (games.length === 0 && this.offset === 0) return html`<p class="card">${say("progress.noGames")}</p>`;
      return html`<div class="card games">
        ${table(say("progress.games"), [say("list.game"), say("list.result"), say("figure.accuracy"), say("figure.blunders")], games.map(row))}
        ${pager(words, { offset: this.offset, hasMore: next_offset !== null }, (offset) => this.tell("state", { offset }))}
      </div>`;
    });
  }
}
