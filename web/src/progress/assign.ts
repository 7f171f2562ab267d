import { type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { INITIAL_FEN, type Step, playMoves, sideToMove } from "../chess/rules";
import { type Api, answer } from "../client";
import "../ui/board";
import { Component, type Template } from "../ui/component";
import { readForm } from "../ui/forms";
import "../ui/position-form";
import type { Setup } from "../ui/position-source";
import { Mutation } from "../ui/tasks";
import { card, warnings } from "../ui/widgets";

/** Sets an exercise for a player or for a whole group. Moves made on its board are the solution. */
@customElement("kibitz-assign")
export class Assign extends Component {
  @property({ attribute: false }) target!: { player: string } | { group: string };
  /** The position to start with. The user may set up another. */
  @property() fen: string | null = null;

  @state() private chess960 = false;
  @state() private solution: Step[] = [];
  @state() private assigned?: Api["Assignment"];
  @query("#details") private form!: HTMLFormElement;
  private readonly assigning = new Mutation(this);

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("fen")) this.solution = [];
  }

  override render(): TemplateResult {
    const { t, fen, solution } = this;
    const last = solution.at(-1);
    return html`<div class="board-layout">
      <kibitz-board
        .boardState=${{ fen: last?.fen ?? fen ?? INITIAL_FEN, lastMove: last?.uci }}
        .orientation=${sideToMove(fen ?? INITIAL_FEN)}
        .chess960=${this.chess960}
        input=${fen ? "open" : "waiting"}
        @move=${({ detail }: CustomEvent<Step>) => (this.solution = [...solution, detail])}
      ></kibitz-board>
      <div class="stack">
        ${this.confirmation()}
        ${card(t("assign.title"), html`<kibitz-position-form @setup=${this.setUp}></kibitz-position-form>`)}
        ${fen ? this.details(fen) : nothing}
      </div>
    </div>`;
  }

  private details(fen: string): TemplateResult {
    const { t, solution } = this;
    const submit = (event: SubmitEvent): void => {
      event.preventDefault();
      this.assigning.run((signal) => this.assign(signal));
    };
    return html`<form id="details" class="card" @submit=${submit}>
      <h2>${t(`toMove.${sideToMove(fen)}`)}</h2>
      <div class="row spread">
        ${
          solution.length > 0
            ? html`<p>
                  ${t("assign.solution", {
                    line: this.i18n.line(
                      fen,
                      solution.map(({ san }) => san),
                    ),
                  })}
                </p>
                <button type="button" @click=${() => (this.solution = solution.slice(0, -1))}>
                  ${t("play.undo")}
                </button>`
            : html`<p class="muted">${t("assign.help")}</p>`
        }
      </div>
      <label><span>${t("assign.note")}</span><textarea name="note" rows="2" maxlength="2000"></textarea></label>
      <div class="row fields">
        <label><span>${t("assign.due")}</span><input name="due" type="date" max="9999-12-31" /></label>
        <button class="primary">${t("assign.submit")}</button>
      </div>
      ${this.assigning.renderError()}
    </form>`;
  }

  private confirmation(): Template {
    if (!this.assigned) return nothing;
    const { fen, solution, players, warnings: notes } = this.assigned;
    const line = this.i18n.line(
      fen,
      solution.map(({ san }) => san),
    );
    return html`<p class="notice success" role="status">
        ${this.t("assign.done", { players: players.join(", ") })} ${this.t("assign.solution", { line })}
      </p>
      ${warnings(notes)}`;
  }

  /** A game sets the position at its end. */
  private readonly setUp = ({ detail: { fen, chess960, moves } }: CustomEvent<Setup>): void => {
    const end =
      playMoves(
        fen,
        moves.map(({ uci }) => uci),
        chess960,
      ).at(-1)?.fen ?? fen;
    Object.assign(this, { fen: end, chess960, assigned: undefined });
  };

  /** It reads the form afresh, so that a retry sends what the screen shows. */
  private async assign(signal: AbortSignal): Promise<void> {
    const { target, client } = this;
    const { note, due } = readForm(this.form);
    const body = {
      fen: this.fen,
      chess960: this.chess960 || undefined,
      solution: this.solution.length > 0 ? this.solution.map(({ san }) => san) : undefined,
      note: note || undefined,
      due_at: due ? new Date(`${due}T00:00`).toISOString() : undefined,
    };
    this.assigned = await answer(
      "player" in target
        ? client.POST("/v1/players/{id}/exercises", { params: { path: { id: target.player } }, body, signal })
        : client.POST("/v1/groups/{group}/exercises", { params: { path: target }, body, signal }),
    );
    this.fen = null;
  }
}
