import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { type Step, play, sideToMove } from "../chess/rules";
import type { Api } from "../client";
import "../parts/board";
import type { Mark, Scene } from "../parts/board";
import { type Line, LinePlayer, SHOWN_PLIES, makeLine, reasonLine } from "../parts/lines";
import lineStyles from "../parts/lines.css?inline";
import { Part, stylesWith } from "../parts/part";
import { Action, type View } from "../parts/requests";
import { revealBoard } from "../parts/widgets";
import { type Drill, type Judgment, LAST_HINT } from "./drill";

/** Works through drills to their end. It tells `open` with each one's id. */
@customElement("kibitz-trainer")
export class Trainer extends Part {
  static override styles = stylesWith(lineStyles);

  @property({ attribute: false }) drills: Drill[] = [];
  /** The id of the drill to start with. */
  @property({ attribute: false }) first: Drill["id"] | null = null;

  @state() private index = 0;
  /** The solver's moves and the replies. */
  @state() private steps: Step[] = [];
  @state() private judgment?: Judgment;
  @state() private showsSolution = false;
  /** For each drill met, whether its first attempt solved it; `undefined` until that ends. */
  private readonly outcomes = new Map<Drill, boolean | undefined>();
  private readonly judging = new Action(this);
  private readonly lines = new LinePlayer(this);

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("drills")) return;
    this.outcomes.clear();
    this.begin(
      Math.max(
        this.drills.findIndex(({ id }) => id === this.first),
        0,
      ),
    );
  }

  private get isOver(): boolean {
    return this.judgment !== undefined && this.judgment.result !== "continue";
  }

  override render(): TemplateResult {
    const drill = this.drills[this.index];
    if (!drill) return this.ending();
    const { say } = this;
    const side = sideToMove(drill.fen);
    const canMove = !this.isOver && !this.judging.isBusy && this.steps.length % 2 === 0;
    return html`<div class="stage">
      <kibitz-board
        .context=${this.context}
        .scene=${this.lines.scene ?? this.scene(drill)}
        .orientation=${side}
        .chess960=${drill.chess960}
        .input=${canMove ? "open" : "waiting"}
        @move=${({ detail }: CustomEvent<Step>) => this.attempt(drill, [...this.steps, detail])}
      ></kibitz-board>
      <div class="stack">
        <section class="card verdict ${this.judgment?.result}" aria-label=${say("verdict.title")}>
          <h2>${say("train.count", { index: this.index + 1, total: this.drills.length })}</h2>
          <div class="stack" role="status">${this.feedback(drill)}</div>
          ${this.judging.failure()}
          <div class="row">${this.buttons(drill)}</div>
          ${this.explanation(drill)}
        </section>
        <slot></slot>
      </div>
    </div>`;
  }

  private scene({ fen }: Drill): Scene {
    const last = this.steps.at(-1);
    const hint = this.judgment?.hint;
    const squares = hint?.move ? [hint.move.uci] : (hint?.squares ?? []);
    return {
      fen: last?.fen ?? fen,
      lastMove: last?.uci,
      marks: squares.map((squares): Mark => ({ squares, brush: "blue" })),
    };
  }

  private feedback({ prompt }: Drill): View {
    const { judgment, say } = this;
    if (this.judging.isBusy) return html`<p class="muted">${say("train.checking")}</p>`;
    if (!judgment) return html`<p>${prompt}</p>`;
    if (judgment.hint)
      return html`<p>${prompt}</p>
        <p class="lead">${judgment.hint.text}</p>`;
    const reply = this.isOver ? undefined : judgment.reply;
    return html`<p class="lead tinted">${judgment.text}</p>
      ${reply ? html`<p>${say("train.reply", { move: this.words.move(reply.san) })}</p>` : nothing}`;
  }

  private buttons(drill: Drill): TemplateResult {
    const { say, judgment, isOver } = this;
    const hint = (judgment?.hint?.step ?? 0) + 1;
    const isWrong = judgment?.result === "wrong";
    const solution = (): void => {
      if (isOver) this.revealSolution(drill);
      else this.ask(drill, { give_up: true }, () => this.revealSolution(drill));
    };
    const askHint = (): void => this.ask(drill, { moves: solverMoves(this.steps), hint: Math.min(hint, LAST_HINT) });
    const isWaiting = !isOver && this.steps.length % 2 === 1;
    // Each button keeps its place through an attempt, and so the keyboard's focus.
    return html`${isOver && !isWrong ? nothing : html`<button ?disabled=${isWaiting} @click=${isWrong ? () => this.begin(this.index) : askHint}>${say(isWrong ? "train.again" : "train.hint")}</button>`}
      <button ?disabled=${isWaiting} @click=${solution}>${say("train.solution")}</button>
      <button class=${isOver ? "primary" : ""} @click=${() => this.open(this.index + 1)}>
        ${say(isOver ? "train.next" : "train.skip")}
      </button>`;
  }

  private explanation(drill: Drill): View {
    const { judgment, say, lines } = this;
    if (!judgment || !this.isOver) return nothing;
    const { reason, refutation, due_at } = judgment;
    // After a wrong move the lesson starts from that move, and otherwise from the drill's own position.
    const wrongMove = judgment.result === "wrong" && this.steps.length % 2 === 1 ? this.steps.at(-1) : undefined;
    const start = (wrongMove && this.steps.at(-2)?.fen) ?? drill.fen;
    const titled = (title: string, line: Line): View =>
      html`<div>
        <h3 class="muted small">${title}</h3>
        ${lines.render(line)}
      </div>`;
    const punishment =
      wrongMove && refutation && !reason ? [wrongMove.uci, ...refutation.uci].slice(0, SHOWN_PLIES) : undefined;
    return html`${reason ? lines.renderReason(reason, reasonLine(reason, start, wrongMove?.uci ?? drill.played, drill.chess960)) : nothing}
    ${punishment ? titled(say("verdict.refutation"), makeLine("refutation", start, punishment, drill.chess960)) : nothing}
    ${this.showsSolution ? titled(say("train.solution"), this.solutionLine(drill)) : nothing}
    ${due_at ? html`<p class="muted small">${say("train.dueAgain", { date: this.words.moment(due_at) })}</p>` : nothing}`;
  }

  private ending(): TemplateResult {
    return html`<div class="stack">
      <section class="card">
        <h2 class="lead" tabindex="-1" id="end">${this.say("train.done")}</h2>
        <p role="status">${this.say("train.score", this.tally())}</p>
        <slot name="end"
          ><div class="row"><button @click=${() => this.restart()}>${this.say("train.restart")}</button></div></slot
        >
      </section>
      <slot></slot>
    </div>`;
  }

  private tally(): { solved: number; total: number } {
    return { solved: [...this.outcomes.values()].filter(Boolean).length, total: this.outcomes.size };
  }

  private solutionLine({ fen, chess960 }: Drill): Line {
    return makeLine("solution", fen, this.judgment?.solution?.map(({ uci }) => uci) ?? [], chess960);
  }

  private revealSolution(drill: Drill): void {
    this.showsSolution = true;
    this.lines.play(this.solutionLine(drill));
  }

  private begin(index: number): void {
    const drill = this.drills[index];
    if (drill && !this.outcomes.has(drill)) this.outcomes.set(drill, undefined);
    this.judging.cancel();
    this.lines.close();
    Object.assign(this, { index, steps: [], judgment: undefined, showsSolution: false });
  }

  private open(index: number): void {
    this.begin(index);
    this.tell("open", this.drills[index]?.id ?? null);
    if (index < this.drills.length) return;
    this.announce("kibitz-finished", this.tally());
    void this.updateComplete.then(() => this.renderRoot.querySelector<HTMLElement>("#end")?.focus());
  }

  private restart(): void {
    this.outcomes.clear();
    this.open(0);
  }

  private attempt(drill: Drill, steps: Step[]): void {
    this.steps = steps;
    this.judgment = undefined;
    this.ask(drill, { moves: solverMoves(steps) }, ({ result, reply }) => {
      const answered =
        result === "continue" && reply ? play(steps.at(-1)?.fen ?? drill.fen, reply.uci, drill.chess960) : undefined;
      if (answered) this.steps = [...steps, answered];
    });
  }

  private ask(drill: Drill, request: Api["AttemptRequest"], then?: (judgment: Judgment) => void): void {
    this.judging.run(async (signal) => {
      const judgment = await drill.judge(request, signal);
      signal.throwIfAborted();
      this.judgment = judgment;
      then?.(judgment);
      if (this.isOver) {
        this.outcomes.set(drill, this.outcomes.get(drill) ?? judgment.result === "solved");
        this.announce("kibitz-attempt", { id: drill.id, result: judgment.result, due_at: judgment.due_at });
      }
      requestAnimationFrame(() => revealBoard(this.renderRoot));
    });
  }
}

function solverMoves(steps: Step[]): string[] {
  return steps.filter((_, index) => index % 2 === 0).map(({ uci }) => uci);
}
