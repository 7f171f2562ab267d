import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { Part } from "../parts/part";
import { Load } from "../parts/requests";
import { href } from "./address";

/** A player's name, and the links to their screens. */
@customElement("kibitz-player-heading")
export class PlayerHeading extends Part {
  @property() player = "";
  /** The screen that is open. */
  @property() rest?: string;

  private readonly profile: Load<Api["FollowedPlayer"]> = new Load(
    this,
    () => [this.player],
    (signal) => answer(this.client.GET("/v1/players/{id}", { params: { path: { id: this.player } }, signal })),
  );

  override render(): TemplateResult {
    const { say, player } = this;
    const { names, rating } = this.profile.value ?? {};
    const link = (rest: string | undefined, text: string): TemplateResult =>
      html`<a
        class="button"
        href=${href("players", player, rest)}
        aria-current=${(this.rest || undefined) === rest ? "page" : nothing}
        >${text}</a
      >`;
    return html`<div class="row spread">
      <div class="row">
        <h1>${names?.[0] ?? player}</h1>
        ${rating ? html`<span class="badge">${rating}</span>` : nothing}
      </div>
      <nav class="row" aria-label=${say("report.player")}>
        ${link(undefined, say("players.progress"))} ${link("homework", say("players.solve"))}
        ${link("settings", say("players.settings"))}
      </nav>
    </div>`;
  }
}
