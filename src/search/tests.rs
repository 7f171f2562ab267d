use std::collections::HashSet;

use shakmaty::{Bitboard, Chess, Role};

use super::{node::Node, root_move::RootMove, *};
use crate::{
    chess::{attacks::attacked_by, fen, notation, random},
    eval::{
        classic::{Classic, Weights},
        nnue::{NnueEvaluator, tests::shipped},
    },
};

fn search_with<E: Evaluator>(
    position: &Chess,
    task: impl Fn(Task) -> Task + Sync,
    evaluator: impl Fn() -> E + Sync,
) -> Report {
    let game = Game::new(position.clone());
    let work = || {
        run(
            &task(Task::new(&game, Limits::nodes(3_000))),
            &evaluator,
            &mut Memory::with_bytes(1 << 18),
            &Unmonitored,
        )
    };
    thread::scope(|scope| thread_builder().spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn search(position: &Chess, task: impl Fn(Task) -> Task + Sync) -> Report {
    let classic = Classic::new(&Weights::by_hand());
    search_with(position, task, || classic.clone())
}

/// With `nnue`.
fn best_lines(position: &str, nodes: u64, lines: usize) -> Vec<RankedLine> {
    let (position, limits) = (fen::position(position), Limits::nodes(nodes));
    search_with(&position, |task| Task { limits, lines, ..task }, || NnueEvaluator::new(shipped())).lines
}

#[test]
fn incremental_hashes_equal_fresh_ones() {
    for position in random::positions(1, 2_000) {
        let node = Node::root(&position, 0);
        let passed = (!node.in_check).then(|| node.after_pass());
        if let (Some(passed), Ok(swapped)) = (&passed, position.clone().swap_turn()) {
            assert_eq!(passed.chess, swapped);
        }
        for child in position.legal_moves().into_iter().map(|m| node.after(m)).chain(passed) {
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
        let node = Node::root(position, 0);
        movegen::for_each_noisy_among(position, movegen::suspects(&node), |m| assert!(noisy.insert(m)));
        assert_eq!(noisy, legal.iter().copied().filter(|&m| movegen::is_noisy(m)).collect());
        let (mut quiet, threatened) = (HashSet::new(), attacked_by(position.board(), !position.turn()));
        movegen::for_each_quiet(&node, threatened, &[Bitboard::FULL; 7], |m| assert!(quiet.insert(m)));
        assert_eq!(quiet, legal.iter().copied().filter(|&m| !movegen::is_noisy(m)).collect());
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

#[test]
fn a_stop_part_way_through_a_depth_never_puts_an_older_score_above_a_newer_one() {
    let position = fen::position("1kr5/pp3pp1/4p3/P6p/7r/2q1B3/6P1/1RQ3K1 w - - 0 31");
    let [refuted, sound] = ["Rxb7+", "Qxc3"].map(|san| notation::parse_move(&position, san).unwrap());
    let line = |m, score, depth| {
        let mut line = RootMove::new(m, 0, None);
        line.set_score(score, depth);
        line
    };
    for (ceiling, capped) in [(value::INFINITY, -904), (-1_500, -1_500)] {
        let mut lines = [line(sound, -904, 5), line(refuted, -681, 4)];
        lines[1].ceiling = ceiling;
        root_move::rank(&mut lines, 5, &Tuning::default());
        assert_eq!(lines.map(|line| (line.line[0], line.score)), [(sound, -904), (refuted, capped)]);
    }
}

#[test]
fn equal_promotions_queen_and_a_better_one_is_still_found() {
    for (position, role) in [
        // The new piece is taken at once, whatever it is.
        ("3r2k1/1P3ppp/8/8/8/8/5PPP/1R4K1 w - - 0 1", Role::Queen),
        ("2r1k3/1P6/2n5/8/8/6P1/5PKP/8 w - - 0 1", Role::Queen),
        ("3rr1k1/2P2ppp/8/8/8/8/5PPP/2R2K2 w - - 0 1", Role::Queen),
        ("8/2q1P1k1/8/8/8/8/5PPP/6K1 w - - 0 1", Role::Knight),
        ("8/k1P5/2K5/8/8/8/8/8 w - - 0 1", Role::Rook),
    ] {
        for (nodes, lines) in [(2_000, 1), (9_000, 1), (30_000, 1), (30_000, 4)] {
            let promotion = best_lines(position, nodes, lines)[0].moves[0].promotion();
            assert!(
                promotion == Some(role) || (role, promotion) == (Role::Queen, None),
                "{position}: {promotion:?}"
            );
        }
    }
}

#[test]
fn textbook_draws_score_as_draws() {
    for position in [
        // The wrong bishop: with one rook pawn, with two, and with a pawn for the defender.
        "7k/8/8/7P/2B5/6K1/8/8 w - - 0 1",
        "7k/8/8/7P/2B4P/6K1/8/8 w - - 0 1",
        "7k/8/7p/7P/2B5/6K1/8/8 w - - 0 1",
        // Rook pawns alone, a knight with a rook pawn on the seventh rank, and two knights.
        "k7/8/8/P7/P7/1K6/8/8 w - - 0 1",
        "k7/P7/2N5/8/3K4/8/8/8 b - - 0 1",
        "4k3/8/8/8/8/8/8/1N2K1N1 w - - 0 1",
        // A queen against a rook's or a bishop's pawn on the seventh rank.
        "7K/8/7Q/8/8/8/pk6/8 w - - 0 1",
        "7K/8/6Q1/8/8/8/1kp5/8 w - - 0 1",
        // A knight's pawn on the sixth rank: blocked, with either bishop, and with its bishop shut in.
        "8/8/3k4/8/2b5/6p1/6P1/7K b - - 0 1",
        "1k6/1p6/1P6/8/3K4/4B3/8/8 w - - 0 1",
        "7k/7B/6P1/8/4K3/8/8/8 w - - 0 1",
        // Bishops of one colour.
        "8/8/3k4/3p4/8/2B1B3/3K4/8 w - - 0 1",
        "8/3k4/4b3/8/8/1b3K2/2b5/5N2 w - - 0 1",
        // The opposition, a rook against a minor piece, and Philidor's defence.
        "8/8/4k3/8/4K3/4P3/8/8 w - - 0 1",
        "8/8/3kb3/8/8/3K4/8/R7 w - - 0 1",
        "4k3/R7/1r6/3KP3/8/8/8/8 w - - 0 1",
    ] {
        for nodes in [5_000, 150_000] {
            let score = best_lines(position, nodes, 1)[0].score;
            assert!(score.capped_cp().abs() < 100, "{position} at {nodes} nodes: {score:?}");
        }
    }
}

#[test]
fn the_neighbours_of_fortresses_are_still_won() {
    for position in [
        // A knight mates the king in its corner, and so do bishops of both colours.
        "8/8/3k4/8/2n5/6p1/6P1/7K b - - 0 1",
        "8/8/3k4/8/1bb5/6p1/6P1/7K b - - 0 1",
        "8/8/3k4/3p4/8/2BB4/3K4/8 w - - 0 1",
    ] {
        let score = best_lines(position, 100_000, 1)[0].score;
        assert!(score.capped_cp() > 200, "{position}: {score:?}");
    }
}

#[test]
fn the_bonuses_that_lead_to_mate_stay_out_of_reported_scores() {
    for position in [
        "8/8/8/4k3/8/8/8/R3K3 w - - 0 1",
        "8/8/8/4k3/8/8/8/R3K3 b - - 0 1",
        "8/8/8/4k3/8/8/8/1B2K1N1 w - - 0 1",
        "6k1/5ppp/8/8/8/8/5PPP/2B2RK1 b - - 0 1",
        "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    ] {
        let (root, mut network) = (fen::position(position), NnueEvaluator::new(shipped()));
        network.set_root(&root);
        // The network's own score for a whole queen is higher than that of a won ending.
        let most = 1_400.max(network.evaluate(&root).abs() + 200);
        for (nodes, lines) in [(1, 1), (2_000, 1), (20_000, 1), (20_000, 3)] {
            let scores: Vec<i32> = (best_lines(position, nodes, lines).iter())
                .map(|line| if let Score::Cp(cp) = line.score { cp } else { panic!("{position}: {line:?}") })
                .collect();
            assert!((600..most).contains(&scores[0].abs()), "{position} at {nodes} nodes: {scores:?}");
            assert!(scores.is_sorted_by(|a, b| a >= b), "{position}: {scores:?}");
        }
    }
}

#[test]
fn a_win_that_the_fifty_move_rule_comes_before_is_a_draw() {
    for (position, is_won) in [
        ("8/8/8/5k2/3R4/3K4/8/8 w - - 60 118", true),
        ("8/8/8/5k2/3R4/3K4/8/8 w - - 86 118", false),
        ("8/8/8/4k3/8/8/8/1Q2K3 w - - 80 118", true),
        ("8/8/8/4k3/8/8/8/1Q2K3 w - - 92 118", false),
        ("8/8/8/4k3/8/8/8/1B2K1N1 w - - 10 118", true),
        ("8/8/8/4k3/8/8/8/1B2K1N1 w - - 80 118", false),
        ("8/8/8/3rk3/8/8/8/2Q1K3 w - - 88 118", false),
        // A pawn move starts the count again.
        ("8/8/8/5k2/3R4/3K4/P7/8 w - - 96 118", true),
    ] {
        for nodes in [3_000, 40_000] {
            let cp = best_lines(position, nodes, 1)[0].score.capped_cp();
            assert!(if is_won { cp > 600 } else { cp.abs() < 100 }, "{position} at {nodes} nodes: {cp}");
        }
    }
}

#[test]
fn a_move_back_to_an_earlier_position_is_seen_coming() {
    let start = fen::position("4k3/8/8/8/8/1n6/8/R3K3 b - - 0 1");
    let after = |line: &str| {
        let play = |node: Node, san| node.after(notation::parse_move(&node.chess, san).unwrap());
        line.split(' ').fold(Node::root(&start, 0), play)
    };
    let leads_back = |line| after(line).is_one_move_from(Game::hash_of(&start), start.board().occupied());
    assert!(leads_back("Nc5 Ra4 Nb3"));
    assert!(!leads_back("Nc5 Ra4 Nd7"));
}

#[test]
fn threads_vote_and_a_proved_mate_wins() {
    let moves = Chess::new().legal_moves();
    let report = |index: usize, score, depth| Report {
        lines: vec![RankedLine { score, is_scored: true, moves: vec![moves[index]] }],
        depth,
        nodes: 0,
        used_tablebases: false,
        stopped_by: None,
    };
    let elected = |reports| voting::elect(reports).best().moves[0];
    let (main, rival) = (report(0, Score::Cp(20), 12), report(1, Score::Cp(20), 12));
    assert_eq!(elected(vec![main.clone(), rival.clone()]), moves[0]);
    assert_eq!(elected(vec![main.clone(), rival.clone(), rival.clone()]), moves[1]);
    assert_eq!(elected(vec![main.clone(), main.clone(), report(2, Score::Mate(9), 12)]), moves[2]);
    assert_eq!(elected(vec![main, report(1, Score::Cp(900), 2)]), moves[0]);
}
