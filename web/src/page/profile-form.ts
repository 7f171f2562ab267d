import { type TemplateResult, html, nothing } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { type Api, answer, answerOrNull } from "../client";
import { Component } from "../ui/component";
import { readForm } from "../ui/forms";
import { Mutation } from "../ui/tasks";
import { href, navigate } from "./router";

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
export class ProfileForm extends Component {
  @property({ attribute: false }) profile?: Api["FollowedPlayer"];

  @query("form") private form!: HTMLFormElement;
  private readonly saving = new Mutation(this);

  override render(): TemplateResult {
    const { t, profile } = this;
    return html`<form class="stack" @submit=${this.submit}>
      <div class="row fields">
        ${profile ? nothing : html`<label><span>${t("players.id")}</span><input name="id" required maxlength="128" /></label>`}
        <label
          ><span>${t("figure.rating")}</span
          ><input name="rating" type="number" min="1" max="4000" .value=${String(profile?.rating ?? "")}
        /></label>
        <label
          ><span>${t("players.scale")}</span>
          <select name="scale">
            ${Object.entries(SCALES).map(([scale, name]) => html`<option value=${scale} ?selected=${scale === profile?.rating_scale}>${name}</option>`)}
          </select></label
        >
      </div>
      <div class="tiles">
        <label
          ><span>${t("players.names")}</span
          ><textarea name="names" rows="2" required .value=${profile?.names.join("\n") ?? ""}></textarea>
        </label>
        <label
          ><span>${t("players.groups")}</span
          ><textarea name="groups" rows="2" .value=${profile?.groups.join("\n") ?? ""}></textarea>
        </label>
      </div>
      <div class="row"><button class="primary">${t("players.save")}</button></div>
      ${this.saving.renderError()}
    </form>`;
  }

  private readonly submit = (event: SubmitEvent): void => {
    event.preventDefault();
    this.saving.run((signal) => this.save(signal));
  };

  /** It reads the form afresh, so that a retry sends what the screen shows. */
  private async save(signal: AbortSignal): Promise<void> {
    const { client, profile } = this;
    const { id = profile?.id ?? "", names = "", groups = "", rating, scale } = readForm(this.form);
    const lines = (text: string): string[] => text.split(/\s*\n\s*/).filter(Boolean);
    const params = { path: { id } };
    const body = {
      names: lines(names),
      groups: lines(groups),
      rating: rating ? Number(rating) : null,
      rating_scale: scale as Api["RatingScale"],
    };
    // PUT would change a player who has this id already, and mix two people's games.
    const isTaken = !profile && (await answerOrNull(client.GET("/v1/players/{id}", { params, signal })));
    if (isTaken) throw new Error(this.t("players.taken", { id }));
    await answer(client.PUT("/v1/players/{id}", { params, body, signal }));
    if (this.isConnected) await navigate(href("players", id, profile ? undefined : "games"));
  }
}
