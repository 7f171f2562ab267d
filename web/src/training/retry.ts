import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Side } from "../chess/rules";
import { type Api, answer } from "../client";
import { Part } from "../parts/part";
import { Load } from "../parts/requests";
import { type Choice, switcher } from "../parts/widgets";
import type { Drill } from "./drill";
import { mistakeDrill, mistakesOf } from "./mistakes";
import "./trainer";

/** One side's mistakes in a game, to try again. It tells `state` with the side, and the ply of the open mistake. */
@customElement("kibitz-retry")
export class Retry extends Part {
  @property({ attribute: false }) game!: Api["ReviewedGame"];
  @property({ attribute: false }) names!: Record<Side, string>;
  @property() review: string | null = null;
  @property() side?: Side;
  @property({ type: Number }) ply: number | null = null;

  private readonly drills: Load<Drill[]> = new Load(
    this,
    () => [this.game, this.side],
    async (signal) => {
      const { context, game, side } = this;
      if (!side) return undefined;
      const puzzles = await this.puzzles(signal);
      return mistakesOf(game, side).map((move) =>
        mistakeDrill(
          context,
          game,
          move,
          puzzles.find(({ ply }) => ply === move.ply),
        ),
      );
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
    const { say } = this;
    const sides = (["white", "black"] as const).map((side): Choice<Side> => [
      side,
      `${this.names[side]} (${mistakesOf(this.game, side).length})`,
    ]);
    const choice = html`<div class="card">
      <div class="row spread">
        <h2>${say("retry.whose")}</h2>
        ${switcher(say("retry.whose"), sides, this.side ?? null, (side) => this.tell("state", { side, ply: null }))}
      </div>
    </div>`;
    const hasDrills = Boolean(this.drills.value?.length);
    return html`<div class="stack">
      ${hasDrills ? nothing : choice}
      ${this.drills.render((drills) =>
        hasDrills
          ? html`<kibitz-trainer
              .context=${this.context}
              .drills=${drills}
              .first=${this.ply}
              @open=${({ detail: ply }: CustomEvent<number>) => this.tell("state", { ply })}
              >${choice}</kibitz-trainer
            >`
          : html`<p class="card">${say("retry.none")}</p>`,
      )}
    </div>`;
  }
}
