import { property } from "lit/decorators.js";
import { sideToMove } from "../chess/rules";
import type { Api } from "../client";
import { Part } from "../parts/part";

/** Which of a player's games count. */
export interface Filters {
  from?: string;
  to?: string;
  speed?: Api["Speed"];
}

/** The base of the views of one player. Each tells `state` with what should open or change. */
export abstract class PlayerView extends Part {
  @property() player = "";
  @property({ attribute: false }) filters: Filters = {};

  /** What the view's requests depend on. */
  protected get selection(): unknown[] {
    return [this.player, JSON.stringify(this.filters)];
  }

  protected get path(): { id: string } {
    return { id: this.player };
  }

  /** Opens a game of the history at `ply`, which was played from `fen`. */
  protected openPosition(game: string | undefined, ply: number, fen: string): void {
    this.tell("state", { game, ply, side: sideToMove(fen) });
  }
}
