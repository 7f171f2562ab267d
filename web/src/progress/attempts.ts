import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { moveNumber } from "../chess/notation";
import { sideToMove } from "../chess/rules";
import { type Api, answer } from "../client";
import type { Template } from "../ui/component";
import { withDiagram } from "../ui/diagram";
import { withQuery } from "../ui/href";
import { PAGE_SIZE, table } from "../ui/table";
import { Query } from "../ui/tasks";
import { card } from "../ui/widgets";
import { PlayerView } from "./view";

/** Every attempt at homework, newest first. */
@customElement("kibitz-attempts")
export class Attempts extends PlayerView {
  @property() analysisHref: string | null = null;

  private readonly page: Query<Api["AttemptList"]> = new Query(
    this,
    () => [this.player, this.offset],
    (signal) => {
      const params = { path: this.path, query: { offset: this.offset, limit: PAGE_SIZE } };
      return answer(this.client.GET("/v1/players/{id}/attempts", { params, signal }));
    },
  );

  override render(): Template {
    const { t, i18n, analysisHref } = this;
    const row = ({ fen, moves, at, result, gave_up, hints }: Api["PastAttempt"]): unknown[] => {
      const side = sideToMove(fen);
      const text =
        moves.length > 0
          ? `${moveNumber(fen)} ${moves.map(({ san }) => i18n.move(san)).join(", ")}`
          : t(`toMove.${side}`);
      const href = analysisHref && withQuery(analysisHref, { fen, side, moves: moves[0]?.san ?? null });
      return [
        withDiagram(fen, href ? html`<a class="link" href=${href}>${text}</a>` : text),
        html`<span class="badge ${result}">${t(gave_up ? "attempts.gaveUp" : `attempts.${result}`)}</span>`,
        hints,
        i18n.moment(at),
      ];
    };
    const head = [t("moves.title"), t("list.result"), t("attempts.hints"), t("attempts.when")];
    return this.page.render(({ attempts, total, next_offset }) =>
      total === 0
        ? html`<p class="card">${t("attempts.none")}</p>`
        : card(
            t("attempts.count", { total }),
            html`${table(t("progress.attempts"), head, attempts.map(row))}${this.pager(next_offset)}`,
          ),
    );
  }
}
