import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { plyFrom } from "../chess/notation";
import { INITIAL_FEN, type Side, type Step, joinMoves, otherSide, splitMoves, walk } from "../chess/rules";
import { type Api, answer } from "../client";
import "../parts/board";
import type { Mark } from "../parts/board";
import { stylesWith } from "../parts/part";
import { Load, type View } from "../parts/requests";
import { StepKeys } from "../parts/step-keys";
import { LIST_SIZE, card, pager, revealBoard, stepButtons, switcher, table } from "../parts/widgets";
import styles from "./progress.css?inline";
import { PlayerView } from "./view";

const LINKED_GAMES = 3;

/** The tree of a player's openings, and where their games leave their repertoire. */
@customElement("kibitz-openings")
export class Openings extends PlayerView {
  static override styles = stylesWith(styles);

  @property() fen: string | null = null;
  @property() moves: string | null = null;
  @property() colour: Side = "white";
  /** Where the list of deviations starts. */
  @property({ type: Number }) offset = 0;
  @property({ type: Boolean }) pageKeys = false;

  private readonly tree: Load<Api["OpeningTree"]> = new Load(
    this,
    () => [...this.selection, this.colour, this.position],
    (signal) => {
      const query = { ...this.filters, side: this.colour, fen: this.position };
      return answer(this.client.GET("/v1/players/{id}/openings", { params: { path: this.path, query }, signal }));
    },
  );

  private readonly deviations: Load<Api["DeviationList"]> = new Load(
    this,
    () => [...this.selection, this.colour, this.offset],
    (signal) => {
      const query = { ...this.filters, side: this.colour, offset: this.offset, limit: LIST_SIZE };
      return answer(this.client.GET("/v1/players/{id}/deviations", { params: { path: this.path, query }, signal }));
    },
  );

  constructor() {
    super();
    new StepKeys(this, this.step);
  }

  private get start(): string {
    return this.fen ?? INITIAL_FEN;
  }

  private get steps(): Step[] {
    return walk(this.start, splitMoves(this.moves));
  }

  private get position(): string {
    return this.steps.at(-1)?.fen ?? this.start;
  }

  override render(): TemplateResult {
    const { say, words, steps, position } = this;
    const pickColour = (colour: Side): void => this.tell("state", { colour, offset: null });
    const colours = switcher(
      say("openings.colour"),
      [
        ["white", say("report.asWhite")],
        ["black", say("report.asBlack")],
      ],
      this.colour,
      pickColour,
    );
    const path = html`<p class="muted">
      ${words.line(
        this.start,
        steps.map(({ san }) => san),
      )}
    </p>`;
    return html`<div class="stage">
      <kibitz-board
        .context=${this.context}
        .scene=${{ fen: position, lastMove: steps.at(-1)?.uci, marks: this.marks() }}
        .orientation=${this.colour}
        input="open"
        @move=${({ detail }: CustomEvent<Step>) => this.play(detail)}
      >
        ${stepButtons(words, this.step, () => pickColour(otherSide(this.colour)))}
      </kibitz-board>
      <div class="stack">
        <div class="verdict">
          ${card(say("openings.tree"), html`${steps.length > 0 ? path : nothing} ${this.tree.render((tree) => this.branches(tree))}`, colours)}
        </div>
        ${card(
          say("openings.deviations"),
          this.deviations.render((list) => this.deviationList(list)),
        )}
      </div>
    </div>`;
  }

  /** Where a game left the repertoire from this position: what was played, and what was expected. */
  private marks(): Mark[] {
    const here = this.deviations.value?.deviations.filter(({ fen }) => fen === this.position) ?? [];
    return here.flatMap(({ played, expected }): Mark[] => [
      { squares: played.uci, brush: "red" },
      ...expected.map(({ uci }): Mark => ({ squares: uci, brush: "green" })),
    ]);
  }

  private branches({ moves }: Api["OpeningTree"]): TemplateResult {
    const { say, words } = this;
    if (moves.length === 0) return html`<p class="muted">${say("openings.noGames")}</p>`;
    const row = (move: Api["OpeningMove"]): unknown[] => {
      const { wins, draws, losses } = move;
      const tally = say("openings.tally", { wins, draws, losses });
      const part = (style: string, count: number): TemplateResult =>
        html`<span class=${style} style=${styleMap({ flex: count })}></span>`;
      return [
        html`<button class="link" @click=${() => this.play(move)}>${words.line(this.position, [move.san])}</button>
          <p class="muted small">${move.opening}</p>`,
        move.games,
        html`<span class="results" role="img" aria-label=${tally} title=${tally}
          >${part("win", wins)}${part("draw", draws)}${part("loss", losses)}</span
        >`,
        words.percent(move.accuracy),
      ];
    };
    return table(
      say("openings.tree"),
      [say("board.move"), say("figure.games"), say("report.results"), say("figure.accuracy")],
      moves.map(row),
    );
  }

  private deviationList({ deviations, next_offset }: Api["DeviationList"]): View {
    const { say, words } = this;
    if (deviations.length === 0 && this.offset === 0) return html`<p class="muted">${say("openings.noDeviations")}</p>`;
    const item = ({ fen, by, played, expected, count, games, side }: Api["Deviation"]): TemplateResult => {
      const show = (): void => {
        this.tell("state", { fen, moves: null });
        revealBoard(this.renderRoot);
      };
      const gameLink = (game: string, index: number): TemplateResult =>
        html`<button class="link" @click=${() => this.tell("state", { game, side, ply: plyFrom(fen) })}>
          ${say("list.game")} ${index + 1}
        </button>`;
      return html`<li>
        <div class="row spread">
          <button class="link" @click=${show}>
            ${say("openings.instead", { played: words.line(fen, [played.san]), expected: expected.map(({ san }) => words.move(san)).join(", ") })}
          </button>
          <span class="tag">${say(`openings.by.${by}`)} · ${count}×</span>
        </div>
        <div class="row examples small">${games.slice(0, LINKED_GAMES).map(gameLink)}</div>
      </li>`;
    };
    return html`<ul class="items">
        ${deviations.map(item)}
      </ul>
      ${pager(words, { offset: this.offset, hasMore: next_offset !== null }, (offset) => this.tell("state", { offset }))}`;
  }

  private play(move: Api["Move"]): void {
    this.tell("state", { moves: joinMoves([...this.steps, move]) });
  }

  /** Forward is along the commonest move. */
  private readonly step = (plies: number): void => {
    const commonest = this.tree.value?.moves[0];
    if (plies === -Infinity) this.tell("state", { fen: null, moves: null });
    else if (plies < 0) this.tell("state", { moves: joinMoves(this.steps.slice(0, -1)) });
    else if (commonest) this.play(commonest);
  };
}
