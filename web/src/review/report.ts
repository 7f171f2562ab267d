import { type TemplateResult, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { sideToMove } from "../chess/rules";
import { type Api, answer } from "../client";
import { Part } from "../parts/part";
import { Load } from "../parts/requests";
import { type Choice, select, warnings } from "../parts/widgets";
import { findings } from "./findings";

/** One player's strengths and weaknesses over a review. It tells `state` with a player or a position to open. */
@customElement("kibitz-report")
export class Report extends Part {
  @property({ attribute: false }) review!: Api["Review"];
  @property() name: string | null = null;

  private readonly report: Load<Api["Report"]> = new Load(
    this,
    () => [this.review.id, this.review.status, this.player],
    async (signal) => {
      if (!this.player) return undefined;
      return answer(
        this.client.POST("/v1/reports", {
          body: { reviews: [this.review.id], names: spellings(this.player, this.review) },
          signal,
        }),
      );
    },
  );

  private get player(): string | undefined {
    return this.name ?? this.review.players[0]?.name;
  }

  override render(): TemplateResult {
    if (!this.player) return html`<p class="notice">${this.say("report.noNames")}</p>`;
    const players = this.review.players.map(({ name, games }): Choice<string> => [name, `${name} (${games})`]);
    const open = ({ game, ply, fen }: Api["ExamplePosition"]): void =>
      this.tell("state", { game, ply, side: sideToMove(fen) });
    return html`<div class="stack">
      <div class="card">
        ${select(this.say("report.player"), players, this.player, (name) => this.tell("state", { name }))}
      </div>
      ${this.report.render((report) => html`${warnings(report.warnings)}${findings(this.words, report, open)}`)}
    </div>`;
  }
}

/** A review's list of players may have a long name cut short, and a report needs it whole, as the games' tags have it. */
function spellings(name: string, { games }: Api["Review"]): string[] {
  if (!name.endsWith("…")) return [name];
  const tagged = games.flatMap((game) => ("tags" in game ? [game.tags.White ?? "", game.tags.Black ?? ""] : []));
  return [...new Set([name, ...tagged.filter((whole) => whole.startsWith(name.slice(0, -1)))])];
}
