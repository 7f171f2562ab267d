import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { numbered } from "../chess/notation";
import { INITIAL_FEN, otherSide, playMoves } from "../chess/rules";
import type { Api } from "../client";
import { ArrowKeys, clampPly } from "../ui/arrow-keys";
import "../ui/board";
import { Component, type Template } from "../ui/component";
import { withQuery } from "../ui/href";
import { scrollToBoard } from "../ui/scroll";
import { table } from "../ui/table";
import { card, results, stepButtons, warnings } from "../ui/widgets";
import { href } from "./router";

const REFUTATION_PLIES = 4;

/** The likeliest lines against one opponent, and where they do badly, beside a board that shows the chosen line. */
@customElement("kibitz-preparation-lines")
export class PreparationLines extends Component {
  @property({ attribute: false }) preparation!: Api["OpponentPreparation"];
  readonly pageKeys = true;

  @state() private moves: string[] = [];
  @state() private ply = 0;
  @state() private isFlipped = false;

  constructor() {
    super();
    new ArrowKeys(this, this.step);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("preparation")) return;
    this.moves = this.preparation.lines[0]?.uci ?? [];
    this.ply = this.moves.length;
  }

  override render(): TemplateResult {
    const { t, moves, ply, preparation } = this;
    const last = playMoves(INITIAL_FEN, moves)[ply - 1];
    const side = this.isFlipped ? otherSide(preparation.side) : preparation.side;
    return html`<div class="board-layout">
      <kibitz-board .boardState=${{ fen: last?.fen ?? INITIAL_FEN, lastMove: last?.uci }} .orientation=${side}>
        ${stepButtons(this.i18n, this.step, () => (this.isFlipped = !this.isFlipped))}
        <a class="button" href=${withQuery(href("analyse"), { moves: moves.join(" "), ply, side })}
          >${t("page.analyse")}</a
        >
      </kibitz-board>
      <div class="stack verdict">
        ${this.errors()} ${this.weakSpots()} ${this.likelyLines()} ${warnings(preparation.warnings)}
      </div>
    </div>`;
  }

  /** The first moves are faded where they are those of the line `above`. */
  private link(line: { uci: string[]; san: string[] }, sequel: string[] = [], above: string[] = []): TemplateResult {
    const shared = Math.max(
      line.uci.findIndex((uci, ply) => uci !== above[ply]),
      0,
    );
    const texts = numbered(INITIAL_FEN, line.san).map((text) => this.i18n.move(text));
    const show = (): void => {
      this.moves = [...line.uci, ...sequel];
      this.ply = line.uci.length;
      scrollToBoard(this.renderRoot);
    };
    return html`<button class="link" @click=${show}>
      <span class="muted">${texts.slice(0, shared).join(" ")}</span> ${texts.slice(shared).join(" ")}
    </button>`;
  }

  private likelyLines(): TemplateResult {
    const { t, i18n } = this;
    const { lines, games, opponent_games } = this.preparation;
    const row = (line: Api["PreparedLine"], index: number): unknown[] => {
      const end = line.preparation_ends_at;
      const prepared = end === null ? t("prepare.prepared") : t("prepare.endsAt", { move: Math.ceil(end / 2) });
      return [
        html`${this.link(line, [], lines[index - 1]?.uci)}
          <p class="muted small">${[line.opening, prepared].filter(Boolean).join(" · ")}</p>`,
        i18n.percent(100 * line.probability),
        line.opponent_games > 0 ? results(i18n, line.opponent_results) : "–",
      ];
    };
    return card(
      t("prepare.lines"),
      html`<p class="muted small">${t("prepare.basis", { games, opponent_games })}</p>
        ${table(t("prepare.lines"), [t("moves.title"), t("prepare.chance"), t("prepare.theirResults")], lines.map(row))}`,
    );
  }

  private weakSpots(): Template {
    const { t } = this;
    const rows = this.preparation.weak_spots.map((spot) => [this.link(spot.line), results(this.i18n, spot.results)]);
    return rows.length > 0
      ? card(t("prepare.weakSpots"), table(t("prepare.weakSpots"), [t("moves.title"), t("prepare.theirResults")], rows))
      : nothing;
  }

  private errors(): Template {
    const { t, i18n } = this;
    const row = ({ line, move, refutation, games, probability }: Api["OpponentError"]): unknown[] => {
      const mistake = { uci: [...line.uci, move.uci], san: [...line.san, `${move.san}?`] };
      const after = playMoves(INITIAL_FEN, mistake.uci).at(-1)?.fen ?? INITIAL_FEN;
      const answer =
        refutation && t("prepare.answer", { line: i18n.line(after, refutation.san.slice(0, REFUTATION_PLIES)) });
      return [
        html`${this.link(mistake, refutation?.uci)}
          <p class="muted small">${answer}</p>`,
        games,
        i18n.percent(100 * probability),
      ];
    };
    const rows = this.preparation.errors.map(row);
    const head = [t("moves.title"), t("figure.times"), t("prepare.chance")];
    return rows.length > 0 ? card(t("prepare.errors"), table(t("prepare.errors"), head, rows)) : nothing;
  }

  private readonly step = (plies: number): void => {
    this.ply = clampPly(this.ply + plies, this.moves.length);
  };
}
