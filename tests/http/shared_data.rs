//! Checks on the public data in `../shared`. Run them with `cargo test -- --ignored`.

use std::fs;

use serde_json::json;

use crate::support::*;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared");

fn bench(words: &str) -> String {
    succeeds(kibitz().current_dir(SHARED).arg("bench").args(words.split(' ')))
}

#[test]
#[ignore = "needs ../shared"]
fn move_counts_and_lichesss_arithmetic_agree() {
    assert!(bench("perft suites/perft.epd").contains("counts agree"));
    assert!(bench("perft suites/perft-chess960.epd --depth 2").contains("counts agree"));
    assert!(bench("arithmetic data/lichess-reviews.jsonl.zst").contains("300 of 300"));
}

#[test]
#[ignore = "needs ../shared"]
fn endgame_tables_give_the_known_results_and_their_own_cache_entries() {
    let report = bench(
        "epd suites/syzygy-expected.epd --nodes 500 --engine kibitz,SyzygyPath=suites/syzygy,Hash=1,name=tables",
    );
    let words: Vec<&str> = report.split_whitespace().collect();
    assert_eq!(words[1], words[3], "{report}");

    let database = Database::sqlite();
    let request = json!({"fen": "8/8/8/4k3/8/8/r7/1Q2K3 w - -", "depth": 4});
    let ask = |flags: &[&str]| TestApp::on(&database.url, flags).post("/v1/analyze", request.clone()).ok();
    let (without, with) = (ask(&[]), ask(&["--syzygy-dir", &format!("{SHARED}/suites/syzygy")]));
    assert_eq!([&without["tablebase"], &with["tablebase"], &with["cached"]], [false, true, false]);
}

#[test]
#[ignore = "needs ../shared"]
fn other_libraries_test_files_read_as_python_chess_reads_them() {
    let app = TestApp::start(&[]);
    for row in fs::read_to_string(format!("{SHARED}/cases/public/COUNTS.tsv")).unwrap().lines().skip(1) {
        let [file, _, _, plies, variants, null_moves, _, caution] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let reply = app.upload("/v1/games/parse", fs::read(format!("{SHARED}/cases/public/{file}")).unwrap());
        if ["Antichess", "Crazyhouse", "Horde"].iter().any(|variant| variants.contains(variant)) {
            reply.problem(422, "unsupported_variant");
        } else if caution == "-" {
            let lengths: Vec<_> = items(&reply.ok()["games"])
                .iter()
                .map(|game| items(&game["moves"]).len().to_string())
                .collect();
            assert_eq!(lengths.join(","), plies, "{file}");
        } else {
            assert_eq!(reply.status, if null_moves == "1" { 422 } else { 200 }, "{file}: {}", reply.text);
        }
    }
}
