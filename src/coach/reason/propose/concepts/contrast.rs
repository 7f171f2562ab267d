//! Two lines from one position, and the ways in which a detector compares them.

use shakmaty::{Chess, Color, Move, Position, Square};

use crate::coach::reason::{
    evidence::Branch,
    facts::{Cause, Claim},
    propose::motifs::newly_attacked,
    settled::SettledLine,
};

/// A fact must stand this many plies after the key move at the latest, or that move is not what brought it about.
const LATEST_PLY: usize = 4;

/// Something on the board that favours the winner.
#[derive(Clone)]
pub struct Finding {
    pub claim: Claim,
    /// The moves of the shown line after which it stands, and which are quoted.
    pub ply: usize,
    /// How much of it there is, in the claim's own unit.
    pub size: i32,
    pub actors: Vec<Square>,
    pub targets: Vec<Square>,
    /// The moves after which the targets stand on their squares, which is earlier if they have gone since.
    pub targets_ply: usize,
    pub square: Option<Square>,
    pub cause: Option<Cause>,
    /// The moves that are threatened, in SAN.
    pub threat: Vec<String>,
}

impl Finding {
    pub fn new(claim: Claim) -> Self {
        let (actors, targets) = (Vec::new(), Vec::new());
        Self {
            claim,
            ply: 0,
            size: 1,
            actors,
            targets,
            targets_ply: 0,
            square: None,
            cause: None,
            threat: Vec::new(),
        }
    }

    pub fn at(self, ply: usize) -> Self {
        Self { ply, targets_ply: ply, ..self }
    }

    pub fn targets_at(self, targets_ply: usize) -> Self {
        Self { targets_ply, ..self }
    }

    pub fn with_size(self, size: impl TryInto<i32>) -> Self {
        Self { size: size.try_into().unwrap_or(i32::MAX), ..self }
    }

    pub fn with_actors(self, actors: impl IntoIterator<Item = Square>) -> Self {
        Self { actors: actors.into_iter().collect(), ..self }
    }

    pub fn with_targets(self, targets: impl IntoIterator<Item = Square>) -> Self {
        Self { targets: targets.into_iter().collect(), ..self }
    }

    pub fn with_square(self, square: Square) -> Self {
        Self { square: Some(square), ..self }
    }

    fn is_same(&self, other: &Self) -> bool {
        (self.claim, &self.actors, &self.targets, self.square)
            == (other.claim, &other.actors, &other.targets, other.square)
    }
}

pub fn all<const N: usize>(findings: [Option<Finding>; N]) -> Vec<Finding> {
    findings.into_iter().flatten().collect()
}

/// A move between its two positions.
pub type Step<'a> = (&'a Chess, Move, &'a Chess);

/// Both lines start before the fault.
pub struct Contrast<'a> {
    pub branch: &'a Branch,
    /// The side that the fact favours.
    pub winner: Color,
    /// The index in the shown line of the winner's first move.
    pub key: usize,
    /// The line in which the fact holds.
    pub shown: &'a SettledLine,
    /// The line in which it does not. An idea has none.
    pub other: Option<&'a SettledLine>,
}

impl<'a> Contrast<'a> {
    pub fn new(branch: &'a Branch, line: usize, opposite: Option<&'a Branch>) -> Self {
        let other = opposite.map(|opposite| &opposite.settled[line % opposite.settled.len()]);
        Self { branch, winner: branch.winner(), key: branch.key_index(), shown: &branch.settled[line], other }
    }

