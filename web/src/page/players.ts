import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer, hasStatus } from "../client";
import { Component, type Template } from "../ui/component";
import { withQuery } from "../ui/href";
import { PAGE_SIZE, pager, table } from "../ui/table";
import { Query } from "../ui/tasks";
import { card } from "../ui/widgets";
import { accountPlayer, importForPlayer } from "./import/follow";
import "./import/form";
import type { ImportHandler } from "./import/form";
import { readAllPages } from "./paging";
import "./profile-form";
import { href } from "./router";
import { openReview } from "./submit";

type Row = Api["FollowedPlayer"] & { due: number };

/** The coach's groups and players, with the homework that each has due. */
@customElement("kibitz-players")
export class Players extends Component {
  @property({ type: Number }) offset = 0;

  private readonly groups: Query<Api["Group"][]> = new Query(
    this,
    () => [],
    (signal) =>
      readAllPages(
        (query) => answer(this.client.GET("/v1/groups", { params: { query }, signal })),
        ({ groups }) => groups,
      ),
  );

  private readonly page: Query<{ rows: Row[]; hasMore: boolean }> = new Query(
    this,
    () => [this.offset],
    async (signal) => {
      const { client, offset } = this;
      const { players, next_offset } = await answer(
        client.GET("/v1/players", { params: { query: { offset, limit: PAGE_SIZE } }, signal }),
      );
      const withHomework = async (player: Api["FollowedPlayer"]): Promise<Row> => {
        const params = { path: { id: player.id }, query: { due: true, limit: 1 } };
        return { ...player, due: (await answer(client.GET("/v1/players/{id}/exercises", { params, signal }))).total };
      };
      return { rows: await Promise.all(players.map(withHomework)), hasMore: next_offset !== null };
    },
  );

  override render(): TemplateResult {
    const { t } = this;
    // The page asks for a key, which says enough.
    const lists = hasStatus(this.page.error, 401)
      ? nothing
      : html`${this.groupLinks()} ${this.page.render(({ rows, hasMore }) => this.list(rows, hasMore))}`;
    return html`<div class="stack">
      ${lists}
      <div class="tiles">
        ${card(t("players.add"), html`<kibitz-profile-form></kibitz-profile-form>`)}
        ${card(t("players.addAccount"), html`<kibitz-import-form .handler=${this.addAccount}></kibitz-import-form>`)}
      </div>
    </div>`;
  }

  private readonly addAccount: ImportHandler = async (imported, signal) => {
    const player = await accountPlayer(this.client, imported.selection, signal);
    await openReview(this, await importForPlayer(this.client, imported, { player, review: true }, signal));
  };

  private groupLinks(): Template {
    const { data: groups = [] } = this.groups;
    if (groups.length === 0) return this.page.error ? nothing : this.groups.renderError();
    const link = ({ name, players }: Api["Group"]): TemplateResult =>
      html`<a class="button" href=${withQuery(href("players"), { group: name })}
        >${name} <span class="tag">${players}</span></a
      >`;
    return card(this.t("group.all"), html`<div class="row">${groups.map(link)}</div>`);
  }

  private list(rows: Row[], hasMore: boolean): TemplateResult {
    const { t, offset } = this;
    if (rows.length === 0 && offset === 0) return html`<p class="card">${t("players.none")}</p>`;
    const row = ({ id, names, groups, rating, games, due }: Row): unknown[] => [
      html`<a class="link" href=${href("players", id)}>${names[0]}</a>
        <span class="muted small">${[id, ...groups].join(" · ")}</span>`,
      rating ?? "–",
      games,
      due > 0 ? html`<span class="badge mistake">${due}</span>` : 0,
    ];
    const head = [t("report.player"), t("figure.rating"), t("figure.games"), t("homework.due")];
    return html`<div class="card">
      ${table(t("page.players"), head, rows.map(row))}
      ${pager(this.i18n, { offset, hasMore }, (offset) => this.change({ offset }))}
    </div>`;
  }
}
