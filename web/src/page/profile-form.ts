import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { Part } from "../parts/part";
import { Action } from "../parts/requests";
import { submitted } from "../parts/widgets";
import { href } from "./address";

const SCALES: Record<Exclude<Api["RatingScale"], "auto">, string> = {
  lichess_rapid: "Lichess Rapid",
  lichess_blitz: "Lichess Blitz",
  lichess_bullet: "Lichess Bullet",
  lichess_classical: "Lichess Classical",
  chesscom_rapid: "Chess.com Rapid",
  chesscom_blitz: "Chess.com Blitz",
  chesscom_bullet: "Chess.com Bullet",
  fide: "FIDE",
  uscf: "USCF",
};

/** Changes a player, or without one, adds one. */
@customElement("kibitz-profile-form")
export class ProfileForm extends Part {
  @property({ attribute: false }) profile?: Api["FollowedPlayer"];

  private readonly saving = new Action(this);

  override render(): TemplateResult {
    const { say, profile } = this;
    return html`<form class="stack" @submit=${this.save}>
      <div class="row fields">
        ${profile ? nothing : html`<label><span>${say("players.id")}</span><input name="id" required maxlength="128" /></label>`}
        <label
          ><span>${say("figure.rating")}</span
          ><input name="rating" type="number" min="1" max="4000" .value=${String(profile?.rating ?? "")}
        /></label>
        <label
          ><span>${say("players.scale")}</span>
          <select name="scale">
            ${Object.entries(SCALES).map(([scale, name]) => html`<option value=${scale} ?selected=${scale === profile?.rating_scale}>${name}</option>`)}
          </select></label
        >
      </div>
      <label
        ><span>${say("players.names")}</span
        ><textarea name="names" rows="2" required .value=${profile?.names.join("\n") ?? ""}></textarea>
      </label>
      <div class="row"><button class="primary">${say("players.save")}</button></div>
      ${this.saving.failure()}
    </form>`;
  }

  private readonly save = (event: SubmitEvent): void => {
    const { id = this.profile?.id ?? "", names = "", rating, scale } = submitted(event);
    const params = { path: { id } };
    const body = {
      names: names.split(/\s*\n\s*/),
      rating: rating ? Number(rating) : null,
      rating_scale: scale as Api["RatingScale"],
    };
    this.saving.run(async (signal) => {
      // PUT would change a player who has this id already, and mix two people's games.
      const isTaken = !this.profile && (await this.client.GET("/v1/players/{id}", { params, signal })).response.ok;
      if (isTaken) throw new Error(this.say("players.taken", { id }));
      await answer(this.client.PUT("/v1/players/{id}", { params, body, signal }));
      location.hash = href("players", id, this.profile ? undefined : "settings");
    });
  };
}
