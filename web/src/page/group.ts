import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { evidenceAndAdvice } from "../progress/advice";
import "../progress/assign";
import { type Filters, filterFields } from "../progress/filters";
import styles from "../progress/progress.css?inline";
import { Component, type Template, stylesWith } from "../ui/component";
import { segmented } from "../ui/forms";
import { withQuery } from "../ui/href";
import { table } from "../ui/table";
import { Query } from "../ui/tasks";
import { card, ratingRange, results } from "../ui/widgets";
import { href } from "./router";

/** A class at a glance: what its students share, how each is doing, and homework for all. */
@customElement("kibitz-group")
export class Group extends Component {
  static override styles = stylesWith(styles);

  @property() group = "";
  @property({ attribute: false }) filters: Filters = {};
  @property({ type: Boolean }) isAssigning = false;

  private readonly report: Query<Api["GroupReport"]> = new Query(
    this,
    () => [this.group, JSON.stringify(this.filters), this.isAssigning],
    async (signal) => {
      if (this.isAssigning) return undefined;
      const params = { path: { group: this.group }, query: this.filters };
      return answer(this.client.GET("/v1/groups/{group}/report", { params, signal }));
    },
  );

  override render(): TemplateResult {
    const { t, group, isAssigning } = this;
    const tabs = segmented(
      t("list.view"),
      [
        ["overview", t("progress.overview")],
        ["assign", t("assign.title")],
      ],
      isAssigning ? "assign" : "overview",
      (view) => this.change({ view }),
    );
    return html`<div class="stack">
      <div class="row">
        <a class="button" href=${href("players")}>‹ ${t("page.players")}</a>
        <h1>${group}</h1>
      </div>
      <div class="row spread fields">
        ${tabs} ${isAssigning ? nothing : filterFields(this.i18n, this.filters, (state) => this.change(state))}
      </div>
      ${isAssigning ? html`<kibitz-assign .target=${{ group }}></kibitz-assign>` : this.report.render((report) => html`${this.students(report)}${this.weaknesses(report)}`)}
    </div>`;
  }

  private students({ players }: Api["GroupReport"]): TemplateResult {
    const { t, i18n } = this;
    const row = (member: Api["GroupMember"]): unknown[] => {
      const { id, names, priorities, games, accuracy, strength, change, homework } = member;
      const lastAttempt =
        homework.last_attempt_at &&
        new Date(homework.last_attempt_at).toLocaleDateString(i18n.language, { dateStyle: "medium" });
      return [
        html`<a class="link" href=${href("players", id)}>${names[0]}</a>
          <p class="muted small">${priorities.map(({ name }) => name).join(" · ")}</p>`,
        games > 0 ? results(i18n, member) : 0,
        strength
          ? html`<span class="figure">${strength.rating}</span>
              <p class="muted small">${ratingRange(strength)}</p>`
          : "–",
        i18n.percent(accuracy),
        html`<span class="${change.verdict} tinted" title=${change.text}>${t(`change.${change.verdict}`)}</span>`,
        html`<a class="link" href=${withQuery(href("players", id), { view: "attempts" })}
            >${homework.solved} / ${homework.tried}</a
          >
          <p class="muted small">${lastAttempt}</p>`,
        homework.due > 0 ? html`<span class="badge mistake">${homework.due}</span>` : 0,
      ];
    };
    const head = [
      t("report.player"),
      t("figure.games"),
      t("progress.strength"),
      t("figure.accuracy"),
      t("progress.change"),
      t("group.solved"),
      t("homework.due"),
    ];
    return card(t("group.students"), table(t("group.students"), head, players.map(row)));
  }

  private weaknesses({ weaknesses, players: members }: Api["GroupReport"]): Template {
    const { t } = this;
    const link = (id: string): TemplateResult =>
      html`<a class="link" href=${href("players", id)}
        >${members.find((member) => member.id === id)?.names[0] ?? id}</a
      >`;
    const item = ({ name, text, advice, players, worse_than_peers }: Api["SharedWeakness"]): TemplateResult =>
      html`<li class="stack tight ${worse_than_peers.length > 0 ? "worse" : ""}">
        <h3>${name}</h3>
        ${evidenceAndAdvice({ name, text, advice })}
        <div class="row small loose">${players.map(link)}</div>
      </li>`;
    const list = html`<ol class="priorities">
      ${weaknesses.map(item)}
    </ol>`;
    return card(
      t("group.weaknesses"),
      weaknesses.length > 0 ? list : html`<p class="muted">${t("progress.noPriorities")}</p>`,
    );
  }
}
