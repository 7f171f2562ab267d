// Small pieces of markup that several elements share.
import { type TemplateResult, html, nothing } from "lit";
import type { Api } from "../client";
import type { Words } from "../language/words";
import type { View } from "./requests";
import type { Stepper } from "./step-keys";

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  next: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  play: "M8 5.5v13l10-6.5z",
  enter: "M19 6v7H6M10 9l-4 4 4 4",
};

export function icon(name: keyof typeof ICONS): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;
}

export function iconButton(name: keyof typeof ICONS, label: string, onClick: () => void): TemplateResult {
  return html`<button class="square" aria-label=${label} title=${label} @click=${onClick}>${icon(name)}</button>`;
}

export function stepButtons({ say }: Words, step: Stepper, flip: () => void): TemplateResult {
  return html`<div class="steps">
    ${iconButton("first", say("step.first"), () => step(-Infinity))}
    ${iconButton("back", say("step.back"), () => step(-1))} ${iconButton("next", say("step.next"), () => step(1))}
    ${iconButton("last", say("step.last"), () => step(Infinity))} ${iconButton("flip", say("step.flip"), flip)}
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

/** A table whose first column is text and whose others are figures. On a narrow screen it scrolls by itself. */
export function table(label: string, head: unknown[], rows: unknown[][]): TemplateResult {
  return html`<div class="scrolls" tabindex="0" role="group" aria-label=${label}>
    <table>
      <thead>
        <tr>
          ${head.map((cell) => (cell ? html`<th>${cell}</th>` : html`<td></td>`))}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (cells) =>
            html`<tr>
              ${cells.map((cell) => html`<td>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export type Choice<T extends string> = [value: T, text: string];

/** Buttons of which one is chosen. */
export function switcher<T extends string>(
  label: string,
  choices: Choice<T>[],
  chosen: string | null,
  pick: (value: T) => void,
): TemplateResult {
  return html`<div class="switcher" role="group" aria-label=${label}>
    ${choices.map(([value, text]) => html`<button aria-pressed=${value === chosen} @click=${() => pick(value)}>${text}</button>`)}
  </div>`;
}

export function select<T extends string>(
  label: string,
  choices: Choice<T>[],
  chosen: string | null,
  pick: (value: T) => void,
): TemplateResult {
  return html`<label>
    <span>${label}</span>
    <select aria-label=${label} @change=${(event: Event) => pick((event.target as HTMLSelectElement).value as T)}>
      ${choices.map(([value, text]) => html`<option value=${value} .selected=${value === (chosen ?? "")}>${text}</option>`)}
    </select>
  </label>`;
}

export const LIST_SIZE = 20;

export interface Paging {
  offset: number;
  size?: number;
  hasMore: boolean;
}

export function pager(
  { say }: Words,
  { offset, size = LIST_SIZE, hasMore }: Paging,
  turn: (offset: number) => void,
): View {
  if (offset === 0 && !hasMore) return nothing;
  return html`<div class="row">
    <button ?disabled=${offset === 0} @click=${() => turn(Math.max(offset - size, 0))}>${say("list.previous")}</button>
    <button ?disabled=${!hasMore} @click=${() => turn(offset + size)}>${say("list.next")}</button>
  </div>`;
}

export function warnings(list: Api["Warning"][]): View {
  if (list.length === 0) return nothing;
  return html`<ul class="notice" lang="en">
    ${list.map(({ detail }) => html`<li>${detail}</li>`)}
  </ul>`;
}

/** How much of a verdict must show for it to count as in view. */
const READABLE_PX = 160;

/** On a phone, scrolls so that the board and the verdict below it both show. */
export function revealBoard(root: ParentNode): void {
  const [board, verdict] = [root.querySelector("kibitz-board"), root.querySelector(".verdict")];
  if (!board || !verdict) return;
  const { top, height } = verdict.getBoundingClientRect();
  const isHidden = board.getBoundingClientRect().top < 0 || top + Math.min(height, READABLE_PX) > innerHeight;
  if (isHidden) board.scrollIntoView({ block: "start" });
}

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The text fields of a form that is being submitted, which stays on the page. */
export function submitted(event: SubmitEvent): Record<string, string> {
  event.preventDefault();
  const fields = [...new FormData(event.target as HTMLFormElement)];
  return Object.fromEntries(
    fields.flatMap(([name, value]) => (typeof value === "string" ? [[name, value.trim()]] : [])),
  );
}
