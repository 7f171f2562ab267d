import type { Api } from "../api";

const HEIGHT = 100;
const WIDTH = 600;

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** White's winning chances through a game, with a dot on each mistake and a line at `current`. */
export function graph(moves: Api["ReviewedMove"][], current: number, onPick: (ply: number) => void): SVGElement {
  const x = (ply: number): number => (WIDTH * ply) / Math.max(moves.length, 1);
  const y = (winPercent: number): number => HEIGHT * (0.96 - (0.92 * winPercent) / 100);
  const outline = moves.map((move) => `L${x(move.ply)} ${y(move.win_percent)}`).join("");
  const faults = moves.filter((move) => move.label === "mistake" || move.label === "blunder");
  const chart = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "graph", role: "img", "aria-label": "Evaluation graph" });
  chart.append(
    shape("path", { class: "area", d: `M0 ${HEIGHT}V${y(moves[0]?.best.win_percent ?? 50)}${outline}V${HEIGHT}z` }),
    shape("path", { class: "level", d: `M0 ${y(50)}H${WIDTH}` }),
    shape("path", { class: "cursor", d: `M${x(current)} 0V${HEIGHT}` }),
    ...faults.map((move) => shape("circle", { class: move.label, cx: x(move.ply), cy: y(move.win_percent), r: 4 })),
  );
  chart.addEventListener("click", (event) => {
    const { left, width } = chart.getBoundingClientRect();
    onPick(Math.round(((event.clientX - left) / width) * moves.length));
  });
  return chart;
}
