// A reason in words, with what it is about and the lines that prove it.
import { type TemplateResult, html, nothing } from "lit";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";
import { type Line, type LinePlayer, makeLine } from "./line-player";

/** The move that a reason is about, and the position before it. */
export interface ReasonSubject {
  start: string;
  played?: string;
  chess960: boolean;
}

/** A line with an illegal move belongs to another position, and is left out. */
function wholeLine(name: string, { start, chess960 }: ReasonSubject, moves: string[]): Line {
  const line = makeLine(name, start, moves, chess960);
  return line.steps.length < moves.length ? { ...line, steps: [] } : line;
}

export function renderReason(
  i18n: Translator,
  lines: LinePlayer,
  reason: Api["Reason"],
  subject: ReasonSubject,
  text: string | null = reason.text,
): TemplateResult {
  const { t } = i18n;
  const lead = reason.kind === "allowed" && subject.played ? [subject.played] : [];
  const moves = [...lead, ...reason.line.uci];
  const at = reason.concept ? moves.length : Math.min(lead.length + 1, moves.length);
  const line = { ...wholeLine(reason.text, subject, moves), rings: { squares: reason.squares, at } };
  const sideMoves = reason.side_line && [...moves.slice(0, lead.length + 1), ...reason.side_line.uci];
  const topics =
    reason.motifs.length > 0 ? reason.motifs.map((motif) => t(`motif.${motif}`)) : [t(`theme.${reason.theme}`)];
  if (reason.certainty === "likely") topics.push(t("reason.likely"));
  return html`<div class="reason ${reason.kind}">
    ${text ? html`<p>${text}</p>` : nothing}
    <div class="row tight">${topics.map((topic) => html`<span class="tag">${topic}</span>`)}</div>
    ${lines.render(line)}
    ${sideMoves ? lines.renderTitled(t("reason.sideLine"), wholeLine("side line", subject, sideMoves)) : nothing}
  </div>`;
}

/** A comment, and the reasons behind it without the sentences that the comment already has. */
export function renderComment(
  i18n: Translator,
  lines: LinePlayer,
  comment: string | null | undefined,
  reasons: Api["Reason"][],
  subject: ReasonSubject,
): TemplateResult {
  const newText = ({ text }: Api["Reason"]): string | null => (comment?.includes(text) ? null : text);
  return html`${comment ? html`<p class="comment">${comment}</p>` : nothing}
  ${reasons.map((reason) => renderReason(i18n, lines, reason, subject, newText(reason)))}`;
}
