//! Two lines from one position, and the ways in which a detector compares them.

use shakmaty::{Chess, Color, Move, Position, Square};

use super::shapes::room;
use crate::coach::reason::{
    ReasonKind,
    facts::{Cause, Claim},
    settled::SettledLine,
};

/// A fact must stand this many plies into its line at the latest, or the first move is not what brought it about.
const LATEST_PLY: usize = 5;

/// Something on the board that favours the winner.
#[derive(Clone)]
pub struct Feature {
    pub claim: Claim,
    /// In rough centipawns.
    pub size: i32,
    /// The winner's pieces, as a rule.
    pub actors: Vec<Square>,
    pub targets: Vec<Square>,
    pub square: Option<Square>,
}

impl Feature {
    pub fn new(claim: Claim, size: i32) -> Self {
        Self { claim, size, actors: Vec::new(), targets: Vec::new(), square: None }
    }

    pub fn by(self, actors: impl IntoIterator<Item = Square>) -> Self {
        Self { actors: actors.into_iter().collect(), ..self }
    }

    pub fn against(self, targets: impl IntoIterator<Item = Square>) -> Self {
        Self { targets: targets.into_iter().collect(), ..self }
    }

    pub fn about(self, square: Square) -> Self {
        Self { square: Some(square), ..self }
    }

    /// A feature that stands after `ply` moves of the line, with all its size to its credit.
    pub fn at(self, ply: usize) -> Finding {
        Finding { weight: self.size, feature: self, ply, cause: None, threat: None }
    }

    fn is_same(&self, other: &Self) -> bool {
        (self.claim, &self.actors, &self.targets, self.square)
            == (other.claim, &other.actors, &other.targets, other.square)
    }
}

pub struct Finding {
    pub feature: Feature,
    /// The moves of the shown line after which the feature stands.
    pub ply: usize,
    /// How much more of it there is than in the other line.
    pub weight: i32,
    pub cause: Option<Cause>,
    /// The move that is threatened, in SAN.
    pub threat: Option<String>,
}

/// Both lines start before the move.
pub struct Contrast<'a> {
    pub kind: ReasonKind,
    /// The side that the fact favours.
    pub winner: Color,
    /// The line in which it holds.
    pub shown: &'a SettledLine,
    /// The line in which it does not. An idea has none.
    pub other: Option<&'a SettledLine>,
}

