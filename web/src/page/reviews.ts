import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer, hasStatus } from "../client";
import { isFinished } from "../review/poll";
import { sleep } from "../sleep";
import { Component, type Template } from "../ui/component";
import { removeButton } from "../ui/confirm";
import { PAGE_SIZE, pager, table } from "../ui/table";
import { Mutation, Query } from "../ui/tasks";
import { card } from "../ui/widgets";
import { href } from "./router";

const POLL_MS = 2_000;

/** The past reviews, or one player's uploads, newest first. It follows those that are under way. */
@customElement("kibitz-reviews")
export class Reviews extends Component {
  @property() player?: string;
  @property({ type: Number }) offset = 0;

  private readonly removing = new Mutation(this, { canRetry: false });
  private readonly page: Query<Api["ReviewList"]> = new Query(
    this,
    () => [this.player, this.offset],
    async (signal, setData) => {
      const query = { player: this.player, offset: Math.max(this.offset, 0), limit: PAGE_SIZE };
      for (;;) {
        const page = await answer(this.client.GET("/v1/reviews", { params: { query }, signal }));
        if (page.reviews.every(isFinished)) return page;
        setData(page);
        await sleep(POLL_MS, signal);
      }
    },
  );

  override render(): Template {
    // The page asks for a key, which says enough.
    if (hasStatus(this.page.error, 401)) return nothing;
    const { t, player } = this;
    const title = t(player ? "reviews.uploads" : "reviews.title");
    const head = [t("page.players"), t("figure.games"), t("reviews.status"), ...(player ? [""] : [])];
    return this.page.render(({ reviews, next_offset }) => {
      if (reviews.length === 0 && this.offset === 0) return nothing;
      const content = html`${this.removing.renderError()}
      ${table(
        title,
        head,
        reviews.map((review) => this.row(review)),
      )}
      ${pager(this.i18n, { offset: this.offset, hasMore: next_offset !== null }, (offset) => this.change({ offset }))}`;
      return card(title, content);
    });
  }

  private row(review: Api["ReviewSummary"]): unknown[] {
    const { t, player } = this;
    const { id, players, progress, history, status, created_at } = review;
    const names = [...players.slice(0, 2).map(({ name }) => name), ...(players.length > 2 ? ["…"] : [])].join(", ");
    const date = this.i18n.moment(created_at);
    // Games that were stored without a review are counted only in `history`.
    const total = progress.total || (history?.added ?? 0);
    const cells = [
      html`<a class="link" href=${href("review", id)}>${names || t("reviews.unnamed")}</a>
        <p class="muted small">${date}</p>`,
      isFinished(review) ? total : `${progress.done} / ${progress.total}`,
      html`<span class="tag">${t(`status.${status}`)}</span>`,
    ];
    if (!player) return cells;
    // The upload goes too, so that the list does not offer it again.
    const remove = async (signal: AbortSignal): Promise<void> => {
      await answer(
        this.client.DELETE("/v1/players/{id}/games", {
          params: { path: { id: player }, query: { review: id } },
          signal,
        }),
      );
      await answer(this.client.DELETE("/v1/reviews/{id}", { params: { path: { id } }, signal }));
      this.page.refetch();
    };
    return [...cells, removeButton(this.i18n, date, t("reviews.removeQuestion"), () => this.removing.run(remove))];
  }
}
