//! The games that two players are likeliest to begin, from what each has played and what one has prepared.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use shakmaty::{Chess, Color, Move, Position};
use utoipa::ToSchema;

use super::{repertoire::Repertoire, searched_move::SearchedMove};
use crate::{
    chess::{Game, Line, MoveText, fen, openings},
    coach::{
        Analyst, arithmetic,
        report::{GameResult, Results},
        round_to,
    },
};

/// How much of each game is read.
pub const PLIES: usize = 30;
/// A line is followed while it is this likely, and the opponent has had its position in so many games.
const LIKELY: f64 = 0.03;
const LEAST_GAMES: usize = 2;
/// The opponent scores badly in a position with at most this share of the points, from at least so many games.
const POOR_SCORE: f64 = 0.4;
const SCORED_GAMES: usize = 5;
/// The opponent's likeliest moves, up to so many, get a quick search, and a few that look wrong get a deeper one.
pub const NODES: u64 = 2_000;
const CHECKED_MOVES: usize = 20;
const CONFIRMED_MOVES: usize = 3;
const CONFIRMING_SHARE: f64 = 8.0;

/// What was played in one player's games with one colour, by both sides, with that player's results.
#[derive(Default)]
pub struct MoveTree(HashMap<u64, Vec<Branch>>);

#[derive(Clone, Copy)]
struct Branch {
    played: Move,
    games: usize,
    results: Results,
}

impl MoveTree {
    /// A game counts in a position once, however often it passes through.
    pub fn add(&mut self, start: &Chess, moves: &[Move], result: Option<GameResult>) {
        let (mut position, mut seen) = (start.clone(), HashSet::new());
        for &played in moves.iter().take(PLIES) {
            let key = Game::hash_of(&position);
            if seen.insert(key) {
                let branches = self.0.entry(key).or_default();
                let index = branches.iter().position(|branch| branch.played == played).unwrap_or_else(|| {
                    branches.reserve_exact(1);
                    branches.push(Branch { played, games: 0, results: Results::default() });
                    branches.len() - 1
                });
                branches[index].games += 1;
                branches[index].results.add(result);
            }
            position.play_unchecked(played);
        }
    }

    fn at(&self, position: &Chess) -> &[Branch] {
        self.0.get(&Game::hash_of(position)).map_or(&[], Vec::as_slice)
    }

    fn branch(&self, position: &Chess, played: Move) -> Option<Branch> {
        self.at(position).iter().find(|branch| branch.played == played).copied()
    }
}

#[derive(Serialize, ToSchema)]
pub struct PreparedLine {
    pub uci: Vec<String>,
    pub san: Vec<String>,
    /// The chance that a game between the two begins so.
    pub probability: f64,
    /// At its end.
    pub fen: String,
    #[schema(required)]
    pub opening: Option<String>,
    /// The opponent's games that had its last move, and their results in them.
    pub opponent_games: usize,
    pub opponent_results: Results,
    /// The first ply at which the player has no move in their repertoire; `null` if the whole line is prepared.
    #[schema(required)]
    pub preparation_ends_at: Option<usize>,
}

/// A position after a move of the player's, in which the opponent has done badly.
#[derive(Serialize, ToSchema)]
pub struct WeakSpot {
    pub line: Line,
    pub fen: String,
    /// The opponent's, as is their share of the points.
    pub results: Results,
    pub score: f64,
}

/// A mistake that the opponent has made, in a position that these two may reach.
#[derive(Serialize, ToSchema)]
pub struct OpponentError {
    /// The way to the position, and the position before the mistake.
    pub line: Line,
    pub fen: String,
    #[serde(rename = "move")]
    pub played: MoveText,
    /// How often they have played it there, and the chance that it comes up in this game.
    pub games: usize,
    pub probability: f64,
    /// In points of win percent.
    pub loss: f64,
    /// The player's best line after it.
    #[schema(required)]
    pub refutation: Option<Line>,
}

