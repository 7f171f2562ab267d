use std::{
    io::{self, Write},
    time::Duration,
};

use shakmaty::Chess;

use crate::{
    chess::{Score, notation},
    search::Report,
};

/// A GUI that has gone away is no reason to panic.
pub fn say(line: &str) {
    _ = writeln!(io::stdout().lock(), "{line}");
}

pub fn info(position: &Chess, report: &Report, elapsed: Duration) {
    let Report { depth, nodes, .. } = report;
    let (time, speed) = (elapsed.as_millis(), (*nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64);
    for (rank, line) in (1..).zip(&report.lines) {
        let score = match line.known_score() {
            Some(Score::Cp(cp)) => format!(" score cp {cp}"),
            Some(Score::Mate(moves)) => format!(" score mate {moves}"),
            None => String::new(),
        };
        let moves = line.moves.iter().map(|&m| notation::uci(position, m)).collect::<Vec<_>>().join(" ");
        say(&format!(
            "info depth {depth} multipv {rank}{score} nodes {nodes} nps {speed} time {time} pv {moves}"
        ));
    }
}

pub fn best_move(position: &Chess, report: &Report) {
    let mut moves = report.best().moves.iter().map(|&m| notation::uci(position, m));
    let best = moves.next().unwrap_or_default();
    say(&moves.next().map_or(format!("bestmove {best}"), |reply| format!("bestmove {best} ponder {reply}")));
}
