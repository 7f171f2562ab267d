import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import "../parts/confirm";
import { Part } from "../parts/part";
import { Action, Load, type View } from "../parts/requests";
import { card } from "../parts/widgets";
import { href } from "./address";
import "./profile-form";
import "./repertoire";
import "./upload";

/** What a coach gives for a player: games, repertoires and names. */
@customElement("kibitz-player-settings")
export class PlayerSettings extends Part {
  @property() player = "";

  private readonly erasing = new Action(this);
  private readonly profile: Load<Api["FollowedPlayer"]> = new Load(
    this,
    () => [this.player],
    (signal) => answer(this.client.GET("/v1/players/{id}", { params: { path: { id: this.player } }, signal })),
  );

  override render(): View {
    const { context, say, player } = this;
    const erase = async (signal: AbortSignal): Promise<void> => {
      await answer(this.client.DELETE("/v1/players/{id}", { params: { path: { id: player } }, signal }));
      location.replace(href("players"));
    };
    const eraseButton = html`<kibitz-confirm
      .context=${context}
      label=${say("players.erase")}
      question=${say("players.eraseQuestion")}
      @confirm=${() => this.erasing.run(erase)}
    ></kibitz-confirm>`;
    return this.profile.render(
      (profile) =>
        html`<div class="stack">
          <kibitz-upload .context=${context} .player=${player}></kibitz-upload>
          <div class="tiles">
            <kibitz-repertoire .context=${context} .player=${player} side="white"></kibitz-repertoire>
            <kibitz-repertoire .context=${context} .player=${player} side="black"></kibitz-repertoire>
          </div>
          ${card(say("players.profile"), html`${this.erasing.failure()}<kibitz-profile-form .context=${context} .profile=${profile}></kibitz-profile-form>`, eraseButton)}
        </div>`,
    );
  }
}
