import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { standing } from "../chess/ending";
import {
  INITIAL_FEN,
  type Step,
  joinMoves,
  otherSide,
  play,
  readPosition,
  sideToMove,
  splitMoves,
  walk,
} from "../chess/rules";
import { type Api, answer, events } from "../client";
import "../parts/board";
import type { Mark } from "../parts/board";
import "../parts/confirm";
import { KibitzElement, type StateChange } from "../parts/element";
import "../parts/move-list";
import { stylesWith } from "../parts/part";
import { Load, pause } from "../parts/requests";
import { StepKeys, clampPly } from "../parts/step-keys";
import { card, revealBoard, stepButtons } from "../parts/widgets";
import styles from "./analysis.css?inline";
import { engineLines, likelyMoves, terms } from "./panels";
import "./setup";
import type { Setup } from "./source";

const RATINGS = [800, 1200, 1600, 2000, 2400];
/** A position that is only stepped through is not asked about. */
const SETTLING_MS = 150;

interface Findings {
  features: Api["Features"];
  ratings?: Api["RatingMoves"][];
  search?: Api["Deepening"];
}

/** Any position: the engine's lines, what people would play, and the evaluation term by term. */
@customElement("kibitz-analysis")
export class KibitzAnalysis extends KibitzElement {
  static override styles = stylesWith(styles);

  @property() fen: string | null = null;
  /** From `fen`, in UCI or SAN, with spaces between. */
  @property() moves: string | null = null;
  /** How many of the moves are on the board; all by default. */
  @property({ type: Number }) ply: number | null = null;
  /** The moves that a side line has replaced, to go back to. */
  @property() main: string | null = null;
  @property() side: string | null = null;
  @property({ type: Boolean }) chess960 = false;
  @property({ type: Number, attribute: "movetime-ms" }) movetimeMs = 3_000;
  @property({ type: Boolean, attribute: "page-keys" }) pageKeys = false;

  private start = INITIAL_FEN;
  private steps: Step[] = [];
  private complaint = "";
  private readonly findings: Load<Findings> = new Load(
    this,
    () => [this.start, this.chess960, joinMoves(this.played)],
    (signal, show) => this.investigate(signal, show),
  );

  constructor() {
    super();
    new StepKeys(this, this.step);
  }

  /** The steps up to the position on the board. */
  private get played(): Step[] {
    return this.steps.slice(0, clampPly(this.ply ?? Infinity, this.steps.length));
  }

  private get position(): string {
    return this.played.at(-1)?.fen ?? this.start;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (!["fen", "moves", "chess960", "context"].some((name) => changed.has(name))) return;
    const [fen, moves] = [this.fen || INITIAL_FEN, splitMoves(this.moves)];
    this.start = readPosition(fen) ? fen : INITIAL_FEN;
    this.steps = this.start === fen ? walk(fen, moves, this.chess960) : [];
    const illegal = moves[this.steps.length];
    if (this.start !== fen) this.complaint = this.say("analysis.badFen", { fen });
    else this.complaint = illegal ? this.say("board.illegal", { move: illegal }) : "";
  }

  private async investigate(signal: AbortSignal, show: (findings: Findings) => void): Promise<Findings> {
    const position = {
      fen: this.start,
      chess960: this.chess960 || undefined,
      moves: this.played.map(({ uci }) => uci),
    };
    await pause(SETTLING_MS, signal);
    const [features, { ratings }] = await Promise.all([
      answer(this.client.POST("/v1/features", { body: position, signal })),
      answer(this.client.POST("/v1/human-moves", { body: { ...position, ratings: RATINGS }, signal })),
    ]);
    let findings: Findings = { features, ratings };
    if (features.outcome) return { features };
    show(findings);
    const body = { ...position, multipv: 3, movetime_ms: this.movetimeMs };
    const stream = await answer(this.client.POST("/v1/analyze/stream", { body, parseAs: "stream", signal }));
    for await (const { data: search } of events<Api["Deepening"]>(stream)) show((findings = { ...findings, search }));
    return findings;
  }

