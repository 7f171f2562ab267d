// Small pieces of markup that several elements share.
import { type TemplateResult, html, nothing } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";
import type { StepHandler } from "./arrow-keys";
import type { Template } from "./component";

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  next: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  play: "M8 5.5v13l10-6.5z",
  enter: "M19 6v7H6M10 9l-4 4 4 4",
  close: "M6 6l12 12M18 6L6 18",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
};

export function icon(name: keyof typeof ICONS): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;
}

export function iconButton(name: keyof typeof ICONS, label: string, onClick: () => void): TemplateResult {
  return html`<button type="button" class="square" aria-label=${label} title=${label} @click=${onClick}>
    ${icon(name)}
  </button>`;
}

export function stepButtons({ t }: Translator, step: StepHandler, flip: () => void): TemplateResult {
  return html`<div class="steps">
    ${iconButton("first", t("step.first"), () => step(-Infinity))} ${iconButton("back", t("step.back"), () => step(-1))}
    ${iconButton("next", t("step.next"), () => step(1))} ${iconButton("last", t("step.last"), () => step(Infinity))}
    ${iconButton("flip", t("step.flip"), flip)}
  </div>`;
}

export function card(title: string, content: unknown, aside: unknown = nothing): TemplateResult {
  return html`<section class="card" aria-label=${title}>
    <div class="row spread">
      <h2>${title}</h2>
      ${aside}
    </div>
    ${content}
  </section>`;
}

/** A large figure under its label. */
export function stat(label: string, value: unknown, detail: unknown = nothing): TemplateResult {
  return html`<div class="stat">
    <span class="muted small">${label}</span><span class="figure">${value}</span
    ><span class="muted small">${detail}</span>
  </div>`;
}

/** An estimated rating's 95% interval. */
export function ratingRange({ interval }: Api["RatingEstimate"]): string {
  return interval.join("–");
}

/** Wins, draws and losses, as figures over a bar. */
export function results({ t }: Translator, { wins, draws, losses }: Api["Results"]): TemplateResult {
  const label = t("openings.tally", { wins, draws, losses });
  const segment = (style: string, count: number): TemplateResult =>
    html`<span class=${style} style=${styleMap({ flex: count })}></span>`;
  return html`<span class="results" role="img" aria-label=${label} title=${label}>
    +${wins} =${draws} −${losses}
    <span>${segment("win", wins)}${segment("draw", draws)}${segment("loss", losses)}</span>
  </span>`;
}

export function warnings(list: Api["Warning"][]): Template {
  if (list.length === 0) return nothing;
  return html`<ul class="notice" lang="en">
    ${list.map(({ detail }) => html`<li>${detail}</li>`)}
  </ul>`;
}
