import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import {
  INITIAL_FEN,
  type Side,
  type Step,
  joinMoves,
  otherSide,
  playMoves,
  positionKey,
  splitMoves,
} from "../chess/rules";
import { type Api, answer, answerOrNull } from "../client";
import { ArrowKeys } from "../ui/arrow-keys";
import "../ui/board";
import type { Shape } from "../ui/board";
import type { Template } from "../ui/component";
import { segmented } from "../ui/forms";
import { scrollToBoard } from "../ui/scroll";
import { PAGE_SIZE, table } from "../ui/table";
import { Query } from "../ui/tasks";
import { card, results, stepButtons } from "../ui/widgets";
import "./gaps";
import { PlayerView } from "./view";

/** The tree of a player's openings, where their games leave their repertoire, and its gaps. */
@customElement("kibitz-openings")
export class Openings extends PlayerView {
  @property() fen: string | null = null;
  @property() moves: string | null = null;
  @property() colour: Side = "white";
  @property({ type: Boolean }) pageKeys = false;

  private readonly tree: Query<Api["OpeningTree"]> = new Query(
    this,
    () => [...this.args, this.colour, this.position],
    (signal) => {
      const query = { ...this.filters, side: this.colour, fen: this.position };
      return answer(this.client.GET("/v1/players/{id}/openings", { params: { path: this.path, query }, signal }));
    },
  );

  private readonly repertoire: Query<Api["Repertoire"] | null> = new Query(
    this,
    () => [this.player, this.colour],
    (signal) =>
      answerOrNull(
        this.client.GET("/v1/players/{id}/repertoires/{side}", {
          params: { path: { ...this.path, side: this.colour } },
          signal,
        }),
      ),
  );

  private readonly deviations: Query<Api["DeviationList"]> = new Query(
    this,
    () => [...this.args, this.colour, this.offset],
    (signal) => {
      const query = { ...this.filters, side: this.colour, offset: this.offset, limit: PAGE_SIZE };
      return answer(this.client.GET("/v1/players/{id}/deviations", { params: { path: this.path, query }, signal }));
    },
  );

  constructor() {
    super();
    new ArrowKeys(this, this.step);
  }

  private get start(): string {
    return this.fen ?? INITIAL_FEN;
  }

  private get steps(): Step[] {
    return playMoves(this.start, splitMoves(this.moves));
  }

  private get position(): string {
    return this.steps.at(-1)?.fen ?? this.start;
  }

  override render(): TemplateResult {
    const { t, i18n, steps, position } = this;
    const pickColour = (colour: Side): void => this.change({ colour, offset: null });
    const colours = segmented(
      t("openings.colour"),
      [
        ["white", t("report.asWhite")],
        ["black", t("report.asBlack")],
      ],
      this.colour,
      pickColour,
    );
    const path = html`<p class="muted">
      ${i18n.line(
        this.start,
        steps.map(({ san }) => san),
      )}
    </p>`;
    return html`<div class="board-layout">
      <kibitz-board
        .boardState=${{ fen: position, lastMove: steps.at(-1)?.uci, shapes: this.shapes() }}
        .orientation=${this.colour}
        input="open"
        @move=${({ detail }: CustomEvent<Step>) => this.play(detail)}
      >
        ${stepButtons(i18n, this.step, () => pickColour(otherSide(this.colour)))}
      </kibitz-board>
      <div class="stack">
        <div class="verdict">
          ${card(t("openings.tree"), html`${steps.length > 0 ? path : nothing} ${this.tree.render((tree) => this.branches(tree))}`, colours)}
        </div>
        ${this.repertoire.render((repertoire) => this.repertoireCards(repertoire))}
      </div>
    </div>`;
  }

  private repertoireCards(repertoire: Api["Repertoire"] | null): TemplateResult {
    const { t, colour } = this;
    if (repertoire?.status !== "done") {
      const text = t(repertoire ? `repertoire.${repertoire.status}` : "openings.noRepertoire");
      return card(t(`repertoire.${colour}`), html`<p class="muted">${text}</p>`);
    }
    const gaps = html`<kibitz-gaps
      .player=${this.player}
      .colour=${colour}
      .filters=${this.filters}
      @line=${({ detail }: CustomEvent<string[]>) => this.show(null, detail)}
    ></kibitz-gaps>`;
    return html`${card(
      t("openings.deviations"),
      this.deviations.render((list) => this.deviationList(list)),
    )}
    ${card(t("gaps.title"), keyed(colour, gaps))}`;
  }

