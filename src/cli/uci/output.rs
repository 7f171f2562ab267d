use std::{
    io::{self, Write},
    time::Duration,
};

use shakmaty::{Chess, Position};

use crate::{
    chess::{Score, notation, wdl::Wdl},
    search::Report,
};

/// A GUI that has gone away is no reason to panic.
pub fn say(line: &str) {
    _ = writeln!(io::stdout().lock(), "{line}");
}

pub fn error(error: &anyhow::Error) {
    say(&format!("info string error: {error:#}"));
}

pub fn info(position: &Chess, report: &Report, elapsed: Duration, shows_wdl: bool) {
    let Report { depth, nodes, .. } = report;
    let (time, speed) = (elapsed.as_millis(), (*nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64);
    for (rank, line) in (1..).zip(&report.lines) {
        let score = match line.known_score() {
            Some(Score::Cp(cp)) => format!(" score cp {cp}"),
            Some(Score::Mate(moves)) => format!(" score mate {moves}"),
            None => String::new(),
        };
        let chances = line.known_score().filter(|_| shows_wdl).map(|score| Wdl::new(score, position.board()));
        let chances =
            chances.map_or(String::new(), |Wdl { win, draw, loss }| format!(" wdl {win} {draw} {loss}"));
        let moves = line.moves.iter().map(|&m| notation::uci(position, m)).collect::<Vec<_>>().join(" ");
        say(&format!(
            "info depth {depth} multipv {rank}{score}{chances} nodes {nodes} nps {speed} time {time} pv {moves}"
        ));
    }
}

pub fn best_move(position: &Chess, report: &Report) -> String {
    let mut moves = report.best().moves.iter().map(|&m| notation::uci(position, m));
    let best = moves.next().unwrap_or_default();
    moves.next().map_or(best.clone(), |reply| format!("{best} ponder {reply}"))
}
