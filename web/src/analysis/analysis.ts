import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { gameStatus } from "../chess/ending";
import { INITIAL_FEN, type Step, joinMoves, otherSide, parseSide, play, sideToMove } from "../chess/rules";
import { addLine, hasComments, isAnnotated, mainLine } from "../chess/tree";
import { type Api, answer, events } from "../client";
import { ArrowKeys, clampPly } from "../ui/arrow-keys";
import "../ui/board";
import type { Shape } from "../ui/board";
import type { StateChange, Template } from "../ui/component";
import "../ui/confirm";
import { LinePlayer } from "../ui/line-player";
import lineStyles from "../ui/line-player.css?inline";
import "../ui/move-list";
import { renderMoveTree } from "../ui/move-tree";
import "../ui/position-form";
import type { Setup } from "../ui/position-source";
import { KibitzElement, publicStyles } from "../ui/public-element";
import { scrollToBoard, scrollWithin } from "../ui/scroll";
import { Query } from "../ui/tasks";
import { card, stepButtons } from "../ui/widgets";
import ownStyles from "./analysis.css?inline";
import { engineLines, likelyMoves, terms } from "./panels";
import { debounce, positionRequest } from "./position-panel";
import "./practical";
import { type Study, followsPgn, lineAttributes, readStudy, setupAttributes } from "./study";
import "./why-not";

const RATINGS = [800, 1200, 1600, 2000, 2400];
const DEFAULT_RATING = 1500;
const DEFAULT_MOVETIME_MS = 3_000;
const MAX_EXPLAIN_MS = 800;

interface Evaluation {
  features: Api["Features"];
  ratings?: Api["RatingMoves"][];
  search?: Api["Deepening"];
}

/** Any position: the engine's lines, the last move explained, the practical chances, and what people would play. */
@customElement("kibitz-analysis")
export class KibitzAnalysis extends KibitzElement {
  static override styles = publicStyles(lineStyles, ownStyles);

  @property() fen: string | null = null;
  /** From `fen`, in UCI or SAN, with spaces between. By default, the main line of `pgn`. */
  @property() moves: string | null = null;
  /** How many of the moves are on the board; all by default. */
  @property({ type: Number }) ply: number | null = null;
  /** The moves that a side line has replaced, to go back to. */
  @property() main: string | null = null;
  /** The game with its comments and side lines. */
  @property() pgn: string | null = null;
  @property() side: string | null = null;
  @property({ type: Boolean }) chess960 = false;
  /** The players whose practical chances are shown. */
  @property({ type: Number }) rating: number | null = null;
  @property({ type: Number, attribute: "movetime-ms" }) movetimeMs: number | null = DEFAULT_MOVETIME_MS;
  @property({ type: Boolean, attribute: "page-keys" }) pageKeys = false;

  private study!: Study;
  /** The `pgn` that the user's own moves have made. It goes when the host sets another game. */
  private usersPgn: unknown = null;
  private readonly lines = new LinePlayer(this);
  private readonly evaluation: Query<Evaluation> = new Query(
    this,
    () => [this.study.start, this.chess960, joinMoves(this.played)],
    (signal, setData) => this.evaluate(signal, setData),
  );

  constructor() {
    super();
    new ArrowKeys(this, this.step);
  }

  /** The steps up to the position on the board. */
  private get played(): Step[] {
    return this.study.steps.slice(0, clampPly(this.ply ?? Infinity, this.study.steps.length));
  }

  private get position(): string {
    return this.played.at(-1)?.fen ?? this.study.start;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (["fen", "moves", "ply"].some((name) => changed.has(name))) this.lines.close();
    if (!["fen", "moves", "main", "pgn", "chess960"].some((name) => changed.has(name))) return;
    if (this.pgn && this.pgn === this.usersPgn && !followsPgn(this)) this.pgn = this.main = null;
    this.study = readStudy(this);
  }

  private async evaluate(signal: AbortSignal, setData: (evaluation: Evaluation) => void): Promise<Evaluation> {
    const position = positionRequest(this.study.start, this.played, this.chess960);
    await debounce(signal);
    const [features, { ratings }] = await Promise.all([
      answer(this.client.POST("/v1/features", { body: position, signal })),
      answer(this.client.POST("/v1/human-moves", { body: { ...position, ratings: RATINGS }, signal })),
    ]);
    if (features.outcome) return { features };
    let evaluation: Evaluation = { features, ratings };
    setData(evaluation);
    const body = { ...position, multipv: 3, movetime_ms: this.movetimeMs || DEFAULT_MOVETIME_MS };
    const stream = await answer(this.client.POST("/v1/analyze/stream", { body, parseAs: "stream", signal }));
    for await (const { data: search } of events<Api["Deepening"]>(stream))
      setData((evaluation = { ...evaluation, search }));
    return evaluation;
  }

