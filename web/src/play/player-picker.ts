import { type TemplateResult, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { SIDES, type Side, otherSide } from "../chess/rules";
import { answer } from "../client";
import { Component } from "../ui/component";
import { type Option, segmented, select } from "../ui/forms";
import { Query } from "../ui/tasks";
import { DEFAULT_COMPUTER, PERSON, type Players, humanSides, playerName } from "./players";

const RATINGS = ["800", "1000", "1200", "1400", "1600", "1800", "2000", "2200", "2400"];

/** The choice of who plays each side. It emits `pick` with both. */
@customElement("kibitz-player-picker")
export class PlayerPicker extends Component {
  @property({ attribute: false }) players!: Players;

  private readonly models: Query<string[]> = new Query(
    this,
    () => [],
    async (signal) => {
      const { models } = await answer(this.client.GET("/v1/models", { signal }));
      return models.filter(({ abilities }) => abilities.includes("analyze")).map(({ name }) => name);
    },
  );

  override render(): TemplateResult {
    const { t, players } = this;
    const offered = new Set([PERSON, ...RATINGS, ...(this.models.data ?? []), players.white, players.black]);
    const options = [...offered].map((player): Option<string> => [player, playerName(this.i18n, player)]);
    const sides = SIDES.map((side): Option<Side> => [side, t(`play.as.${side}`)]);
    const [own = null, second] = humanSides(players);
    const takeSide = (side: Side): void => {
      const computer = [players[otherSide(side)], players[side]].find((player) => player !== PERSON);
      this.emit("pick", { [side]: PERSON, [otherSide(side)]: computer ?? DEFAULT_COMPUTER });
    };
    return html`<div class="stack">
      ${segmented(t("play.yourSide"), sides, second ? null : own, takeSide)}
      <div class="row fields">
        ${SIDES.map((side) => select(t(`side.${side}`), options, players[side], (player) => this.emit("pick", { ...players, [side]: player })))}
      </div>
      ${this.models.renderError()}
    </div>`;
  }
}
