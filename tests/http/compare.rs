use serde_json::json;

use crate::support::*;

const LEVEL: &str = "r1bq1rk1/pp2bppp/2n1pn2/8/3P4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 2 11";
const PIECE_UP: &str = "r1bq1rk1/pp2bppp/2n1p3/8/3P4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 2 11";
const PIECE_DOWN: &str = "r1bq1rk1/pp2bppp/2n1pn2/8/3P4/5N2/PP2BPPP/R1BQ1RK1 w - - 2 11";
const BLACK_MATED: &str = "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1";
const STALEMATE: &str = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1";

#[test]
fn the_better_position_wins_and_swapping_gives_one_minus() {
    let app = TestApp::start(&["--max-batch", "3"]);
    let compare = |pairs: &[[&str; 2]]| -> Vec<f64> {
        let results = &app.post("/v1/compare", json!({"pairs": pairs})).ok()["results"];
        items(results).iter().map(|result| result["first_is_better"].as_f64().unwrap()).collect()
    };
    let pairs = [
        [PIECE_UP, LEVEL],
        [BLACK_MATED, PIECE_UP],
        [LEVEL, PIECE_DOWN],
        [PIECE_UP, STALEMATE],
        [PIECE_UP, PIECE_DOWN],
    ];
    let (straight, swapped) = (compare(&pairs), compare(&pairs.map(|[first, second]| [second, first])));
    for ((pair, straight), swapped) in pairs.iter().zip(&straight).zip(swapped) {
        assert!(
            *straight > 0.6 && (straight + swapped - 1.0).abs() < 1e-5,
            "{pair:?}: {straight}, {swapped}"
        );
        assert!((compare(&[*pair])[0] - straight).abs() < 1e-5);
    }
    assert_eq!((straight[1], compare(&[[LEVEL, LEVEL], [BLACK_MATED, BLACK_MATED]])), (1.0, vec![0.5, 0.5]));
}

#[test]
fn a_bad_pair_fails_alone() {
    let app = TestApp::start(&[]);
    let results = &app
        .post("/v1/compare", json!({"pairs": [[LEVEL, "nonsense"], [LEVEL], [PIECE_UP, LEVEL]]}))
        .ok()["results"];
    assert!(text(&results[0]["error"]["detail"]).starts_with("the second position"), "{results}");
    assert!(
        results[1]["error"]["code"] == "invalid_value" && results[2]["first_is_better"].as_f64() > Some(0.5)
    );
    app.post("/v1/compare", json!({"pairs": vec![[START, START]; 513]})).problem(422, "limit_exceeded");
    app.post("/v1/compare", json!({"pairs": []})).problem(422, "invalid_value");
}