#[derive(Serialize, ToSchema)]
pub struct Preparation {
    /// Likeliest first. No line is the start of another.
    pub lines: Vec<PreparedLine>,
    /// Up to five, the worst for the opponent first.
    pub weak_spots: Vec<WeakSpot>,
    /// Likeliest first.
    pub errors: Vec<OpponentError>,
}

/// All that is known of the two.
pub struct Matchup {
    /// The player's.
    pub side: Color,
    pub repertoire: Repertoire,
    pub own: MoveTree,
    pub opponent: MoveTree,
}

#[derive(Clone)]
struct Node {
    game: Game,
    probability: f64,
    /// The opponent's games with the last move.
    branch: Option<Branch>,
    /// Whether a listed line has ended before it.
    is_past_line: bool,
}

impl Node {
    fn line(&self, plies: usize) -> Line {
        Line::new(self.game.start(), &self.game.moves()[..plies], None)
    }
}

impl Matchup {
    /// The moves that may follow, each with a weight. The player keeps to their repertoire, and beyond it to their
    /// games. Where they have neither, they are taken to play as the opponent's other opponents did.
    fn choices(&self, position: &Chess) -> Vec<(Move, usize)> {
        let counted = |tree: &MoveTree| {
            Vec::from_iter(tree.at(position).iter().map(|branch| (branch.played, branch.games)))
        };
        if position.turn() != self.side {
            return counted(&self.opponent);
        }
        let weigh = |m: Move| (m, 1 + self.own.branch(position, m).map_or(0, |branch| branch.games));
        let prepared = self.repertoire.expected(position).into_iter().map(weigh).collect();
        [prepared, counted(&self.own), counted(&self.opponent)]
            .into_iter()
            .find(|moves: &Vec<_>| !moves.is_empty())
            .unwrap_or_default()
    }

    /// Whether no move here is prepared or was played twice, so that what follows is the story of single games.
    fn scatters(&self, position: &Chess) -> bool {
        let is_prepared = position.turn() == self.side && !self.repertoire.expected(position).is_empty();
        !is_prepared && self.opponent.at(position).iter().all(|branch| branch.games < LEAST_GAMES)
    }

    /// Every node after the root, each with whether a line ends there.
    fn expand(&self) -> Vec<(Node, bool)> {
        let (mut open, mut nodes) = (
            vec![Node { game: Game::default(), probability: 1.0, branch: None, is_past_line: false }],
            Vec::new(),
        );
        while let Some(node) = open.pop() {
            let (position, plies) = (node.game.position(), node.game.moves().len());
            let games: usize = self.opponent.at(position).iter().map(|branch| branch.games).sum();
            // Each side makes at least one move, however little is known.
            let is_known = games >= LEAST_GAMES && node.probability >= LIKELY || plies < 2 && games > 0;
            let choices = if is_known && plies < PLIES { self.choices(position) } else { Vec::new() };
            let total: usize = choices.iter().map(|choice| choice.1).sum();
            let ends_line =
                !node.is_past_line && (choices.is_empty() || plies >= 2 && self.scatters(position));
            open.extend(choices.iter().map(|&(m, weight)| Node {
                game: node.game.after(m),
                probability: node.probability * weight as f64 / total as f64,
                branch: self.opponent.branch(position, m),
                is_past_line: node.is_past_line || ends_line,
            }));
            nodes.extend((plies > 0).then_some((node, ends_line)));
        }
        nodes.sort_by(|a, b| b.0.probability.total_cmp(&a.0.probability));
        nodes
    }

    pub fn prepare(&self, max_lines: usize, analyst: &mut Analyst) -> Preparation {
        let nodes = self.expand();
        let ends = nodes.iter().filter(|(_, ends_line)| *ends_line);
        let after_move_of = |color: Color| {
            nodes.iter().map(|(node, _)| node).filter(move |node| node.game.position().turn() != color)
        };
        Preparation {
            lines: ends.take(max_lines).map(|(node, _)| self.describe(node)).collect(),
            weak_spots: weak_spots(after_move_of(self.side)),
            errors: errors(after_move_of(!self.side), analyst),
        }
    }

