// Moves with their comments and nested side lines, as in a book.
import { type TemplateResult, html, nothing } from "lit";
import { nagGlyph, plyFrom } from "../chess/notation";
import type { Step } from "../chess/rules";
import type { MoveNode } from "../chess/tree";
import type { Translator } from "../i18n/translator";

export interface MoveTreeOptions {
  i18n: Translator;
  /** The position before the first move. */
  start: string;
  isCurrent: (steps: Step[]) => boolean;
  /** `steps` lead from `start` to `node`, whose own move is the last. */
  pick: (steps: Step[], node: MoveNode) => void;
}

/** The line of the first of `siblings`, with the others as its side lines. */
export function renderMoveTree(options: MoveTreeOptions, siblings: MoveNode[]): TemplateResult {
  return html`<div class="move-tree">${renderLine(options, siblings, [], plyFrom(options.start))}</div>`;
}

function renderLine(
  options: MoveTreeOptions,
  siblings: MoveNode[],
  before: Step[],
  firstPly: number,
): TemplateResult[] {
  const items: TemplateResult[] = [];
  const note = (text: string): TemplateResult => html`<span class="note">${text}</span> `;
  let [[node, ...others], steps, needsNumber] = [siblings, before, true];
  for (let ply = firstPly; node; ply++) {
    const [current, { san, step, nags = [], startingComments = [], comments = [] }] = [node, node.data];
    const number = ply % 2 === 1 ? `${(ply + 1) / 2}. ` : needsNumber ? `${ply / 2}… ` : "";
    const text = number + options.i18n.move(san) + nags.map(nagGlyph).join("");
    const path = step ? [...steps, step] : steps;
    const move = step
      ? html`<button
          aria-current=${options.isCurrent(path) ? "step" : nothing}
          @click=${() => options.pick(path, current)}
        >
          ${text}
        </button> `
      : html`<span>${text}</span> `;
    items.push(...startingComments.map(note), move, ...comments.map(note));
    for (const other of others)
      items.push(html`<div class="variation">${renderLine(options, [other], steps, ply)}</div>`);
    needsNumber = comments.length + others.length > 0;
    steps = path;
    [node, ...others] = node.children;
  }
  return items;
}
