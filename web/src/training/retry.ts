import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { SIDES, type Side, joinMoves } from "../chess/rules";
import { type Api, answer } from "../client";
import { Component } from "../ui/component";
import { type Option, segmented } from "../ui/forms";
import { Query } from "../ui/tasks";
import { card } from "../ui/widgets";
import { mistakeDrill, mistakesOf } from "./mistakes";
import { TrainingSession } from "./session";
import "./trainer";

/** One side's mistakes in a game, to try again. */
@customElement("kibitz-retry")
export class Retry extends Component {
  @property({ attribute: false }) game!: Api["ReviewedGame"];
  @property({ attribute: false }) names!: Record<Side, string>;
  /** The id of the review that holds the game, if it may be read. */
  @property() review: string | null = null;
  @property() side?: Side;
  /** The ply of the open mistake. */
  @property({ type: Number }) ply: number | null = null;

  private readonly session: Query<TrainingSession> = new Query(
    this,
    () => [this.game, this.side],
    async (signal) => {
      const { context, game, side } = this;
      if (!side) return undefined;
      const puzzles = await this.puzzles(signal);
      const drills = mistakesOf(game, side).map((move) =>
        mistakeDrill(
          context,
          game,
          move,
          puzzles.find(({ ply }) => ply === move.ply),
        ),
      );
      return new TrainingSession(JSON.stringify([this.review, game.index, side, joinMoves(game.moves)]), drills);
    },
  );

  private async puzzles(signal: AbortSignal): Promise<Api["Puzzle"][]> {
    if (!this.review) return [];
    const { puzzles } = await answer(
      this.client.GET("/v1/reviews/{id}/puzzles", { params: { path: { id: this.review } }, signal }),
    );
    return puzzles.filter(({ game }) => game === this.game.index);
  }

  override render(): TemplateResult {
    const { t } = this;
    const sides = SIDES.map((side): Option<Side> => [
      side,
      `${this.names[side]} (${mistakesOf(this.game, side).length})`,
    ]);
    const choice = card(
      t("retry.whose"),
      nothing,
      segmented(t("retry.whose"), sides, this.side ?? null, (side) => this.change({ side, ply: null })),
    );
    const hasDrills = Boolean(this.session.data?.drills.length);
    return html`<div class="stack">
      ${hasDrills ? nothing : choice}
      ${this.session.render((session) =>
        hasDrills
          ? html`<kibitz-trainer
              .session=${session}
              .first=${this.ply}
              .againLabel=${t("train.restart")}
              @open=${({ detail: ply }: CustomEvent<number | null>) => this.change({ ply })}
              @again=${() => this.session.retry()}
              >${choice}</kibitz-trainer
            >`
          : html`<p class="card">${t("retry.none")}</p>`,
      )}
    </div>`;
  }
}
