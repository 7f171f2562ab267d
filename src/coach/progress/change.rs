//! Whether the later half of a player's games differs from the earlier half by more than noise.
//!
//! Some forty figures are looked at, and at 5% each a couple would always seem to have changed. So they share one
//! allowance for false claims (Bonferroni's correction), most of it going to the two that matter most.

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    figures::{Estimate, Figure, Metric, Tally, Topic},
    statistics::chance_of_difference,
};
use crate::{coach::Language, coach::wording::player_texts};

/// Together 4%: the chance that anything is claimed of a player who has not changed.
const ACCURACY_ALLOWANCE: f64 = 0.02;
const ERRORS_ALLOWANCE: f64 = 0.01;
const PARTS_ALLOWANCE: f64 = 0.01;
/// In each half.
const LEAST_GAMES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ChangeVerdict)]
pub enum Verdict {
    Improved,
    Worsened,
    /// Some figures are better and some worse.
    Mixed,
    /// No difference is more than noise.
    Unclear,
    TooFewGames,
}

#[derive(Serialize, ToSchema)]
pub struct FigureChange {
    #[serde(flatten)]
    pub figure: Figure,
    pub earlier: Estimate,
    pub later: Estimate,
    /// `improved`, `worsened` or `unclear`.
    pub verdict: Verdict,
}

/// The later half of the dated games against the earlier half.
#[derive(Serialize, ToSchema)]
pub struct Change {
    pub verdict: Verdict,
    /// Whether any figure changed by more than noise. Of players who have not changed, 4% at most get `true`.
    pub significant: bool,
    pub text: String,
    pub earlier_games: usize,
    pub later_games: usize,
    pub figures: Vec<FigureChange>,
}

impl Change {
    pub fn between(earlier: &Tally, later: &Tally, language: Language) -> Self {
        let has_enough = earlier.games().min(later.games()) >= LEAST_GAMES;
        let figures = if has_enough { compare(earlier, later) } else { Vec::new() };
        let has = |verdict| figures.iter().any(|change| change.verdict == verdict);
        let verdict = match (has(Verdict::Improved), has(Verdict::Worsened)) {
            (true, true) => Verdict::Mixed,
            (true, false) => Verdict::Improved,
            (false, true) => Verdict::Worsened,
            (false, false) if has_enough => Verdict::Unclear,
            (false, false) => Verdict::TooFewGames,
        };
        Self {
            verdict,
            significant: has(Verdict::Improved) || has(Verdict::Worsened),
            text: statement(&figures, language),
            earlier_games: earlier.games(),
            later_games: later.games(),
            figures,
        }
    }
}

fn compare(earlier: &Tally, later: &Tally) -> Vec<FigureChange> {
    let mut all = earlier.clone();
    all.add(later);
    let figures: Vec<Figure> =
        all.figures().map(|(figure, _)| figure).filter(|figure| figure.metric != Metric::Cost).collect();
    let parts = figures.iter().filter(|figure| figure.topic != Topic::WHOLE).count();
    let change = |&figure: &Figure| {
        let (before, after) = (earlier.get(figure)?, later.get(figure)?);
        let allowance = match figure {
            Figure::ACCURACY => ACCURACY_ALLOWANCE,
            Figure::ERRORS => ERRORS_ALLOWANCE,
            _ => PARTS_ALLOWANCE / parts as f64,
        };
        let is_real = before.games.min(after.games) >= LEAST_GAMES as f64
            && chance_of_difference(before, after) < allowance;
        let verdict = match (is_real, figure.is_better_by(after.ratio() - before.ratio())) {
            (false, _) => Verdict::Unclear,
            (true, true) => Verdict::Improved,
            (true, false) => Verdict::Worsened,
        };
        Some(FigureChange {
            figure,
            earlier: figure.estimate(before),
            later: figure.estimate(after),
            verdict,
        })
    };
    figures.iter().filter_map(change).collect()
}

/// Tells of the first figure that changed, or else of the accuracy.
fn statement(figures: &[FigureChange], language: Language) -> String {
    let Some(told) = figures.iter().find(|change| change.verdict != Verdict::Unclear).or(figures.first())
    else {
        return player_texts::say(language, "change-too-few", &[("least", &(2 * LEAST_GAMES).to_string())]);
    };
    let id = match (told.verdict, told.figure.metric) {
        (Verdict::Unclear, _) => "change-unclear",
        (_, Metric::Accuracy) => "change-accuracy",
        _ => "change-errors",
    };
    let direction = if told.later.value > told.earlier.value { "up" } else { "down" };
    let [earlier, later] =
        [told.earlier, told.later].map(|estimate| player_texts::number(estimate.value, language));
    let sentence = player_texts::say(
        language,
        id,
        &[("direction", direction), ("earlier", &earlier), ("later", &later)],
    );
    if told.figure.topic == Topic::WHOLE {
        return sentence;
    }
    player_texts::say(
        language,
        "about",
        &[("topic", &told.figure.topic.name(language)), ("sentence", &sentence)],
    )
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::coach::progress::made_up;

    /// Games in which each move is an error by this chance.
    fn games(count: usize, error_rate: f64, random: &mut impl Rng) -> Tally {
        let mut tally = Tally::default();
        (0..count).for_each(|_| tally.add(&Tally::of_game(&made_up::game(error_rate, random))));
        tally
    }

    #[test]
    fn a_player_who_does_not_change_is_seldom_said_to() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        for count in [6, 40] {
            let mut claims = || {
                Change::between(&games(count, 0.1, random), &games(count, 0.1, random), Language::default())
                    .significant
            };
            let claimed = (0..400).filter(|_| claims()).count();
            assert!(claimed <= 24, "{claimed} of 400 with {count} games a half");
        }
    }

    #[test]
    fn a_real_change_is_found_and_told() {
        let random = &mut ChaCha8Rng::seed_from_u64(2);
        let (weak, strong) = (games(40, 0.12, random), games(40, 0.06, random));
        let better = Change::between(&weak, &strong, Language::default());
        assert_eq!(better.verdict, Verdict::Improved);
        assert!(better.text.starts_with("Accuracy rose from"), "{}", better.text);
        assert_eq!(Change::between(&strong, &weak, Language::default()).verdict, Verdict::Worsened);
        let few = games(4, 0.0, random);
        assert_eq!(Change::between(&weak, &few, Language::default()).verdict, Verdict::TooFewGames);
    }
}
