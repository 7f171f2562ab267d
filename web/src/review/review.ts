import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import "../parts/confirm";
import { KibitzElement } from "../parts/element";
import { Action, Load, type View } from "../parts/requests";
import { pager, saveFile, switcher, warnings } from "../parts/widgets";
import { type FollowedReview, PAGE_SIZE, followReview, isFinished } from "./follow";
import "./game";
import { failureNotice, gameTable, progressCard } from "./game-list";
import "./report";

/** A review: its progress, its games move by move, and their mistakes to retry. */
@customElement("kibitz-review")
export class KibitzReview extends KibitzElement {
  /** The review's id. */
  @property() review: string | null = null;
  /** The open game's place in the upload, counted from 1. Without it, several games are listed. */
  @property({ type: Number }) game: number | null = null;
  @property({ type: Number }) ply: number | null = null;
  /** The side at the bottom of the board, whose mistakes are retried. */
  @property() side: string | null = null;
  /** `retry`, or else the game is shown. */
  @property() mode: string | null = null;
  /** `report`, or else the games are listed. */
  @property() view: string | null = null;
  /** Whose report it is. */
  @property() name: string | null = null;
  /** Where the list starts. */
  @property({ type: Number }) offset: number | null = null;
  /** Offers what needs an API key: the report, and erasing the review. */
  @property({ type: Boolean }) manage = false;
  @property({ type: Boolean, attribute: "page-keys" }) pageKeys = false;
  /** The address of a page with a `<kibitz-analysis>`, which gets that element's attributes as its query. */
  @property({ attribute: "analysis-href" }) analysisHref: string | null = null;

  private readonly command = new Action(this);
  private readonly followed: Load<FollowedReview> = new Load(
    this,
    () => [this.review, this.pageStart],
    async (signal, show) => {
      if (!this.review) return undefined;
      const review = await followReview(this.client, this.review, this.pageStart, signal, show);
      this.announce("kibitz-reviewed", { id: review.id, status: review.status, progress: review.progress });
      return review;
    },
  );

  private get pageStart(): number {
    const place = this.game ? this.game - 1 : this.offset;
    return PAGE_SIZE * Math.floor(Math.max(place || 0, 0) / PAGE_SIZE);
  }

  override render(): View {
    return this.followed.render((review) => {
      const isSingle = review.progress.total === 1;
      const index = this.game || (isSingle && this.view !== "report" ? 1 : null);
      const cancel = this.eraseButton(review, this.say("review.cancel"));
      return html`<div class="stack">
        ${isFinished(review) ? nothing : progressCard(this.words, review, cancel)} ${this.command.failure()}
        ${index ? this.openGame(review, index) : this.overview(review)}
      </div>`;
    });
  }

  private openGame(review: Api["Review"], index: number): View {
    const game = review.games.find((entry) => entry.index === index);
    const isSingle = review.progress.total === 1;
    const leave = (view: string | null) => (): void =>
      this.change({ game: null, ply: null, mode: null, side: null, view, offset: this.pageStart || null });
    const back = isSingle
      ? nothing
      : html`<button slot="before" @click=${leave(this.view)}>
          ‹ ${this.say(this.view === "report" ? "report.title" : "review.games")}
        </button>`;
    if (!game || !("moves" in game)) {
      const notice =
        game && "error" in game ? game.error.detail : this.say(game ? "review.waiting" : "review.noSuchGame");
      return html`<div class="row">
        ${back}
        <p class="notice">${notice}</p>
      </div>`;
    }
    return html`<kibitz-game
      .context=${this.context}
      .game=${game}
      .review=${review.id}
      .ply=${this.ply}
      .side=${this.side}
      .mode=${this.mode}
      .pageKeys=${this.pageKeys}
      .analysisHref=${this.analysisHref}
      @state=${this.adopt}
    >
      ${back}
      ${isSingle && this.manage ? html`<button @click=${leave("report")}>${this.say("report.title")}</button>` : nothing}
      ${isSingle ? this.downloadButton(review) : nothing}
    </kibitz-game>`;
  }

  private overview(review: Api["Review"]): TemplateResult {
    const { say } = this;
    const view = this.manage && this.view === "report" ? "report" : "games";
    const tabs = switcher(
      say("list.view"),
      [
        ["games", say("review.games")],
        ["report", say("report.title")],
      ],
      view,
      (view) => this.change({ view }),
    );
    const paging = {
      offset: this.pageStart,
      size: PAGE_SIZE,
      hasMore: this.pageStart + PAGE_SIZE < review.progress.total,
    };
    return html`<div class="row spread">
        ${this.manage ? tabs : nothing}
        <div class="row">
          ${this.downloadButton(review)} ${isFinished(review) ? this.eraseButton(review, say("review.erase")) : nothing}
        </div>
      </div>
      ${failureNotice(this.words, review)} ${warnings(review.warnings)}
      ${
        view === "report"
          ? html`<kibitz-report
              .context=${this.context}
              .review=${review}
              .name=${this.name}
              @state=${this.adopt}
            ></kibitz-report>`
          : html`<div class="card">
              ${gameTable(this.words, review.games, (game) => this.change({ game }))}
              ${pager(this.words, paging, (offset) => this.change({ offset }))}
            </div>`
      }`;
  }

  private downloadButton({ id }: Api["Review"]): TemplateResult {
    const download = async (signal: AbortSignal): Promise<void> => {
      const call = this.client.GET("/v1/reviews/{id}/pgn", { params: { path: { id } }, parseAs: "blob", signal });
      saveFile("review.pgn", await answer(call));
    };
    return html`<button @click=${() => this.command.run(download)}>${this.say("review.download")}</button>`;
  }

  private eraseButton({ id }: Api["Review"], label: string): View {
    if (!this.manage) return nothing;
    const erase = async (signal: AbortSignal): Promise<void> => {
      await answer(this.client.DELETE("/v1/reviews/{id}", { params: { path: { id } }, signal }));
      this.review = null;
      this.announce("kibitz-erased", { id });
    };
    return html`<kibitz-confirm
      .context=${this.context}
      label=${label}
      question=${this.say("review.eraseQuestion")}
      @confirm=${() => this.command.run(erase)}
    ></kibitz-confirm>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-review": KibitzReview;
  }
}
