import { type TemplateResult, css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { sideToMove } from "../chess/rules";
import { type Api, answer } from "../client";
import { Component, stylesWith } from "../ui/component";
import { type Option, select } from "../ui/forms";
import { Query } from "../ui/tasks";
import { results, stat, warnings } from "../ui/widgets";
import { findings, timeTrouble } from "./findings";

/** One player's strengths and weaknesses over a review. */
@customElement("kibitz-report")
export class Report extends Component {
  static override styles = [
    stylesWith(),
    css`
      .stats {
        grid-template-columns: repeat(3, minmax(0, 1fr));
        gap: 12px 44px;
        align-items: start;
      }
      @container (width < 700px) {
        .stats {
          grid-template-columns: repeat(2, minmax(0, 1fr));
        }
        label {
          grid-column: 1 / -1;
        }
      }
    `,
  ];

  @property({ attribute: false }) review!: Api["Review"];
  @property() name: string | null = null;

  private readonly report: Query<Api["Report"]> = new Query(
    this,
    () => [this.review.id, this.review.status, this.player],
    async (signal) => {
      if (!this.player) return undefined;
      return answer(
        this.client.POST("/v1/reports", {
          body: { reviews: [this.review.id], names: spellings(this.player, this.review) },
          signal,
        }),
      );
    },
  );

  private get player(): string | undefined {
    const { players } = this.review;
    return (
      players.find(({ name }) => name.toLowerCase() === this.name?.toLowerCase())?.name ?? this.name ?? players[0]?.name
    );
  }

  override render(): TemplateResult {
    if (!this.player) return html`<p class="notice">${this.t("report.noNames")}</p>`;
    const players = this.review.players.map(({ name, games }): Option<string> => [name, `${name} (${games})`]);
    const open = ({ game, ply, fen }: Api["ExamplePosition"]): void =>
      this.change({ game, ply, side: sideToMove(fen) });
    return html`<div class="stack">
      <div class="card">
        <div class="stats">
          ${select(this.t("report.player"), players, this.player, (name) => this.change({ name }))}
          ${this.report.data ? this.figures(this.report.data) : nothing}
        </div>
      </div>
      ${this.report.render(
        (report) =>
          html`${warnings(report.warnings)}
            <div class="masonry">
              ${findings(this.i18n, report, open)}${timeTrouble(this.i18n, report.time_trouble, open)}
            </div>`,
      )}
    </div>`;
  }

  private figures(report: Api["Report"]): TemplateResult {
    const { t, i18n } = this;
    return html`${stat(t("figure.games"), report.games, results(i18n, report))}
    ${stat(t("figure.accuracy"), i18n.percent(report.overall?.accuracy ?? null, 1))}`;
  }
}

/** A review's list of players may have a long name cut short, and a report needs it whole, as the games' tags have it. */
function spellings(name: string, { games }: Api["Review"]): string[] {
  if (!name.endsWith("…")) return [name];
  const tagged = games.flatMap((game) => ("tags" in game ? [game.tags.White ?? "", game.tags.Black ?? ""] : []));
  return [...new Set([name, ...tagged.filter((whole) => whole.startsWith(name.slice(0, -1)))])];
}
