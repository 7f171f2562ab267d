// A reason's line, or any other, played on the board in place of the game.
import { type ReactiveController, type TemplateResult, html, nothing } from "lit";
import { numbered } from "../chess/notation";
import { type Step, walk } from "../chess/rules";
import type { Api } from "../client";
import type { Mark, Scene } from "./board";
import type { Part } from "./part";
import type { View } from "./requests";
import { clampPly } from "./step-keys";
import { iconButton, revealBoard } from "./widgets";

export interface Line {
  /** Lines are made afresh for each rendering, and this tells which one is showing. */
  id: string;
  start: string;
  steps: Step[];
  /** Squares to ring, and after how many steps. */
  rings?: { squares: string[]; at: number };
}

const MOVE_MS = 900;
/** Of an engine's line, whose far end is little more than a guess. */
export const SHOWN_PLIES = 8;

export function makeLine(name: string, start: string, moves: string[], chess960: boolean): Line {
  return { id: [name, start, ...moves].join(), start, steps: walk(start, moves, chess960) };
}

/** `start` is the position before `played`, the move that the reason is about. */
export function reasonLine(reason: Api["Reason"], start: string, played: string | undefined, chess960: boolean): Line {
  const lead = reason.kind === "allowed" && played ? [played] : [];
  const moves = [...lead, ...reason.line.uci];
  const line = makeLine(reason.text, start, moves, chess960);
  if (line.steps.length < moves.length) return { ...line, steps: [] };
  const at = reason.concept ? moves.length : Math.min(lead.length + 1, moves.length);
  return { ...line, rings: { squares: reason.squares, at } };
}

export class LinePlayer implements ReactiveController {
  private line?: Line;
  private ply = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: Part) {
    host.addController(this);
    host.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
  }

  hostDisconnected(): void {
    this.close();
  }

  /** What the board shows, while a line is open. */
  get scene(): Scene | undefined {
    if (!this.line) return undefined;
    const { start, steps, rings } = this.line;
    const step = steps[this.ply - 1];
    const squares = rings?.at === this.ply ? rings.squares : [];
    const marks = squares.map((square): Mark => ({ squares: square, brush: "yellow" }));
    return { fen: step?.fen ?? start, lastMove: step?.uci, marks };
  }

  step(plies: number): void {
    if (this.line) this.show(this.line, this.ply + plies);
  }

  close(): void {
    clearTimeout(this.timer);
    this.line = undefined;
    this.host.requestUpdate();
  }

  play(line: Line, ply = 1): void {
    this.show(line, ply);
    if (ply < line.steps.length) this.timer = setTimeout(() => this.play(line, ply + 1), MOVE_MS);
  }

  /** The line's moves as buttons, after one that plays them all. */
  render(line: Line): View {
    if (line.steps.length === 0) return nothing;
    const { words } = this.host.context;
    const texts = numbered(
      line.start,
      line.steps.map((step) => words.move(step.san)),
    );
    const revealing = (open: () => void) => (): void => {
      open();
      revealBoard(this.host.renderRoot);
    };
    return html`<div class="line">
      ${iconButton(
        "play",
        words.say("line.play"),
        revealing(() => this.play(line)),
      )}
      ${texts.map((text, index) => {
        const isCurrent = line.id === this.line?.id && index + 1 === this.ply;
        return html`<button
          aria-current=${isCurrent ? "step" : nothing}
          @click=${revealing(() => this.show(line, index + 1))}
        >
          ${text}
        </button>`;
      })}
    </div>`;
  }

  /** A reason in words, with what it is about and its line. */
  renderReason(reason: Api["Reason"], line: Line): TemplateResult {
    const { say, language } = this.host.context.words;
    const topics =
      reason.motifs.length > 0 ? reason.motifs.map((motif) => say(`motif.${motif}`)) : [say(`theme.${reason.theme}`)];
    if (reason.certainty === "likely") topics.push(say("reason.likely"));
    return html`<div class="reason ${reason.kind}">
      <p lang=${language}>${reason.text}</p>
      <div class="row tight">${topics.map((topic) => html`<span class="tag">${topic}</span>`)}</div>
      ${this.render(line)}
    </div>`;
  }

  private show(line: Line, ply: number): void {
    clearTimeout(this.timer);
    this.line = line;
    this.ply = clampPly(ply, line.steps.length);
    this.host.requestUpdate();
  }
}
