import { type TemplateResult, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { score } from "../chess/notation";
import { type Api, answer } from "../client";
import type { Template } from "../ui/component";
import { type Option, select } from "../ui/forms";
import { SHOWN_PLIES, makeLine } from "../ui/line-player";
import { table } from "../ui/table";
import { Query } from "../ui/tasks";
import { card } from "../ui/widgets";
import { PositionPanel, debounce, positionRequest } from "./position-panel";

const RATINGS = [800, 1000, 1200, 1500, 1800, 2000, 2200, 2400];

/** How hard the position is for people, and which moves set a trap. It emits `move` with one that was chosen. */
@customElement("kibitz-practical")
export class Practical extends PositionPanel {
  private readonly chances: Query<Api["PracticalChances"]> = new Query(
    this,
    () => this.args,
    async (signal) => {
      await debounce(signal);
      const body = { ...positionRequest(this.start, this.steps, this.chess960), rating: this.rating };
      return answer(this.client.POST("/v1/practical", { body, signal }));
    },
  );

  override render(): TemplateResult {
    const { t } = this;
    const ratings = [...new Set([...RATINGS, this.rating])].map((rating): Option<string> => [`${rating}`, `${rating}`]);
    return card(
      t("practical.title"),
      html`<div class="stack practical">${this.chances.render((chances) => this.content(chances))}</div>`,
      html`<div class="inline-field">
        ${select(t("figure.rating"), ratings, `${this.rating}`, (rating) => this.change({ rating: Number(rating) }))}
      </div>`,
    );
  }

  private content({ fen, risk, moves }: Api["PracticalChances"]): Template {
    const { t, i18n } = this;
    const row = (move: Api["PracticalMove"]): unknown[] => [
      html`<button class="link" @click=${() => this.emit("move", move)}>${i18n.line(fen, [move.san])}</button>
        <span class="muted small">${score(move.score)}</span>
        ${move.trap ? html`<span class="badge mistake">${t("practical.trap")}</span>` : nothing}`,
      ...[move.probability, move.opponent_risk, move.expected_score].map((share) => i18n.percent(100 * share)),
    ];
    const head = [t("board.move"), t("practical.played"), t("practical.opponentRisk"), t("practical.expected")];
    return html`<div class="stack tight">
        <p>${t("practical.risk", { risk: i18n.percent(100 * risk) })}</p>
        <progress class="risk" value=${risk} aria-hidden="true"></progress>
      </div>
      ${table(t("practical.title"), head, moves.map(row))} ${moves.map((move) => this.trap(fen, move))}`;
  }

  private trap(fen: string, { uci, san, trap }: Api["PracticalMove"]): Template {
    if (!trap) return nothing;
    const { t, i18n } = this;
    const moves = [uci, trap.reply.uci, ...trap.refutation.uci].slice(0, SHOWN_PLIES);
    return html`<div class="reason mistake">
      <p>
        ${t("practical.trapText", { move: i18n.move(san), reply: i18n.move(trap.reply.san), share: i18n.percent(100 * trap.probability) })}
      </p>
      ${this.lines.render(makeLine("trap", fen, moves, this.chess960))}
    </div>`;
  }
}
