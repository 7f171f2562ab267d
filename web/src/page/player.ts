import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { SIDES } from "../chess/rules";
import { type Api, answer } from "../client";
import type { MessageKey } from "../i18n/translator";
import { Component, type Template, stylesWith } from "../ui/component";
import { withQuery } from "../ui/href";
import { Query } from "../ui/tasks";
import "./add-games";
import "./import/fetch-new";
import styles from "./player.css?inline";
import "./preparation";
import "./profile";
import "./repertoire";
import "./reviews";
import { type Route, href } from "./router";

const TABS: [rest: string, label: MessageKey][] = [
  ["", "players.progress"],
  ["homework", "players.solve"],
  ["games", "players.addGames"],
  ["repertoires", "players.repertoires"],
  ["preparation", "players.prepare"],
  ["settings", "players.profile"],
];

/** One player's name and tabs, over the open tab. Its children are the tabs that are public elements. */
@customElement("kibitz-player")
export class Player extends Component {
  static override styles = stylesWith(styles);

  @property({ attribute: false }) route!: Route;

  private readonly player: Query<Api["FollowedPlayer"]> = new Query(
    this,
    () => [this.route.id],
    (signal) => answer(this.client.GET("/v1/players/{id}", { params: { path: { id: this.route.id ?? "" } }, signal })),
  );

  override render(): TemplateResult {
    const { t } = this;
    const { id, rest = "" } = this.route;
    const { data: player } = this.player;
    const tab = ([name, label]: (typeof TABS)[number]): TemplateResult =>
      html`<a href=${href("players", id, name)} aria-current=${name === rest ? "page" : nothing}>${t(label)}</a>`;
    return html`<div class="stack">
      <div class="row spread heading">
        <div class="row">
          <h1>${player?.names[0] ?? id}</h1>
          ${player?.rating ? html`<span class="badge">${player.rating}</span>` : nothing}
          ${player?.groups.map((group) => html`<a class="tag" href=${withQuery(href("players"), { group })}>${group}</a>`)}
        </div>
        ${player ? html`<kibitz-fetch-new .player=${player}></kibitz-fetch-new>` : nothing}
      </div>
      <nav aria-label=${t("report.player")}>${TABS.map(tab)}</nav>
      ${this.player.error ? this.player.renderError() : html`${player ? this.content(player) : nothing}<slot></slot>`}
    </div>`;
  }

  private content(player: Api["FollowedPlayer"]): Template {
    const { rest, query } = this.route;
    switch (rest) {
      case "games":
        return html`<kibitz-add-games .player=${player}></kibitz-add-games>
          <kibitz-reviews .player=${player.id} .offset=${Number(query.offset) || 0}></kibitz-reviews>`;
      case "repertoires":
        return html`<div class="tiles">
          ${SIDES.map((side) => html`<kibitz-repertoire .player=${player.id} .side=${side}></kibitz-repertoire>`)}
        </div>`;
      case "preparation":
        return html`<kibitz-preparation
          .player=${player.id}
          .opponent=${query.opponent}
          .side=${query.side === "black" ? "black" : "white"}
        ></kibitz-preparation>`;
      case "settings":
        return html`<kibitz-profile .player=${player}></kibitz-profile>`;
      default:
        return nothing;
    }
  }
}
