//! What a player should work on first, and what they do better than their peers.

use std::collections::BTreeMap;

use fluent_bundle::FluentArgs;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    figures::{Figure, Metric, Tally, Topic},
    peers::{Comparison, Standing},
};
use crate::coach::{
    Language,
    reason::{Motif, Theme},
    report::{ExampleAt, Finding, GameFacts, Moment},
    review::Diagnosis,
    round_to,
    wording::{
        STORY_TEXTS,
        player_texts::{number, say, say_count},
    },
};

const MAX_PRIORITIES: usize = 3;
const MAX_STRENGTHS: usize = 3;
/// Fewer errors than this are accidents, and no lesson.
const LEAST_ERRORS: usize = 3;
/// The part of a usual cost that training can be expected to win. It ranks a common, costly error above a rare
/// one in which the player happens to be a little worse than usual.
const TRAINABLE_SHARE: f64 = 0.25;

#[derive(Serialize, ToSchema)]
pub struct Priority {
    #[serde(flatten)]
    pub topic: Topic,
    pub name: String,
    /// How often it happened, how that compares with peers, and `advice`.
    pub text: String,
    /// What to do about it.
    pub advice: String,
    /// Points of win percent given away in 100 moves, moved towards the peers' where there is little evidence.
    pub cost: f64,
    /// The same for the peers. It is `null`, as are the next two, where there are none to compare with.
    #[schema(required)]
    pub peers_cost: Option<f64>,
    /// The errors that peers would have made in the same games.
    #[schema(required)]
    pub peers_count: Option<f64>,
    /// Only `worse` is a weakness beyond noise. Otherwise this is what costs most, as it does for peers.
    #[schema(required)]
    pub standing: Option<Standing>,
    /// The query for `GET /v1/players/{id}/exercises` that lists its homework.
    pub exercises_query: String,
    /// The player's mistakes and blunders.
    #[serde(flatten)]
    pub errors: Finding,
}

/// Something that the player does better than their peers, by more than noise.
#[derive(Serialize, ToSchema)]
pub struct StrongPoint {
    #[serde(flatten)]
    pub figure: Figure,
    pub name: String,
    pub text: String,
}

/// A player's errors under each topic.
#[derive(Default)]
pub struct Weaknesses(BTreeMap<Topic, Finding>);

/// A phase alone is no lesson. `material` is told by its motifs, and the motif `mate` by its theme.
fn is_lesson(topic: Topic) -> bool {
    topic != Topic::WHOLE
        && topic.phase.is_none()
        && topic.theme != Some(Theme::Material)
        && topic.motif != Some(Motif::Mate)
}

/// These hold errors of many kinds, so they are a lesson only for a player who is worse at them than peers are.
fn is_broad(topic: Topic) -> bool {
    topic.diagnosis == Some(Diagnosis::Slip)
        || matches!(topic.theme, Some(Theme::Activity | Theme::PawnStructure))
}

pub(super) fn advice(topic: Topic, language: Language) -> String {
    STORY_TEXTS.say(
        language,
        "advice",
        &FluentArgs::from_iter([("name", topic.field().map_or("", |(_, value)| value))]),
    )
}

impl Weaknesses {
    pub fn add(&mut self, game: &GameFacts, example_at: ExampleAt) {
        for error in game.errors() {
            for topic in Topic::all_of(error).filter(|&topic| is_lesson(topic)) {
                let finding = self.0.entry(topic).or_default();
                finding.add(1);
                // An error whose remedy few peers find is the last choice for an example.
                let cost = if error.is(Diagnosis::AboveLevel) { 0.0 } else { error.at.cost };
                finding.show(Moment { cost, ..error.at }, example_at);
            }
        }
    }

    /// The commonest causes on the board, with their counts.
    pub fn commonest(&self) -> Vec<(Topic, usize)> {
        let causes = self.0.iter().filter(|(topic, found)| {
            topic.diagnosis.is_none() && !is_broad(**topic) && found.count >= LEAST_ERRORS
        });
        let mut causes = Vec::from_iter(causes.map(|(&topic, found)| (topic, found.count)));
        causes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        causes.truncate(MAX_PRIORITIES);
        causes
    }

