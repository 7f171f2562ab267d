import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { KibitzElement } from "../parts/element";
import { Load, type View } from "../parts/requests";
import type { Drill } from "./drill";
import "./trainer";

const SITTING = 20;

/** A player's homework: the exercises that are due, judged and scheduled by the server. */
@customElement("kibitz-exercises")
export class KibitzExercises extends KibitzElement {
  /** The player's id. */
  @property() player: string | null = null;
  /** The id of the exercise to start with, if it is still due. */
  @property() exercise: string | null = null;
  @property() kind: Api["ExerciseKind"] | null = null;
  @property() motif: Api["Motif"] | null = null;
  /** The API's `theme`, under another name because `theme` is the colours. */
  @property() topic: Api["Theme"] | null = null;

  private readonly drills: Load<Drill[]> = new Load(
    this,
    () => [this.player, this.kind, this.motif, this.topic],
    async (signal) => {
      const { player: id, kind, motif, topic } = this;
      if (!id) return undefined;
      const query = {
        due: true,
        limit: SITTING,
        kind: kind ?? undefined,
        motif: motif ?? undefined,
        theme: topic ?? undefined,
      };
      const { exercises } = await answer(
        this.client.GET("/v1/players/{id}/exercises", { params: { path: { id }, query }, signal }),
      );
      return exercises.map((exercise) => this.drill(id, exercise));
    },
  );

  private drill(player: string, { id, fen, chess960, prompt, played }: Api["Exercise"]): Drill {
    const params = { path: { id: player, exercise: id } };
    const judge: Drill["judge"] = (body, signal) =>
      answer(this.client.POST("/v1/players/{id}/exercises/{exercise}/attempts", { params, body, signal }));
    return { id, fen, chess960, prompt, played: played.uci, judge };
  }

  override render(): View {
    return this.drills.render((drills) => {
      if (drills.length === 0) return html`<p class="card" role="status">${this.say("homework.none")}</p>`;
      return html`<kibitz-trainer
        .context=${this.context}
        .drills=${drills}
        .first=${this.exercise}
        @open=${({ detail: exercise }: CustomEvent<string | null>) => this.change({ exercise })}
      >
        <div slot="end" class="row">
          <button @click=${() => this.drills.retry()}>${this.say("homework.more")}</button>
        </div>
      </kibitz-trainer>`;
    });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-exercises": KibitzExercises;
  }
}
