import { loadJson, saveJson } from "../storage";
import type { Drill } from "./drill";

/** How a drill first went. `revealed` means that a hint has given its move away, so it can no longer count as solved. */
type Outcome = "solved" | "failed" | "skipped" | "revealed";
type Outcomes = [id: Drill["id"], outcome: Outcome | null][];

/** One pass through a set of drills, and its score. It is kept for the tab until it ends, so a reload goes on with it. */
export class TrainingSession {
  private readonly outcomes: Map<Drill["id"], Outcome | null>;

  /** The drills of the unfinished session under this key, if there is one. */
  static savedIds(key: string): Drill["id"][] | undefined {
    return loadJson<Outcomes>("sessionStorage", `training.${key}`)?.map(([id]) => id);
  }

  constructor(
    private readonly key: string,
    readonly drills: Drill[],
  ) {
    const saved = new Map(loadJson<Outcomes>("sessionStorage", `training.${key}`));
    this.outcomes = new Map(drills.map(({ id }) => [id, saved.get(id) ?? null]));
  }

  get score(): { solved: number; total: number } {
    return {
      solved: [...this.outcomes.values()].filter((outcome) => outcome === "solved").length,
      total: this.drills.length,
    };
  }

  /** The first drill that has not ended, looking from `index` to the end and then from the start. */
  nextOpen(index: number): number | undefined {
    const open = this.drills.flatMap(({ id }, place) => (this.hasEnded(id) ? [] : [place]));
    return open.find((place) => place >= index) ?? open[0];
  }

  isRevealed({ id }: Drill): boolean {
    return this.outcomes.get(id) === "revealed";
  }

  /** Only a drill's first outcome counts. */
  record(drill: Drill, outcome: Outcome): void {
    if (this.hasEnded(drill.id)) return;
    this.outcomes.set(drill.id, outcome);
    saveJson("sessionStorage", `training.${this.key}`, [...this.outcomes]);
  }

  /** The score stays readable. */
  finish(): void {
    saveJson("sessionStorage", `training.${this.key}`, null);
  }

  private hasEnded(id: Drill["id"]): boolean {
    const outcome = this.outcomes.get(id);
    return Boolean(outcome) && outcome !== "revealed";
  }
}
