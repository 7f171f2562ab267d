import { type TemplateResult, html } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { score } from "../chess/notation";
import type { Api } from "../client";
import { type Translator, humanize } from "../i18n/translator";
import { table } from "../ui/table";

const LIKELY_MOVES = 3;
const SHOWN_TERMS = 10;

export function engineLines(
  i18n: Translator,
  fen: string,
  lines: Api["Line"][],
  play: (uci: string) => void,
): TemplateResult {
  const row = ({ score: value, san, uci: [first = ""] }: Api["Line"]): TemplateResult =>
    html`<button @click=${() => play(first)}>
      <span class="figure">${score(value)}</span><span>${i18n.line(fen, san)}</span>
    </button>`;
  return html`${lines.map(row)}`;
}

/** For each rating, its likeliest moves. A name stands over its bar, so that a short bar cannot cut it off. */
export function likelyMoves(
  i18n: Translator,
  ratings: Api["RatingMoves"][],
  play: (uci: string) => void,
): TemplateResult {
  const shown = ratings.map(({ rating, moves }) => ({ rating, moves: moves.slice(0, LIKELY_MOVES) }));
  const names = [...new Set(shown.flatMap(({ moves }) => moves.map(({ uci }) => uci)))];
  const cell = ({ uci, san, probability }: Api["LikelyMove"]): TemplateResult => {
    const bar = { "--share": `${100 * probability}%`, "--hue": (150 + 67 * names.indexOf(uci)) % 360 };
    return html`<button style=${styleMap(bar)} @click=${() => play(uci)}>
      ${i18n.move(san)} <span class="small">${i18n.percent(100 * probability)}</span>
    </button>`;
  };
  return html`<div class="stack tight">
    ${shown.map(({ rating, moves }) => html`<div class="rating"><span class="muted">${rating}</span>${moves.map(cell)}</div>`)}
  </div>`;
}

export function terms({ t }: Translator, { terms, score: total }: Api["ItemisedScore"]): TemplateResult {
  const ranked = terms.filter((term) => term.cp !== 0).sort((a, b) => Math.abs(b.cp) - Math.abs(a.cp));
  const rows: unknown[][] = ranked
    .slice(0, SHOWN_TERMS)
    .map((term) => [html`<span lang="en">${humanize(term.name)}</span>`, score(term)]);
  const rest = ranked.slice(SHOWN_TERMS).reduce((sum, term) => sum + term.cp, 0);
  if (rest !== 0) rows.push([t("analysis.smallerTerms"), score({ cp: rest })]);
  return table(t("analysis.staticScore"), [t("analysis.staticScore"), score(total)], rows);
}
