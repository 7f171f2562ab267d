//! Any text reads without a panic, and a position that reads can be played on and written out.

#![no_main]

use kibitz_fuzz::chess::{Game, MoveText, fen};
use shakmaty::Position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for chess960 in [None, Some(true), Some(false)] {
        let Ok(parsed) = fen::parse(text, chess960) else { continue };
        let (game, written) = (Game::new(parsed.position), |game: &Game| fen::write(game.position()));
        let again = fen::parse(&written(&game), Some(game.is_chess960())).unwrap();
        assert!(again.warnings.is_empty() && fen::write(&again.position) == written(&game));
        for m in game.position().legal_moves() {
            assert!(MoveText::new(game.position(), m).uci.len() >= 4);
            assert_eq!(game.after(m).position().board().kings().count(), 2);
        }
    }
});
