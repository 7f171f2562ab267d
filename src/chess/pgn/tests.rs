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
    for broken in ["1. e4 { open", "1. e4 ( 1. d4", "1. e4 ) e5", "1. e4 e5 2. Ke3", "1. e4 banana 2. d4"] {
        let games = read(&format!("[Event \"a\"]\n\n{broken}\n\n[Event \"b\"]\n\n1. d4 d5 *\n"));
        assert_eq!(
            games.iter().map(|game| game.as_ref().ok().map(|game| game.moves().count())).collect::<Vec<_>>(),
            [None, Some(2)],
            "{broken}"
        );
    }
}
