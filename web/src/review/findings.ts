// A report's findings, each with the positions behind it.
import { type TemplateResult, html, nothing } from "lit";
import type { Api } from "../client";
import type { MessageKey, Translator } from "../i18n/translator";
import type { Template } from "../ui/component";
import { table } from "../ui/table";
import { card, results } from "../ui/widgets";

export type OpenExample = (example: Api["ExamplePosition"]) => void;

/** A longer table folds the rest away, under a line that counts it. */
const UNFOLDED_ROWS = 6;

/** Each link names its move and its game. */
export function examples(i18n: Translator, list: Api["ExamplePosition"][], open: OpenExample): TemplateResult {
  const link = (example: Api["ExamplePosition"]): TemplateResult =>
    html`<li>
      <button class="link" title=${example.text ?? nothing} @click=${() => open(example)}>
        ${i18n.line(example.fen, [example.san])}
        <span class="muted">${i18n.game(example) || `${i18n.t("list.game")} ${example.game}`}</span>
      </button>
    </li>`;
  return html`<ul class="examples small">
    ${list.map(link)}
  </ul>`;
}

/** A finding's name, which unfolds to its examples. */
export function findingName(
  i18n: Translator,
  name: string,
  list: Api["ExamplePosition"][],
  open: OpenExample,
): unknown {
  if (list.length === 0) return html`<span class="no-examples">${name}</span>`;
  return html`<details class="finding">
    <summary>${name}</summary>
    ${examples(i18n, list, open)}
  </details>`;
}

export function tableCard(
  { t }: Translator,
  title: MessageKey,
  columns: MessageKey[],
  rows: unknown[][],
  note: unknown = nothing,
): Template {
  if (rows.length === 0) return nothing;
  const head = ["", ...columns.map((key) => t(key))];
  const rest = rows.slice(UNFOLDED_ROWS);
  const folded = html`<details>
    <summary>${t("list.more", { count: rest.length })}</summary>
    ${table(t(title), head, rest)}
  </details>`;
  return card(
    t(title),
    html`${note}${table(t(title), head, rows.slice(0, UNFOLDED_ROWS))}${rest.length > 0 ? folded : nothing}`,
  );
}

/** The cards that a review's report and a player's have in common. */
export function findings(i18n: Translator, report: Api["PlayerReport"], open: OpenExample): Template[] {
  const { t } = i18n;
  const name = (text: string, finding: Api["Finding"]): unknown => findingName(i18n, text, finding.examples, open);
  const count = ({ count, small_sample }: Api["Finding"]): string =>
    small_sample ? t("report.few", { count }) : `${count}`;
  const accuracy = (key: MessageKey, finding: Api["AccuracyFinding"] | null): unknown[][] =>
    finding ? [[name(t(key), finding), i18n.percent(finding.accuracy, 1), count(finding)]] : [];
  const outcome = (key: MessageKey, finding: Api["ResultFinding"] | null): unknown[][] =>
    finding ? [[name(t(key), finding), finding.succeeded, count(finding)]] : [];
  const motif = (finding: Api["MotifFinding"]): unknown[] => [
    name(t(`motif.${finding.motif}`), finding),
    count(finding),
  ];
  const opening = (finding: Api["OpeningFinding"]): unknown[] => [
    name(`${finding.name} (${t(`side.${finding.side}`)})`, finding),
    results(i18n, finding),
    i18n.percent(finding.accuracy),
  ];
  return [
    tableCard(i18n, "report.openings", ["report.results", "figure.accuracy"], report.openings.map(opening)),
    tableCard(i18n, "report.allowed", ["figure.times"], report.motifs_allowed.map(motif)),
    tableCard(i18n, "report.missed", ["figure.times"], report.motifs_missed.map(motif)),
    tableCard(
      i18n,
      "figure.accuracy",
      ["figure.accuracy", "figure.games"],
      [
        ...accuracy("report.overall", report.overall),
        ...accuracy("report.asWhite", report.as_white),
        ...accuracy("report.asBlack", report.as_black),
        ...(["opening", "middlegame", "endgame"] as const).flatMap((phase) =>
          accuracy(`phase.${phase}`, report.phases[phase]),
        ),
      ],
    ),
    tableCard(
      i18n,
      "report.results",
      ["figure.times", "figure.games"],
      [...outcome("report.converted", report.winning_positions), ...outcome("report.saved", report.lost_positions)],
    ),
  ];
}

export function timeTrouble(i18n: Translator, finding: Api["TimeTrouble"] | null, open: OpenExample): Template {
  if (!finding) return nothing;
  return tableCard(
    i18n,
    "report.clock",
    ["figure.errors", "moves.title"],
    [
      [findingName(i18n, i18n.t("report.timeTrouble"), finding.examples, open), finding.errors, finding.count],
      [findingName(i18n, i18n.t("report.otherTimes"), [], open), finding.other_errors, finding.other_moves],
    ],
  );
}
