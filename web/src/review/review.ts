import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer, answerOrNull } from "../client";
import type { Template } from "../ui/component";
import "../ui/confirm";
import { download } from "../ui/download";
import { segmented } from "../ui/forms";
import { KibitzElement } from "../ui/public-element";
import { scrollToTop } from "../ui/scroll";
import { pager } from "../ui/table";
import { Mutation, Query } from "../ui/tasks";
import { warnings } from "../ui/widgets";
import "./game";
import { failureNotice, gameTable, historyNotice, progressCard } from "./game-list";
import { GAMES_PER_PAGE, type PolledReview, isFinished, pollReview } from "./poll";
import "./report";

/** A review: its progress, its games move by move, and their mistakes to retry. */
@customElement("kibitz-review")
export class KibitzReview extends KibitzElement {
  /** The review's id. */
  @property() review: string | null = null;
  /** The open game's place in the upload, counted from 1. Without it, several games are listed. */
  @property({ type: Number }) game: number | null = null;
  @property({ type: Number }) ply: number | null = null;
  /** The side at the bottom of the board, whose story is told and whose mistakes are retried. */
  @property() side: string | null = null;
  /** `retry`, or else the game is shown. */
  @property() mode: string | null = null;
  /** `report`, or else the games are listed. */
  @property() view: string | null = null;
  /** Whose report it is. A game of theirs opens from their side. */
  @property() name: string | null = null;
  /** Where the list starts. */
  @property({ type: Number }) offset: number | null = null;
  /** Offers what needs an API key: the report, and erasing the review. */
  @property({ type: Boolean }) manage = false;
  @property({ type: Boolean, attribute: "page-keys" }) pageKeys = false;
  /** The address of a page with a `<kibitz-analysis>`, which gets that element's attributes as its query. */
  @property({ attribute: "analysis-href" }) analysisHref: string | null = null;
  /** The address of a player's page, with `{id}` for their id. A review of a player's games links to it. */
  @property({ attribute: "player-href" }) playerHref: string | null = null;

  private readonly downloading = new Mutation(this);
  private readonly erasing = new Mutation(this, { canRetry: false });
  private readonly polled: Query<PolledReview> = new Query(
    this,
    () => [this.review, this.pageStart],
    async (signal, setData) => {
      if (!this.review) return undefined;
      const review = await pollReview(this.client, this.review, this.pageStart, signal, setData);
      this.emitPublic("kibitz-reviewed", { id: review.id, status: review.status, progress: review.progress });
      return review;
    },
  );

  /** The player whose history the games were sent to. A review's own token may not read them. */
  private readonly owner: Query<Api["FollowedPlayer"] | null> = new Query(
    this,
    () => [this.manage, this.polled.data?.player],
    async (signal) => {
      const id = this.manage && this.polled.data?.player;
      return id ? answerOrNull(this.client.GET("/v1/players/{id}", { params: { path: { id } }, signal })) : null;
    },
  );

  private get pageStart(): number {
    const place = this.game ? this.game - 1 : this.offset;
    return GAMES_PER_PAGE * Math.floor(Math.max(place || 0, 0) / GAMES_PER_PAGE);
  }

  override render(): Template {
    return this.polled.render((review) => {
      const index = this.game || (review.progress.total === 1 && this.view !== "report" ? 1 : null);
      const cancel = this.eraseButton(review, this.t("review.cancel"));
      return html`<div class="stack">
        ${this.game ? nothing : historyNotice(this.i18n, review, this.playerHref, this.owner.data?.names[0])}
        ${isFinished(review) ? nothing : progressCard(this.i18n, review, cancel)} ${this.downloading.renderError()}
        ${this.erasing.renderError()} ${index ? this.openGame(review, index) : this.overview(review)}
      </div>`;
    });
  }

