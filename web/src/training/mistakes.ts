// A reviewed game's mistakes as drills, judged from the review wherever it knows the answer.
import { isFault } from "../chess/notation";
import { type Side, playMoves } from "../chess/rules";
import { type Api, KibitzError, answer } from "../client";
import type { Context } from "../ui/component";
import { type Drill, type Feedback, LAST_HINT } from "./drill";

type Move = Api["ReviewedMove"];

const JUDGING_MS = 800;

export function mistakesOf({ moves }: Api["ReviewedGame"], side: Side): Move[] {
  const isWorthRetrying = ({ label, flags }: Move): boolean =>
    label === "mistake" || label === "blunder" || flags.length > 0;
  return moves.filter((move) => move.side === side && isWorthRetrying(move) && move.best.uci[0] !== move.uci);
}

/** Where the mistake missed a combination, `puzzle` holds it, and it is played to its end. */
export function mistakeDrill(
  context: Context,
  game: Api["ReviewedGame"],
  mistake: Move,
  puzzle?: Api["Puzzle"],
): Drill {
  const { i18n, client } = context;
  const { t } = i18n;
  const { fen_before: fen, acceptable_moves } = mistake;
  const { chess960 } = game;
  const solution = puzzle?.solution ?? playMoves(fen, mistake.best.uci.slice(0, 1), chess960);

  const hint = (step: number, move: Api["Move"]): Api["Hint"] => {
    const [from, to] = [move.uci.slice(0, 2), move.uci.slice(2, 4)];
    if (step < LAST_HINT)
      return { step: LAST_HINT - 1, text: t("retry.hintPiece", { square: from }), squares: [from], move: null };
    return { step, text: t("retry.hintMove", { move: i18n.move(move.san) }), squares: [from, to], move };
  };

  /** A token for one review may not search, and then the review's own list of good moves has the last word. */
  const search = async (before: string[], move: string, signal: AbortSignal): Promise<Move | undefined> => {
    const moves = [...game.moves.slice(0, mistake.ply - 1).map(({ uci }) => uci), ...before];
    const body = { fen: game.start_fen, chess960, moves, move, movetime_ms: JUDGING_MS };
    try {
      const explained = await answer(client.POST("/v1/explain", { body, signal }));
      return "label" in explained ? explained : undefined;
    } catch (error) {
      if (error instanceof KibitzError && error.status === 403) return undefined;
      throw error;
    }
  };

  const judge: Drill["judge"] = async ({ moves: given, give_up, hint: step }, signal) => {
    const moves = given ?? [];
    const shown = { solution, reason: mistake.idea };
    if (give_up) return { result: "wrong", text: t("retry.shown"), ...shown };
    const wanted = solution[2 * moves.length];
    if (step && wanted) return { result: "continue", text: "", hint: hint(step, wanted) };

    const turn = moves.length - 1;
    const before = solution.slice(0, 2 * turn).map(({ uci }) => uci);
    const [expected, reply] = solution.slice(2 * turn);
    const played = playMoves(fen, [...before, ...moves.slice(turn)], chess960).at(-1);
    if (!played) throw new Error("an attempt needs a move");
    const move = i18n.move(played.san);
    const solved: Feedback = { result: "solved", text: t("retry.right", { move }), solution };
    if (played.uci === expected?.uci) {
      return reply && wanted ? { result: "continue", text: t("retry.goOn"), reply } : { ...solved, ...shown };
    }
    if (turn === 0 && played.uci === mistake.uci) {
      return { result: "wrong", text: t("retry.same", { move }), ...lesson(mistake), solution };
    }
    const known = [...(turn === 0 ? acceptable_moves : []), ...(puzzle?.alternatives[turn] ?? [])];
    if (played.san.endsWith("#") || known.some(({ uci }) => uci === played.uci)) return solved;
    const searched = await search(before, played.uci, signal);
    if (!searched) return { result: "wrong", text: t("retry.unlisted", { move }), solution };
    if (!isFault(searched) && searched.flags.length === 0) return solved;
    return { result: "wrong", text: t("retry.wrong", { move }), ...lesson(searched), solution };
  };

  const prompt = `${t(`toMove.${mistake.side}`)}. ${t("retry.prompt", { move: i18n.line(fen, [mistake.san]) })}`;
  return { id: mistake.ply, fen, chess960, prompt, played: mistake.uci, judge };
}

/** What is wrong with a move, leaving out whatever would give the answer away. */
function lesson({ reasons, refutation }: Move): Partial<Feedback> {
  return { reason: reasons.find(({ kind }) => kind === "allowed"), refutation };
}
