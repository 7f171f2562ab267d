import { type TemplateResult, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { progressCard } from "../review/game-list";
import { type PolledReview, isFinished, pollReview } from "../review/poll";
import type { Template } from "../ui/component";
import { removeButton } from "../ui/confirm";
import { download } from "../ui/download";
import { PAGE_SIZE, table } from "../ui/table";
import { Mutation, Query } from "../ui/tasks";
import { card, warnings } from "../ui/widgets";
import { PlayerView } from "./view";

/** A player's games, newest first. */
@customElement("kibitz-history")
export class History extends PlayerView {
  /** The review that a refresh has started. */
  @state() private refreshId?: string;

  private readonly downloading = new Mutation(this);
  private readonly removing = new Mutation(this, { canRetry: false });
  private readonly refreshing = new Mutation(this, { canRetry: false });
  private readonly page: Query<Api["History"]> = new Query(
    this,
    () => [...this.args, this.offset],
    (signal) => {
      const query = { ...this.filters, offset: this.offset, limit: PAGE_SIZE };
      return answer(this.client.GET("/v1/players/{id}/games", { params: { path: this.path, query }, signal }));
    },
  );
  private readonly refresh: Query<PolledReview> = new Query(
    this,
    () => [this.refreshId],
    async (signal, setData) => {
      if (!this.refreshId) return undefined;
      const review = await pollReview(this.client, this.refreshId, 0, signal, setData);
      this.page.refetch();
      return review;
    },
  );

  override render(): Template {
    const { t } = this;
    const head = [
      t("list.game"),
      t("list.result"),
      t("figure.accuracy"),
      t("story.performance"),
      t("figure.blunders"),
      ...(this.manage ? [""] : []),
    ];
    return html`<div class="stack">
      ${this.refresh.render((review) => this.refreshStatus(review))} ${this.downloading.renderError()}
      ${this.refreshing.renderError()} ${this.removing.renderError()}
      ${this.page.render(({ games, total, next_offset }) => {
        if (total === 0) return html`<p class="card">${t("progress.noGames")}</p>`;
        const content = html`${table(
          t("progress.games"),
          head,
          games.map((game) => this.row(game)),
        )}${this.pager(next_offset)}`;
        return card(t("history.count", { total }), content, this.buttons());
      })}
    </div>`;
  }

  private row(game: Api["HistoryGame"]): unknown[] {
    const { t, i18n } = this;
    const { id, side, opponent, opening, date, result, reviewed } = game;
    const name = t(`history.${side}`, { opponent: opponent ?? "?" });
    const remove = async (signal: AbortSignal): Promise<void> => {
      await answer(
        this.client.DELETE("/v1/players/{id}/games/{game}", { params: { path: { ...this.path, game: id } }, signal }),
      );
      this.page.refetch();
    };

    return [
      html`${reviewed ? html`<button class="link" @click=${() => this.change({ game: id, side })}>${name}</button>` : html`${name} <span class="tag">${t("review.notReviewed")}</span>`}
        <p class="muted small">${[date && i18n.day(date), opening?.name].filter(Boolean).join(" · ")}</p>`,
      result ? html`<span class="tinted ${result}">${t(`result.${result}`)}</span>` : "–",
      i18n.percent(game.accuracy),
      game.performance?.rating ?? "–",
      reviewed ? game.blunders : "–",
      ...(this.manage
        ? [removeButton(this.i18n, name, t("history.removeQuestion", { game: name }), () => this.removing.run(remove))]
        : []),
    ];
  }

  private buttons(): TemplateResult {
    const { t, client } = this;
    const params = { path: this.path, query: this.filters };
    const save = (signal: AbortSignal): Promise<void> =>
      download(`${this.player}.pgn`, client.GET("/v1/players/{id}/games/pgn", { params, parseAs: "blob", signal }));
    const refresh = async (signal: AbortSignal): Promise<void> => {
      this.refreshId = (await answer(client.POST("/v1/players/{id}/games/refresh", { params, body: {}, signal }))).id;
    };
    const refreshButton = html`<kibitz-confirm
      label=${t("history.refresh")}
      question=${t("history.refreshQuestion")}
      @confirm=${() => this.refreshing.run(refresh)}
    ></kibitz-confirm>`;
    return html`<div class="row toolbar">
      <button @click=${() => this.downloading.run(save)}>${t("review.download")}</button>
      ${this.manage && !this.refresh.isPending ? refreshButton : nothing}
    </div>`;
  }

  private refreshStatus(review: PolledReview): Template {
    if (!isFinished(review)) return progressCard(this.i18n, review, nothing);
    const { done, total } = review.progress;
    return html`<p class="notice success" role="status">
        ${total > 0 ? this.t("review.count", { done, total }) : this.t("history.upToDate")}
      </p>
      ${total > 0 ? warnings(review.warnings) : nothing}`;
  }
}