impl Contrast<'_> {
    pub fn before(&self) -> &Chess {
        self.shown.start()
    }

    /// The index in the shown line of the winner's first move.
    pub fn first_index(&self) -> usize {
        usize::from(self.kind == ReasonKind::Allowed)
    }

    /// The move that is criticised, if it starts the shown line.
    pub fn fault(&self) -> Option<Move> {
        (self.kind == ReasonKind::Allowed).then(|| self.shown.moves[0])
    }

    /// The winner's first move, between its two positions.
    pub fn first_move(&self) -> Option<(&Chess, Move, &Chess)> {
        self.move_at(self.first_index())
    }

    pub fn move_at(&self, index: usize) -> Option<(&Chess, Move, &Chess)> {
        let (line, &m) = (self.shown, self.shown.moves.get(index)?);
        Some((&line.positions[index], m, &line.positions[index + 1]))
    }

    /// The index of the winner's second move, if the first one forced its answer and the other line lacks the second.
    pub fn follow_up(&self) -> Option<usize> {
        let (index, (_, first, after)) = (self.first_index() + 2, self.first_move()?);
        let is_forcing = after.is_check() || (first.is_capture() && !self.survives(first.to(), index - 1));
        let second = self.shown.moves.get(index)?;
        let comes_anyway = self.other?.moves_of(self.winner).take(3).any(|also| also.to() == second.to());
        (is_forcing && !comes_anyway).then_some(index)
    }

    /// The winner's first move, unless the other line has it soon too.
    pub fn own_move(&self) -> Option<(&Chess, Move, &Chess)> {
        self.first_move().filter(|&(_, m, _)| self.in_other_line(m).is_none())
    }

    /// The same move among the winner's first two in the other line, with the position before it.
    pub fn in_other_line(&self, m: Move) -> Option<(&Chess, Move)> {
        let other = self.other?;
        let winners =
            other.positions.iter().zip(other.moves.iter().copied()).skip(self.first_index()).step_by(2);
        winners.take(2).find(|(_, also)| (also.role(), also.to()) == (m.role(), m.to()))
    }

    /// How much more material the winner has at the end of the shown line than at the end of the other.
    pub fn material_edge(&self) -> i32 {
        self.shown.gain(self.winner) - self.other.map_or(0, |other| other.gain(self.winner))
    }

    /// Whether the winner's pieces have more room in the shown line than in the other, beside the loser's.
    pub fn gains_room(&self) -> bool {
        let room = |line: &SettledLine| {
            room(line.end().board(), self.winner) - room(line.end().board(), !self.winner)
        };
        self.other.is_none_or(|other| room(self.shown) > room(other))
    }

    /// As [`Self::own_move`], for the mover's own choice only, and one that the played move is not also `like`.
    pub fn chosen_move(&self, like: impl Fn(Move) -> bool) -> Option<(&Chess, Move, &Chess)> {
        let was_played_too = self.other.is_some_and(|other| like(other.moves[0]));
        self.own_move().filter(|&(_, m, _)| self.kind != ReasonKind::Allowed && like(m) && !was_played_too)
    }

    /// A feature that is new in the shown line, comes soon, lasts to its end, and is missing from the other.
    /// `gauge` lists the features of one kind that favour a side.
    pub fn arises(&self, gauge: impl Fn(&Chess, Color) -> Vec<Feature>) -> Option<Finding> {
        let total =
            |position: &Chess| gauge(position, self.winner).iter().map(|feature| feature.size).sum::<i32>();
        let base = total(self.before()).max(self.other.map_or(0, |other| total(other.end())));
        let (line, end) = (self.shown, self.shown.moves.len());
        let gains: Vec<i32> = line.positions.iter().map(|position| total(position) - base).collect();
        let holds_from =
            |&ply: &usize| 2 * gains[ply] >= gains[end] && gains[ply..].iter().all(|&gain| gain > 0);
        let ply = (1..=end.min(LATEST_PLY + self.first_index()))
            .filter(|&ply| !self.is_mid_trade(ply))
            .find(holds_from)?;
        let elsewhere: Vec<Feature> = [self.before()]
            .into_iter()
            .chain(self.other.map(SettledLine::end))
            .flat_map(|position| gauge(position, self.winner))
            .collect();
        let growth = |feature: &Feature| {
            feature.size
                - elsewhere.iter().filter(|old| old.is_same(feature)).map(|old| old.size).max().unwrap_or(0)
        };
        let feature = gauge(&line.positions[ply], self.winner).into_iter().max_by_key(growth)?;
        // A feature that was there already is no news, unless it has grown by half or more.
        let is_news = 3 * growth(&feature) >= feature.size;
        (is_news && self.follows_from_the_move(&feature, ply))
            .then(|| Finding { weight: gains[end].min(2 * gains[ply]), ..feature.at(ply) })
    }

    /// Whether a feature at `ply` comes from the first moves: at once, by a series of captures, or by one piece's walk.
    fn follows_from_the_move(&self, feature: &Feature, ply: usize) -> bool {
        let (moves, first) = (&self.shown.moves[..ply], self.first_index());
        let later = moves.get(first + 1..).unwrap_or_default();
        let is_exchange =
            moves[first..].windows(2).all(|pair| pair[1].is_capture() && pair[1].to() == pair[0].to());
        let mut walk = moves.iter().skip(first).step_by(2);
        let walked_to =
            walk.next().and_then(|m| walk.try_fold(m.to(), |at, m| (m.from() == Some(at)).then(|| m.to())));
        let is_walk = walked_to.is_some_and(|square| feature.actors.contains(&square));
        // A large fault may take a move more to show, since the other line bears witness that it need not have.
        is_exchange || is_walk || (self.other.is_some() && later.len() <= 2 && feature.size >= 45)
    }

    /// Whether a capture is about to be taken back after `ply` moves, so that the board is not yet what it seems.
    pub fn is_mid_trade(&self, ply: usize) -> bool {
        let last = self.shown.moves[ply - 1];
        last.is_capture() && !self.survives(last.to(), ply)
    }

    /// Whether the piece that stands on `square` after `ply` moves is not taken by the next.
    pub fn survives(&self, square: Square, ply: usize) -> bool {
        self.shown.moves.get(ply).is_none_or(|reply| reply.to() != square)
    }
}

/// The finding that weighs most.
pub fn heaviest(findings: impl IntoIterator<Item = Option<Finding>>) -> Option<Finding> {
    findings.into_iter().flatten().max_by_key(|found| found.weight)
}
