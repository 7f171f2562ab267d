//! The three things that cost a player most against their peers.

use std::collections::BTreeMap;

use fluent_bundle::FluentArgs;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    figures::{Figure, Metric, Tally, Topic},
    peers::{PeerTable, Standing},
    texts::{self, TEXTS},
};
use crate::coach::{
    Language,
    reason::{Motif, Theme},
    report::{ExampleAt, Finding, GameFacts},
    round_to,
};

const COUNT: usize = 3;
/// A topic with this many errors keeps half of its excess in the ranking, so that one costly accident does not lead it.
const ERRORS_FOR_HALF_TRUST: f64 = 4.0;

#[derive(Serialize, ToSchema)]
pub struct Priority {
    #[serde(flatten)]
    pub topic: Topic,
    pub name: String,
    pub text: String,
    /// Points of win percent given away in 100 moves; for a phase, in 100 of its moves.
    pub cost: f64,
    /// The same for the peers; `null`, as is `standing`, where there are none to compare with.
    #[schema(required)]
    pub peers_cost: Option<f64>,
    #[schema(required)]
    pub standing: Option<Standing>,
    /// The player's mistakes and blunders.
    #[serde(flatten)]
    pub errors: Finding,
}

/// A player's errors under each topic.
#[derive(Default)]
pub struct Weaknesses(BTreeMap<Topic, Finding>);

impl Weaknesses {
    pub fn add(&mut self, game: &GameFacts, example_at: ExampleAt) {
        for error in game.errors() {
            for topic in Topic::all_of(error).filter(|&topic| is_trainable(topic)) {
                let finding = self.0.entry(topic).or_default();
                finding.add(1);
                finding.show(error.at, example_at);
            }
        }
    }

    /// Without a rating, the topics are ranked by their whole cost.
    pub fn priorities(
        self,
        tally: &Tally,
        peers: &PeerTable,
        rating: Option<i64>,
        language: Language,
    ) -> Vec<Priority> {
        let weigh = |(topic, errors): (Topic, Finding)| {
            let figure = Figure::new(Metric::Cost, topic);
            let sums = tally.get(figure)?;
            let compared = rating.and_then(|rating| peers.compare(figure, tally, rating));
            let (cost, peers_cost) =
                (round_to(100.0 * sums.ratio(), 1), compared.as_ref().map(|found| found.peers.value));
            let (standing, name) = (compared.map(|found| found.standing), texts::topic(topic, language));
            let trust = errors.count as f64 / (errors.count as f64 + ERRORS_FOR_HALF_TRUST);
            let excess = (cost - peers_cost.unwrap_or(0.0)) * sums.size * trust;
            let text = describe(&name, errors.count, cost, peers_cost.zip(standing), language);
            Some((excess, Priority { topic, name, text, cost, peers_cost, standing, errors }))
        };
        let mut ranked: Vec<_> = self.0.into_iter().filter_map(weigh).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Every error has a phase, so a player who is weak all round would hear of nothing else.
        // All phases but the first therefore go last.
        let first_phase = ranked.iter().find_map(|(_, found)| found.topic.phase);
        ranked.sort_by_key(|(_, found)| found.topic.phase.is_some() && found.topic.phase != first_phase);
        ranked.into_iter().take(COUNT).map(|(_, priority)| priority).collect()
    }
}

/// `material` is told by its motifs, and the motif `mate` by its theme.
fn is_trainable(topic: Topic) -> bool {
    topic != Topic::WHOLE && topic.theme != Some(Theme::Material) && topic.motif != Some(Motif::Mate)
}

fn describe(
    name: &str,
    count: usize,
    cost: f64,
    peers: Option<(f64, Standing)>,
    language: Language,
) -> String {
    let mut arguments =
        FluentArgs::from_iter([("topic", name.to_owned()), ("cost", texts::number(cost, language))]);
    arguments.set("count", count);
    let own = TEXTS.say(language, "priority", &arguments);
    // A zero means that the table's sample held no such error, not that the peers never make one.
    let Some((peers_cost, standing)) = peers.filter(|&(cost, _)| cost > 0.0) else { return own };
    let (cost, standing) = (texts::number(peers_cost, language), standing.as_ref().to_owned());
    format!("{own} {}", texts::say(language, "priority-peers", &[("cost", &cost), ("standing", &standing)]))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::coach::{
        Phase,
        players::{made_up, peers::PeerRow},
        report::ExamplePosition,
    };

    #[test]
    fn what_the_peers_get_right_comes_first() {
        let (mut tally, mut weaknesses) = (Tally::default(), Weaknesses::default());
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        for game in (0..100).map(|_| made_up::game(0.1, random)) {
            tally.add(&Tally::of_game(&game));
            weaknesses.add(&game, &|_| ExamplePosition::default());
        }
        // The player gives away about 62 points to each of four causes.
        let motif = |motif| Topic { motif: Some(motif), ..Topic::WHOLE };
        let theme = |theme| Topic { theme: Some(theme), ..Topic::WHOLE };
        let costs = [
            (motif(Motif::Pin), 5.0),
            (theme(Theme::Trade), 30.0),
            (motif(Motif::Fork), 60.0),
            (theme(Theme::KingSafety), 120.0),
            (Topic::of_phase(Phase::Middlegame), 400.0),
        ];
        let row = |(topic, cost)| PeerRow {
            figure: Figure::new(Metric::Cost, topic),
            values: vec![cost],
            standard_errors: vec![2.0],
        };
        let table = PeerTable { ratings: vec![1_500], rows: costs.map(row).into(), ..PeerTable::default() };
        let found = weaknesses.priorities(&tally, &table, Some(1_400), Language::default());
        assert!(found.iter().map(|found| found.topic).eq(costs[..3].iter().map(|cost| cost.0)));
        assert_eq!([found[0].standing, found[2].standing], [Some(Standing::Worse), Some(Standing::Similar)]);
        assert_eq!(found[0].errors.examples.len(), 3);
    }

    #[test]
    fn peers_are_not_said_to_lose_nothing() {
        let text =
            |peers_cost| describe("Pins", 5, 20.0, Some((peers_cost, Standing::Worse)), Language::default());
        assert!(text(4.0).contains("Players of this rating lose only 4"));
        assert!(!text(0.0).contains("Players of this rating"));
    }
}
