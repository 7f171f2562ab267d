import { type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Api } from "../client";
import { Component } from "../ui/component";
import { checkbox } from "../ui/forms";
import { card } from "../ui/widgets";
import { accountPlayer, importForPlayer } from "./import/follow";
import "./import/form";
import type { ImportHandler } from "./import/form";
import { openReview, submitGames } from "./submit";
import "./upload";

/** The two ways to bring games, for a player or for nobody in particular: from an account, and as files. */
@customElement("kibitz-add-games")
export class AddGames extends Component {
  @property({ attribute: false }) player?: Api["FollowedPlayer"];

  @state() private skipsReview = false;
  /** Whether an account that is imported for nobody becomes a player. */
  @state() private follows = false;

  override render(): TemplateResult {
    const { t, player, follows, skipsReview } = this;
    const importForm = html`<kibitz-import-form .handler=${this.addImported}>
      ${player ? nothing : checkbox(t("import.follow"), follows, () => (this.follows = !follows))}
    </kibitz-import-form>`;
    const upload = html`<kibitz-upload .destination=${{ player: player?.id, review: !skipsReview }}></kibitz-upload>`;
    return html`<div class="stack">
      <div class="tiles">${card(t("import.title"), importForm)} ${card(t("upload.files"), upload)}</div>
      ${player ? checkbox(t("upload.skipReview"), skipsReview, () => (this.skipsReview = !skipsReview)) : nothing}
    </div>`;
  }

  private readonly addImported: ImportHandler = async (imported, signal) => {
    const { client } = this;
    const { selection, download } = imported;
    const player = this.player ?? (this.follows && (await accountPlayer(client, selection, signal)));
    const review = player
      ? await importForPlayer(client, imported, { player, review: !this.skipsReview }, signal)
      : await submitGames(client, [download.file], {}, signal);
    await openReview(this, review, selection.username);
  };
}
