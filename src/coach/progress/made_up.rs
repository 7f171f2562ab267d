//! Games for tests of the statistics.

use rand::Rng;
use serde_json::json;

use crate::coach::report::GameFacts;

/// A middlegame in which each move is an error by the given chance.
pub fn game(error_rate: f64, random: &mut impl Rng) -> GameFacts {
    let causes =
        [("material", vec!["fork"]), ("material", vec!["pin"]), ("king_safety", vec![]), ("trade", vec![])];
    let (moves, mut slips) = (random.random_range(15..60), Vec::new());
    for number in 0..moves {
        if random.random_bool(error_rate) {
            let (theme, motifs) = &causes[random.random_range(0..causes.len())];
            slips.push(json!({
                "at": {"ply": 2 * number + 1, "cost": 25.0}, "phase": "middlegame", "is_error": true,
                "cause": {"kind": "allowed", "theme": theme, "motifs": motifs},
            }));
        }
    }
    let play = json!({"moves": moves, "accuracy": 95.0 - 200.0 * slips.len() as f64 / f64::from(moves)});
    serde_json::from_value(
        json!({"side": "white", "overall": play, "phases": {"middlegame": play}, "slips": slips}),
    )
    .unwrap()
}
