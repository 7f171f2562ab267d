// Games whose mistakes allow or miss a mate in one, so that their verdicts hold for any engine.
export const MARKUP = "<img src=x onerror=alert(1)>";

export function game(white: string, black: string, moves: string, date = "2025.03.01"): string {
  const result = moves.split(" ").at(-1) ?? "*";
  return `[Date "${date}"]\n[White "${white}"]\n[Black "${black}"]\n[BlackElo "900"]\n[Result "${result}"]\n\n${moves}\n\n`;
}

/** 3… Nf6, at ply 6, allows mate. */
export const SCHOLARS_MATE = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
/** 2. g4, at ply 3, allows mate. */
export const FOOLS_MATE = "1. f3 e5 2. g4 Qh4# 0-1";
/** Black allows mate at plies 6 and 8, and White misses it at ply 7. */
export const BOTH_ERR = "1. e4 e5 2. Bc4 Nc6 3. Qf3 a6 4. a3 b6 5. Qxf7# 1-0";

export const BEFORE_NF6 = /^r1bqkbnr\/pppp1ppp\/2n5\/4p2Q\S* b /;

export const LOSS_AS_BLACK = game("Teacher", "Student", SCHOLARS_MATE, "2025.03.03");
export const HISTORY = LOSS_AS_BLACK + game("Student", "Teacher", FOOLS_MATE, "2025.04.14");

/** Comments and nested side lines, one of them beside the blunder that Kibitz adds its own lines to. */
export const ANNOTATED = `{A lesson on f7.} 1. e4 e5 2. Bc4 {Aims at f7. ${MARKUP}} (2. Nf3 {The usual way.} Nc6 (2... d6 {Philidor})) 2... Nc6 3. Qh5 Nf6 {Ouch.} (3... Nh6 {Also guards it.}) 4. Qxf7# 1-0`;
/** With the clocks: 3… Nf6 takes two seconds. */
export const TIMED = `[TimeControl "600"]\n${game("Teacher", "Student", "1. e4 {[%clk 0:10:00]} e5 {[%clk 0:10:00]} 2. Bc4 {[%clk 0:09:50]} Nc6 {[%clk 0:09:40]} 3. Qh5 {[%clk 0:09:45]} Nf6 {[%clk 0:09:38]} 4. Qxf7# {[%clk 0:09:44]} 1-0")}`;

/** Morphy against the Duke of Brunswick and Count Isouard, 1858: long enough to estimate both sides' ratings. */
export const OPERA_GAME =
  "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 " +
  "11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";
