import { type TemplateResult, html, nothing } from "lit";
import type { Translator } from "../i18n/translator";
import type { Template } from "./component";

export const PAGE_SIZE = 20;
/** With more columns than this, a narrow table puts each row's figures on a line of their own. */
const NARROW_COLUMNS = 3;

/** A table whose first column is text and whose others are figures. */
export function table(label: string, head: string[], rows: unknown[][]): TemplateResult {
  return html`<div class="table-wrap">
    <table class=${head.length > NARROW_COLUMNS ? "wide" : ""} aria-label=${label}>
      <thead>
        <tr>
          ${head.map((cell) => (cell ? html`<th>${cell}</th>` : html`<td></td>`))}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (cells) =>
            html`<tr>
              ${cells.map((cell, column) => html`<td data-label=${(column > 0 && head[column]) || nothing}>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export interface Paging {
  offset: number;
  size?: number;
  hasMore: boolean;
}

export function pager(
  { t }: Translator,
  { offset, size = PAGE_SIZE, hasMore }: Paging,
  goTo: (offset: number) => void,
): Template {
  if (offset === 0 && !hasMore) return nothing;
  return html`<div class="row">
    <button ?disabled=${offset === 0} @click=${() => goTo(Math.max(offset - size, 0))}>${t("list.previous")}</button>
    <button ?disabled=${!hasMore} @click=${() => goTo(offset + size)}>${t("list.next")}</button>
  </div>`;
}
