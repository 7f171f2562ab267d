use std::{io::Write, process::Stdio};

use crate::support::*;

fn converse(commands: &str) -> String {
    let mut engine = kibitz().arg("uci").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    engine.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    let output = engine.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn options_clocks_chess960_and_bad_commands() {
    let said = converse(
        "uci\nsetoption name Hash value 2\nsetoption name Threads value 2\nsetoption name MultiPV value 2\nisready\n\
         position startpos moves e2e4 e7e5 f1c4 b8c6 d1h5 g8f6\ngo depth 4\n\
         setoption name UCI_Chess960 value true\nposition fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo wtime 300 btime 300 searchmoves e1h1\n\
         position startpos moves e2e5\ngo depth 1\n\
         setoption name Model value classic\nposition startpos\ngo infinite searchmoves a2a3\nstop\n",
    );
    let answers: Vec<_> =
        said.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect();
    assert_eq!(answers, ["h5f7", "e1h1", "0000", "a2a3"]);
    for part in
        ["uciok", "readyok", "multipv 1 score mate 1", "multipv 2", "info string error: e2e5: illegal move"]
    {
        assert!(said.contains(part), "{part} in {said}");
    }
}

#[test]
fn a_match_is_scored_and_a_faulty_engine_forfeits() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, content: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path.display().to_string()
    };
    let (openings, pgn) = (file("openings.epd", START), file("games.pgn", ""));
    let play = |rival: &str, pace: [&str; 2]| {
        succeeds(
            kibitz()
                .args(["match", "kibitz", rival, "--games", "2", "--openings", &openings, "--pgn", &pgn])
                .args(pace),
        )
    };
    let fair = play("kibitz,Model=classic,name=classic", ["--nodes", "300"]);
    assert!(fair.contains("kibitz against classic: +") && fair.contains("Forfeits: 0"), "{fair}");
    assert_eq!(kibitz::clean_pgn(&std::fs::read(&pgn).unwrap()).iter().flatten().count(), 2);

    for (on_go, cause) in
        [("echo bestmove a1a1", "illegal move a1a1"), ("exit", "exited"), (":", "did not answer in time")]
    {
        let script = format!(
            "while read word rest; do case $word in uci) echo uciok;; isready) echo readyok;; go) {on_go};; esac; done"
        );
        let report = play(&format!("sh,arg={}", file("engine.sh", &script)), ["--movetime-ms", "10"]);
        assert!(
            report.contains("+2 =0 -0") && report.contains("Forfeits: 2") && report.contains(cause),
            "{report}"
        );
    }
}