  override render(): TemplateResult {
    const { context, words, say, played, position } = this;
    const { features, ratings, search } = (!this.findings.error && this.findings.value) || {};
    const { ending } = standing(this.start, played);
    const best = search?.lines[0];
    const marks = (best?.uci.slice(0, 1) ?? []).map((squares): Mark => ({ squares, brush: "green" }));
    const chances = ending ? { white: 100, black: 0, draw: 50 }[ending.winner ?? "draw"] : (best?.win_percent ?? null);
    const side = this.side === "black" ? "black" : "white";
    return html`<div class="stage">
      <kibitz-board
        .context=${context}
        .scene=${{ fen: position, lastMove: played.at(-1)?.uci, marks }}
        .orientation=${side}
        .chess960=${this.chess960}
        .chances=${chances}
        input="open"
        @move=${({ detail }: CustomEvent<Step>) => this.play(detail.uci)}
      >
        ${stepButtons(words, this.step, () => this.change({ side: otherSide(side) }))}
      </kibitz-board>
      <div class="stack">
        ${this.complaint ? html`<p class="notice error" role="alert">${this.complaint}</p>` : nothing}
        <section class="card verdict" aria-label=${say("analysis.engine")}>
          <div class="row spread">
            <h2><span role="status">${ending ? words.ending(ending) : say(`toMove.${sideToMove(position)}`)}</span></h2>
            ${search ? html`<span class="tag">${say("analysis.depth", { depth: search.depth })}</span>` : nothing}
          </div>
          <div class="lines">
            ${this.findings.failure()}${engineLines(words, position, search?.lines ?? [], this.play)}
          </div>
          <p class="muted small">${features?.opening?.name ?? "\u00a0"}</p>
        </section>
        <kibitz-move-list
          .context=${context}
          .start=${this.start}
          .steps=${this.steps}
          .ply=${played.length}
          @pick=${({ detail: ply }: CustomEvent<number>) => this.show({ ply })}
        ></kibitz-move-list>
        <div class="row">${this.lineButtons()}</div>
        ${card(say("analysis.people"), html`<div class="people">${likelyMoves(words, ratings ?? [], this.play)}</div>`)}
        <kibitz-setup
          .context=${context}
          @setup=${({ detail }: CustomEvent<Setup>) => this.setUp(detail)}
        ></kibitz-setup>
        <details class="card">
          <summary>${say("analysis.terms")}</summary>
          ${features ? terms(words, features.evaluation) : nothing}
        </details>
      </div>
    </div>`;
  }

  private lineButtons(): TemplateResult {
    const { say } = this;
    const reset = (): void => this.change({ fen: null, chess960: false, moves: null, main: null, ply: null });
    const hasWork = this.steps.length > 0 || this.start !== INITIAL_FEN;
    return html`<kibitz-confirm
        .context=${this.context}
        label=${say("analysis.reset")}
        question=${hasWork ? say("analysis.resetQuestion") : ""}
        @confirm=${reset}
      ></kibitz-confirm>
      ${this.main ? html`<button @click=${() => this.leaveSideLine()}>${say("analysis.mainLine")}</button>` : nothing}`;
  }

  private leaveSideLine(): void {
    const main = splitMoves(this.main);
    const fork = this.steps.findIndex(({ uci }, index) => uci !== main[index]);
    this.show({ moves: this.main, main: null, ply: Math.max(fork, 0) });
  }

  private setUp({ fen, chess960, moves }: Setup): void {
    this.show({ fen: fen === INITIAL_FEN ? null : fen, chess960, moves: joinMoves(moves), main: null, ply: null });
  }

  private show(state: StateChange): void {
    this.change(state);
    requestAnimationFrame(() => revealBoard(this.renderRoot));
  }

  private readonly step = (plies: number): void =>
    this.change({ ply: clampPly(this.played.length + plies, this.steps.length) });

  private readonly play = (uci: string): void => {
    const { played } = this;
    const step = play(this.position, uci, this.chess960);
    const next = this.steps[played.length];
    if (!step) return;
    if (step.uci === next?.uci) return this.show({ ply: played.length + 1 });
    this.show({
      moves: joinMoves([...played, step]),
      ply: null,
      main: this.main ?? (next ? joinMoves(this.steps) : null),
    });
  };
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-analysis": KibitzAnalysis;
  }
}
