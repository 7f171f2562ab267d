use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::chess::{fen, random};

fn read(text: &str) -> Vec<Result<PgnGame, PgnError>> {
    Reader::new(text, Limits::default()).collect()
}

/// A random game in which the given comments stand on the first moves, and each also heads a side line.
fn annotated(seed: u64, comments: &[String]) -> PgnGame {
    let game = random::game(&mut ChaCha8Rng::seed_from_u64(seed), 80);
    let mut main_line = Variation::from_moves(game.moves().iter().copied());
    for (ply, (node, comment)) in main_line.nodes.iter_mut().zip(comments).enumerate() {
        let side_line = Variation::from_moves(game.moves()[ply..].iter().copied().take(3));
        node.variations.push(Variation { comments: vec![comment.clone()], ..side_line });
        node.comments.push(comment.clone());
        node.nags.push(1 + ply as u8);
    }
    PgnGame { start: game.start().clone(), main_line, ..PgnGame::default() }
}

const PIECES_OF_PGN: &str = r#"( |\n|\r|\(|\)|\{|\}|\[|\]|"|\\|;|%|\$|\.|1|0|-|=|e4|e5|Nf3|Sf3|O-O|--|1-0|\*|é|♘|½|\[Event "|\[FEN "|"\]){0,60}"#;

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(400) })]

    #[test]
    fn what_is_written_reads_back(seed: u64, name in r"[^\pC]{0,20}", comments in prop::collection::vec(r#"[a-z\[\]()%;"\\é*.1-]{1,9}( [a-z\[%"]{1,9}){0,20}"#, 0..6)) {
        let mut game = annotated(seed, &comments);
        game.tags.insert("White".to_owned(), name.clone());
        let again = read_one(&game.to_string(), Limits::default(), false).unwrap();
        prop_assert_eq!((&again.start, &again.main_line, again.tag("White")), (&game.start, &game.main_line, Some(name.as_str())));
    }

    #[test]
    fn arbitrary_bytes_never_panic(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        let text = decode(&bytes);
        prop_assert!(read(&text).len() <= bytes.len());
        _ = fen::parse(&text, None);
    }

    #[test]
    fn whatever_reads_keeps_its_moves_when_written(text in PIECES_OF_PGN) {
        for game in read(&text).into_iter().flatten() {
            let again = read_one(&game.to_string(), Limits::default(), false).unwrap();
            prop_assert!(again.moves().eq(game.moves()));
        }
    }
}

#[test]
fn a_stream_reads_as_the_whole_text_does() {
    let text: String =
        (0..700).map(|seed| format!("{}\n", annotated(seed, &["a note".to_owned()]))).collect();
    let text = text + "[Event \"bad\"]\n\n1. e5 *\n";
    assert!(text.len() > 300_000, "it must span chunks");
    let streamed: Vec<_> = Stream::new(text.as_bytes()).map(Result::unwrap).collect();
    assert_eq!(streamed, read(&text));
    assert_eq!(streamed[700].as_ref().unwrap_err().at.line, Some(text.lines().count()));
}

#[test]
fn a_fault_stays_in_its_own_game() {
    for broken in
        ["1. e4 { open", "1. e4 ( 1. d4", "1. e4 1. d4 ) e5", "1. e4 e5 2. Ke3", "1. e4 banana 2. d4"]
    {
        let games = read(&format!("[Event \"a\"]\n\n{broken}\n\n[Event \"b\"]\n\n1. d4 d5 *\n"));
        assert_eq!(
            games.iter().map(|game| game.as_ref().ok().map(|game| game.moves().count())).collect::<Vec<_>>(),
            [None, Some(2)],
            "{broken}"
        );
    }
}

#[test]
fn a_result_may_be_joined_to_any_move() {
    let start = "[FEN \"r3k3/1P6/8/6p1/8/5N2/4P3/R3K2R w KQq - 0 1\"]";
    for last in [
        "Nxg5", "e4", "Rd1", "Rh8+", "O-O", "0-0", "0-0-0", "bxa8=Q+", "b8Q", "Ra1-b1", "f3g1", "♘d4", "e4!?",
    ] {
        for (written, result) in [("1-0", "1-0"), ("0-1", "0-1"), ("1/2-1/2", "1/2-1/2"), ("½–½", "1/2-1/2")]
        {
            let [joined, spaced] =
                ["", " "].map(|gap| read(&format!("{start} 1. {last}{gap}{written}\n1. d4 *")));
            assert_eq!(joined, spaced, "{last}{written}");
            assert_eq!((joined.len(), joined[0].as_ref().unwrap().tag("Result")), (2, Some(result)));
        }
    }
}

fn warning_codes(game: &PgnGame) -> Vec<&str> {
    game.warnings.iter().map(|warning| warning.code.as_str()).collect()
}

