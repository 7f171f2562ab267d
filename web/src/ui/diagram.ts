import pieceStyles from "@lichess-org/chessground/assets/chessground.cburnett.css?inline";
import { squareFile, squareRank } from "chessops/util";
import { LitElement, type TemplateResult, css, html, unsafeCSS } from "lit";
import { customElement, property } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { INITIAL_FEN, readPosition, sideToMove } from "../chess/rules";

/** A thumbnail of a position, from the side that is to move. */
@customElement("kibitz-diagram")
export class Diagram extends LitElement {
  static override styles = [
    unsafeCSS(pieceStyles),
    css`
      div {
        display: grid;
        grid-template: repeat(8, 12px) / repeat(8, 12px);
        border-radius: 3px;
        background: repeating-conic-gradient(var(--dark-square) 0 25%, var(--light-square) 0 50%) 0 0 / 25% 25%;
        direction: ltr;
      }
      piece {
        background-size: cover;
      }
    `,
  ];

  @property() fen = INITIAL_FEN;

  override render(): TemplateResult {
    const isFlipped = sideToMove(this.fen) === "black";
    const pieces = Array.from(readPosition(this.fen)?.board ?? [], ([square, { role, color }]) => {
      const seen = isFlipped ? 63 - square : square;
      return html`<piece
        class="${role} ${color}"
        style=${styleMap({ gridArea: `${8 - squareRank(seen)} / ${squareFile(seen) + 1}` })}
      ></piece>`;
    });
    return html`<div class="cg-wrap">${pieces}</div>`;
  }
}

/** A table's first cell: a position beside the words about it. */
export function withDiagram(fen: string, content: unknown): TemplateResult {
  return html`<div class="with-diagram">
    <kibitz-diagram .fen=${fen}></kibitz-diagram>
    <div>${content}</div>
  </div>`;
}