    /// Weaknesses beyond noise come first, and then what there is most to gain from.
    pub fn priorities(
        self,
        tally: &Tally,
        peers: &BTreeMap<Figure, Comparison>,
        language: Language,
    ) -> Vec<Priority> {
        let weigh = |(topic, errors): (Topic, Finding)| {
            let [counts, costs] =
                [Metric::Errors, Metric::Cost].map(|metric| peers.get(&Figure::new(metric, topic)));
            let (own, standing) =
                (tally.get(Figure::new(Metric::Cost, topic))?, counts.map(|counts| counts.standing()));
            let is_listed =
                standing == Some(Standing::Worse) || !is_broad(topic) && standing != Some(Standing::Better);
            if errors.count < LEAST_ERRORS || !is_listed {
                return None;
            }
            let (cost, peers_cost) = (
                costs.map_or(100.0 * own.ratio(), |costs| costs.shrunk_value()),
                costs.map(|costs| costs.peers_value()),
            );
            // An excess over the peers can be won back whole, as far as it is real. A lower cost leaves less to win.
            let excess = costs.map_or(0.0, |costs| {
                let excess = cost - costs.peers_value();
                excess.min(costs.sure_share() * excess)
            });
            let gain = own.size * (TRAINABLE_SHARE * cost + (1.0 - TRAINABLE_SHARE) * excess);
            // Some games may have no peers, so the peers' count is scaled up to all that the player's is from.
            let peers_count = counts.map(|counts| counts.expected() * own.size / counts.own.size);
            let (name, advice) = (topic.name(language), advice(topic, language));
            let counted = say_count(
                language,
                "priority",
                own.games as usize,
                &[("topic", &name), ("errors", &errors.count.to_string())],
            );
            let compared = peers_count.zip(standing).map(|(count, standing)| {
                say(
                    language,
                    "priority-peers",
                    &[("errors", &rough(count, language)), ("standing", standing.as_ref())],
                )
            });
            let priority = Priority {
                text: Vec::from_iter(
                    [Some(&*counted), compared.as_deref(), Some(&*advice)].into_iter().flatten(),
                )
                .join(" "),
                cost: round_to(cost, 1),
                peers_cost: peers_cost.map(|cost| round_to(cost, 1)),
                peers_count: peers_count.map(|count| round_to(count, 1)),
                exercises_query: topic.field().map(|(field, value)| format!("{field}={value}"))?,
                topic,
                name,
                advice,
                standing,
                errors,
            };
            Some((gain, priority))
        };
        let mut ranked: Vec<_> = self.0.into_iter().filter_map(weigh).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.sort_by_key(|(_, priority)| priority.standing != Some(Standing::Worse));
        ranked.into_iter().take(MAX_PRIORITIES).map(|(_, priority)| priority).collect()
    }
}

/// A whole number, or one decimal below two.
fn rough(count: f64, language: Language) -> String {
    number(round_to(count, i32::from(count < 2.0)).max(0.1), language)
}

