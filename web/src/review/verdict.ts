// What a review says of one move, on the board and in words.
import { type TemplateResult, html, nothing } from "lit";
import { isFault, score } from "../chess/notation";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";
import type { Shape, BoardState } from "../ui/board";
import type { Template } from "../ui/component";
import { type LinePlayer, SHOWN_PLIES, makeLine } from "../ui/line-player";
import { renderComment } from "../ui/reason";

type Move = Api["ReviewedMove"];

const SHOWN_ALTERNATIVES = 6;

/** The engine's move, where the played one deserves a comparison with it. */
function betterMove(move: Move): string | undefined {
  const [best] = move.best.uci;
  return (isFault(move) || move.flags.length > 0) && best !== move.uci ? best : undefined;
}

/** The good move that people find most easily, if it is not the engine's. A comment may name this one as better. */
function naturalMove({ human, best, uci }: Move): Api["Move"] | undefined {
  const natural = human?.natural_move;
  return natural && ![uci, best.uci[0]].includes(natural.uci) ? natural : undefined;
}

/** A mistake is shown in the position before it, where both its arrow and the better move's make sense. */
export function moveBoardState(move: Move): BoardState {
  const better = betterMove(move);
  if (!better) return { fen: move.fen, lastMove: move.uci };
  const shapes: Shape[] = [
    { squares: move.uci, brush: "red" },
    { squares: better, brush: "green" },
  ];
  const natural = naturalMove(move);
  if (natural) shapes.push({ squares: natural.uci, brush: "blue" });
  return { fen: move.fen_before, shapes };
}

export function verdict(i18n: Translator, lines: LinePlayer, move: Move, chess960: boolean): TemplateResult {
  const { t } = i18n;
  const { fen_before: start, best, idea, refutation } = move;
  const better = betterMove(move);
  const line = (title: string, moves: string[]): Template =>
    lines.renderTitled(title, makeLine(title, start, moves.slice(0, SHOWN_PLIES), chess960));
  const isAnswered = move.reasons.some(({ kind }) => kind === "allowed");
  // Beside a fault's own reasons, a guess at what the best move is for only distracts.
  const needsIdea =
    idea?.certainty === "proved" ? !move.reasons.some(({ kind }) => kind === "missed") : move.reasons.length === 0;
  const reasons = [...move.reasons, ...(idea && needsIdea ? [idea] : [])];
  return html`<div class="row spread">
      <div class="row">
        <h2>${i18n.line(start, [move.san])}</h2>
        ${badges(i18n, move)}
      </div>
      <span class="figure"
        >${better ? html`<span class="muted">${score(best.score)} → </span>` : nothing}${score(move.score)}</span
      >
    </div>
    ${circumstances(i18n, move)} ${better ? legend(i18n, move, !lines.boardState) : nothing}
    ${renderComment(i18n, lines, move.comment, reasons, { start, played: move.uci, chess960 })}
    ${better ? line(t("verdict.best"), best.uci) : nothing}
    ${better && !isAnswered ? line(t("verdict.refutation"), [move.uci, ...(refutation?.uci ?? [])]) : nothing}
    ${remarks(i18n, move)}`;
}

/** In a decided game a flagged move may cost no chances. It is not praised for that: its flag is its badge. */
function badges({ t }: Translator, move: Move): TemplateResult {
  const [first, ...others] = move.flags.map((flag) => t(`flag.${flag}`));
  const tag = (text: string): TemplateResult => html`<span class="tag">${text}</span>`;
  if (first && !isFault(move)) return html`<span class="badge mistake">${first}</span>${others.map(tag)}`;
  return html`<span class="badge">${t(`label.${move.label}`)}</span
    >${move.flags.map((flag) => tag(t(`flag.${flag}`)))}`;
}

/** The time that the move took, and why this player may have erred. */
function circumstances(i18n: Translator, { time_spent_ms, clock_ms, diagnosis }: Move): Template {
  const { t } = i18n;
  const times = [
    time_spent_ms !== null && t("verdict.spent", { time: i18n.duration(time_spent_ms) }),
    clock_ms !== null && t("verdict.left", { time: i18n.duration(clock_ms) }),
  ].filter(Boolean);
  if (times.length + diagnosis.length === 0) return nothing;
  return html`<div class="row">
    ${times.length > 0 ? html`<span class="muted small">${times.join(" · ")}</span>` : nothing}
    ${diagnosis.map((kind) => html`<span class="tag">${t(`diagnosis.${kind}`)}</span>`)}
  </div>`;
}

/** It keeps its room while a line hides the arrows, so that the line's buttons stay under the pointer. */
function legend(i18n: Translator, move: Move, isShown: boolean): TemplateResult {
  const { san, best } = move;
  const natural = naturalMove(move);
  return html`<ul class="row legend small ${isShown ? "" : "idle"}" aria-label=${i18n.t("verdict.legend")}>
    <li class="blunder">${i18n.t("verdict.played", { move: i18n.move(san) })}</li>
    <li class="best">${i18n.t("verdict.better", { move: i18n.move(best.san[0] ?? "") })}</li>
    ${natural ? html`<li class="natural">${i18n.t("verdict.natural", { move: i18n.move(natural.san) })}</li>` : nothing}
  </ul>`;
}

function remarks(i18n: Translator, move: Move): Template {
  const { t } = i18n;
  const { human } = move;
  const others = move.acceptable_moves.filter(({ uci }) => uci !== move.best.uci[0]).slice(0, SHOWN_ALTERNATIVES);
  const sentences = [
    others.length > 0 && t("verdict.alsoGood", { moves: others.map(({ san }) => i18n.move(san)).join(", ") }),

    human &&
      t("verdict.odds", {
        rating: human.rating,
        played: i18n.percent(100 * human.played_probability),
        good: i18n.percent(100 * human.good_move_probability),
      }),
  ].filter(Boolean);
  return sentences.length > 0 ? html`<p class="muted small">${sentences.join(" ")}</p>` : nothing;
}