    pub fn before(&self) -> &'a Chess {
        &self.shown.positions[0]
    }

    pub fn step(&self, index: usize) -> Option<Step<'a>> {
        let (line, &m) = (self.shown, self.shown.moves.get(index)?);
        Some((&line.positions[index], m, &line.positions[index + 1]))
    }

    /// The move that is criticised, if it starts the shown line.
    pub fn fault(&self) -> Option<Step<'a>> {
        self.step(0).filter(|_| self.key == 1)
    }

    /// The move that starts the other line: the best one if the shown line starts with the fault, and else the fault.
    pub fn other_first_move(&self) -> Option<Step<'a>> {
        let other = self.other?;
        Some((&other.positions[0], *other.moves.first()?, &other.positions[1]))
    }

    pub fn key_move(&self) -> Option<Step<'a>> {
        self.step(self.key)
    }

    /// The key move, unless its piece is taken at once.
    pub fn lasting_key_move(&self) -> Option<Step<'a>> {
        self.key_move().filter(|(_, m, _)| self.survives(m.to(), self.key + 1))
    }

    /// The same, if it is made by choice: it takes nothing, and neither gives nor answers a check.
    pub fn quiet_key_move(&self) -> Option<Step<'a>> {
        self.lasting_key_move().filter(|(before, m, after)| {
            !(m.is_capture() || m.is_castle() || before.is_check() || after.is_check())
        })
    }

    /// The best move, if it is `like` that and the played move is not.
    pub fn chosen_move(&self, like: impl Fn(Move) -> bool) -> Option<Step<'a>> {
        let was_played_too = self.other_first_move().is_some_and(|(_, played, _)| like(played));
        self.key_move().filter(|&(_, m, _)| self.key == 0 && like(m) && !was_played_too)
    }

    /// The indices of the key move, and of the winner's second move if the first one forced its answer.
    pub fn forcing_indices(&self) -> impl Iterator<Item = usize> {
        let fled = self.shown.moves.get(self.key + 1).and_then(|reply| reply.from());
        let is_forcing = self.key_move().is_some_and(|(before, m, after)| {
            after.is_check()
                || (m.is_capture() && !self.survives(m.to(), self.key + 1))
                || fled.is_some_and(|piece| newly_attacked(before, m).contains(&piece))
        });
        [self.key].into_iter().chain((is_forcing && self.other.is_some()).then_some(self.key + 2))
    }

    /// Whether the winner makes the same move within `moves` moves in the other line.
    pub fn comes_anyway(&self, m: Move, moves: usize) -> bool {
        let is_same = |also: Move| (also.role(), also.to()) == (m.role(), m.to());
        self.other.is_some_and(|other| other.moves_of(self.winner).take(moves).any(is_same))
    }

    /// A fact that is new in the shown line, comes soon, lasts, and is missing from the other.
    /// `find_facts` lists the facts of one kind that favour a side.
    pub fn new_or_grown_fact(&self, find_facts: impl Fn(&Chess, Color) -> Vec<Finding>) -> Option<Finding> {
        let total =
            |position: &Chess| find_facts(position, self.winner).iter().map(|it| it.size).sum::<i32>();
        let (line, end) = (self.shown, self.shown.first_quiet_ply());
        let elsewhere = || {
            self.other
                .map(|other| &other.positions[other.first_quiet_ply()])
                .into_iter()
                .chain([self.before()])
        };
        let base = elsewhere().map(total).max()?;
        let first = (1..=end).rev().take_while(|&ply| total(&line.positions[ply]) > base).last()?;
        let ply = (first..=end.min(self.key + 1 + LATEST_PLY)).find(|&ply| !self.is_mid_trade(ply))?;
        let old: Vec<Finding> = elsewhere().flat_map(|position| find_facts(position, self.winner)).collect();
        let growth = |new: &Finding| {
            new.size - old.iter().filter(|old| old.is_same(new)).map(|old| old.size).max().unwrap_or(0)
        };
        let found = find_facts(&line.positions[ply], self.winner).into_iter().max_by_key(growth)?;
        self.follows_from_the_move(&found, ply).then(|| found.at(ply))
    }

    /// As [`Self::new_or_grown_fact`], for a fact that is no news if it only grows, such as a weak pawn.
    pub fn new_fact(&self, find_facts: impl Fn(&Chess, Color) -> Vec<Finding>) -> Option<Finding> {
        let old = find_facts(self.before(), self.winner);
        self.new_or_grown_fact(find_facts).filter(|found| !old.iter().any(|old| old.is_same(found)))
    }

    /// Whether a fact at `ply` comes from the first moves: at once, by a series of captures, or by one piece's walk.
    fn follows_from_the_move(&self, found: &Finding, ply: usize) -> bool {
        let moves = &self.shown.moves[self.key..ply];
        let is_exchange = moves.iter().skip(1).all(|m| m.is_capture());
        let mut walk = moves.iter().step_by(2);
        let walked_to =
            walk.next().and_then(|m| walk.try_fold(m.to(), |at, m| (m.from() == Some(at)).then(|| m.to())));
        // A fault may take a move more to show, since the other line bears witness that it need not have.
        is_exchange
            || walked_to.is_some_and(|square| found.actors.contains(&square))
            || (self.other.is_some() && moves.len() <= 3)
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
