import { type TemplateResult, html, svg } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import type { Translator } from "../i18n/translator";

export interface Point {
  /** The first day of its week or month. */
  start: string;
  value: number;
  interval: number[];
}

const GRID_LINES = 4;
const STEPS = [1, 2, 5, 10, 15, 20, 25, 50, 100, 200, 250, 500, 1000];

/** Round levels that hold every interval whole. */
function scale(points: Point[], max: number): number[] {
  const values = points.flatMap(({ value, interval }) => [value, ...interval]);
  const [least, most] = [Math.max(Math.min(...values), 0), Math.min(Math.max(...values), max)];
  const bottom = (step: number): number => Math.min(step * Math.floor(least / step), max - GRID_LINES * step);
  const step = STEPS.find((step) => bottom(step) + GRID_LINES * step >= most) ?? 1000;
  return Array.from({ length: GRID_LINES + 1 }, (_, line) => bottom(step) + line * step);
}

/** A figure between 0 and `max` over time, each point with its 95% interval. The labels are HTML, so they never shrink. */
export function trendChart(i18n: Translator, title: string, points: Point[], max = Infinity): TemplateResult {
  const levels = scale(points, max);
  const [bottom, top] = [Math.min(...levels), Math.max(...levels)];
  const times = points.map(({ start }) => Date.parse(start));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const x = ({ start }: Point): number => (last > first ? 3 + (94 * (Date.parse(start) - first)) / (last - first) : 50);
  const y = (value: number): number => (100 * (top - Math.min(Math.max(value, bottom), top))) / (top - bottom);
  const describe = ({ start, value, interval }: Point): string =>
    `${i18n.day(start)}: ${i18n.number(value)} (${interval.map((end) => i18n.number(end)).join("–")})`;
  const mark = (point: Point): unknown =>
    svg`<g><title>${describe(point)}</title>
      <path class="interval" d="M${point.interval.map((end) => `${x(point)} ${y(end)}`).join("L")}" />
      <path class="dot" d="M${x(point)} ${y(point.value)}h0" /></g>`;
  const ends = [...new Set([points[0], points.at(-1)])].flatMap((point) => point ?? []);
  return html`<div class="chart" role="img" aria-label="${title}. ${points.map(describe).join("; ")}">
    <div class="levels">
      ${levels.map((level) => html`<span style=${styleMap({ top: `${y(level)}%` })}>${level}</span>`)}
    </div>
    <svg viewBox="0 0 100 100" preserveAspectRatio="none">
      <path class="grid" d=${levels.map((level) => `M0 ${y(level)}H100`).join("")} />
      <path class="trend" d="M${points.map((point) => `${x(point)} ${y(point.value)}`).join("L")}" />
      ${points.map(mark)}
    </svg>
    <div class="days">${ends.map(({ start }) => html`<span>${i18n.day(start)}</span>`)}</div>
  </div>`;
}
