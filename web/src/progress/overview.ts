import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { stylesWith } from "../parts/part";
import { Load, type View } from "../parts/requests";
import { card, switcher, table, warnings } from "../parts/widgets";
import { type OpenExample, examples, findings } from "../review/findings";
import { trendChart } from "./chart";
import styles from "./progress.css?inline";
import { PlayerView } from "./view";

type Report = Api["ProgressReport"];

/** How a player is doing, and what they should work on. */
@customElement("kibitz-overview")
export class Overview extends PlayerView {
  static override styles = stylesWith(styles);

  @property() bucket: "week" | "month" = "week";

  private readonly figures: Load<{ report: Report; due: number }> = new Load(
    this,
    () => [...this.selection, this.bucket],
    async (signal) => {
      const { client, path } = this;
      const [report, { total: due }] = await Promise.all([
        answer(
          client.GET("/v1/players/{id}/report", {
            params: { path, query: { ...this.filters, bucket: this.bucket } },
            signal,
          }),
        ),
        answer(client.GET("/v1/players/{id}/exercises", { params: { path, query: { due: true, limit: 1 } }, signal })),
      ]);
      return { report, due };
    },
  );

  private readonly open: OpenExample = ({ game_id, ply, fen }) => this.openPosition(game_id, ply, fen);

  override render(): View {
    return this.figures.render(({ report, due }) => {
      if (report.games === 0) return html`<p class="card">${this.say("progress.noGames")}</p>`;
      return html`<div class="stack">
        ${this.headline(report, due)} ${this.charts(report)}
        <div class="tiles">${this.priorities(report)} ${this.peers(report)}</div>
        ${findings(this.words, report, this.open)} ${warnings(report.warnings)}
      </div>`;
    });
  }

  private headline({ games, overall, change }: Report, due: number): TemplateResult {
    const { say, words } = this;
    const stat = (label: string, value: unknown): TemplateResult =>
      html`<div class="card"><span class="muted small">${label}</span><span class="figure">${value}</span></div>`;
    const link = (count: number, label: string, view: string): TemplateResult =>
      stat(
        label,
        html`<button class="link" aria-label="${label}: ${count}" @click=${() => this.tell("state", { view })}>
          ${count}
        </button>`,
      );
    return html`<div class="stats">
      ${link(games, say("figure.games"), "games")}
      ${stat(say("figure.accuracy"), words.percent(overall?.accuracy ?? null, 1))}
      ${link(due, say("homework.due"), "homework")}
      <div class="card change ${change.verdict}">
        <span class="muted small">${say("progress.change")}</span>
        <p class="tinted">${change.text}</p>
      </div>
    </div>`;
  }

  private charts({ trend }: Report): View {
    if (trend.length === 0) return nothing;
    const { say, words } = this;
    const accuracy = trend.map(({ start, accuracy: value, interval }) => ({ start, value, interval }));
    const errors = trend.map(({ start, errors_per_100_moves: value, errors_interval: interval }) => ({
      start,
      value,
      interval,
    }));
    const buckets = switcher(
      say("progress.bucket"),
      [
        ["week", say("progress.week")],
        ["month", say("progress.month")],
      ],
      this.bucket,
      (bucket) => this.tell("state", { bucket }),
    );
    const note = html`<span class="muted small note">${say("progress.interval")}</span>`;
    return html`<div class="tiles">
      ${card(say("progress.accuracyTrend"), trendChart(words, say("progress.accuracyTrend"), accuracy), buckets)}
      ${card(say("metric.errors"), trendChart(words, say("metric.errors"), errors), note)}
    </div>`;
  }

  private priorities({ priorities }: Report): TemplateResult {
    const item = (priority: Api["Priority"], index: number): TemplateResult =>
      html`<li>
        <p><strong>${index + 1}.</strong> ${priority.text}</p>
        ${examples(this.words, priority, this.open)}
      </li>`;
    const list =
      priorities.length > 0
        ? html`<ol class="items">
            ${priorities.map(item)}
          </ol>`
        : html`<p class="muted">${this.say("progress.noPriorities")}</p>`;
    return card(this.say("progress.priorities"), list);
  }

  private peers({ peers }: Report): View {
    if (!peers) return nothing;
    const { say, words } = this;
    const title = say("progress.peers", { rating: peers.rating });
    // The themes and motifs that stand out are among the priorities.
    const rows = peers.figures
      .filter(({ motif, theme, metric }) => !motif && !theme && metric !== "cost")
      .map(({ metric, phase, player, peers, standing }) => [
        phase
          ? html`<span class="muted">${say(`metric.${metric}`)} · ${say(`phase.${phase}`)}</span>`
          : say(`metric.${metric}`),
        html`<span class="figure tinted ${standing}"
          >${words.number(player.value)}${standing === "similar" ? "" : ` (${say(`standing.${standing}`)})`}</span
        >`,
        words.number(peers.value),
      ]);
    if (rows.length === 0) return nothing;
    return card(title, table(title, ["", say("report.player"), say("progress.others")], rows));
  }
}