  private openGame(review: Api["Review"], index: number): Template {
    const { t } = this;
    const game = review.games.find((entry) => entry.index === index);
    const isSingle = review.progress.total === 1;
    const leave = (view: string | null) => (): void =>
      this.change({ game: null, ply: null, mode: null, side: null, view, offset: this.pageStart || null });
    const back = isSingle
      ? nothing
      : html`<button slot="before" @click=${leave(this.view)}>
          ‹ ${t(this.view === "report" ? "report.title" : "review.games")}
        </button>`;
    if (!game || !("moves" in game)) {
      const notice = game && "error" in game ? game.error.detail : t(game ? "review.waiting" : "review.noSuchGame");
      return html`<div class="row">
        ${back}
        <p class="notice">${notice}</p>
        ${isSingle ? this.reviewButtons(review) : nothing}
      </div>`;
    }
    const names = this.name ? [this.name] : (this.owner.data?.names ?? []);
    const isBlack = names.some((name) => name.toLowerCase() === game.tags.Black?.toLowerCase());
    return html`<kibitz-game
      .game=${game}
      .source=${{ review: review.id }}
      .ply=${this.ply}
      .side=${this.side ?? (isBlack ? "black" : null)}
      .mode=${this.mode}
      .pageKeys=${this.pageKeys}
      .analysisHref=${this.analysisHref}
      .scrollsIntoView=${this.hasUserChanges}
    >
      ${back}
      ${isSingle && this.manage ? html`<button @click=${leave("report")}>${t("report.title")}</button>` : nothing}
      ${isSingle ? this.reviewButtons(review) : nothing}
    </kibitz-game>`;
  }

  private overview(review: Api["Review"]): Template {
    // Games that were stored without a review leave only their counts.
    if (review.progress.total === 0) return warnings(review.warnings);
    const { t, i18n } = this;
    const view = this.manage && this.view === "report" ? "report" : "games";
    const tabs = segmented(
      t("list.view"),
      [
        ["games", t("review.games")],
        ["report", t("report.title")],
      ],
      view,
      (view) => this.change({ view }),
    );
    const paging = {
      offset: this.pageStart,
      size: GAMES_PER_PAGE,
      hasMore: this.pageStart + GAMES_PER_PAGE < review.progress.total,
    };
    const turnPage = (offset: number): void => {
      this.change({ offset });
      scrollToTop(this);
    };
    return html`<div class="row spread toolbar">
        ${this.manage ? tabs : nothing}
        <div class="row">${this.reviewButtons(review)}</div>
      </div>
      ${failureNotice(i18n, review)} ${warnings(review.warnings)}
      ${
        view === "report"
          ? html`<kibitz-report .review=${review} .name=${this.name}></kibitz-report>`
          : html`<div class="card">
              ${gameTable(i18n, review.games, (game) => this.change({ game }))} ${pager(i18n, paging, turnPage)}
            </div>`
      }`;
  }

  private reviewButtons(review: Api["Review"]): TemplateResult {
    const save = (signal: AbortSignal): Promise<void> =>
      download(
        "review.pgn",
        this.client.GET("/v1/reviews/{id}/pgn", { params: { path: { id: review.id } }, parseAs: "blob", signal }),
      );
    return html`<button @click=${() => this.downloading.run(save)}>${this.t("review.download")}</button>
      ${isFinished(review) ? this.eraseButton(review, this.t("review.erase")) : nothing}`;
  }

  private eraseButton({ id }: Api["Review"], label: string): Template {
    if (!this.manage) return nothing;
    const erase = async (signal: AbortSignal): Promise<void> => {
      await answer(this.client.DELETE("/v1/reviews/{id}", { params: { path: { id } }, signal }));
      if (this.review === id) this.review = null;
      this.emitPublic("kibitz-erased", { id });
    };
    return html`<kibitz-confirm
      label=${label}
      question=${this.t("review.eraseQuestion")}
      @confirm=${() => this.erasing.run(erase)}
    ></kibitz-confirm>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-review": KibitzReview;
  }
}
