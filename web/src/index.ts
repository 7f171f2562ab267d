// The module that the service serves as /kibitz.js. Importing it defines the five elements.
export { KibitzAnalysis } from "./analysis/analysis";
export * from "./client";
export { KibitzPlay } from "./play/play";
export { KibitzProgress } from "./progress/progress";
export { KibitzReview } from "./review/review";
export { KibitzExercises } from "./training/exercises";
export type { StateChange } from "./ui/component";
