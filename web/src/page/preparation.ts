import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Side, otherSide } from "../chess/rules";
import { type Api, answer } from "../client";
import { PERSON } from "../play/players";
import { Component, type Template } from "../ui/component";
import { type Option, segmented, select } from "../ui/forms";
import { withQuery } from "../ui/href";
import { Query } from "../ui/tasks";
import { card } from "../ui/widgets";
import { accountPlayer, importForPlayer } from "./import/follow";
import "./import/form";
import type { ImportHandler } from "./import/form";
import { readAllPages } from "./paging";
import "./preparation-lines";
import { href } from "./router";

/** Chooses or imports a player's next opponent, and shows how their game is likely to begin. */
@customElement("kibitz-preparation")
export class Preparation extends Component {
  @property() player = "";
  @property() opponent?: string;
  /** The player's colour in that game. */
  @property() side: Side = "white";

  private readonly players: Query<Api["FollowedPlayer"][]> = new Query(
    this,
    () => [],
    (signal) =>
      readAllPages(
        (query) => answer(this.client.GET("/v1/players", { params: { query }, signal })),
        ({ players }) => players,
      ),
  );

  private readonly preparation: Query<Api["OpponentPreparation"]> = new Query(
    this,
    () => [this.player, this.opponent, this.side],
    async (signal) => {
      const { player: id, opponent, side } = this;
      if (!opponent) return undefined;
      return answer(
        this.client.GET("/v1/players/{id}/preparation", {
          params: { path: { id }, query: { opponent, side, limit: 12 } },
          signal,
        }),
      );
    },
  );

  override render(): TemplateResult {
    const { t, side, opponent } = this;
    const others = (this.players.data ?? []).filter(({ id }) => id !== this.player);
    const options: Option<string>[] = [
      ["", t("prepare.new")],
      ...others.map(({ id, names, games }): Option<string> => [id, `${names[0]} (${games})`]),
    ];
    const game = withQuery(href("play"), { [side]: PERSON, [otherSide(side)]: `player:${opponent}` });
    return html`<div class="stack">
      <div class="card">
        <div class="row fields">
          ${select(t("prepare.opponent"), options, opponent ?? null, (id) => this.change({ opponent: id || null }))}
          ${segmented(
            t("openings.colour"),
            [
              ["white", t("report.asWhite")],
              ["black", t("report.asBlack")],
            ],
            side,
            (side) => this.change({ side }),
          )}
          ${opponent ? html`<a class="button primary" href=${game}>${t("prepare.play")}</a>` : nothing}
        </div>
        ${this.players.renderError()}
      </div>
      ${opponent ? this.preparation.render((preparation) => this.lines(preparation)) : this.importCard()}
    </div>`;
  }

  private lines(preparation: Api["OpponentPreparation"]): Template {
    if (preparation.opponent_games === 0) return html`<p class="card">${this.t("prepare.noGames")}</p>`;
    return html`<kibitz-preparation-lines .preparation=${preparation}></kibitz-preparation-lines>`;
  }

  private importCard(): TemplateResult {
    const form = html`<p class="muted">${this.t("prepare.help")}</p>
      <kibitz-import-form max="300" .handler=${this.addOpponent}></kibitz-import-form>`;
    return card(this.t("import.title"), form);
  }

  /** The opponent becomes a player of their own, whose games are stored without a review. */
  private readonly addOpponent: ImportHandler = async (imported, signal) => {
    const player = await accountPlayer(this.client, imported.selection, signal);
    await importForPlayer(this.client, imported, { player, review: false }, signal);
    this.players.refetch();
    this.change({ opponent: player.id });
  };
}
