//! Any export reads without a panic, into as many games as were counted, and each can be stored and read again.

#![no_main]

use kibitz_fuzz::chess::{
    import::{self, Import},
    pgn::{self, Limits},
    rating::RatingScale,
};
use shakmaty::Color;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, import) = (pgn::decode(bytes), Import::new(Limits::default()));
    assert!(import::is_json(&text) || !import::is_export(&text));
    let games: Vec<_> = import.games(&text).collect();
    assert_eq!(games.len(), import.count_up_to(&text, usize::MAX));
    for game in games {
        match game {
            Ok(game) => {
                let (written, header) = (game.to_string(), game.header());
                let again = pgn::read_one(&written, Limits::WIDEST, false)
                    .unwrap_or_else(|error| panic!("{error}\n{written}"));
                assert_eq!(again.moves_key(), game.moves_key(), "{written}");
                assert_eq!(game.clocks_ms().len(), game.moves().count());
                _ = (header.occasion(), header.speed(), header.rating(Color::White, RatingScale::Auto));
            }
            Err(error) => _ = error.unread.map(|unread| unread.to_pgn("Refused.")),
        }
    }
});
