use std::{
    io::Write,
    process::{Command, Stdio},
};

use crate::support::*;

fn converse(commands: &str) -> String {
    converse_with(kibitz().arg("uci"), commands)
}

fn converse_with(engine: &mut Command, commands: &str) -> String {
    let mut engine = engine.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    engine.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    let output = engine.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_engines_own_binary_needs_no_arguments() {
    let mut engine = Command::new(env!("CARGO_BIN_EXE_kibitz-uci"));
    let said = converse_with(
        engine.env_clear(),
        "uci\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo depth 3\n",
    );
    assert!(said.contains("uciok\n") && said.contains("bestmove a1a8"), "{said}");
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
fn a_finished_position_holds_its_answer_until_the_gui_asks() {
    for (go, release) in [("infinite", "stop"), ("ponder wtime 100 btime 100", "ponderhit")] {
        // Enough questions between the two for an answer that did not wait to get in among them.
        let waiting = "isready\n".repeat(500);
        let said =
            converse(&format!("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo {go}\n{waiting}{release}\n"));
        assert!(said.ends_with("readyok\nbestmove 0000\n"), "{said}");
        assert_eq!(said.matches("bestmove").count(), 1);
    }
}

#[test]
fn chances_are_the_movers_and_only_shown_when_asked_for() {
    let go = "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 0 1\ngo nodes 1000\n";
    assert!(!converse(go).contains("wdl"));
    let said = converse(&format!("uci\nsetoption name UCI_ShowWDL value true\n{go}"));
    assert!(said.contains("option name UCI_ShowWDL type check default false"));
    let chances: Vec<u32> =
        said.rsplit(" wdl ").next().unwrap().split(' ').map_while(|word| word.parse().ok()).collect();
    assert!(
        chances.len() == 3 && chances[0] > 2 * chances[2] && chances.iter().sum::<u32>() == 1_000,
        "{said}"
    );
}

#[test]
fn limited_strength_varies_as_people_do() {
    let said = converse(&format!(
        "uci\nsetoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 900\n\
         setoption name UCI_Elo value 100\nposition startpos moves e2e4\ngo nodes 1 searchmoves h7h5\n{}",
        "go nodes 1 wtime 9000 btime 9000\nucinewgame\n".repeat(60)
    ));
    assert!(said.contains("UCI_Elo type spin default 1500 min 800 max 2600"));
    assert!(said.contains("uci_elo must be from 800 to 2600, got 100"));
    let answers: Vec<_> =
        said.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect();
    assert_eq!((answers.len(), answers[0]), (61, "h7h5"));
    assert!(answers.contains(&"e7e5") && answers[1..].iter().any(|&answer| answer != "e7e5"), "{answers:?}");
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
