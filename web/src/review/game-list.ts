// A review as a whole: how far it is, what it could not read, and its games.
import { type TemplateResult, html, nothing } from "lit";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";
import type { Template } from "../ui/component";
import { table } from "../ui/table";
import type { PolledReview } from "./poll";
import { gameResult, pairing } from "./names";

export function progressCard(
  { t }: Translator,
  { progress, isReconnecting }: PolledReview,
  cancel: Template,
): TemplateResult {
  const { done, failed, total, percent } = progress;
  return html`<div class="card">
    <div class="row spread">
      <p role="status">
        <strong>${t("review.count", { done, total: total - failed })}</strong>
        ${isReconnecting ? html`<span class="mistake tinted">${t("review.reconnecting")}</span>` : nothing}
      </p>
      ${cancel}
    </div>
    <progress max="100" value=${percent} aria-label=${t("review.progress")}></progress>
  </div>`;
}

/** For a player's upload: what became of the games, and the way back to the player. */
export function historyNotice(
  { t }: Translator,
  { player, history }: Api["Review"],
  playerHref: string | null,
  name = player ?? "",
): Template {
  if (!player) return nothing;
  const kinds = ["added", "replaced", "known", "left_out"] as const;
  const counts = kinds.flatMap((kind) =>
    history && (kind === "added" || history[kind] > 0) ? t(`history.${kind}`, { count: history[kind] }) : [],
  );
  const href = playerHref?.replace("{id}", encodeURIComponent(player));
  return html`<div class="notice ${history?.left_out ? "" : "success"}">
    <p>${counts.join(" ")}</p>
    ${href ? html`<a class="button" href=${href}>‹ ${t("history.backToPlayer", { player: name })}</a>` : nothing}
  </div>`;
}

export function failureNotice({ t }: Translator, { games, progress }: Api["Review"]): Template {
  if (progress.failed === 0) return nothing;
  const failures = games.filter((game) => "error" in game);
  const elsewhere = progress.failed - failures.length;
  return html`<div role="alert">
    <ul class="notice error">
      ${failures.map(({ index, error }) => html`<li><strong>${t("review.failedGame", { index })}</strong> ${error.detail}</li>`)}
      ${elsewhere > 0 ? html`<li>${t("review.failedElsewhere", { count: elsewhere })}</li>` : nothing}
    </ul>
  </div>`;
}

export function gameTable(i18n: Translator, games: Api["GameEntry"][], open: (index: number) => void): TemplateResult {
  const { t } = i18n;
  const row = (game: Api["GameEntry"]): unknown[] => {
    if (!("moves" in game)) {
      const state = t("error" in game ? "review.notReviewed" : "review.waiting");
      return [html`<span class="muted">${game.index}. ${state}</span>`, "", "", ""];
    }
    const { index, white, black, opening } = game;
    return [
      html`<button class="link" @click=${() => open(index)}>${index}. ${pairing(i18n, game)}</button>
        <p class="muted small">${opening?.name}</p>`,
      gameResult(game),
      `${i18n.percent(white.accuracy)} · ${i18n.percent(black.accuracy)}`,
      `${white.blunders} · ${black.blunders}`,
    ];
  };
  const headings = [t("list.game"), t("list.result"), t("figure.accuracy"), t("figure.blunders")];
  return table(t("review.games"), headings, games.map(row));
}
