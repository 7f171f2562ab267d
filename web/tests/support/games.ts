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
