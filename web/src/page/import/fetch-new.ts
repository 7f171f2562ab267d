import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Api } from "../../client";
import { Component, type Template, stylesWith } from "../../ui/component";
import { openReview, submitGames } from "../submit";
import { type Account, saveAccount, savedAccounts } from "./accounts";
import { Importer } from "./importer";
import { SITE_NAMES } from "./site";

/** Oldest first, so that pressing the button again brings the rest. */
const MAX_GAMES = 1_000;

/** For a player whose accounts are remembered: a button that brings the games played since the last import. */
@customElement("kibitz-fetch-new")
export class FetchNew extends Component {
  static override styles = [
    stylesWith(),
    css`
      :host {
        display: contents;
        container-type: normal;
      }
      .notice {
        flex: 1 0 100%;
        order: 1;
      }
    `,
  ];

  @property({ attribute: false }) player!: Api["FollowedPlayer"];

  private readonly importer = new Importer(this);

  override render(): Template {
    const accounts = savedAccounts(this.player);
    if (accounts.length === 0) return nothing;
    return html`<button
        class="primary"
        title=${accounts.map(({ site, username }) => `${SITE_NAMES[site]}: ${username}`).join("\n")}
        ?disabled=${this.importer.isPending}
        @click=${() => this.importer.run((signal) => this.fetchNew(accounts, signal))}
      >
        ${this.t("import.fetchNew")}
      </button>
      ${this.importer.render()}`;
  }

  private async fetchNew(accounts: Account[], signal: AbortSignal): Promise<string | undefined> {
    const { player } = this;
    const files: Blob[] = [];
    const updated: Account[] = [];
    for (const account of accounts) {
      const { file, count, nextSince } = await this.importer.download(
        { ...account, max: MAX_GAMES, order: "oldest" },
        signal,
      );
      if (count > 0) files.push(file);
      updated.push({ ...account, since: nextSince });
    }
    if (files.length === 0) return this.t("import.nothingNew");
    const review = await submitGames(
      this.client,
      files,
      { player: player.id, review: accounts.some(({ review }) => review) },
      signal,
    );
    for (const account of updated) saveAccount(player, account);
    await openReview(this, review);
    return undefined;
  }
}
