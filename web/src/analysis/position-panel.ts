import { property } from "lit/decorators.js";
import { INITIAL_FEN, type Step, joinMoves } from "../chess/rules";
import type { Api } from "../client";
import { sleep } from "../sleep";
import { Component, stylesWith } from "../ui/component";
import type { LinePlayer } from "../ui/line-player";
import lineStyles from "../ui/line-player.css?inline";
import ownStyles from "./analysis.css?inline";

/** A position that is only stepped through is not asked about. */
const DEBOUNCE_MS = 150;

export function debounce(signal: AbortSignal): Promise<void> {
  return sleep(DEBOUNCE_MS, signal);
}

/** With its moves, which count for repetitions and sharpen the model of people. */
export function positionRequest(start: string, steps: Step[], chess960: boolean): Api["PositionRequest"] {
  return { fen: start, chess960: chess960 || undefined, moves: steps.map(({ uci }) => uci) };
}

/** The base of the panels that ask the server about the position on the board. */
export abstract class PositionPanel extends Component {
  static override styles = stylesWith(lineStyles, ownStyles);

  @property() start = INITIAL_FEN;
  @property({ attribute: false }) steps: Step[] = [];
  @property({ type: Boolean }) chess960 = false;
  @property({ type: Number }) rating = 0;
  /** The board's player of lines. A change of its state is no change of property, so it always causes an update. */
  @property({ attribute: false, hasChanged: () => true }) lines!: LinePlayer;

  protected get args(): unknown[] {
    return [this.start, joinMoves(this.steps), this.chess960, this.rating];
  }
}
