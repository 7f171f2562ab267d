//! One player's strengths and weaknesses over many reviewed games.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use shakmaty::Color;
use utoipa::ToSchema;

use super::{
    ByPhase, Phase,
    reason::{Motif, ReasonKind},
    review::{ReviewedGame, ReviewedMove},
    round_to,
};
use crate::{chess::Side, nets::weights::fingerprint};

/// A finding from fewer games or cases than this is marked.
const SMALL_SAMPLE: usize = 5;
const MAX_EXAMPLES: usize = 3;
/// The win percent at which a position counts as winning; its mirror counts as lost.
const WINNING: f64 = 80.0;
/// Time trouble is less than this share of the starting time.
const TIME_TROUBLE_SHARE: u64 = 10;

#[derive(Clone, Serialize, ToSchema)]
pub struct ExamplePosition {
    pub review: String,
    pub game: usize,
    pub ply: usize,
    /// Before the move.
    pub fen: String,
    pub san: String,
    #[schema(required)]
    pub text: Option<String>,
}

/// How often something happened, and where to see it.
#[derive(Clone, Default, Serialize, ToSchema)]
pub struct Finding {
    pub count: usize,
    /// Too few cases to conclude from.
    pub small_sample: bool,
    /// The costliest first.
    pub examples: Vec<ExamplePosition>,
    #[serde(skip)]
    costs: Vec<f64>,
}

impl Finding {
    fn count_one(&mut self) {
        self.count += 1;
        self.small_sample = self.count < SMALL_SAMPLE;
    }

    fn show(&mut self, place: Place, m: &ReviewedMove) {
        let cost = cost(m);
        let rank = self.costs.partition_point(|&earlier| earlier >= cost);
        let text = m.reason.as_ref().map(|reason| reason.text.clone());
        let example = ExamplePosition {
            review: place.0.to_owned(),
            game: place.1,
            ply: m.ply,
            fen: m.fen_before.clone(),
            san: m.san.clone(),
            text,
        };
        self.examples.insert(rank, example);
        self.costs.insert(rank, cost);
        self.examples.truncate(MAX_EXAMPLES);
        self.costs.truncate(MAX_EXAMPLES);
    }
}

/// A review's id and a game's index.
type Place<'a> = (&'a str, usize);

fn cost(m: &ReviewedMove) -> f64 {
    m.chances().0 - m.chances().1
}

/// Mean accuracy over `count` games, with their worst moves.
#[derive(Clone, Default, Serialize, ToSchema)]
pub struct AccuracyFinding {
    pub accuracy: f64,
    #[serde(flatten)]
    pub games: Finding,
    #[serde(skip)]
    sum: f64,
}

impl AccuracyFinding {
    fn add<'a>(&mut self, accuracy: f64, place: Place, moves: impl Iterator<Item = &'a ReviewedMove>) {
        self.games.count_one();
        self.sum += accuracy;
        self.accuracy = round_to(self.sum / self.games.count as f64, 1);
        moves.filter(|m| m.label.is_serious()).for_each(|m| self.games.show(place, m));
    }
}

#[derive(Serialize, ToSchema)]
pub struct OpeningFinding {
    /// The family, such as `Sicilian Defense`.
    pub name: String,
    pub side: Side,
    #[serde(flatten)]
    pub finding: AccuracyFinding,
}

#[derive(Serialize, ToSchema)]
pub struct MotifFinding {
    pub motif: Motif,
    #[serde(flatten)]
    pub finding: Finding,
}

/// `count` games reached such a position. The examples are the player's worst moves in those that went wrong.
#[derive(Default, Serialize, ToSchema)]
pub struct ResultFinding {
    /// Games won from a winning position, or not lost from a lost one.
    pub succeeded: usize,
    #[serde(flatten)]
    pub games: Finding,
}

/// `count` moves were made with under a tenth of the starting time.
#[derive(Default, Serialize, ToSchema)]
pub struct TimeTrouble {
    /// Mistakes and blunders among them.
    pub errors: usize,
    pub other_moves: usize,
    pub other_errors: usize,
    #[serde(flatten)]
    pub moves: Finding,
}

#[derive(Serialize, ToSchema)]
pub struct PlayerReport {
    pub games: usize,
    pub small_sample: bool,
    #[schema(required)]
    pub overall: Option<AccuracyFinding>,
    pub phases: ByPhase<AccuracyFinding>,
    #[schema(required)]
    pub as_white: Option<AccuracyFinding>,
    #[schema(required)]
    pub as_black: Option<AccuracyFinding>,
    /// Most played first.
    pub openings: Vec<OpeningFinding>,
    /// Most frequent first.
    pub motifs_allowed: Vec<MotifFinding>,
    pub motifs_missed: Vec<MotifFinding>,
    #[schema(required)]
    pub winning_positions: Option<ResultFinding>,
    #[schema(required)]
    pub lost_positions: Option<ResultFinding>,
    /// `null` where no game has clocks.
    #[schema(required)]
    pub time_trouble: Option<TimeTrouble>,
}

/// A name with its case and spacing taken out.
pub fn name_key(name: &str) -> String {
    name.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}

/// Takes games one at a time, so that a season need not fit in memory.
#[derive(Default)]
pub struct ReportBuilder {
    names: HashSet<String>,
    seen: HashSet<String>,
    overall: Option<AccuracyFinding>,
    phases: BTreeMap<Phase, AccuracyFinding>,
    colors: shakmaty::ByColor<Option<AccuracyFinding>>,
    openings: BTreeMap<(String, Side), AccuracyFinding>,
    allowed: BTreeMap<Motif, Finding>,
    missed: BTreeMap<Motif, Finding>,
    winning: Option<ResultFinding>,
    lost: Option<ResultFinding>,
    time_trouble: Option<TimeTrouble>,
}

