import { type TemplateResult, css, html } from "lit";
import { customElement } from "lit/decorators.js";
import { Part, stylesWith } from "../parts/part";
import { Action } from "../parts/requests";
import { submission } from "./submit";

/** Inside a `<kibitz-play>`: a button that sends its game for review. */
@customElement("kibitz-played-game")
export class PlayedGame extends Part {
  static override styles = [
    stylesWith(),
    css`
      :host {
        display: contents;
        container-type: normal;
      }
    `,
  ];

  private readonly sending = new Action(this);

  override render(): TemplateResult {
    const send = (): void =>
      this.sending.run(submission(this.client, [new Blob([this.closest("kibitz-play")?.pgn ?? ""])]));
    return html`<button @click=${send}>${this.say("play.review")}</button>${this.sending.failure()}`;
  }
}