  /** Where a game left the repertoire from this position: what was played, and what was expected. */
  private shapes(): Shape[] {
    const here =
      this.deviations.data?.deviations.filter(({ fen }) => positionKey(fen) === positionKey(this.position)) ?? [];
    return here.flatMap(({ played, expected }): Shape[] => [
      { squares: played.uci, brush: "red" },
      ...expected.map(({ uci }): Shape => ({ squares: uci, brush: "green" })),
    ]);
  }

  private branches({ moves }: Api["OpeningTree"]): TemplateResult {
    const { t, i18n } = this;
    if (moves.length === 0) return html`<p class="muted">${t("openings.noGames")}</p>`;
    const row = (move: Api["OpeningMove"]): unknown[] => [
      html`<button class="link" @click=${() => this.play(move)}>${i18n.line(this.position, [move.san])}</button>
        <span class="muted small">${move.opening}</span>`,
      move.games,
      results(i18n, move),
      i18n.percent(move.accuracy),
    ];
    return table(
      t("openings.tree"),
      [t("board.move"), t("figure.games"), t("report.results"), t("figure.accuracy")],
      moves.map(row),
    );
  }

  private deviationList({ deviations, total, next_offset }: Api["DeviationList"]): Template {
    if (total === 0) return html`<p class="muted">${this.t("openings.noDeviations")}</p>`;
    return html`<ul class="items">
        ${deviations.map((deviation) => this.deviation(deviation))}
      </ul>
      ${this.pager(next_offset)}`;
  }

  private deviation(deviation: Api["Deviation"]): TemplateResult {
    const { t, i18n } = this;
    const {
      fen,
      line,
      by,
      played,
      expected,
      count,
      games: [latest, ...earlier],
      side,
    } = deviation;
    // A game from a set-up position has moves that the usual start cannot replay.
    const isFromStart = positionKey(playMoves(INITIAL_FEN, line.uci).at(-1)?.fen ?? INITIAL_FEN) === positionKey(fen);
    const gameLink = (game: string, text: string): TemplateResult =>
      html`<button class="link" @click=${() => this.change({ game, side, ply: line.uci.length + 1 })}>${text}</button>`;
    return html`<li>
      <div class="row spread">
        <button class="link" @click=${() => (isFromStart ? this.show(null, line.uci) : this.show(fen, []))}>
          ${t("openings.instead", { played: i18n.line(fen, [played.san]), expected: expected.map(({ san }) => i18n.move(san)).join(", ") })}
        </button>
        <span class="tag">${t(`openings.by.${by}`)} · ${count}×</span>
      </div>
      ${isFromStart ? html`<p class="muted small">${i18n.line(INITIAL_FEN, line.san)}</p>` : nothing}
      <div class="row small loose">
        ${latest ? gameLink(latest, t("openings.latest", { game: i18n.game(deviation) || t("list.game") })) : nothing}
        ${earlier.slice(0, 2).map((game, index) => gameLink(game, t(index === 0 ? "openings.secondLatest" : "openings.thirdLatest")))}
      </div>
    </li>`;
  }

  private show(fen: string | null, moves: string[]): void {
    this.change({ fen, moves: moves.join(" ") || null });
    scrollToBoard(this.renderRoot);
  }

  private play(move: Api["Move"]): void {
    this.show(
      this.fen,
      [...this.steps, move].map(({ uci }) => uci),
    );
  }

  /** Forward is along the commonest move. */
  private readonly step = (plies: number): void => {
    const commonest = this.tree.data?.moves[0];
    if (plies === -Infinity) this.change({ fen: null, moves: null });
    else if (plies < 0) this.change({ moves: joinMoves(this.steps.slice(0, -1)) });
    else if (commonest) this.play(commonest);
  };
}
