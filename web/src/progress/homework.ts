import { type TemplateResult, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type Api, answer } from "../client";
import { type ExerciseQuery, parseFilter } from "../training/filter";
import type { Template } from "../ui/component";
import { removeButton } from "../ui/confirm";
import { withDiagram } from "../ui/diagram";
import { download } from "../ui/download";
import { withQuery } from "../ui/href";
import { PAGE_SIZE, table } from "../ui/table";
import { Mutation, Query } from "../ui/tasks";
import { card, iconButton } from "../ui/widgets";
import { PlayerView } from "./view";

/** What one Lichess study holds, and so one download. */
const STUDY_CHAPTERS = 64;

/** A player's exercises, those that are due first. Each opens the game that it comes from. */
@customElement("kibitz-homework")
export class Homework extends PlayerView {
  @property() filter: string | null = null;
  @property() exercisesHref: string | null = null;
  @property() analysisHref: string | null = null;

  private readonly downloading = new Mutation(this);
  private readonly removing = new Mutation(this, { canRetry: false });
  private readonly page: Query<Api["ExerciseList"] & { due: number }> = new Query(
    this,
    () => [this.player, this.offset, this.filter],
    async (signal) => {
      const list = (query: ExerciseQuery): Promise<Api["ExerciseList"]> =>
        answer(this.client.GET("/v1/players/{id}/exercises", { params: this.params(query), signal }));
      const [page, due] = await Promise.all([
        list({ offset: this.offset, limit: PAGE_SIZE }),
        list({ due: true, limit: 1 }),
      ]);
      return { ...page, due: due.total };
    },
  );

  private params(query: ExerciseQuery): { path: { id: string }; query: ExerciseQuery } {
    return { path: this.path, query: { ...parseFilter(this.filter), ...query } };
  }

  override render(): Template {
    const { t } = this;
    const head = [
      t("homework.exercise"),
      t("figure.rating"),
      t("homework.attempts"),
      t("homework.when"),
      ...(this.manage ? [""] : []),
    ];
    return html`<div class="stack">
      ${this.filterNotice()} ${this.downloading.renderError()} ${this.removing.renderError()}
      ${this.page.render(({ exercises, total, due, next_offset }) =>
        card(
          t("homework.count", { total }),
          html`${due > 0 ? this.downloadButtons(due) : html`<p class="muted">${t("homework.none")}</p>`}
          ${
            total > 0
              ? table(
                  t("progress.homework"),
                  head,
                  exercises.map((exercise) => this.row(exercise)),
                )
              : nothing
          }
          ${this.pager(next_offset)}`,
          this.mainButtons(due),
        ),
      )}
    </div>`;
  }

  private filterNotice(): Template {
    if (!this.filter) return nothing;
    const { t } = this;
    const { kind, motif, theme, diagnosis } = parseFilter(this.filter);
    const names = [
      kind && t(`exercise.${kind}`),
      motif && t(`motif.${motif}`),
      theme && t(`theme.${theme}`),
      diagnosis && t(`diagnosis.${diagnosis}`),
    ];
    return html`<div class="notice success">
      <p>${t("homework.only", { topic: names.filter(Boolean).join(", ") })}</p>
      ${iconButton("close", t("homework.showAll"), () => this.change({ filter: null, offset: null }))}
    </div>`;
  }

  private mainButtons(due: number): TemplateResult {
    const { t, exercisesHref, filter } = this;
    return html`<div class="row toolbar">
      ${exercisesHref && due > 0 ? html`<a class="button" href=${withQuery(exercisesHref, { filter })}>${t("homework.solve", { due })}</a>` : nothing}
      ${this.manage ? html`<button class="primary" @click=${() => this.change({ view: "assign", fen: null })}>${t("assign.title")}</button>` : nothing}
    </div>`;
  }

  private downloadButtons(due: number): TemplateResult {
    const { t } = this;
    const parts = Math.ceil(due / STUDY_CHAPTERS);
    const button = (part: number): TemplateResult => {
      const offset = part * STUDY_CHAPTERS;
      const range = `${offset + 1}–${Math.min(offset + STUDY_CHAPTERS, due)}`;
      const params = this.params({ due: true, offset, limit: STUDY_CHAPTERS });
      const save = (signal: AbortSignal): Promise<void> =>
        download(
          `exercises-${offset + 1}.pgn`,
          this.client.GET("/v1/players/{id}/exercises/pgn", { params, parseAs: "blob", signal }),
        );
      return html`<button class="link" @click=${() => this.downloading.run(save)}>
        ${parts > 1 ? range : t("homework.download")}
      </button>`;
    };
    return html`<div class="row small">
      ${parts > 1 ? html`<span class="muted">${t("homework.downloadParts", { size: STUDY_CHAPTERS })}</span>` : nothing}
      ${Array.from({ length: parts }, (_, part) => button(part))}
    </div>`;
  }

  private row(exercise: Api["Exercise"]): unknown[] {
    const { t, i18n, analysisHref } = this;
    const { id, game, ply, fen, side, chess960, played, kind, motifs, theme, note, due_at } = exercise;
    const topics = motifs.length > 0 ? motifs.map((motif) => t(`motif.${motif}`)) : theme ? [t(`theme.${theme}`)] : [];
    const name = played ? i18n.line(fen, [played.san]) : (note ?? t(`toMove.${side}`));
    const position = analysisHref
      ? html`<a class="link" href=${withQuery(analysisHref, { fen, side, chess960 })}>${name}</a>`
      : name;
    const remove = async (signal: AbortSignal): Promise<void> => {
      await answer(
        this.client.DELETE("/v1/players/{id}/exercises/{exercise}", {
          params: { path: { ...this.path, exercise: id } },
          signal,
        }),
      );
      this.page.refetch();
    };

    return [
      withDiagram(
        fen,
        html`${game && ply ? html`<button class="link" @click=${() => this.openPosition(game, ply, fen)}>${name}</button>` : position}
          <p class="muted small">${[t(`exercise.${kind}`), ...topics].join(" · ")}</p>`,
      ),
      exercise.rating,
      exercise.attempts,
      Date.parse(due_at) <= Date.now()
        ? html`<span class="badge mistake">${t("homework.now")}</span>`
        : i18n.moment(due_at),
      ...(this.manage
        ? [removeButton(this.i18n, name, t("homework.removeQuestion"), () => this.removing.run(remove))]
        : []),
    ];
  }
}