  override render(): TemplateResult {
    const { i18n, t, played, position, lines } = this;
    const { features, ratings, search } = this.evaluation.data ?? {};
    const { ending } = gameStatus(this.study.start, played);
    const best = search?.lines[0];
    const shapes = (best?.uci.slice(0, 1) ?? []).map((squares): Shape => ({ squares, brush: "green" }));
    const chances = ending ? { white: 100, black: 0, draw: 50 }[ending.winner ?? "draw"] : (best?.win_percent ?? null);
    const side = parseSide(this.side) ?? "white";
    const rating = this.rating || DEFAULT_RATING;
    const move = ({ detail }: CustomEvent<Api["Move"]>): void => this.play(detail.uci);
    return html`<kibitz-position-form @setup=${({ detail }: CustomEvent<Setup>) => this.show(setupAttributes(detail))}
        >${this.resetButton()}</kibitz-position-form
      >
      <div class="board-layout">
        <kibitz-board
          .boardState=${lines.boardState ?? { fen: position, lastMove: played.at(-1)?.uci, shapes }}
          .orientation=${side}
          .chess960=${this.chess960}
          .chances=${chances}
          input=${lines.boardState ? "none" : "open"}
          @move=${move}
        >
          ${stepButtons(i18n, this.step, () => this.change({ side: otherSide(side) }))} ${lines.renderCloseButton()}
        </kibitz-board>
        <div class="stack">
          ${this.inputError()}
          <section class="card verdict" aria-label=${t("analysis.engine")}>
            <div class="row spread">
              <h2><span role="status">${ending ? i18n.ending(ending) : t(`toMove.${sideToMove(position)}`)}</span></h2>
              ${search ? html`<span class="tag">${t("analysis.depth", { depth: search.depth })}</span>` : nothing}
            </div>
            <div class="lines">
              ${this.evaluation.renderError()}${engineLines(i18n, position, search?.lines ?? [], this.play)}
            </div>
            <p class="muted small">${features?.opening?.name ?? "\u00a0"}</p>
          </section>
          <kibitz-move-list
            .start=${this.study.start}
            .steps=${this.study.steps}
            .annotated=${addLine(this.study.tree, this.study.steps).flatMap(({ data }, index) => (hasComments(data) ? [index + 1] : []))}
            .ply=${played.length}
            @pick=${({ detail: ply }: CustomEvent<number>) => this.show({ ply })}
          ></kibitz-move-list>
          ${this.notes()}
          <kibitz-why-not
            ?hidden=${played.length === 0}
            .start=${this.study.start}
            .steps=${played}
            .chess960=${this.chess960}
            .rating=${rating}
            .lines=${lines}
            .movetimeMs=${Math.min(this.movetimeMs || Infinity, MAX_EXPLAIN_MS)}
          ></kibitz-why-not>
          ${
            ending
              ? nothing
              : html`<kibitz-practical
                    .start=${this.study.start}
                    .steps=${played}
                    .chess960=${this.chess960}
                    .rating=${rating}
                    .lines=${lines}
                    @move=${move}
                  ></kibitz-practical>
                  ${card(t("analysis.people"), html`<div class="people">${likelyMoves(i18n, ratings ?? [], this.play)}</div>`)}`
          }

          <details class="card">
            <summary>${t("analysis.terms")}</summary>
            ${features ? terms(i18n, features.evaluation) : nothing}
          </details>
        </div>
      </div>`;
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has("ply") || changed.has("moves"))
      scrollWithin(this.renderRoot.querySelector(".move-tree"), "[aria-current]");
  }

  private inputError(): Template {
    const { badFen: fen, illegalMove: move } = this.study;
    const text = fen ? this.t("analysis.badFen", { fen }) : move && this.t("board.illegal", { move });
    return text ? html`<p class="notice error" role="alert">${text}</p>` : nothing;
  }

  private notes(): Template {
    if (!isAnnotated(this.study.tree)) return nothing;
    const { t, i18n } = this;
    const { start } = this.study;
    const [current, main] = [joinMoves(this.played), mainLine(this.study.tree)];
    const fork = this.study.steps.findIndex(({ uci }, index) => uci !== main[index]?.uci);
    const leave = (): void => this.show({ ...lineAttributes(this.study, main), ply: fork });
    return card(
      t("notes.title"),
      renderMoveTree(
        { i18n, start, isCurrent: (steps) => joinMoves(steps) === current, pick: this.goTo },
        this.study.tree.children,
      ),
      fork < 0 ? nothing : html`<button class="link" @click=${leave}>${t("analysis.mainLine")}</button>`,
    );
  }

  private resetButton(): TemplateResult {
    const hasWork = this.study.steps.length > 0 || this.study.start !== INITIAL_FEN;
    return html`<kibitz-confirm
      label=${this.t("analysis.reset")}
      question=${hasWork ? this.t("analysis.resetQuestion") : ""}
      @confirm=${() => this.show(setupAttributes({ fen: INITIAL_FEN, chess960: false, moves: [] }))}
    ></kibitz-confirm>`;
  }

  private show(state: StateChange): void {
    if ("pgn" in state) this.usersPgn = state.pgn;
    this.lines.close();
    // A start that came with `pgn` must outlast it.
    this.change(this.fen === null && this.study.start !== INITIAL_FEN ? { fen: this.study.start, ...state } : state);
    scrollToBoard(this.renderRoot);
  }

  private readonly goTo = (path: Step[]): void => {
    if (path.every(({ uci }, index) => uci === this.study.steps[index]?.uci)) return this.show({ ply: path.length });
    const rest = mainLine(addLine(this.study.tree, path).at(-1) ?? this.study.tree);
    this.show({ ...lineAttributes(this.study, [...path, ...rest]), ply: rest.length > 0 ? path.length : null });
  };

  private readonly step = (plies: number): void => {
    if (this.lines.boardState) this.lines.step(plies);
    else this.change({ ply: clampPly(this.played.length + plies, this.study.steps.length) });
  };

  private readonly play = (uci: string): void => {
    const step = play(this.position, uci, this.chess960);
    if (step) this.goTo([...this.played, step]);
  };
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-analysis": KibitzAnalysis;
  }
}
