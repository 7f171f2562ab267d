import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { type Step, play, sideToMove } from "../chess/rules";
import type { Api } from "../client";
import "../ui/board";
import type { BoardState, Shape } from "../ui/board";
import { Component, type Template, stylesWith } from "../ui/component";
import { ignoreDoubleClick } from "../ui/double-click";
import { type Line, LinePlayer, SHOWN_PLIES, makeLine } from "../ui/line-player";
import lineStyles from "../ui/line-player.css?inline";
import { renderComment } from "../ui/reason";
import { scrollToBoard } from "../ui/scroll";
import { Mutation } from "../ui/tasks";
import { type Drill, type Feedback, LAST_HINT } from "./drill";
import type { TrainingSession } from "./session";

/** Works through a session's drills. It emits `open` with each one's id, and `again` from the end. */
@customElement("kibitz-trainer")
export class Trainer extends Component {
  static override styles = stylesWith(lineStyles);

  @property({ attribute: false }) session!: TrainingSession;
  /** The id of the drill to start with. */
  @property({ attribute: false }) first: Drill["id"] | null = null;
  /** The text of the button at the end. */
  @property() againLabel = "";

  /** The open drill's place, or `undefined` at the end. */
  @state() private index?: number;
  /** The solver's moves and the replies. */
  @state() private steps: Step[] = [];
  @state() private feedback?: Feedback;
  @state() private showsSolution = false;
  private readonly judging = new Mutation(this);
  private readonly lines = new LinePlayer(this);

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("session")) return;
    const index = this.session.drills.findIndex(({ id }) => id === this.first);
    this.begin(index < 0 ? (this.session.nextOpen(0) ?? 0) : index);
  }

  private get isOver(): boolean {
    return this.feedback !== undefined && this.feedback.result !== "continue";
  }

  override render(): TemplateResult {
    const {
      t,
      index = -1,
      session: { drills },
    } = this;
    const drill = drills[index];
    if (!drill) return this.ending();
    const canMove = !this.isOver && !this.judging.isPending && this.steps.length % 2 === 0;
    return html`<div class="board-layout">
      <kibitz-board
        .boardState=${this.lines.boardState ?? this.boardState(drill)}
        .orientation=${sideToMove(drill.fen)}
        .chess960=${drill.chess960}
        .input=${canMove ? "open" : "waiting"}
        @move=${({ detail }: CustomEvent<Step>) => this.attempt(drill, [...this.steps, detail])}
      ></kibitz-board>
      <div class="stack">
        <section
          class="card verdict ${this.feedback?.copied ? "copied" : this.feedback?.result}"
          aria-label=${t("verdict.title")}
        >
          <h2>${t("train.count", { index: index + 1, total: drills.length })}</h2>
          <div class="stack" role="status">${this.status(drill)}</div>
          ${this.judging.renderError()}
          <div class="row" @click=${ignoreDoubleClick}>${this.buttons(drill)}</div>
          ${this.explanation(drill)}
        </section>
        <slot></slot>
      </div>
    </div>`;
  }

  private boardState({ fen }: Drill): BoardState {
    const last = this.steps.at(-1);
    const hint = this.feedback?.hint;
    const squares = hint?.move ? [hint.move.uci] : (hint?.squares ?? []);
    return {
      fen: last?.fen ?? fen,
      lastMove: last?.uci,
      shapes: squares.map((squares): Shape => ({ squares, brush: "blue" })),
    };
  }

  private status({ prompt, note }: Drill): Template {
    const { feedback, t } = this;
    if (this.judging.isPending) return html`<p class="muted">${t("train.checking")}</p>`;
    if (!feedback || feedback.hint) {
      return html`<p>${prompt}</p>
        ${note && !prompt.includes(note) ? html`<p class="note">${note}</p>` : nothing}
        ${feedback?.hint ? html`<p class="lead">${feedback.hint.text}</p>` : nothing}`;
    }
    const reply = this.isOver ? undefined : feedback.reply;
    return html`<p class="lead tinted">${feedback.text}</p>
      ${reply ? html`<p>${t("train.reply", { move: this.i18n.move(reply.san) })}</p>` : nothing}`;
  }

  private buttons(drill: Drill): TemplateResult {
    const { t, feedback, isOver } = this;
    const hint = Math.min((feedback?.hint?.step ?? 0) + 1, LAST_HINT);
    const isWrong = feedback?.result === "wrong";
    const solution = (): void => {
      if (isOver) this.revealSolution(drill);
      else this.submit(drill, { give_up: true }, () => this.revealSolution(drill));
    };
    const askHint = (): void => this.submit(drill, { moves: solverMoves(this.steps), hint });
    const isWaiting = !isOver && this.steps.length % 2 === 1;
    // Each button keeps its place through an attempt, and so the keyboard's focus.
    return html`${isOver && !isWrong ? nothing : html`<button ?disabled=${isWaiting} @click=${isWrong ? () => this.begin(this.index) : askHint}>${t(isWrong ? "train.again" : "train.hint")}</button>`}
      <button ?disabled=${isWaiting} @click=${solution}>${t("train.solution")}</button>
      <button class=${isOver ? "primary" : ""} @click=${() => this.next(drill)}>
        ${t(isOver ? "train.next" : "train.skip")}
      </button>`;
  }

  private explanation(drill: Drill): Template {
    const { feedback, t, lines } = this;
    if (!feedback || !this.isOver) return nothing;
    const { reason, comment, refutation, due_at } = feedback;
    const { chess960 } = drill;
    // After a wrong move the lesson starts from that move, and otherwise from the drill's own position.
    const wrongMove = feedback.result === "wrong" && this.steps.length % 2 === 1 ? this.steps.at(-1) : undefined;
    const start = (wrongMove && this.steps.at(-2)?.fen) ?? drill.fen;
    const punishment =
      wrongMove && refutation && !reason ? [wrongMove.uci, ...refutation.uci].slice(0, SHOWN_PLIES) : [];
    return html`${renderComment(this.i18n, lines, comment, reason ? [reason] : [], { start, played: wrongMove?.uci ?? drill.played, chess960 })}
    ${lines.renderTitled(t("verdict.refutation"), makeLine("refutation", start, punishment, chess960))}
    ${this.showsSolution ? lines.renderTitled(t("train.solution"), this.solutionLine(drill)) : nothing}
    ${due_at ? html`<p class="muted small">${t("train.dueAgain", { date: this.i18n.moment(due_at) })}</p>` : nothing}`;
  }

  private ending(): TemplateResult {
    return html`<div class="stack" @click=${ignoreDoubleClick}>
      <section class="card">
        <h2 class="lead" tabindex="-1" id="end">${this.t("train.done")}</h2>
        <p role="status">${this.t("train.score", this.session.score)}</p>
        <div class="row"><button @click=${() => this.emit("again")}>${this.againLabel}</button></div>
      </section>
      <slot></slot>
    </div>`;
  }

  private solutionLine({ fen, chess960 }: Drill): Line {
    return makeLine("solution", fen, this.feedback?.solution?.map(({ uci }) => uci) ?? [], chess960);
  }

  private revealSolution(drill: Drill): void {
    this.showsSolution = true;
    this.lines.play(this.solutionLine(drill));
  }

  private begin(index: number | undefined): void {
    this.judging.cancel();
    this.lines.close();
    Object.assign(this, { index, steps: [], feedback: undefined, showsSolution: false });
  }

  private next(current: Drill): void {
    const { session } = this;
    session.record(current, "skipped");
    const index = session.nextOpen(session.drills.indexOf(current));
    this.begin(index);
    this.emit("open", session.drills[index ?? -1]?.id ?? null);
    if (index !== undefined) return;
    session.finish();
    this.emitPublic("kibitz-finished", session.score);
    void this.updateComplete.then(() => this.renderRoot.querySelector<HTMLElement>("#end")?.focus());
  }

  private attempt(drill: Drill, steps: Step[]): void {
    this.steps = steps;
    this.feedback = undefined;
    this.submit(drill, { moves: solverMoves(steps) }, ({ result, reply }) => {
      const answered =
        result === "continue" && reply ? play(steps.at(-1)?.fen ?? drill.fen, reply.uci, drill.chess960) : undefined;
      if (answered) this.steps = [...steps, answered];
    });
  }

  private submit(drill: Drill, request: Api["AttemptRequest"], then?: (feedback: Feedback) => void): void {
    const { session } = this;
    this.judging.run(async (signal) => {
      const judged = await drill.judge(request, signal);
      signal.throwIfAborted();
      // The server marks a copied move itself, but a retried mistake is judged in the browser.
      const isCopied = judged.result === "solved" && !judged.copied && session.isRevealed(drill);
      const feedback = isCopied ? { ...judged, copied: true, text: this.t("train.copied") } : judged;
      this.feedback = feedback;
      then?.(feedback);
      if (feedback.hint?.move) session.record(drill, "revealed");
      if (this.isOver) {
        session.record(drill, feedback.result === "solved" && !feedback.copied ? "solved" : "failed");
        const { result, copied = false, due_at } = feedback;
        this.emitPublic("kibitz-attempt", { id: drill.id, result, copied, due_at });
      }
      scrollToBoard(this.renderRoot);
    });
  }
}

function solverMoves(steps: Step[]): string[] {
  return steps.filter((_, index) => index % 2 === 0).map(({ uci }) => uci);
}
