//! Looks for long forced mates by the rules alone, along the lines that leave the defender the fewest replies.
//!
//! Alpha-beta cuts short the lines that give material away, and is slow to tell one winning move from another. This
//! is a proof-number search without disproof numbers: each position has an estimate of the work left to prove it.

use std::ops::Range;

use nohash_hasher::IntMap;
use shakmaty::{Color, Move, Position};

use super::{Past, Tuning, node::Node};

/// The work of a position that cannot be proved from where the search stands.
const HOPELESS: u32 = 1 << 24;
const UNPROVED: u8 = u8::MAX;
/// A fifty-move count under 20 is searched as 0, and a mate this long still comes in time.
const MAX_PLIES: u32 = 79;
/// About what each takes, with the room that its list keeps to grow in.
const VERTEX_BYTES: usize = 48;
const EDGE_BYTES: usize = 16;
const ROOT: usize = 0;

struct Vertex {
    /// Empty until its moves have been listed.
    edges: Range<u32>,
    work: u32,
    first_work: u16,
    /// In plies. It only ever falls, so a proof cannot lead round in a circle.
    mate_in: u8,
    is_on_path: bool,
}

/// What a position's children say of it.
enum Outlook {
    MateIn(u8),
    /// The edge to follow, and how far its child's work may rise before the choice must be made again.
    Open {
        work: u32,
        edge: usize,
        child_bound: u32,
    },
}

pub struct Prover<'a> {
    root: Node,
    attacker: Color,
    root_moves: Vec<Move>,
    past: &'a Past,
    tuning: &'a Tuning,
    vertices: Vec<Vertex>,
    edges: Vec<(Move, u32)>,
    by_hash: IntMap<u64, u32>,
    most_bytes: usize,
    /// The longest mate that is still of interest, in plies.
    longest: u32,
    /// Moves made so far.
    pub nodes: u64,
    last_node: u64,
    /// The plies within which mate is forced, and the line of the longest defence.
    pub proof: Option<(usize, Vec<Move>)>,
}

impl<'a> Prover<'a> {
    /// It takes no memory until it is run, and then about `bytes` at most.
    pub fn new(
        root: &Node,
        attacker: Color,
        moves: &[Move],
        past: &'a Past,
        tuning: &'a Tuning,
        bytes: usize,
    ) -> Self {
        Self {
            root: root.clone(),
            attacker,
            root_moves: moves.to_vec(),
            past,
            tuning,
            vertices: Vec::new(),
            edges: Vec::new(),
            by_hash: IntMap::default(),
            most_bytes: bytes,
            longest: 100_u32.saturating_sub(root.clock).min(MAX_PLIES),
            nodes: 0,
            last_node: 0,
            proof: None,
        }
    }

    /// Whether it has run out of memory, or of lines to try.
    pub fn is_finished(&self) -> bool {
        let bytes = self.vertices.len() * VERTEX_BYTES + self.edges.len() * EDGE_BYTES;
        self.longest == 0 || bytes >= self.most_bytes || self.work_left() >= HOPELESS
    }

    /// An estimate, in replies of the defender along the likeliest line.
    pub fn work_left(&self) -> u32 {
        self.vertices.first().map_or(0, |root| root.work)
    }

    /// Goes on for about so many `nodes`. After a proof it looks for a shorter one.
    pub fn run(&mut self, nodes: u64) {
        let root = self.root.clone();
        if self.vertices.is_empty() {
            self.vertex_of(&root, root.chess.turn() == self.attacker);
        }
        self.last_node = self.nodes + nodes;
        self.visit(ROOT, &root, self.longest, HOPELESS - 1);
        // The last position's moves are all listed, even past the limit.
        self.nodes = self.nodes.min(self.last_node);
        let mate_in = u32::from(self.vertices[ROOT].mate_in);
        if mate_in <= self.longest {
            self.proof = Some((mate_in as usize, self.line()));
            self.longest = mate_in.saturating_sub(2);
            self.vertices.iter_mut().for_each(|vertex| vertex.work = vertex.first_work.into());
        }
    }

