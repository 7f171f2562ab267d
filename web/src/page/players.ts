import { type TemplateResult, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { Part } from "../parts/part";
import { Load } from "../parts/requests";
import { LIST_SIZE, card, pager, table } from "../parts/widgets";
import { href } from "./address";
import "./profile-form";

type Row = Api["FollowedPlayer"] & { due: number };

/** The coach's players, with the homework that each has due. */
@customElement("kibitz-players")
export class Players extends Part {
  @property({ type: Number }) offset = 0;

  private readonly page: Load<{ rows: Row[]; hasMore: boolean }> = new Load(
    this,
    () => [this.offset],
    async (signal) => {
      const { client, offset } = this;
      const { players, next_offset } = await answer(
        client.GET("/v1/players", { params: { query: { offset, limit: LIST_SIZE } }, signal }),
      );
      const withHomework = async (player: Api["FollowedPlayer"]): Promise<Row> => {
        const params = { path: { id: player.id }, query: { due: true, limit: 1 } };
        return { ...player, due: (await answer(client.GET("/v1/players/{id}/exercises", { params, signal }))).total };
      };
      return { rows: await Promise.all(players.map(withHomework)), hasMore: next_offset !== null };
    },
  );

  override render(): TemplateResult {
    const { say, words, offset } = this;
    const row = ({ id, names, rating, games, due }: Row): unknown[] => [
      html`<a class="link" href=${href("players", id)}>${names[0]}</a>
        <p class="muted small">${id}</p>`,
      rating ?? "–",
      games,
      due > 0 ? html`<span class="badge mistake">${due}</span>` : 0,
    ];
    const head = [say("report.player"), say("figure.rating"), say("figure.games"), say("homework.due")];
    return html`<div class="stack">
      ${this.page.render(({ rows, hasMore }) =>
        rows.length === 0 && offset === 0
          ? html`<p class="card">${say("players.none")}</p>`
          : html`<div class="card">
              ${table(say("page.players"), head, rows.map(row))}
              ${pager(words, { offset, hasMore }, (offset) => this.announce("kibitz-change", { offset }))}
            </div>`,
      )}
      ${card(say("players.add"), html`<kibitz-profile-form .context=${this.context}></kibitz-profile-form>`)}
    </div>`;
  }
}
