import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { INITIAL_FEN, type Side } from "../chess/rules";
import { type Api, answer } from "../client";
import type { Template } from "../ui/component";
import { pager, table } from "../ui/table";
import { Query } from "../ui/tasks";
import { PlayerView } from "./view";

const GAPS_PER_PAGE = 8;
const COVERAGE_MOVES = [2, 4, 6, 8, 10];

/** The opponents' moves that a repertoire has no answer to. It emits `line` with the moves to one that was chosen. */
@customElement("kibitz-gaps")
export class Gaps extends PlayerView {
  @property() colour: Side = "white";

  private readonly page: Query<Api["Gaps"]> = new Query(
    this,
    () => [this.player, this.colour, this.filters.speed, this.offset],
    (signal) => {
      const query = { speed: this.filters.speed, offset: this.offset, limit: GAPS_PER_PAGE };
      return answer(
        this.client.GET("/v1/players/{id}/repertoires/{side}/gaps", {
          params: { path: { ...this.path, side: this.colour }, query },
          signal,
        }),
      );
    },
  );

  override render(): Template {
    const { t, i18n } = this;
    const row = ({ line, move, probability, at_end_of_line }: Api["Gap"]): unknown[] => [
      html`<button class="link" @click=${() => this.emit("line", [...line.uci, move.uci])}>
          ${i18n.line(INITIAL_FEN, [...line.san, move.san])}
        </button>
        ${at_end_of_line ? html`<span class="tag">${t("gaps.endOfLine")}</span>` : nothing}`,
      i18n.percent(100 * probability, 1),
    ];
    return this.page.render(({ gaps, coverage, rating, total, next_offset }) => {
      const shares = coverage
        .filter(({ move_number, share }) => COVERAGE_MOVES.includes(move_number) && share > 0)
        .map(({ move_number: move, share }) => t("gaps.share", { move, share: i18n.percent(100 * share) }));
      const paging = { offset: this.offset, size: GAPS_PER_PAGE, hasMore: next_offset !== null };
      return html`<div class="stack">
        <p class="muted">
          ${total > 0 ? t("gaps.intro", { rating }) : t("gaps.none")}
          ${shares.length > 0 ? t("gaps.coverage", { shares: shares.join(", ") }) : nothing}
        </p>
        ${total > 0 ? table(t("gaps.title"), [t("moves.title"), t("gaps.met")], gaps.map(row)) : nothing}
        ${pager(i18n, paging, (offset) => (this.offset = offset))}
      </div>`;
    });
  }
}
