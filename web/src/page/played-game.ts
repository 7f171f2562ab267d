import { type TemplateResult, css, html } from "lit";
import { customElement } from "lit/decorators.js";
import { Component, stylesWith } from "../ui/component";
import { Mutation } from "../ui/tasks";
import { openReview, submitGames } from "./submit";

/** Inside a `<kibitz-play>`: a button that sends its game for review. */
@customElement("kibitz-played-game")
export class PlayedGame extends Component {
  static override styles = [
    stylesWith(),
    css`
      :host {
        display: contents;
        container-type: normal;
      }
    `,
  ];

  private readonly sending = new Mutation(this);

  override render(): TemplateResult {
    const send = async (signal: AbortSignal): Promise<void> => {
      const game = new Blob([this.closest("kibitz-play")?.pgn ?? ""]);
      await openReview(this, await submitGames(this.client, [game], {}, signal), this.t("play.person"));
    };
    return html`<button @click=${() => this.sending.run(send)}>${this.t("play.review")}</button
      >${this.sending.renderError()}`;
  }
}
