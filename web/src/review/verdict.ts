// What a review says of one move, on the board and in words.
import { type TemplateResult, html, nothing } from "lit";
import { isFault, score } from "../chess/notation";
import type { Api } from "../client";
import type { Words } from "../language/words";
import type { Mark, Scene } from "../parts/board";
import { type LinePlayer, SHOWN_PLIES, makeLine, reasonLine } from "../parts/lines";
import type { View } from "../parts/requests";

type Move = Api["ReviewedMove"];

const SHOWN_ALTERNATIVES = 6;

/** The engine's move, where the played one deserves a comparison with it. */
function betterMove(move: Move): string | undefined {
  const [best] = move.best.uci;
  return (isFault(move) || move.flags.length > 0) && best !== move.uci ? best : undefined;
}

/** A mistake is shown in the position before it, where both its arrow and the better move's make sense. */
export function moveScene(move: Move): Scene {
  const better = betterMove(move);
  if (!better) return { fen: move.fen, lastMove: move.uci };
  const marks: Mark[] = [
    { squares: move.uci, brush: "red" },
    { squares: better, brush: "green" },
  ];
  return { fen: move.fen_before, marks };
}

export function verdict(words: Words, lines: LinePlayer, move: Move, chess960: boolean): TemplateResult {
  const { say } = words;
  const { fen_before: start, best, idea, refutation, variations = [] } = move;
  const better = betterMove(move);
  const reason = (reason: Api["Reason"]): View =>
    lines.renderReason(reason, reasonLine(reason, start, move.uci, chess960));
  const line = (title: string, moves: string[]): View =>
    html`<div>
      <h3>${title}</h3>
      ${lines.render(makeLine(title, start, moves, chess960))}
    </div>`;
  const isAnswered = move.reasons.some(({ kind }) => kind === "allowed");
  const isIdeaTold = move.reasons.some(({ kind }) => kind === "missed");
  return html`<div class="row spread">
      <div class="row">
        <h2>${words.line(start, [move.san])}</h2>
        <span class="badge">${say(`label.${move.label}`)}</span>
        ${move.flags.map((flag) => html`<span class="tag">${say(`flag.${flag}`)}</span>`)}
      </div>
      <span class="figure"
        >${better ? html`<span class="muted">${score(best.score)} → </span>` : nothing}${score(move.score)}</span
      >
    </div>
    ${better ? legend(words, move, !lines.scene) : nothing} ${move.reasons.map(reason)}
    ${idea && !isIdeaTold ? reason(idea) : nothing}
    ${better ? line(say("verdict.best"), best.uci.slice(0, SHOWN_PLIES)) : nothing}
    ${better && !isAnswered ? line(say("verdict.refutation"), [move.uci, ...(refutation?.uci ?? [])].slice(0, SHOWN_PLIES)) : nothing}
    ${variations.map((moves) =>
      line(
        say("verdict.variation"),
        moves.map(({ uci }) => uci),
      ),
    )}
    ${remarks(words, move)}`;
}

/** It keeps its room while a line hides the arrows, so that the line's buttons stay under the pointer. */
function legend(words: Words, { san, best }: Move, isShown: boolean): TemplateResult {
  return html`<ul class="row legend small ${isShown ? "" : "idle"}" aria-label=${words.say("verdict.legend")}>
    <li class="blunder">${words.say("verdict.played", { move: words.move(san) })}</li>
    <li class="best">${words.say("verdict.better", { move: words.move(best.san[0] ?? "") })}</li>
  </ul>`;
}

function remarks(words: Words, move: Move): View {
  const { say } = words;
  const { human } = move;
  const others = move.acceptable_moves.filter(({ uci }) => uci !== move.best.uci[0]).slice(0, SHOWN_ALTERNATIVES);
  const sentences = [
    others.length > 0 && say("verdict.alsoGood", { moves: others.map(({ san }) => words.move(san)).join(", ") }),
    isFault(move) && human?.natural_move && say("verdict.natural", { move: words.move(human.natural_move.san) }),
    human &&
      say("verdict.odds", {
        rating: human.rating,
        played: words.percent(100 * human.played_probability),
        good: words.percent(100 * human.good_move_probability),
      }),
  ].filter(Boolean);
  return sentences.length > 0 ? html`<p class="muted small">${sentences.join(" ")}</p>` : nothing;
}