impl ReportBuilder {
    pub fn new(names: &[String]) -> Self {
        Self { names: names.iter().map(|name| name_key(name)).collect(), ..Self::default() }
    }

    pub fn add(&mut self, review: &str, game: &ReviewedGame) {
        let is_player =
            |&color: &Color| game.player(color).is_some_and(|name| self.names.contains(&name_key(name)));
        let Some(color) = [Color::White, Color::Black].into_iter().find(is_player) else { return };
        let summary = game.summary(color);
        let Some(accuracy) = summary.overall.accuracy.filter(|_| self.seen.insert(identity(game, color)))
        else {
            return;
        };
        let place = (review, game.index);
        let moves: Vec<&ReviewedMove> = game.moves.iter().filter(|m| m.side == color.into()).collect();

        self.overall.get_or_insert_default().add(accuracy, place, moves.iter().copied());
        self.colors[color].get_or_insert_default().add(accuracy, place, moves.iter().copied());
        if let Some(family) = game.opening.as_ref().and_then(|opening| opening.name.split(':').next()) {
            self.openings.entry((family.to_owned(), color.into())).or_default().add(
                accuracy,
                place,
                moves.iter().copied(),
            );
        }
        for phase in [Phase::Opening, Phase::Middlegame, Phase::Endgame] {
            if let Some(accuracy) = summary.phases.get(phase).and_then(|figures| figures.accuracy) {
                self.phases.entry(phase).or_default().add(
                    accuracy,
                    place,
                    moves.iter().copied().filter(|m| m.phase == phase),
                );
            }
        }
        for (m, reason) in moves.iter().filter_map(|m| Some((m, m.reason.as_ref()?))) {
            for &motif in &reason.motifs {
                let finding =
                    if reason.kind == ReasonKind::Missed { &mut self.missed } else { &mut self.allowed }
                        .entry(motif)
                        .or_default();
                finding.count_one();
                finding.show(place, m);
            }
        }
        self.add_result(game, color, place, &moves);
        self.add_clocks(game, place, &moves);
    }

    fn add_result(&mut self, game: &ReviewedGame, color: Color, place: Place, moves: &[&ReviewedMove]) {
        let Some(result) = game.tags.get("Result").and_then(|tag| tag.parse::<shakmaty::KnownOutcome>().ok())
        else {
            return;
        };
        let cases = [
            (
                &mut self.winning,
                moves.iter().position(|m| m.chances().0 >= WINNING),
                result.winner() == Some(color),
            ),
            (
                &mut self.lost,
                moves.iter().position(|m| m.chances().1 <= 100.0 - WINNING),
                result.winner() != Some(!color),
            ),
        ];
        for (finding, first, succeeded) in cases {
            let Some(first) = first else { continue };
            let finding = finding.get_or_insert_default();
            finding.games.count_one();
            finding.succeeded += usize::from(succeeded);
            let worst = moves[first..].iter().max_by(|a, b| cost(a).total_cmp(&cost(b)));
            worst.filter(|_| !succeeded).into_iter().for_each(|m| finding.games.show(place, m));
        }
    }

    fn add_clocks(&mut self, game: &ReviewedGame, place: Place, moves: &[&ReviewedMove]) {
        let Some(start) = game.moves.iter().filter_map(|m| m.clock_ms).next() else { return };
        let trouble = self.time_trouble.get_or_insert_with(|| TimeTrouble {
            moves: Finding { small_sample: true, ..Finding::default() },
            ..TimeTrouble::default()
        });
        for (m, clock) in moves.iter().filter_map(|m| Some((m, m.clock_ms?))) {
            let is_error = m.label.is_serious();
            if clock * TIME_TROUBLE_SHARE >= start {
                trouble.other_moves += 1;
                trouble.other_errors += usize::from(is_error);
                continue;
            }
            trouble.moves.count_one();
            if is_error {
                trouble.errors += 1;
                trouble.moves.show(place, m);
            }
        }
    }

    pub fn finish(self) -> PlayerReport {
        let by_frequency = |findings: BTreeMap<Motif, Finding>| {
            let mut findings: Vec<_> =
                findings.into_iter().map(|(motif, finding)| MotifFinding { motif, finding }).collect();
            findings.sort_by_key(|found| std::cmp::Reverse(found.finding.count));
            findings
        };
        let mut openings: Vec<_> = self
            .openings
            .into_iter()
            .map(|((name, side), finding)| OpeningFinding { name, side, finding })
            .collect();
        openings.sort_by_key(|opening| std::cmp::Reverse(opening.finding.games.count));
        PlayerReport {
            games: self.seen.len(),
            small_sample: self.seen.len() < SMALL_SAMPLE,
            overall: self.overall,
            phases: ByPhase::new_with(|phase| self.phases.get(&phase).cloned()),
            as_white: self.colors.white,
            as_black: self.colors.black,
            openings,
            motifs_allowed: by_frequency(self.allowed),
            motifs_missed: by_frequency(self.missed),
            winning_positions: self.winning,
            lost_positions: self.lost,
            time_trouble: self.time_trouble,
        }
    }
}

/// Equal for two uploads of one game, however the player's name is spelt in each.
fn identity(game: &ReviewedGame, color: Color) -> String {
    let moves: String = game.moves.iter().map(|m| m.uci.as_str()).collect();
    let opponent = name_key(game.player(!color).unwrap_or_default());
    let date = game.tags.get("Date").map_or("", String::as_str);
    fingerprint(format!("{} {moves} {color} {opponent} {date}", game.start_fen).as_bytes())
}
