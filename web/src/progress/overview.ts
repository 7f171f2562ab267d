import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { examples, findings } from "../review/findings";
import { type Template, stylesWith } from "../ui/component";
import { segmented } from "../ui/forms";
import { Query } from "../ui/tasks";
import { card, ratingRange, results, stat, warnings } from "../ui/widgets";
import { evidenceAndAdvice } from "./advice";
import { type Point, trendChart } from "./chart";
import styles from "./progress.css?inline";
import { clock, diagnoses, endgames, homework, peers, phaseStrength, repeats, strengths } from "./report-cards";
import { PlayerView } from "./view";

type Report = Api["ProgressReport"];

/** How a player is doing, and what they should work on. */
@customElement("kibitz-overview")
export class Overview extends PlayerView {
  static override styles = stylesWith(styles);

  @property() bucket: "week" | "month" = "week";

  private readonly report: Query<Report> = new Query(
    this,
    () => [...this.args, this.bucket],
    (signal) => {
      const params = { path: this.path, query: { ...this.filters, bucket: this.bucket } };
      return answer(this.client.GET("/v1/players/{id}/report", { params, signal }));
    },
  );

  override render(): Template {
    const { i18n, openExample: open } = this;
    return this.report.render((report) => {
      if (report.games === 0) return html`<p class="card">${this.t("progress.noGames")}</p>`;
      return html`<div class="stack">
        ${this.headline(report)} ${this.priorities(report)} ${this.charts(report)}
        <div class="masonry">
          ${strengths(i18n, report)} ${repeats(i18n, report, open)} ${clock(i18n, report, open)}
          ${diagnoses(i18n, report)} ${findings(i18n, report, open)} ${endgames(i18n, report, open)}
          ${phaseStrength(i18n, report)} ${homework(i18n, report.homework)} ${peers(i18n, report)}
        </div>
        ${warnings(report.warnings)}
      </div>`;
    });
  }

  private headline(report: Report): TemplateResult {
    const { t, i18n } = this;
    const { summary, strength, games, overall, change, homework } = report;
    const link = (count: number, label: string, view: string, detail?: unknown): TemplateResult =>
      stat(
        label,
        html`<button class="link" aria-label="${label}: ${count}" @click=${() => this.change({ view })}>
          ${count}
        </button>`,
        detail,
      );
    return html`<section class="card headline" aria-label=${t("review.summary")}>
      <div class="stats">
        ${strength ? stat(t("progress.strength"), strength.rating, ratingRange(strength)) : nothing}
        ${stat(t("figure.accuracy"), i18n.percent(overall?.accuracy ?? null, 1))}
        ${link(games, t("figure.games"), "games", results(i18n, report))}
        ${link(homework.due, t("homework.due"), "homework")}
      </div>
      <p>${summary}</p>
      ${summary.includes(change.text) ? nothing : html`<div class="${change.verdict} tinted">${change.text}</div>`}
    </section>`;
  }

  private priorities({ priorities }: Report): TemplateResult {
    const { t } = this;
    const item = (
      { name, text, advice, standing, examples: positions, exercises_query: filter }: Api["Priority"],
      index: number,
    ): TemplateResult =>
      html`<li class="stack tight ${standing}">
        <h3>
          ${index + 1}. ${name}
          ${standing === "worse" ? html`<span class="badge">${t("progress.standsOut")}</span>` : nothing}
        </h3>
        ${evidenceAndAdvice({ name, text, advice })} ${examples(this.i18n, positions, this.openExample)}
        <div class="row">
          <button @click=${() => this.change({ view: "homework", filter, offset: null })}>
            ${t("progress.itsHomework")}
          </button>
        </div>
      </li>`;
    const list = html`<ol class="priorities">
      ${priorities.map(item)}
    </ol>`;
    return card(
      t("progress.priorities"),
      priorities.length > 0 ? list : html`<p class="muted">${t("progress.noPriorities")}</p>`,
    );
  }

  private charts({ trend }: Report): Template {
    if (trend.length === 0) return nothing;
    const { t } = this;
    const chart = (title: string, points: Point[], max?: number): Template =>
      points.length > 0
        ? html`<div class="stack tight">
            <h3 class="caption">${title}</h3>
            ${trendChart(this.i18n, title, points, max)}
          </div>`
        : nothing;
    const strength = trend.flatMap(({ start, strength }) =>
      strength ? { start, value: strength.rating, interval: strength.interval } : [],
    );
    const accuracy = trend.map(({ start, accuracy: value, interval }) => ({ start, value, interval }));
    const errors = trend.map(({ start, errors_per_100_moves: value, errors_interval: interval }) => ({
      start,
      value,
      interval,
    }));
    const buckets = segmented(
      t("progress.bucket"),
      [
        ["week", t("progress.week")],
        ["month", t("progress.month")],
      ],
      this.bucket,
      (bucket) => this.change({ bucket }),
    );
    const charts = html`<div class="charts">
        ${chart(t("progress.strength"), strength)} ${chart(t("figure.accuracy"), accuracy, 100)}
        ${chart(t("metric.errors"), errors, 100)}
      </div>
      <p class="muted small">${t("progress.interval")}</p>`;
    return card(t("progress.trend"), charts, buckets);
  }
}
