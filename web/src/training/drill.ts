import type { Api } from "../client";

/** The answer to an attempt, as the API gives it for a player's exercise. */
export type Feedback = Pick<Api["Attempt"], "result" | "text"> & Partial<Api["Attempt"]>;

/** A position to solve, and whoever judges the moves. */
export interface Drill {
  /** An exercise's id, or a mistake's ply. */
  id: string | number;
  fen: string;
  chess960: boolean;
  prompt: string;
  /** What the coach wrote about it. */
  note?: string | null;
  /** The move that was made in the game, in UCI. */
  played?: string;
  judge(attempt: Api["AttemptRequest"], signal: AbortSignal): Promise<Feedback>;
}

export const LAST_HINT = 3;