/// The surest first.
pub fn strengths(peers: &BTreeMap<Figure, Comparison>, language: Language) -> Vec<StrongPoint> {
    let better =
        peers.values().filter(|it| it.figure.metric != Metric::Cost && it.standing() == Standing::Better);
    let mut better: Vec<&Comparison> =
        better.filter(|it| it.figure.topic.motif != Some(Motif::Mate)).collect();
    better.sort_by(|a, b| a.z().total_cmp(&b.z()));
    let mut strengths: Vec<StrongPoint> = Vec::new();
    for comparison in better {
        let (figure, name) = (comparison.figure, comparison.figure.topic.name(language));
        if strengths.len() < MAX_STRENGTHS && strengths.iter().all(|known| known.figure.topic != figure.topic)
        {
            let (id, own, peers) = match figure.metric {
                Metric::Accuracy => {
                    let [own, peers] = [comparison.own.ratio(), comparison.peers_value()]
                        .map(|value| number(figure.round(value), language));
                    ("strength-accuracy", own, peers)
                }
                _ => (
                    "strength-errors",
                    comparison.own.amount.to_string(),
                    rough(comparison.expected(), language),
                ),
            };
            strengths.push(StrongPoint {
                figure,
                text: say(language, id, &[("topic", &name), ("own", &own), ("peers", &peers)]),
                name,
            });
        }
    }
    strengths
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::{
        chess::pgn::Speed,
        coach::{
            progress::{
                made_up,
                peer_table::{Measured, PeerRow, PeerTable},
                peers::{Cohort, Cohorts},
            },
            report::ExamplePosition,
        },
    };

    const FORK: Topic = Topic { motif: Some(Motif::Fork), ..Topic::WHOLE };
    const PIN: Topic = Topic { motif: Some(Motif::Pin), ..Topic::WHOLE };
    const TRADE: Topic = Topic { theme: Some(Theme::Trade), ..Topic::WHOLE };
    const KING: Topic = Topic { theme: Some(Theme::KingSafety), ..Topic::WHOLE };

    /// The player makes 2.5 errors in 100 moves under each of the four topics, and peers make `rates`.
    fn report(games: usize, rates: [f64; 4], seed: u64) -> (Vec<Priority>, Vec<StrongPoint>) {
        let row = |metric, topic, level, dispersion| PeerRow {
            figure: Figure::new(metric, topic),
            levels: vec![Measured(level, 0.05)],
            speed_factors: [Measured::ONE; 3],
            effort_factors: Vec::new(),
            dispersion,
        };
        let rows = [FORK, PIN, TRADE, KING].into_iter().zip(rates);
        let rows = rows.flat_map(|(topic, rate)| {
            [row(Metric::Errors, topic, rate, 1.0), row(Metric::Cost, topic, 25.0 * rate, 25.0)]
        });
        let table = PeerTable { ratings: vec![1_500], rows: rows.collect(), ..PeerTable::default() };
        let (mut tally, mut cohorts, mut weaknesses) =
            (Tally::default(), Cohorts::default(), Weaknesses::default());
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        for game in (0..games).map(|_| made_up::game(0.1, random)) {
            tally.add(&Tally::of_game(&game));
            cohorts.add(
                Cohort { rating: Some(1_500), speed: Speed::Rapid, nodes: Some(1) },
                &Tally::of_game(&game),
            );
            weaknesses.add(&game, &|_| ExamplePosition::default());
        }
        let peers = cohorts.compare(&table, None);
        (weaknesses.priorities(&tally, &peers, Language::English), strengths(&peers, Language::English))
    }

    #[test]
    fn a_real_weakness_leads_and_a_real_strength_is_named() {
        let (priorities, strengths) = report(60, [2.5, 0.8, 2.5, 6.0], 1);
        assert_eq!((priorities[0].topic, priorities[0].standing), (PIN, Some(Standing::Worse)));
        assert_eq!(
            (priorities[0].exercises_query.as_str(), priorities[0].errors.examples.len()),
            ("motif=pin", 3)
        );
        assert!(priorities[0].text.ends_with(&priorities[0].advice));
        assert!(priorities[1..].iter().all(|it| it.standing == Some(Standing::Similar) && it.topic != KING));
        assert_eq!(Vec::from_iter(strengths.iter().map(|it| it.figure.topic)), [KING]);
    }

    #[test]
    fn an_average_player_is_seldom_told_of_a_weakness() {
        let is_told =
            |&seed: &u64| report(10, [2.5; 4], seed).0.iter().any(|it| it.standing == Some(Standing::Worse));
        assert!((0..300).filter(is_told).count() <= 3);
    }

    #[test]
    fn a_cost_from_few_games_stays_near_the_peers() {
        let cost = |games| report(games, [0.5; 4], 2).0[0].cost;
        // The peers' cost is 12.5, and the player's true one is 62.5.
        assert!(cost(4) < 37.5 && cost(400) > 50.0, "{} {}", cost(4), cost(400));
    }
}
