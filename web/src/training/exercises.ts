import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer, answerOrNull } from "../client";
import type { Template } from "../ui/component";
import { KibitzElement } from "../ui/public-element";
import { Query } from "../ui/tasks";
import type { Drill } from "./drill";
import { parseFilter } from "./filter";
import { TrainingSession } from "./session";
import "./trainer";

const SESSION_SIZE = 20;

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
  /** Any of the API's filters as a query, such as a priority's `exercises_query`. */
  @property() filter: string | null = null;

  private readonly session: Query<TrainingSession> = new Query(
    this,
    () => [this.player, this.kind, this.motif, this.topic, this.filter],
    async (signal) => (this.player ? this.loadSession(this.player, signal) : undefined),
  );

  private async loadSession(id: string, signal: AbortSignal): Promise<TrainingSession> {
    const { client, kind, motif, topic: theme } = this;
    const filters = { ...(kind && { kind }), ...(motif && { motif }), ...(theme && { theme }) };
    const query = { ...parseFilter(this.filter), ...filters, due: true, limit: SESSION_SIZE };
    const { exercises: due } = await answer(
      client.GET("/v1/players/{id}/exercises", { params: { path: { id }, query }, signal }),
    );
    // An unfinished session keeps the exercises that it has done, though they are no longer due.
    const read = async (exercise: Drill["id"]): Promise<Api["Exercise"] | null> =>
      due.find(({ id }) => id === exercise) ??
      answerOrNull(
        client.GET("/v1/players/{id}/exercises/{exercise}", {
          params: { path: { id, exercise: `${exercise}` } },
          signal,
        }),
      );
    const key = JSON.stringify([id, query]);
    const kept = (await Promise.all(TrainingSession.savedIds(key)?.map(read) ?? [])).filter(
      (exercise) => exercise !== null,
    );
    return new TrainingSession(
      key,
      (kept.length > 0 ? kept : due).map((exercise) => this.drill(id, exercise)),
    );
  }

  private drill(player: string, { id, fen, chess960, prompt, note, played }: Api["Exercise"]): Drill {
    const params = { path: { id: player, exercise: id } };
    const judge: Drill["judge"] = (body, signal) =>
      answer(this.client.POST("/v1/players/{id}/exercises/{exercise}/attempts", { params, body, signal }));
    return { id, fen, chess960, prompt, note, played: played?.uci, judge };
  }

  override render(): Template {
    return this.session.render((session) => {
      if (session.drills.length === 0) return html`<p class="card" role="status">${this.t("homework.none")}</p>`;
      return html`<kibitz-trainer
        .session=${session}
        .first=${this.exercise}
        .againLabel=${this.t("homework.more")}
        @open=${({ detail: exercise }: CustomEvent<string | null>) => this.change({ exercise })}
        @again=${() => this.session.retry()}
      ></kibitz-trainer>`;
    });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "kibitz-exercises": KibitzExercises;
  }
}
