import { type TemplateResult, html, svg } from "lit";
import type { Api } from "../client";

/** White's winning chances through a game, with a dot on each mistake and a line at `current`. */
export function graph(
  label: string,
  moves: Api["ReviewedMove"][],
  current: number,
  pick: (ply: number) => void,
): TemplateResult {
  const x = (ply: number): number => (100 * ply) / Math.max(moves.length, 1);
  const y = (winPercent: number): number => 92 - 0.84 * winPercent;
  const point = (move: Api["ReviewedMove"]): string => `${x(move.ply)} ${y(move.win_percent)}`;
  const outline = moves.map((move) => `L${point(move)}`).join("");
  const faults = moves.filter((move) => move.label === "mistake" || move.label === "blunder");
  const clicked = (event: MouseEvent): void => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    pick(Math.round(((event.clientX - left) / width) * moves.length));
  };
  // A dot is a stroke of no length, which stays round when the graph is stretched.
  return html`<svg
    class="graph"
    viewBox="0 0 100 100"
    preserveAspectRatio="none"
    role="img"
    aria-label=${label}
    @click=${clicked}
  >
    <path class="area" d="M0 100V${y(moves[0]?.best.win_percent ?? 50)}${outline}V100z" />
    <path class="level" d="M0 50H100" />
    <path class="cursor" d="M${x(current)} 0V100" />
    ${faults.map((move) => svg`<path class="ring" d="M${point(move)}h0" /><path class="dot ${move.label}" d="M${point(move)}h0" />`)}
  </svg>`;
}
