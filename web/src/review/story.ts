// A game as a whole: how each side played, one side's story, and the guided walk through its key moments.
import { type TemplateResult, html, nothing } from "lit";
import { glyph } from "../chess/notation";
import { SIDES, type Side } from "../chess/rules";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";
import type { Template } from "../ui/component";
import { icon, ratingRange } from "../ui/widgets";
import { playerName } from "./names";

type Game = Api["ReviewedGame"];
type ShowPly = (ply: number) => void;

const MOMENT_KINDS: Api["StoryPointKind"][] = ["turning_point", "swing", "missed_chance", "best_move"];

/** The plies of the guided walk: the game's key moments, and those of this side's story, in order. */
export function keyMoments(game: Game, side: Side): number[] {
  const told = game[side].summary.points.filter(({ kind }) => MOMENT_KINDS.includes(kind)).map(({ ply }) => ply);
  return [...new Set([...game.key_moments, ...told])].toSorted((a, b) => a - b);
}

/** Both sides' figures. Each is a button that chooses whose story is told. */
export function performances(i18n: Translator, game: Game, chosen: Side, pick: (side: Side) => void): TemplateResult {
  const { t } = i18n;
  const tile = (side: Side): TemplateResult => {
    const { accuracy, performance, inaccuracies, mistakes, blunders } = game[side];
    const count = (label: Api["Label"], count: number): TemplateResult =>
      html`<span title=${t(`label.${label}`)}>${count} <b class="${label} tinted">${glyph(label)}</b></span>`;
    return html`<button class="performance" aria-pressed=${side === chosen} @click=${() => pick(side)}>
      <strong class="name ${side}">${playerName(i18n, game, side)}</strong>
      <span class="row spread"
        ><span>${t("figure.accuracy")}</span><span class="figure">${i18n.percent(accuracy)}</span></span
      >
      ${
        performance
          ? html`<span class="row spread">
              <span>${t("story.performance")}</span>
              <span
                ><span class="figure">${performance.rating}</span>
                <span class="small">(${ratingRange(performance)})</span></span
              >
            </span>`
          : nothing
      }
      <span class="row counts"
        >${count("inaccuracy", inaccuracies)}${count("mistake", mistakes)}${count("blunder", blunders)}</span
      >
    </button>`;
  };
  return html`<div class="performances" role="group" aria-label=${t("story.whose")}>${SIDES.map(tile)}</div>`;
}

/** `preview` gets the ply of the point that the mouse or the keyboard is on, or `undefined`. */
export function story(
  { t }: Translator,
  game: Game,
  side: Side,
  show: ShowPly,
  preview: (ply?: number) => void,
): TemplateResult {
  const point = ({ kind, ply, text }: Api["StoryPoint"]): TemplateResult =>
    html`<li>
      <button
        @click=${() => show(ply)}
        @mouseenter=${() => preview(ply)}
        @mouseleave=${() => preview()}
        @focus=${() => preview(ply)}
        @blur=${() => preview()}
      >
        <strong>${t(`story.${kind}`)}</strong> <span>${text}</span>
      </button>
    </li>`;
  return html`<ol class="story">
    ${game[side].summary.points.map(point)}
  </ol>`;
}

/** Back and on through the key moments. Both ends lead to the story. */
export function walkButtons({ t }: Translator, moments: number[], current: number, show: ShowPly): Template {
  const [previous = 0, next = 0] = [moments.findLast((ply) => ply < current), moments.find((ply) => ply > current)];
  const index = moments.indexOf(current) + 1;
  const back = t(previous ? "story.previous" : "story.title");
  return html`<div class="walk" role="group" aria-label=${t("story.walk")}>
    <button aria-label=${back} @click=${() => show(previous)}>${icon("back")}<span>${back}</span></button>
    <span class="caption">${index ? t("story.moment", { index, total: moments.length }) : ""}</span>
    <button class=${next ? "primary" : ""} @click=${() => show(next)}>
      ${t(next ? "story.next" : "story.finish")}${icon("next")}
    </button>
  </div>`;
}
