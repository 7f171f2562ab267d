import { type Api, answer, client, describe } from "../api";
import { Board } from "../parts/board";
import { Errand, button, card, el, fill } from "../parts/dom";
import { numbered, sideToMove, title } from "../parts/words";

interface Exercise {
  name: string;
  task: string;
  fen: string;
  solution: Api["Move"][];
  /** For each of the solver's turns: the moves that also end it well. */
  alternatives: Api["Move"][][];
}

function fromMistake({ fen_before: fen, san, side, acceptable_moves: good }: Api["ReviewedMove"]): Exercise {
  const task = `${title(side)} played ${san} here. Find a better move.`;
  return { name: numbered(fen, [san]), task, fen, solution: good.slice(0, 1), alternatives: [good.slice(1)] };
}

function fromPuzzle(puzzle: Api["Puzzle"], index: number): Exercise {
  return { ...puzzle, name: `Puzzle ${index + 1}`, task: `${title(puzzle.side)} to play and win. Rated ${puzzle.rating}.` };
}

/** A game's mistakes and missed chances, to try again. */
export class PracticeView {
  private readonly errand = new Errand();
  private readonly board = new Board((move) => this.attempt(move));
  private readonly choices = el("div", "chips");
  private readonly task = el("p", "reason");
  private readonly feedback = el("p", { role: "status" });
  readonly root = el(
    "div",
    "columns",
    this.board.root,
    card("Retry mistakes", this.choices, this.task, this.feedback, button("Show the move", () => this.hint()), this.errand.alert),
  );
  private exercise?: Exercise;
  private played: string[] = [];

  constructor(
    id: string,
    private readonly game: Api["ReviewedGame"],
  ) {
    this.errand.start(async (signal) => {
      const { puzzles } = await answer(client.GET("/v1/reviews/{id}/puzzles", { params: { path: { id } }, signal }));
      const mistakes = game.moves.filter((move) => move.label === "mistake" || move.label === "blunder");
      const all = [...mistakes.map(fromMistake), ...puzzles.filter((puzzle) => puzzle.game === game.index).map(fromPuzzle)];
      fill(this.choices, ...all.map((exercise) => button(exercise.name, () => this.open(exercise))));
      if (all[0]) this.open(all[0]);
      else this.task.textContent = "This game has no mistakes to retry.";
    });
  }

  private open(exercise: Exercise): void {
    this.exercise = exercise;
    this.played = [];
    this.task.textContent = exercise.task;
    this.board.face(sideToMove(exercise.fen));
    this.show("", true);
  }

  private hint(): void {
    const move = this.exercise?.solution[this.played.length];
    if (!move) return;
    this.board.mark([{ squares: move.uci, brush: "green" }]);
    this.feedback.textContent = `Try ${move.san}.`;
  }

  private attempt(move: Api["Move"]): void {
    const ply = this.played.length;
    const [expected, reply] = this.exercise?.solution.slice(ply) ?? [];
    if (move.uci === expected?.uci && reply) {
      this.played.push(move.uci, reply.uci);
      this.show(`Yes. The reply is ${reply.san}; go on.`, true);
    } else if ([expected, ...(this.exercise?.alternatives[ply / 2] ?? [])].some((good) => good?.uci === move.uci)) {
      this.played.push(move.uci);
      this.show(`Solved with ${move.san}.`, false);
    } else {
      this.show(`${move.san} is not it. Try again.`, true);
    }
  }

  private show(feedback: string, goesOn: boolean): void {
    this.errand.start(async (signal) => {
      const { fen, legal_moves } = await describe({ fen: this.exercise?.fen, chess960: this.game.chess960, moves: this.played }, signal);
      this.board.show({ fen, lastMove: this.played.at(-1), legal: goesOn ? legal_moves : [] });
      this.feedback.textContent = feedback;
    });
  }
}
