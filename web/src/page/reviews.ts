import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { Part } from "../parts/part";
import { Load, type View } from "../parts/requests";
import { LIST_SIZE, card, pager, table } from "../parts/widgets";
import { href } from "./address";

/** The past reviews, newest first. */
@customElement("kibitz-reviews")
export class Reviews extends Part {
  @property({ type: Number }) offset = 0;

  private readonly page: Load<Api["ReviewList"]> = new Load(
    this,
    () => [this.offset],
    (signal) =>
      answer(this.client.GET("/v1/reviews", { params: { query: { offset: this.offset, limit: LIST_SIZE } }, signal })),
  );

  override render(): View {
    const { say, words } = this;
    const row = ({ id, players, progress, status, created_at }: Api["ReviewSummary"]): unknown[] => {
      const names =
        players
          .slice(0, 2)
          .map(({ name }) => name)
          .join(", ") + (players.length > 2 ? ", …" : "");
      return [
        html`<a class="link" href=${href("review", id)}>${names || say("reviews.unnamed")}</a>
          <p class="muted small">${words.moment(created_at)}</p>`,
        progress.total,
        html`<span class="tag">${say(`status.${status}`)}</span>`,
      ];
    };
    return this.page.render(({ reviews, next_offset }) => {
      if (reviews.length === 0 && this.offset === 0) return nothing;
      const content = html`${table(say("reviews.title"), [say("page.players"), say("figure.games"), say("reviews.status")], reviews.map(row))}
      ${pager(words, { offset: this.offset, hasMore: next_offset !== null }, (offset) => this.announce("kibitz-change", { offset }))}`;
      return card(say("reviews.title"), content);
    });
  }
}
