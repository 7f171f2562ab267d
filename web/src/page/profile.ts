import { type TemplateResult, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { Component } from "../ui/component";
import "../ui/confirm";
import { download } from "../ui/download";
import { Mutation } from "../ui/tasks";
import { card } from "../ui/widgets";
import { forgetAccounts } from "./import/accounts";
import "./profile-form";
import { href } from "./router";

/** A player's names, rating and groups, and taking their data away. */
@customElement("kibitz-profile")
export class Profile extends Component {
  @property({ attribute: false }) player!: Api["FollowedPlayer"];

  private readonly exporting = new Mutation(this);
  private readonly erasing = new Mutation(this, { canRetry: false });

  override render(): TemplateResult {
    const { t, client, player } = this;
    const params = { path: { id: player.id } };
    const save = (signal: AbortSignal): Promise<void> =>
      download(`${player.id}.json`, client.GET("/v1/players/{id}/export", { params, parseAs: "blob", signal }));
    const erase = async (signal: AbortSignal): Promise<void> => {
      await answer(client.DELETE("/v1/players/{id}", { params, signal }));
      forgetAccounts(player);
      if (this.isConnected) location.replace(href("players"));
    };
    const data = html`<p class="muted">${t("players.dataHelp")}</p>
      <div class="row">
        <button @click=${() => this.exporting.run(save)}>${t("players.export")}</button>
        <kibitz-confirm
          label=${t("players.erase")}
          question=${t("players.eraseQuestion")}
          @confirm=${() => this.erasing.run(erase)}
        ></kibitz-confirm>
      </div>
      ${this.exporting.renderError()} ${this.erasing.renderError()}`;
    return html`<div class="tiles">
      ${card(t("report.player"), html`<kibitz-profile-form .profile=${player}></kibitz-profile-form>`)}
      ${card(t("players.data"), data)}
    </div>`;
  }
}
