// The smaller cards of a player's report. One with nothing to show is left out.
import { html, nothing } from "lit";
import type { Api } from "../client";
import type { MessageKey, Translator } from "../i18n/translator";
import { type OpenExample, examples, findingName, tableCard } from "../review/findings";
import type { Template } from "../ui/component";
import { card, ratingRange, results, stat } from "../ui/widgets";

type Report = Api["ProgressReport"];

export function strengths({ t }: Translator, { strengths }: Report): Template {
  if (strengths.length === 0) return nothing;
  const items = strengths.map(
    ({ name, text }) =>
      html`<li>
        <h3 class="better tinted">${name}</h3>
        <p>${text}</p>
      </li>`,
  );
  return card(
    t("progress.strengths"),
    html`<ul class="items">
      ${items}
    </ul>`,
  );
}

export function repeats(i18n: Translator, { repeats }: Report, open: OpenExample): Template {
  const row = ({ example, count }: Api["Repeat"]): unknown[] => [examples(i18n, [example], open), count];
  return tableCard(i18n, "progress.repeats", ["figure.times"], repeats.map(row));
}

export function clock(i18n: Translator, { clock }: Report, open: OpenExample): Template {
  if (!clock) return nothing;
  const { t } = i18n;
  const row = (key: MessageKey, { count, examples }: Pick<Api["Finding"], "count" | "examples">): unknown[] => [
    findingName(i18n, t(key), examples, open),
    count,
  ];
  const pace =
    clock.mean_move_ms === null
      ? nothing
      : html`<p class="muted">${t("clock.mean", { time: i18n.duration(clock.mean_move_ms) })}</p>`;
  const rows = [
    row("clock.rushed", clock.rushed_errors),
    row("clock.timeTrouble", clock.time_trouble_errors),
    row("clock.longThinks", clock.long_thinks),
    row("clock.outOfTime", { count: clock.out_of_time, examples: [] }),
    row("clock.thrownAway", clock.thrown_away_on_time),
  ];
  return tableCard(i18n, "report.clock", ["figure.times"], rows, pace);
}

export function diagnoses(i18n: Translator, { diagnoses }: Report): Template {
  const kinds = (["slip", "common", "above_level"] as const).filter((kind) => diagnoses[kind] > 0);
  return tableCard(
    i18n,
    "progress.diagnoses",
    ["figure.times"],
    kinds.map((kind) => [i18n.t(`diagnosis.${kind}`), diagnoses[kind]]),
  );
}

export function endgames(i18n: Translator, { endgames }: Report, open: OpenExample): Template {
  const row = (ending: Api["EndingFinding"]): unknown[] => [
    findingName(i18n, i18n.t(`endgame.${ending.kind}`), ending.examples, open),
    results(i18n, ending),
    ending.entered_winning > 0 ? `${ending.converted} / ${ending.entered_winning}` : "–",
  ];
  return tableCard(i18n, "progress.endgames", ["report.results", "endgame.converted"], endgames.map(row));
}

export function phaseStrength({ t }: Translator, { strength }: Report): Template {
  const stats = (["opening", "middlegame", "endgame"] as const).flatMap((phase) => {
    const estimate = strength?.phases[phase];
    return estimate ? stat(t(`phase.${phase}`), estimate.rating, ratingRange(estimate)) : [];
  });
  return stats.length > 0
    ? card(t("progress.phaseStrength"), html`<div class="stats compact">${stats}</div>`)
    : nothing;
}

export function homework(i18n: Translator, { set, tried, solved, last_attempt_at }: Api["Homework"]): Template {
  if (set + tried === 0) return nothing;
  const { t } = i18n;
  return card(
    t("progress.homework"),
    html`<div class="stats compact">
        ${stat(t("homework.set"), set)}${stat(t("homework.tried"), tried)}${stat(t("homework.solved"), solved)}
      </div>
      <p class="muted small">
        ${last_attempt_at ? t("homework.lastAttempt", { date: i18n.moment(last_attempt_at) }) : t("attempts.none")}
      </p>`,
  );
}

export function peers(i18n: Translator, { peers }: Report): Template {
  if (!peers) return nothing;
  const { t } = i18n;
  // The causes that stand out are among the priorities and the strengths.
  const figures = peers.figures.filter(
    ({ motif, theme, diagnosis, metric }) => !motif && !theme && !diagnosis && metric !== "cost",
  );
  const row = ({ metric, phase, player, peers, standing }: Api["PeerFigure"]): unknown[] => [
    phase ? html`<span class="muted">${t(`metric.${metric}`)} · ${t(`phase.${phase}`)}</span>` : t(`metric.${metric}`),
    html`<span class="figure tinted ${standing}">${i18n.number(player.value)}</span>
      ${standing === "similar" ? nothing : html`<p class="small tinted ${standing}">${t(`standing.${standing}`)}</p>`}`,
    i18n.number(peers.value),
  ];
  const note = html`<p class="muted">${t("progress.peers", { rating: peers.rating })}</p>`;
  return tableCard(i18n, "progress.comparison", ["report.player", "progress.others"], figures.map(row), note);
}