#[test]
fn a_slip_that_leaves_the_game_clear_is_a_warning() {
    for (text, plies, code) in [
        ("1. e4 ) e5", 2, "stray_bracket"),
        ("[White \"a\"]]\n[Black \"b\"]\n1. e4 } e5 ]", 2, "stray_bracket"),
        ("[White \"a] [Black \"b\"] 1. e4", 1, "tag_repaired"),
        ("[White \"a\"\n[Black b]\n[Site c\"]\n\n1. e4", 1, "tag_repaired"),
        ("1. e4 (1. d4 d4 (1... d5) 2. c4) (1. c4) e5", 2, "variation_cut"),
        ("[White \"a\"] (1. d4) 1. e4 (better is c4) e5", 2, "variation_cut"),
        ("1. e4 e5 2. Ke4 Kd5 1-0", 2, "board_signal_ignored"),
        ("1. f3 e5 2. g4 Qh4# 3. Kd4", 4, "board_signal_ignored"),
    ] {
        let game = read_one(text, Limits::default(), false).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((game.moves().count(), warning_codes(&game)[0]), (plies, code), "{text}");
        assert!(game.tag("White").is_none_or(|name| name == "a"), "{text}");
    }
    for unclear in ["1. e4 e5 2. Ke4 0-1", "1. e4 e5 2. Ke4 *", "1. e4 e5 2. Ke4 a6 1-0", "[White \"a] 1. e4"]
    {
        assert!(read_one(unclear, Limits::default(), false).is_err(), "{unclear}");
    }
}

#[test]
fn a_cut_side_line_keeps_its_text_and_does_not_hide_the_language() {
    let game = read_one("1. e4 (1. Sf3 Sf3 {oops} 2. d4) e5 (1... Sc6)", Limits::default(), false).unwrap();
    assert_eq!(warning_codes(&game), ["variation_cut", "piece_letters_translated"]);
    assert!(game.to_string().contains("( 1. Nf3 { Sf3 (oops) 2. d4 } )"), "{game}");
}

#[test]
fn a_refused_game_is_written_back_without_harming_the_next() {
    for moves in ["1. e4 e5 2. Ke3 ; why not", "1. e4 { open", "1. e4 ( 1. d4"] {
        let error = read(&format!("[White \"a\"]\n\n{moves}")).remove(0).unwrap_err();
        let written = error.unread.unwrap().to_pgn("Refused.");
        assert!(
            written.starts_with("[White \"a\"]") && written.contains(&moves.replace('{', "｛")),
            "{written}"
        );
        assert_eq!(read(&format!("{written}\n1. d4 *"))[1].as_ref().unwrap().moves().count(), 1);
    }
}

#[test]
fn a_game_past_the_size_limit_keeps_no_more_tokens_and_spares_the_next() {
    let limits = Limits { game_bytes: 800, ..Limits::default() };
    for (filler, fault) in [
        ("(d4)".repeat(5_000), Fault::TooManyParts(100)),
        ("!".repeat(5_000), Fault::TooManyParts(100)),
        (format!("{{{}}}", "a ".repeat(5_000)), Fault::TooLarge(800)),
    ] {
        let text = format!("[White \"a\"] 1. e4 {filler} e5 *\n\n1. d4 *");
        assert!(Reader::new(&text, limits).raw_games().all(|raw| raw.movetext.len() <= 100));
        let games: Vec<_> =
            Reader::new(&text, limits).map(|game| game.map_err(|error| error.fault).map(drop)).collect();
        assert_eq!(games, [Err(fault), Ok(())]);
        let checks = std::cell::Cell::new(0);
        Reader::new(&text, limits).paced(&|| checks.replace(checks.get() + 1) > 9).count_up_to(2);
        assert_eq!(checks.get(), 0, "what is past the limit is not cut into tokens");
    }
}

#[test]
fn reading_stops_within_one_game_when_told_to() {
    let (text, checks) = (format!("1. e4 {}", "(d4)".repeat(50_000)), std::cell::Cell::new(0));
    let should_stop = || checks.replace(checks.get() + 1) >= 3;
    assert_eq!(Reader::new(&text, Limits::default()).paced(&should_stop).count(), 0);
    assert_eq!(checks.get(), 5, "the whole text has 146 checks");
}

/// With quadratic work any of these would take hours.
#[test]
fn the_longest_comments_are_read_and_written() {
    for word in ["a ", "[% ", "*[a\"\\} "] {
        let comment = word.repeat((Limits::GAME_BYTES - 20) / word.len());
        let game = read_one(&format!("1. e4 {{{comment}}}"), Limits::default(), false).unwrap();
        assert!(game.to_string().len() > comment.len());
    }
}
