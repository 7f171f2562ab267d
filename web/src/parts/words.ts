import type { Api } from "../api";

export function score(value: Api["Score"] | null): string {
  if (!value) return "#";
  return "mate" in value ? `#${value.mate}` : (value.cp > 0 ? "+" : "") + (value.cp / 100).toFixed(2);
}

export function percent(share: number): string {
  return share > 0 && share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`;
}

/** `back_rank_mate` as "Back rank mate". */
export function title(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function sideToMove(fen: string): Api["Side"] {
  return fen.split(" ")[1] === "b" ? "black" : "white";
}

/** Moves with their numbers, from the position `fen`. */
export function numbered(fen: string, moves: string[]): string {
  const first = 2 * Number(fen.split(" ")[5] ?? 1) + (sideToMove(fen) === "black" ? 1 : 0);
  const prefix = (ply: number): string => (ply % 2 === 0 ? `${ply / 2}. ` : ply === first ? `${(ply - 1) / 2}… ` : "");
  return moves.map((san, index) => prefix(first + index) + san).join(" ");
}

export function status(position: Api["Status"] & { fen: string }): string {
  if (position.winner) return `Checkmate: ${title(position.winner)} wins.`;
  if (position.outcome) return `Draw: ${title(position.outcome).toLowerCase()}.`;
  return `${title(sideToMove(position.fen))} to move.${position.can_claim_draw ? " A draw can be claimed." : ""}`;
}
