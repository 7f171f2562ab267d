use std::collections::HashSet;

use shakmaty::Chess;

use super::{node::Node, *};
use crate::{
    chess::{fen, random},
    eval::classic::{Classic, Weights},
};

fn search(position: &Chess, task: impl Fn(Task) -> Task + Sync) -> Report {
    let (game, classic) = (Game::new(position.clone()), Classic::new(&Weights::by_hand()));
    let work = || {
        run(
            &task(Task::new(&game, Limits::nodes(3_000))),
            || classic.clone(),
            &mut Memory::with_bytes(1 << 18),
            &Unmonitored,
        )
    };
    thread::scope(|scope| thread_builder().spawn_scoped(scope, work).unwrap().join().unwrap())
}

#[test]
fn incremental_hashes_equal_fresh_ones() {
    for position in random::positions(1, 2_000) {
        let node = Node::root(&position, 0);
        for child in position.legal_moves().into_iter().map(|m| node.after(m)).chain(node.after_pass()) {
            let fresh = Node::root(&child.chess, 0);
            assert_eq!(
                (child.hash, child.pawn_hash, child.piece_hashes),
                (fresh.hash, fresh.pawn_hash, fresh.piece_hashes)
            );
        }
    }
}

#[test]
fn the_short_cuts_agree_with_the_full_move_list() {
    let positions = random::positions(2, 3_000);
    for (position, other) in positions.iter().zip(&positions[2..]) {
        let legal = position.legal_moves();
        let mut noisy = HashSet::new();
        movegen::for_each_noisy(position, |m| assert!(noisy.insert(m)));
        assert_eq!(noisy, legal.iter().copied().filter(|&m| movegen::is_noisy(m)).collect());
        for packed in legal.iter().chain(&other.legal_moves()).map(|&m| movegen::pack(m)) {
            assert_eq!(
                movegen::unpack(position, packed),
                legal.iter().copied().find(|&m| movegen::pack(m) == packed)
            );
        }
    }
}

#[test]
fn lines_are_legal_distinct_and_within_the_node_limit() {
    for position in random::positions(3, 2_000).iter().step_by(23).filter(|position| !position.is_game_over())
    {
        let report = search(position, |task| Task { lines: 3, ..task });
        let firsts: HashSet<Move> = report.lines.iter().map(|line| line.moves[0]).collect();
        assert!(firsts.len() == position.legal_moves().len().min(3) && report.nodes <= 3_010, "{report:?}");
        for line in &report.lines {
            assert!(
                line.moves.iter().try_fold(position.clone(), |position, &m| position.play(m).ok()).is_some()
            );
        }
    }
}

#[test]
fn mate_distances_are_exact_on_one_thread_and_on_several() {
    for (position, mate) in [
        ("6k1/8/8/5K2/8/8/8/7R w - - 0 1", 2),
        ("r6k/6pp/8/6N1/2Q5/8/8/6K1 w - - 0 1", 4),
        ("7k/8/6K1/8/8/8/8/R7 b - - 0 1", -1),
    ] {
        for threads in [1, 3] {
            let report =
                search(&fen::position(position), |task| Task { threads, limits: Limits::depth(20), ..task });
            assert_eq!(report.best().score, Score::Mate(mate), "{position}");
        }
    }
}

#[test]
fn a_search_cut_short_never_reports_being_mated_sooner_than_is_forced() {
    // The first depth takes the knight, and the second finds that this allows mate.
    let position = fen::position("r5k1/5ppp/8/8/8/N7/5PPP/3R2K1 b - - 0 1");
    for nodes in 1..200 {
        let report = search(&position, |task| Task { limits: Limits::nodes(nodes), ..task });
        assert!(matches!(report.best().score, Score::Cp(_)), "{nodes} nodes: {report:?}");
    }
}
