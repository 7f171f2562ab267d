import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { KibitzElement } from "../parts/element";
import { Load, type View } from "../parts/requests";
import { type Choice, select, switcher } from "../parts/widgets";
import "../review/game";
import "./history";
import "./homework";
import "./openings";
import "./overview";

const VIEWS = ["overview", "homework", "openings", "games"] as const;
const SPEEDS = ["bullet", "blitz", "rapid", "classical", "correspondence"] as const;

/** One player over time: their trend and priorities, their homework, their openings and their games. */
@customElement("kibitz-progress")
export class KibitzProgress extends KibitzElement {
  /** The player's id. */
  @property() player: string | null = null;
  /** `overview`, `homework`, `openings` or `games`. */
  @property() view: string | null = null;
  @property() from: string | null = null;
  @property() to: string | null = null;
  @property() speed: string | null = null;
  /** `week` or `month`. */
  @property() bucket: string | null = null;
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

  private readonly openGame: Load<Api["ReviewedGame"]> = new Load(
    this,
    () => [this.player, this.game],
    async (signal) => {
      const { player: id, game } = this;
      if (!id || !game) return undefined;
      return answer(this.client.GET("/v1/players/{id}/games/{game}", { params: { path: { id, game } }, signal }));
    },
  );

  private get shownView(): (typeof VIEWS)[number] {
    return VIEWS.find((view) => view === this.view) ?? "overview";
  }

  override render(): View {
    if (!this.player) return nothing;
    if (this.game) return this.gameView();
    const { say, shownView } = this;
    const views = VIEWS.map((view): Choice<string> => [view, say(`progress.${view}`)]);
    return html`<div class="stack">
      <div class="row spread fields">
        ${switcher(say("list.view"), views, shownView, (view) => this.change({ view, offset: null }))}
        ${shownView === "homework" ? nothing : this.filterFields()}
      </div>
      ${this.content(this.player)}
    </div>`;
  }

  private content(player: string): TemplateResult {
    const { context, adopt } = this;
    const filters = {
      from: this.from ?? undefined,
      to: this.to ?? undefined,
      speed: SPEEDS.find((speed) => speed === this.speed),
    };
    const offset = Math.max(this.offset || 0, 0);
    switch (this.shownView) {
      case "overview":
        return html`<kibitz-overview
          .context=${context}
          .player=${player}
          .filters=${filters}
          .bucket=${this.bucket === "month" ? "month" : "week"}
          @state=${adopt}
        ></kibitz-overview>`;
      case "homework":
        return html`<kibitz-homework
          .context=${context}
          .player=${player}
          .offset=${offset}
          @state=${adopt}
        ></kibitz-homework>`;
      case "openings":
        return html`<kibitz-openings
          .context=${context}
          .player=${player}
          .filters=${filters}
          .fen=${this.fen}
          .moves=${this.moves}
          .colour=${this.colour === "black" ? "black" : "white"}
          .offset=${offset}
          .pageKeys=${this.pageKeys}
          @state=${adopt}
        ></kibitz-openings>`;
      case "games":
        return html`<kibitz-history
          .context=${context}
          .player=${player}
          .filters=${filters}
          .offset=${offset}
          @state=${adopt}
        ></kibitz-history>`;
    }
  }

  private filterFields(): TemplateResult {
    const { say } = this;
    const filter = (name: string, value: string): void => this.change({ [name]: value || null, offset: null });
    const speeds: Choice<string>[] = [
      ["", say("progress.anySpeed")],
      ...SPEEDS.map((speed): Choice<string> => [speed, say(`speed.${speed}`)]),
    ];
    const day = (name: "from" | "to"): TemplateResult =>
      html`<label
        ><span>${say(`progress.${name}`)}</span>
        <input
          type="date"
          .value=${this[name] ?? ""}
          @change=${(event: Event) => filter(name, (event.target as HTMLInputElement).value)}
      /></label>`;
    return html`<div class="row fields filters small">
      ${day("from")} ${day("to")}
      ${select(say("progress.speed"), speeds, this.speed, (speed) => filter("speed", speed))}
    </div>`;
  }

  private gameView(): TemplateResult {
    const close = (): void => this.change({ game: null, ply: null, side: null, mode: null });
    const back = html`<button slot="before" @click=${close}>‹ ${this.say(`progress.${this.shownView}`)}</button>`;
    return html`<div class="stack">
      ${this.openGame.error ? html`<div class="row">${back}</div>` : nothing}
      ${this.openGame.render(
        (game) =>
          html`<kibitz-game
            .context=${this.context}
            .game=${game}
            .ply=${this.ply}
            .side=${this.side}
            .mode=${this.mode}
            .pageKeys=${this.pageKeys}
            .analysisHref=${this.analysisHref}
            @state=${this.adopt}
            >${back}</kibitz-game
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
