// A reason's line, or any other, played on the board in place of the game.
import { type ReactiveController, html, nothing } from "lit";
import { numbered } from "../chess/notation";
import { type Step, playMoves } from "../chess/rules";
import type { Shape, BoardState } from "./board";
import type { BaseElement, Template } from "./component";
import { scrollToBoard } from "./scroll";
import { clampPly } from "./arrow-keys";
import { iconButton } from "./widgets";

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
  return { id: [name, start, ...moves].join(), start, steps: playMoves(start, moves, chess960) };
}

export class LinePlayer implements ReactiveController {
  private line?: Line;
  private ply = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: BaseElement) {
    host.addController(this);
    host.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
  }

  hostDisconnected(): void {
    this.close();
  }

  /** What the board shows, while a line is open. */
  get boardState(): BoardState | undefined {
    if (!this.line) return undefined;
    const { start, steps, rings } = this.line;
    const step = steps[this.ply - 1];
    const squares = rings?.at === this.ply ? rings.squares : [];
    const shapes = squares.map((square): Shape => ({ squares: square, brush: "yellow" }));
    return { fen: step?.fen ?? start, lastMove: step?.uci, shapes };
  }

  /** The moves that are on the board, if the open line has this id. */
  shownSteps(id: string): Step[] {
    return this.line?.id === id ? this.line.steps.slice(0, this.ply) : [];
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
  render(line: Line): Template {
    if (line.steps.length === 0) return nothing;
    const { i18n } = this.host.context;
    const texts = numbered(
      line.start,
      line.steps.map((step) => i18n.move(step.san)),
    );
    const revealing = (open: () => void) => (): void => {
      open();
      scrollToBoard(this.host.renderRoot);
    };
    return html`<div class="line">
      ${iconButton(
        "play",
        i18n.t("line.play"),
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

  /** The line under a small heading. */
  renderTitled(title: string, line: Line): Template {
    if (line.steps.length === 0) return nothing;
    return html`<div>
      <h3 class="caption">${title}</h3>
      ${this.render(line)}
    </div>`;
  }

  /** Beside the board's buttons, while a line is open. */
  renderCloseButton(): Template {
    if (!this.line) return nothing;
    return html`<button class="primary" @click=${() => this.close()}>
      ${this.host.context.i18n.t("line.close")}
    </button>`;
  }

  show(line: Line, ply: number): void {
    clearTimeout(this.timer);
    this.line = line;
    this.ply = clampPly(ply, line.steps.length);
    this.host.requestUpdate();
  }
}
