// A report's findings, each with the positions behind it.
import { type TemplateResult, html, nothing } from "lit";
import type { Api } from "../client";
import type { Phrase, Words } from "../language/words";
import type { View } from "../parts/requests";
import { card, table } from "../parts/widgets";

export type OpenExample = (example: Api["ExamplePosition"]) => void;
type Row<T> = [name: string, finding: T | null];

const SHOWN_OPENINGS = 6;

export function examples(words: Words, { examples }: Api["Finding"], open: OpenExample): TemplateResult {
  const button = (example: Api["ExamplePosition"]): TemplateResult =>
    html`<button class="link" title=${example.text ?? nothing} @click=${() => open(example)}>
      ${words.line(example.fen, [example.san])}
    </button>`;
  return html`<div class="row examples small">${examples.map(button)}</div>`;
}

export function findings(words: Words, report: Api["PlayerReport"], open: OpenExample): TemplateResult {
  const { say } = words;
  const count = ({ count, small_sample }: Api["Finding"]): string =>
    small_sample ? say("report.few", { count }) : String(count);
  const section = <T extends Api["Finding"]>(
    title: Phrase,
    head: Phrase[],
    rows: Row<T>[],
    cells: (finding: T) => unknown[],
  ): View => {
    const body = rows.flatMap(([name, finding]) =>
      finding ? [[html`${name}${examples(words, finding, open)}`, ...cells(finding)]] : [],
    );
    return body.length > 0
      ? card(say(title), table(say(title), ["", ...head.map((phrase) => say(phrase))], body))
      : nothing;
  };
  const accuracy = (title: Phrase, rows: Row<Api["AccuracyFinding"]>[]): View =>
    section(title, ["figure.accuracy", "figure.games"], rows, (finding) => [
      words.percent(finding.accuracy, 1),
      count(finding),
    ]);
  const motifs = (title: Phrase, found: Api["MotifFinding"][]): View =>
    section(
      title,
      ["figure.times"],
      found.map((finding) => [say(`motif.${finding.motif}`), finding]),
      (finding) => [count(finding)],
    );
  const phases = (["opening", "middlegame", "endgame"] as const).map((phase): Row<Api["AccuracyFinding"]> => [
    say(`phase.${phase}`),
    report.phases[phase],
  ]);
  const openings = report.openings
    .slice(0, SHOWN_OPENINGS)
    .map((opening): Row<Api["AccuracyFinding"]> => [`${opening.name} (${say(`side.${opening.side}`)})`, opening]);
  const results: Row<Api["ResultFinding"]>[] = [
    [say("report.converted"), report.winning_positions],
    [say("report.saved"), report.lost_positions],
  ];
  return html`<div class="tiles">
    ${accuracy("figure.accuracy", [[say("report.overall"), report.overall], [say("report.asWhite"), report.as_white], [say("report.asBlack"), report.as_black], ...phases])}
    ${motifs("report.allowed", report.motifs_allowed)} ${motifs("report.missed", report.motifs_missed)}
    ${accuracy("report.openings", openings)}
    ${section("report.results", ["figure.times", "figure.games"], results, (finding) => [finding.succeeded, count(finding)])}
    ${timeTrouble(words, report.time_trouble, open)}
  </div>`;
}

function timeTrouble(words: Words, finding: Api["TimeTrouble"] | null, open: OpenExample): View {
  if (!finding) return nothing;
  const { say } = words;
  const rows = [
    [html`${say("report.timeTrouble")}${examples(words, finding, open)}`, finding.errors, finding.count],
    [say("report.otherTimes"), finding.other_errors, finding.other_moves],
  ];
  return card(say("report.clock"), table(say("report.clock"), ["", say("figure.errors"), say("moves.title")], rows));
}
