import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { score } from "../chess/notation";
import { type Api, answer } from "../client";
import type { Template } from "../ui/component";
import { SHOWN_PLIES, makeLine } from "../ui/line-player";
import { renderComment } from "../ui/reason";
import { Query } from "../ui/tasks";
import { card } from "../ui/widgets";
import { PositionPanel, debounce, positionRequest } from "./position-panel";

interface Comparison {
  candidate: Api["Candidate"];
  best: Api["Line"] | null;
}

/** "Why not this move?": the last move beside the best one, from a single search. */
@customElement("kibitz-why-not")
export class WhyNot extends PositionPanel {
  @property({ type: Number }) movetimeMs = 0;

  private readonly comparison: Query<Comparison> = new Query(
    this,
    () => this.args,
    async (signal) => {
      const { start, steps, chess960, rating, movetimeMs: movetime_ms } = this;
      const candidates = steps.slice(-1).map(({ uci }) => uci);
      if (candidates.length === 0) return undefined;
      await debounce(signal);
      const body = { ...positionRequest(start, steps.slice(0, -1), chess960), candidates, rating, movetime_ms };
      const notes = await answer(this.client.POST("/v1/explain", { body, signal }));
      const candidate = "threats" in notes ? notes.candidates?.[0] : undefined;
      return candidate && { candidate, best: notes.best };
    },
  );

  private get fenBefore(): string {
    return this.steps.at(-2)?.fen ?? this.start;
  }

  override render(): Template {
    const last = this.steps.at(-1);
    if (!last) return nothing;
    const { t } = this;
    const { candidate, best } = this.comparison.data ?? {};
    const isBest = best?.uci[0] === last.uci;
    const verdict = candidate
      ? html`<div class="row ${candidate.label}">
          <span class="badge">${t(`label.${candidate.label}`)}</span>
          <span class="figure"
            >${best && !isBest ? html`<span class="muted">${score(best.score)} → </span>` : nothing}${score(candidate.score)}</span
          >
        </div>`
      : nothing;
    return card(
      t(isBest ? "analysis.why" : "analysis.whyNot", { move: this.i18n.line(this.fenBefore, [last.san]) }),
      html`<div class="stack why-not ${candidate?.label}">
        ${this.comparison.render((data) => this.explanation(data))}
      </div>`,
      verdict,
    );
  }

  private explanation({ candidate, best }: Comparison): Template {
    const { t, lines, fenBefore: start, chess960 } = this;
    const { move, comment, reasons, reply, probability } = candidate;
    const line = (title: string, moves: string[]): Template =>
      lines.renderTitled(title, makeLine(title, start, moves.slice(0, SHOWN_PLIES), chess960));
    const isReplyShown = reply.uci.length === 0 || reasons.some(({ kind }) => kind === "allowed");
    return html`${renderComment(this.i18n, lines, comment, reasons.slice(0, 1), { start, played: move.uci, chess960 })}
      ${isReplyShown ? nothing : line(t("verdict.refutation"), [move.uci, ...reply.uci])}
      ${best && best.uci[0] !== move.uci ? line(t("verdict.best"), best.uci) : nothing}
      <p class="muted small">
        ${t("analysis.chosenBy", { rating: this.rating, share: this.i18n.percent(100 * probability) })}
      </p>`;
  }
}