    fn describe(&self, node: &Node) -> PreparedLine {
        let (game, Line { uci, san, .. }) = (&node.game, node.line(node.game.moves().len()));
        let is_unprepared =
            |position: &Chess| position.turn() == self.side && self.repertoire.expected(position).is_empty();
        PreparedLine {
            uci,
            san,
            probability: round_to(node.probability, 4),
            fen: fen::write(game.position()),
            opening: openings::named_positions(game).pop().map(|opening| opening.name),
            opponent_games: node.branch.map_or(0, |branch| branch.games),
            opponent_results: node.branch.map(|branch| branch.results).unwrap_or_default(),
            preparation_ends_at: game.positions().iter().position(is_unprepared).map(|plies| plies + 1),
        }
    }
}

fn weak_spots<'a>(nodes: impl Iterator<Item = &'a Node>) -> Vec<WeakSpot> {
    let scored = nodes.filter_map(|node| Some((node, node.branch?.results)));
    let mut poor: Vec<_> = scored
        .filter(|(_, results)| results.games() >= SCORED_GAMES && results.score() <= POOR_SCORE)
        .collect();
    // The same score says more in more games.
    let deficit = |results: Results| (0.5 - results.score()) * (results.games() as f64).sqrt();
    poor.sort_by(|a, b| deficit(b.1).total_cmp(&deficit(a.1)));
    let mut spots: Vec<(&Node, Results)> = Vec::new();
    for (node, results) in poor {
        let is_same_line =
            |other: &Node| node.game.moves().iter().zip(other.game.moves()).all(|(a, b)| a == b);
        if spots
            .iter()
            .all(|(other, _)| !is_same_line(other) && other.game.position() != node.game.position())
        {
            spots.push((node, results));
        }
    }
    let spot = |(node, results): (&Node, Results)| WeakSpot {
        line: node.line(node.game.moves().len()),
        fen: fen::write(node.game.position()),
        results,
        score: round_to(results.score(), 3),
    };
    spots.into_iter().take(5).map(spot).collect()
}

/// `nodes` end with the opponent's moves, likeliest first.
fn errors<'a>(nodes: impl Iterator<Item = &'a Node>, analyst: &mut Analyst) -> Vec<OpponentError> {
    // A move that has a name is a choice of opening, whatever a quick search thinks of it.
    let is_named = |node: &Node| {
        openings::named_positions(&node.game).last().is_some_and(|named| named.ply == node.game.moves().len())
    };
    let (mut errors, mut confirmations, mut seen) = (Vec::new(), 0, HashSet::new());
    for node in nodes
        .filter(|node| seen.insert(Game::hash_of(node.game.position())) && !is_named(node))
        .take(CHECKED_MOVES)
    {
        let plies = node.game.moves().len() - 1;
        let (before, played) = (Game::new(node.game.position_before(plies)), node.game.moves()[plies]);
        let mut search =
            |share| SearchedMove::new(&before, played, analyst.best(&before, share), share, analyst);
        if confirmations == CONFIRMED_MOVES || search(1.0).loss() < arithmetic::THRESHOLDS[1] {
            continue;
        }
        confirmations += 1;
        let searched = search(CONFIRMING_SHARE);
        errors.extend((searched.loss() >= arithmetic::THRESHOLDS[1]).then(|| OpponentError {
            line: node.line(plies),
            fen: fen::write(before.position()),
            played: MoveText::new(before.position(), played),
            games: node.branch.map_or(0, |branch| branch.games),
            probability: round_to(node.probability, 4),
            loss: round_to(searched.loss(), 1),
            refutation: searched.refutation(),
        }));
    }
    errors
}