    fn line(&self) -> Vec<Move> {
        let (mut at, mut line) = (ROOT, Vec::new());
        loop {
            let distance = |&&(_, child): &&(Move, u32)| self.vertices[child as usize].mate_in;
            let edges = self.edges[self.edges_of(at)].iter();
            let is_attacking = (line.len() % 2 == 0) == (self.root.chess.turn() == self.attacker);
            let next = if is_attacking { edges.min_by_key(distance) } else { edges.max_by_key(distance) };
            let Some(&(m, child)) = next else { return line };
            line.push(m);
            at = child as usize;
        }
    }

    /// Works on a position until it is proved within `plies`, its work passes `bound`, or the nodes run out.
    fn visit(&mut self, at: usize, node: &Node, plies: u32, bound: u32) {
        let is_attacking = node.chess.turn() == self.attacker;
        if self.vertices[at].edges.is_empty() {
            self.expand(at, node, is_attacking);
        }
        self.vertices[at].is_on_path = true;
        loop {
            match if is_attacking { self.attack(at, plies, bound) } else { self.defence(at, plies, bound) } {
                Outlook::MateIn(plies) => {
                    self.vertices[at].mate_in = plies;
                    break;
                }
                Outlook::Open { work, edge, child_bound } => {
                    self.vertices[at].work = work.min(HOPELESS);
                    if work > bound || self.nodes >= self.last_node {
                        break;
                    }
                    let (m, child) = self.edges[edge];
                    self.nodes += 1;
                    self.visit(child as usize, &node.after(m), plies - 1, child_bound);
                }
            }
        }
        self.vertices[at].is_on_path = false;
    }

    /// The attacker follows the move with the least work, until it has a good deal more than the next.
    fn attack(&self, at: usize, plies: u32, bound: u32) -> Outlook {
        let (mut least, mut second, mut chosen) = (HOPELESS, HOPELESS, 0);
        for edge in self.edges_of(at) {
            let work = self.work_after(edge, plies);
            second = second.min(least.max(work));
            if work < least {
                (least, chosen) = (work, edge);
            }
        }
        if least == 0 {
            return Outlook::MateIn(self.distances(at).min().unwrap_or(0) + 1);
        }
        let step = self.tuning.prover_move_work.max(1) as u32;
        let patience = second + second / 4 + 1;
        Outlook::Open {
            work: least + step,
            edge: chosen,
            child_bound: bound.saturating_sub(step).min(patience),
        }
    }

    /// The defender follows the reply with the most work, which refutes a wrong try soonest. The other replies
    /// count as one each, since they often lead to the same positions.
    fn defence(&self, at: usize, plies: u32, bound: u32) -> Outlook {
        let (mut most, mut open, mut chosen) = (0, 0, 0);
        for edge in self.edges_of(at) {
            let work = self.work_after(edge, plies);
            open += u32::from(work > 0);
            if work > most {
                (most, chosen) = (work, edge);
            }
        }
        if self.vertices[at].edges.is_empty() {
            Outlook::Open { work: HOPELESS, edge: 0, child_bound: 0 }
        } else if open == 0 {
            Outlook::MateIn(self.distances(at).max().unwrap_or(0) + 1)
        } else {
            Outlook::Open { work: most + open - 1, edge: chosen, child_bound: bound.saturating_sub(open - 1) }
        }
    }

    /// For an edge out of a position that has so many `plies` left. It is 0 where mate comes in time.
    fn work_after(&self, edge: usize, plies: u32) -> u32 {
        let child = &self.vertices[self.edges[edge].1 as usize];
        if u32::from(child.mate_in) < plies {
            0
        } else if child.is_on_path || plies <= 1 {
            HOPELESS
        } else {
            child.work.max(1)
        }
    }

    fn expand(&mut self, at: usize, node: &Node, is_attacking: bool) {
        // A drawn position gets no moves. The fifty-move rule is kept by `longest`, since the count depends on the path.
        if at != ROOT && (self.past.repeated.contains(&node.hash) || node.chess.is_insufficient_material()) {
            return;
        }
        let first = self.edges.len() as u32;
        for m in node.chess.legal_moves() {
            if at != ROOT || self.root_moves.contains(&m) {
                self.nodes += 1;
                let child = self.vertex_of(&node.after(m), !is_attacking);
                self.edges.push((m, child));
            }
        }
        self.vertices[at].edges = first..self.edges.len() as u32;
    }

