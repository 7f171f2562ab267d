import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { parseSide } from "../chess/rules";
import { type Api, answer } from "../client";
import "../review/game";
import type { Template } from "../ui/component";
import { type Option, segmented } from "../ui/forms";
import { KibitzElement } from "../ui/public-element";
import { scrollToTop } from "../ui/scroll";
import { Query } from "../ui/tasks";
import "./assign";
import "./attempts";
import { filterFields, parseFilters } from "./filters";
import "./history";
import "./homework";
import "./openings";
import "./overview";

const TABS = ["overview", "homework", "attempts", "openings", "games"] as const;
type Tab = (typeof TABS)[number];

/** One player over time: their trend and priorities, their homework, their openings and their games. */
@customElement("kibitz-progress")
export class KibitzProgress extends KibitzElement {
  /** The player's id. */
  @property() player: string | null = null;
  /** `overview`, `homework`, `attempts`, `openings` or `games`; with `manage`, also `assign`. */
  @property() view: string | null = null;
  @property() from: string | null = null;
  @property() to: string | null = null;
  @property() speed: string | null = null;
  /** `week` or `month`. */
  @property() bucket: string | null = null;
  /** Which exercises are listed, as a query such as `motif=fork`. */
  @property() filter: string | null = null;
  /** Where a list starts. */
  @property({ type: Number }) offset: number | null = null;
  /** The opening tree's position: `moves` from `fen`, in the games in which the player had `colour`. */
  @property() fen: string | null = null;
  @property() moves: string | null = null;
  @property() colour: string | null = null;
  /** The id of an open game. `ply`, `side` and `mode` are as in `<kibitz-review>`. */
  @property() game: string | null = null;
  @property({ type: Number }) ply: number | null = null;
  @property() side: string | null = null;
  @property() mode: string | null = null;
  @property({ type: Boolean, attribute: "page-keys" }) pageKeys = false;
  @property({ attribute: "analysis-href" }) analysisHref: string | null = null;
  /** The address of a page with this player's `<kibitz-exercises>`, which gets `filter` as its query. */
  @property({ attribute: "exercises-href" }) exercisesHref: string | null = null;
  /** Offers what needs an API key: assigning and removing homework, and removing and refreshing games. */
  @property({ type: Boolean }) manage = false;

  private readonly openGame: Query<Api["ReviewedGame"]> = new Query(
    this,
    () => [this.player, this.game],
    async (signal) => {
      const { player: id, game } = this;
      if (!id || !game) return undefined;
      return answer(this.client.GET("/v1/players/{id}/games/{game}", { params: { path: { id, game } }, signal }));
    },
  );

  private get isAssigning(): boolean {
    return this.manage && this.view === "assign";
  }

  private get tab(): Tab {
    return this.isAssigning ? "homework" : (TABS.find((tab) => tab === this.view) ?? "overview");
  }

  override render(): Template {
    const { t, tab, player } = this;
    if (!player) return nothing;
    if (this.game) return this.gameView(player);
    const tabs = TABS.map((tab): Option<Tab> => [tab, t(`progress.${tab}`)]);
    const hasFilters = tab !== "homework" && tab !== "attempts";
    return html`<div class="stack">
      <div class="row spread fields">
        ${segmented(t("list.view"), tabs, tab, (view) => this.change({ view, offset: null, filter: null, fen: null, moves: null }))}
        ${hasFilters ? filterFields(this.i18n, parseFilters(this), (state) => this.change(state)) : nothing}
      </div>
      ${keyed(player, this.content(player))}
    </div>`;
  }

  protected override updated(changed: Map<string, unknown>): void {
    if (changed.has("view") && this.hasUserChanges) scrollToTop(this);
  }

  private content(player: string): TemplateResult {
    const { manage, analysisHref } = this;
    const filters = parseFilters(this);
    const offset = Math.max(this.offset || 0, 0);
    if (this.isAssigning) return html`<kibitz-assign .target=${{ player }} .fen=${this.fen}></kibitz-assign>`;
    switch (this.tab) {
      case "overview":
        return html`<kibitz-overview
          .player=${player}
          .filters=${filters}
          .bucket=${this.bucket === "month" ? "month" : "week"}
        ></kibitz-overview>`;
      case "homework":
        return html`<kibitz-homework
          .player=${player}
          .offset=${offset}
          .manage=${manage}
          .filter=${this.filter}
          .analysisHref=${analysisHref}
          .exercisesHref=${this.exercisesHref}
        ></kibitz-homework>`;
      case "attempts":
        return html`<kibitz-attempts
          .player=${player}
          .offset=${offset}
          .analysisHref=${analysisHref}
        ></kibitz-attempts>`;
      case "openings":
        return html`<kibitz-openings
          .player=${player}
          .filters=${filters}
          .fen=${this.fen}
          .moves=${this.moves}
          .colour=${parseSide(this.colour) ?? "white"}
          .offset=${offset}
          .pageKeys=${this.pageKeys}
        ></kibitz-openings>`;
      case "games":
        return html`<kibitz-history
          .player=${player}
          .filters=${filters}
          .offset=${offset}
          .manage=${manage}
        ></kibitz-history>`;
    }
  }

  private gameView(player: string): TemplateResult {
    const closed = { game: null, ply: null, side: null, mode: null };
    const back = html`<button slot="before" @click=${() => this.change(closed)}>
      ‹ ${this.t(`progress.${this.tab}`)}
    </button>`;
    const assignButton = (game: Api["ReviewedGame"]): Template => {
      const fen = game.moves[(this.ply ?? 0) - 1]?.fen_before;
      if (!this.manage || this.mode === "retry") return nothing;
      return html`<button
        ?disabled=${!fen}
        @click=${() => this.change({ ...closed, view: "assign", fen: fen ?? null })}
      >
        ${this.t("assign.position")}
      </button>`;
    };
    return html`<div class="stack">
      ${this.openGame.error ? html`<div class="row">${back}</div>` : nothing}
      ${this.openGame.render(
        (game) =>
          html`<kibitz-game
            .game=${game}
            .source=${{ player }}
            .ply=${this.ply}
            .side=${this.side}
            .mode=${this.mode}
            .pageKeys=${this.pageKeys}
            .analysisHref=${this.analysisHref}
            .scrollsIntoView=${this.hasUserChanges}
            >${back}${assignButton(game)}</kibitz-game
          >`,
      )}
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-progress": KibitzProgress;
  }
}
