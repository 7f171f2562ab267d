//! A short search on material alone, which tells the models that give no score what not to play.

use shakmaty::Move;

use super::{Limits, Memory, Monitor, RankedLine, Report, StopReason, Task, Tuning};
use crate::{chess::Score, eval::material::Material};

/// From this score on, the way to mate matters more than a network's taste.
const DECIDED: i32 = 2_500;
const PREFERENCE: Sieve = Sieve { depth: 6, margin: 50 };

pub(super) struct Sieve {
    pub depth: u32,
    /// A move is refuted if it ends this many centipawns behind the best.
    pub margin: i32,
}

/// Passes on the order to stop, and keeps the lines to itself.
struct Silent<'a>(&'a dyn Monitor);

impl Monitor for Silent<'_> {
    fn should_stop(&self, thread: usize) -> bool {
        self.0.should_stop(thread)
    }
}

impl Sieve {
    /// The lines, best first, and how many of them are not refuted. It is `Exhausted` if the sieve's own depth
    /// ended it. A decided game leaves no choice, and gets the whole of the task's effort to find the mate.
    pub fn sift(&self, task: &Task, memory: &mut Memory, monitor: &dyn Monitor) -> (Report, usize) {
        let depth = task.limits.depth.unwrap_or(u32::MAX);
        let limits = Limits { depth: Some(depth.min(self.depth)), ..task.limits };
        let (every_move, silent) = (Task { limits, lines: usize::MAX, threads: 1, ..*task }, Silent(monitor));
        let mut report =
            super::run_tuned(&every_move, Tuning::thorough(), false, || Material, memory, &silent);
        let has_more_to_give = report.stopped_by == Some(StopReason::Depth) && report.depth < depth;
        let sound = match report.best().score {
            Score::Cp(best) if best.abs() < DECIDED => {
                let holds =
                    |line: &&RankedLine| matches!(line.score, Score::Cp(cp) if cp > best - self.margin);
                report.stopped_by =
                    if has_more_to_give { Some(StopReason::Exhausted) } else { report.stopped_by };
                report.lines.iter().take_while(holds).count()
            }
            _ if has_more_to_give => {
                report = super::run(task, || Material, memory, &silent);
                1
            }
            _ => 1,
        };
        report.lines = report
            .lines
            .into_iter()
            .map(|line| RankedLine::unscored(task.game, line.score, line.moves))
            .collect();
        (report, sound)
    }
}

/// Puts first the moves that a short search does not refute, in the order of `preferred`.
pub fn search_by_preference(
    task: &Task,
    preferred: &[Move],
    memory: &mut Memory,
    monitor: &dyn Monitor,
) -> Report {
    let (mut report, sound) = PREFERENCE.sift(task, memory, monitor);
    report.lines[..sound].sort_by_key(|line| preferred.iter().position(|&m| m == line.moves[0]));
    report.lines.truncate(task.lines.max(1));
    monitor.depth_finished(&report);
    report
}