    fn vertex_of(&mut self, node: &Node, is_attacking: bool) -> u32 {
        *self.by_hash.entry(node.hash).or_insert_with(|| {
            let replies = if is_attacking { 1 } else { node.chess.legal_moves().len() as u16 };
            let mate_in = if replies == 0 && node.in_check { 0 } else { UNPROVED };
            self.vertices.push(Vertex {
                edges: 0..0,
                work: replies.into(),
                first_work: replies,
                mate_in,
                is_on_path: false,
            });
            self.vertices.len() as u32 - 1
        })
    }

    fn edges_of(&self, at: usize) -> Range<usize> {
        let edges = &self.vertices[at].edges;
        edges.start as usize..edges.end as usize
    }

    fn distances(&self, at: usize) -> impl Iterator<Item = u8> {
        self.edges[self.edges_of(at)].iter().map(|&(_, child)| self.vertices[child as usize].mate_in)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::{Game, fen, notation, position_after},
        search::{Limits, Task},
    };

    /// Edward Lasker against Thomas, 1912: a queen sacrifice, and the king is hunted to the first rank.
    const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -";
    const SMOTHERED: &str = "r6k/6pp/8/6N1/2Q5/8/8/6K1 w - -";

    fn run(game: &Game, bytes: usize) -> (Option<(usize, Vec<Move>)>, u64) {
        let task = Task::new(game, Limits::nodes(1));
        let (past, tuning) = (task.past(), Tuning::default());
        let root = Node::root(game.position(), past.clock);
        let mut prover = Prover::new(&root, Color::White, &task.moves(), &past, &tuning, bytes);
        while !prover.is_finished() && prover.nodes < 200_000 {
            prover.run(500);
        }
        (prover.proof, prover.nodes)
    }

    fn plies_to_mate(game: &Game) -> Option<usize> {
        let (plies, line) = run(game, 16 << 20).0?;
        assert!(line.len() <= plies && position_after(game.position(), &line).is_checkmate());
        Some(plies)
    }

    fn game(position: &str) -> Game {
        Game::new(fen::position(position))
    }

    #[test]
    fn a_mate_behind_a_sacrifice_is_proved_and_shortened() {
        assert_eq!(plies_to_mate(&game(KING_HUNT)), Some(13));
        assert_eq!(plies_to_mate(&game(SMOTHERED)), Some(7));
    }

    #[test]
    fn the_defender_may_be_the_one_to_move() {
        assert_eq!(plies_to_mate(&game("r6k/5Npp/8/8/2Q5/8/8/6K1 b - -")), Some(6));
        assert_eq!(plies_to_mate(&game("r4r1k/5Npp/8/8/2Q5/8/8/6K1 b - -")), None);
    }

    #[test]
    fn perpetual_check_and_stalemate_prove_nothing() {
        assert_eq!(plies_to_mate(&game("6k1/6p1/8/7Q/8/8/qr6/6K1 w - -")), None);
        assert_eq!(plies_to_mate(&game("k7/P7/8/1K6/8/8/8/8 w - -")), None);
    }

    #[test]
    fn the_mate_must_come_before_the_fifty_move_rule() {
        let at_count = |count: u32| plies_to_mate(&game(&format!("6k1/8/8/5K2/8/8/8/7R w - - {count} 90")));
        assert_eq!((at_count(97), at_count(98)), (Some(3), None));
    }

    #[test]
    fn the_mate_may_not_pass_through_a_third_repetition() {
        let mut game = game(SMOTHERED);
        for san in "Nf7+ Kg8 Ng5+ Kh8 Nf7+ Kg8 Ng5+ Kh8".split(' ') {
            game.play(notation::parse_move(game.position(), san).unwrap());
        }
        assert!(plies_to_mate(&game).is_none_or(|plies| plies > 7));
    }

    #[test]
    fn it_gives_up_when_its_memory_is_full() {
        let (proof, nodes) = run(&Game::new(shakmaty::Chess::new()), 64 << 10);
        assert!(proof.is_none() && nodes < 10_000, "{nodes}");
    }
}
