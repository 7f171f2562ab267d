//! Any bytes read without a panic, and a game that reads keeps its moves when written and read again.

#![no_main]

use kibitz_fuzz::chess::pgn::{self, Limits, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in Reader::new(&pgn::decode(bytes), Limits::default()).flatten() {
        let written = game.to_string();
        let again = pgn::read_one(&written, Limits::WIDEST, false)
            .unwrap_or_else(|error| panic!("{error}\n{written}"));
        assert!(again.start == game.start && again.moves().eq(game.moves()), "{written}");
    }
});
