import { type Api, answer, client } from "../api";
import { type Child, Errand, card, el, fill, table } from "../parts/dom";
import { numbered, title } from "../parts/words";

/** One player's strengths and weaknesses over a review. */
export class ReportView {
  private readonly errand = new Errand();
  private readonly findings = el("div", "tiles");
  readonly root = el("div", "stack");

  constructor({ id, players }: Api["ReviewSummary"]) {
    const picker = el("select", {}, ...players.map(({ name }) => el("option", { value: name }, name)));
    const load = (): void =>
      this.errand.start(async (signal) => {
        const report = await answer(client.POST("/v1/reports", { body: { reviews: [id], names: [picker.value] }, signal }));
        fill(this.findings, ...sections(report));
      });
    picker.onchange = load;
    if (players.length === 0) {
      fill(this.root, el("p", "muted", "A report needs the players' names, in White and Black tags."));
      return;
    }
    fill(this.root, el("label", {}, "Player", picker), this.errand.alert, this.findings);
    load();
  }
}

function count({ count, small_sample }: Api["Finding"]): string {
  return small_sample ? `${count} (few)` : String(count);
}

function example({ examples: [first] }: Api["Finding"]): Child {
  return first && el("span", "muted", `Game ${first.game}, ${numbered(first.fen, [first.san])}. ${first.text ?? ""}`);
}

function motifs(heading: string, found: Api["MotifFinding"][]): Child {
  const rows = found.map((finding) => [el("div", {}, el("div", {}, title(finding.motif)), example(finding)), count(finding)]);
  return rows.length > 0 && card(heading, table(["", "Times"], rows));
}

function sections(report: Api["Report"]): Child[] {
  const { winning_positions: winning, lost_positions: lost, time_trouble: hurried } = report;
  const accuracies: [string, Api["AccuracyFinding"] | null][] = [
    ["Overall", report.overall],
    ["As White", report.as_white],
    ["As Black", report.as_black],
    ...Object.entries(report.phases),
    ...report.openings.slice(0, 6).map((opening): [string, Api["AccuracyFinding"]] => [`${opening.name} as ${opening.side}`, opening]),
  ];
  const rows = accuracies.flatMap(([name, finding]) => (finding ? [[title(name), `${finding.accuracy}%`, count(finding)]] : []));
  return [
    card("Accuracy", table(["", "Accuracy", "Games"], rows)),
    motifs("What you allow", report.motifs_allowed),
    motifs("What you miss", report.motifs_missed),
    card(
      "Results",
      el("p", {}, winning ? `Winning positions converted: ${winning.succeeded} of ${count(winning)}.` : "No winning positions."),
      el("p", {}, lost ? `Lost positions saved: ${lost.succeeded} of ${count(lost)}.` : "No lost positions."),
      hurried && el("p", {}, `Errors in time trouble: ${hurried.errors} in ${count(hurried)} moves.`),
      hurried && el("p", {}, `Errors at other times: ${hurried.other_errors} in ${hurried.other_moves} moves.`),
    ),
  ];
}
