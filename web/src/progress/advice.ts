import { type TemplateResult, html } from "lit";
import type { Api } from "../client";

/** A weakness's evidence and its advice, for under a heading with its name. `text` has all three. */
export function evidenceAndAdvice({
  name,
  text,
  advice,
}: Pick<Api["Priority"], "name" | "text" | "advice">): TemplateResult {
  const evidence = text
    .replace(/^([^:]*?)\s*:\s*/, (label, words) => (words === name ? "" : label))
    .replace(advice, "");
  return html`<p class="muted evidence">${evidence}</p>
    <p>${advice}</p>`;
}
