// A review as a whole: how far it is, what it could not read, and its games.
import { type TemplateResult, html, nothing } from "lit";
import type { Api } from "../client";
import type { Words } from "../language/words";
import type { View } from "../parts/requests";
import { table } from "../parts/widgets";
import type { FollowedReview } from "./follow";
import { gameResult, pairing } from "./names";

export function progressCard(
  { say }: Words,
  { progress, isReconnecting }: FollowedReview,
  cancel: View,
): TemplateResult {
  const { done, failed, total, percent } = progress;
  return html`<div class="card">
    <div class="row spread">
      <p role="status">
        <strong>${say("review.count", { done, total: total - failed })}</strong>
        ${isReconnecting ? html`<span class="mistake tinted">${say("review.reconnecting")}</span>` : nothing}
      </p>
      ${cancel}
    </div>
    <progress max="100" value=${percent} aria-label=${say("review.progress")}></progress>
  </div>`;
}

export function failureNotice({ say }: Words, { games, progress }: Api["Review"]): View {
  if (progress.failed === 0) return nothing;
  const failures = games.filter((game) => "error" in game);
  const elsewhere = progress.failed - failures.length;
  return html`<div role="alert">
    <ul class="notice error">
      ${failures.map(({ index, error }) => html`<li><strong>${say("review.failedGame", { index })}</strong> ${error.detail}</li>`)}
      ${elsewhere > 0 ? html`<li>${say("review.failedElsewhere", { count: elsewhere })}</li>` : nothing}
    </ul>
  </div>`;
}

export function gameTable(words: Words, games: Api["GameEntry"][], open: (index: number) => void): TemplateResult {
  const { say } = words;
  const row = (game: Api["GameEntry"]): unknown[] => {
    if (!("moves" in game)) {
      const state = say("error" in game ? "review.notReviewed" : "review.waiting");
      return [html`<span class="muted">${game.index}. ${state}</span>`, "", "", ""];
    }
    const { index, white, black, opening } = game;
    return [
      html`<button class="link" @click=${() => open(index)}>${index}. ${pairing(words, game)}</button>
        <p class="muted small">${opening?.name}</p>`,
      gameResult(game),
      `${words.percent(white.accuracy)} · ${words.percent(black.accuracy)}`,
      `${white.blunders} · ${black.blunders}`,
    ];
  };
  const headings = [say("list.game"), say("list.result"), say("figure.accuracy"), say("figure.blunders")];
  return html`<div class="games">${table(say("review.games"), headings, games.map(row))}</div>`;
}
