//! Lichess's numbers: judgments, accuracy and average centipawn loss.

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use crate::chess::{Score, win_percent};

/// What the initial position counts as.
pub const START_SCORE: Score = Score::Cp(15);
/// The losses in win percent that make an inaccuracy, a mistake and a blunder.
pub const THRESHOLDS: [f64; 3] = [5.0, 10.0, 15.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgment {
    Inaccuracy,
    Mistake,
    Blunder,
}

/// The verdict on a move that was not the engine's choice. Both scores are the mover's.
pub fn judge(before: Score, after: Score) -> Option<Judgment> {
    let by_margin = |cp: i32| match cp {
        1_000.. => Judgment::Inaccuracy,
        701.. => Judgment::Mistake,
        _ => Judgment::Blunder,
    };
    match (before, after) {
        (Score::Cp(_), Score::Cp(_)) => {
            let loss = before.win_percent() - after.win_percent();
            let ranks = [Judgment::Inaccuracy, Judgment::Mistake, Judgment::Blunder];
            ranks.into_iter().zip(THRESHOLDS).rfind(|&(_, threshold)| loss >= threshold).map(|(rank, _)| rank)
        }
        (Score::Cp(cp), Score::Mate(..0)) => Some(by_margin(-cp)),
        (Score::Mate(1..), Score::Cp(cp)) => Some(by_margin(cp)),
        (Score::Mate(1..), Score::Mate(..0)) => Some(Judgment::Blunder),
        _ => None,
    }
}

fn capped_win_percent(score: Score) -> f64 {
    win_percent(score.capped_cp().into())
}

/// Points of win percent given away, at least 0. Both scores are the mover's.
pub fn loss(before: Score, after: Score) -> f64 {
    fall(before, after).max(0.0)
}

/// The same, and below 0 where the score rose.
pub fn fall(before: Score, after: Score) -> f64 {
    capped_win_percent(before) - capped_win_percent(after)
}

/// One move's part in its side's figures.
#[derive(Clone, Copy, Debug)]
pub struct MoveFigures {
    pub mover: Color,
    pub accuracy: f64,
    /// How volatile the game was around the move.
    pub weight: f64,
    /// `None` for a mating move.
    pub centipawn_loss: Option<i32>,
}

/// `scores` are White's: one for the start and one after each move.
pub fn move_figures(scores: &[Score], first_mover: Color, ends_in_mate: bool) -> Vec<MoveFigures> {
    let movers = [first_mover, !first_mover].into_iter().cycle();
    let moves =
        scores.windows(2).zip(movers).map(|(pair, mover)| (pair[0].for_side(mover), pair[1].for_side(mover)));
    figures_of_moves(&moves.collect::<Vec<_>>(), first_mover, ends_in_mate)
}

/// `moves` are each mover's scores before and after. One move's after is the next one's before,
/// except where a player went on in place of claiming a draw.
pub fn figures_of_moves(
    moves: &[(Score, Score)],
    first_mover: Color,
    ends_in_mate: bool,
) -> Vec<MoveFigures> {
    let mover = |ply: usize| first_mover ^ ply.is_multiple_of(2);
    let start = moves.first().map(|&(before, _)| before.for_side(first_mover));
    let whites =
        start.into_iter().chain((1..).zip(moves).map(|(ply, &(_, after))| after.for_side(mover(ply))));
    let chances: Vec<f64> = whites.map(capped_win_percent).collect();
    let window = (moves.len() / 10).clamp(2, 8);
    let figures = |(ply, &(before, after)): (usize, &(Score, Score))| MoveFigures {
        mover: mover(ply),
        accuracy: move_accuracy(loss(before, after)),
        weight: deviation(&chances[(ply + 1).saturating_sub(window)..][..window]).clamp(0.5, 12.0),
        centipawn_loss: (!ends_in_mate || ply < moves.len())
            .then(|| (before.capped_cp() - after.capped_cp()).max(0)),
    };
    (1..).zip(moves).map(figures).collect()
}

fn move_accuracy(loss: f64) -> f64 {
    (103.166_810_071_164_9 * (-0.043_544_153_867_539_51 * loss).exp() - 2.166_924_740_191_411)
        .clamp(0.0, 100.0)
}

fn deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}

/// The average of the weighted and the harmonic mean.
pub fn accuracy(moves: &[MoveFigures]) -> Option<f64> {
    let sum = |term: fn(&MoveFigures) -> f64| moves.iter().map(term).sum::<f64>();
    let weighted = sum(|m| m.accuracy * m.weight) / sum(|m| m.weight);
    let harmonic = moves.len() as f64 / sum(|m| m.accuracy.max(1.0).recip());
    (!moves.is_empty()).then_some(f64::midpoint(weighted, harmonic))
}

/// Rounded half up; 0 where no move counts.
pub fn average_centipawn_loss(moves: &[MoveFigures]) -> u32 {
    let losses = moves.iter().filter_map(|m| m.centipawn_loss);
    let (sum, count) = losses.fold((0, 0), |(sum, count), loss| (sum + loss.unsigned_abs(), count + 1));
    (2 * sum + count).checked_div(2 * count).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use Judgment::*;
    use Score::{Cp, Mate};

    use super::*;

    #[test]
    fn both_sides_of_every_threshold() {
        for (before, after, expected) in [
            (Cp(0), Cp(-54), None),
            (Cp(0), Cp(-55), Some(Inaccuracy)),
            (Cp(0), Cp(-110), Some(Inaccuracy)),
            (Cp(0), Cp(-111), Some(Mistake)),
            (Cp(0), Cp(-168), Some(Mistake)),
            (Cp(0), Cp(-169), Some(Blunder)),
            (Cp(-1000), Mate(-3), Some(Inaccuracy)),
            (Cp(-999), Mate(-3), Some(Mistake)),
            (Cp(-701), Mate(-3), Some(Mistake)),
            (Cp(-700), Mate(-3), Some(Blunder)),
            (Mate(3), Cp(1000), Some(Inaccuracy)),
            (Mate(3), Cp(999), Some(Mistake)),
            (Mate(3), Cp(701), Some(Mistake)),
            (Mate(3), Cp(700), Some(Blunder)),
            (Mate(3), Mate(-9), Some(Blunder)),
            (Mate(1), Mate(9), None),
            (Mate(-9), Mate(-1), None),
            (Cp(50), Mate(2), None),
        ] {
            assert_eq!(judge(before, after), expected, "{before} to {after}");
        }
    }

    #[test]
    fn a_short_game_by_the_formulas() {
        let figures = move_figures(&[Cp(15), Cp(-100), Cp(-100), Mate(-1), Mate(-1)], Color::White, true);
        let of = |color| figures.iter().copied().filter(|m| m.mover == color).collect::<Vec<_>>();
        assert_eq!(average_centipawn_loss(&of(Color::White)), 508);
        assert_eq!(figures[3].centipawn_loss, None);
        assert_eq!(accuracy(&of(Color::Black)), Some(100.0));
        assert!((figures[0].accuracy - 63.2).abs() < 0.1 && (figures[0].weight - 5.24).abs() < 0.01);
        assert_eq!(accuracy(&[]), None);
    }
}
