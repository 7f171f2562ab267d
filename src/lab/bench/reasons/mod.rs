//! Reviews games, and checks what the reviews say: coverage, verdicts and claims of material.

pub mod ideas;
mod referee;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use referee::Referee;

use shakmaty::Chess;

use super::{Source, percent};
use crate::{
    chess::{Game, fen, notation, pgn::PgnGame},
    coach::{
        arithmetic,
        reason::{Reason, ReasonKind},
        review::ReviewedMove,
    },
    lab::{files, parallel_coach::ParallelCoach, review_cache::review_all, uci_client::EngineSpec},
    service::reviews::DEFAULT_NODES,
};

/// A mistake that loses less by the referee was none, and a move that loses more was not fine.
const NO_MISTAKE: f64 = 5.0;
const NOT_FINE: f64 = 10.0;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Pass over the first so many games
    #[arg(long, default_value_t = 0)]
    skip: usize,
    /// The review's nodes for a position
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    /// A folder that keeps the reviews and the referee's answers, so that a run can be resumed or repeated cheaply
    #[arg(long)]
    cache: PathBuf,
    /// Have this engine check the verdicts and the claims of material
    #[arg(long)]
    referee: Option<EngineSpec>,
    #[arg(long, default_value_t = 400_000)]
    referee_nodes: u64,
    /// Puts the referee's centipawns on Lichess's scale; the default suits Stockfish 17.1
    #[arg(long, default_value_t = 1.33)]
    referee_scale: f64,
    /// Print every mistake and blunder with its sentences
    #[arg(long)]
    list: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let Source { file, models, .. } = &options.source;
    let games: Vec<PgnGame> =
        files::games(file)?.skip(options.skip).take(options.source.most()).collect::<Result<_>>()?;
    let parallel = ParallelCoach::open(models)?;
    let reviews = review_all(&Vec::from_iter(&games), options.nodes, &options.cache, &parallel)?;
    let moves: Vec<&ReviewedMove> = reviews.iter().flat_map(|review| &review.game.moves).collect();
    let serious: Vec<&ReviewedMove> = moves.iter().copied().filter(|m| m.label.is_serious()).collect();
    serious.iter().filter(|_| options.list).for_each(|m| print_move(m));

    print_share("Mistakes and blunders with a reason", serious.iter().map(|m| m.reason.is_some()));
    print_share(
        "Of those, with a positional one first",
        serious.iter().filter_map(|m| Some(m.reason.as_ref()?.concept.is_some())),
    );
    print_share("Moves with an idea", moves.iter().map(|m| m.idea.is_some()));
    let time: Duration = reviews.iter().map(|review| review.time).sum();
    println!(
        "Time for 40 moves: {:.1} s, over {} games",
        80.0 * time.as_secs_f64() / moves.len().max(1) as f64,
        games.len()
    );

    let Some(spec) = &options.referee else { return Ok(()) };
    let checks = parallel.each(&reviews, |review| {
        let mut referee = Referee::start(spec, options.referee_scale, &options.cache)?;
        review
            .game
            .moves
            .iter()
            .filter(|m| m.label.is_serious())
            .map(|m| check(m, &mut referee, options.referee_nodes))
            .collect::<Result<Vec<_>>>()
    })?;
    let checks = || checks.iter().flatten();
    print_share("Claims of material overstated", checks().flat_map(|check| check.overstated.clone()));
    print_share(
        "Mistakes and blunders that lose under 5 points",
        checks().map(|check| check.loss < NO_MISTAKE),
    );
    print_share(
        "Last acceptable moves that lose over 10 points",
        checks().map(|check| check.last_acceptable_loss > NOT_FINE),
    );
    Ok(())
}

fn print_share(name: &str, cases: impl Iterator<Item = bool>) {
    let (hits, all) = cases.fold((0, 0), |(hits, all), hit| (hits + usize::from(hit), all + 1));
    println!("{name}: {hits} of {all}, {:.1}%", percent(hits, all));
}

fn print_move(m: &ReviewedMove) {
    let ((before, after), moves) = (m.chances(), |line: &[String]| line[..line.len().min(8)].join(" "));
    println!("{}  {}  {before:.0} to {after:.0}", m.fen_before, m.numbered());
    println!(
        "  best: {}; refutation: {}",
        moves(&m.best.san),
        m.refutation.as_ref().map_or(String::new(), |line| moves(&line.san))
    );
    m.reasons.iter().chain(&m.idea).for_each(|reason| println!("  {}", reason.text));
}

fn position(text: &str) -> Result<Chess> {
    Ok(fen::parse(text, None)?.position)
}

/// What the referee makes of one faulted move. Losses are in points of win percent.
struct Check {
    loss: f64,
    last_acceptable_loss: f64,
    /// One for each reason that names material.
    overstated: Vec<bool>,
}

fn check(m: &ReviewedMove, referee: &mut Referee, nodes: u64) -> Result<Check> {
    let before = Game::new(position(&m.fen_before)?);
    let best = referee.think(&before, nodes)?;
    let mut loss_of = |uci: &str| {
        let played = notation::parse_move(before.position(), uci)?;
        if best.best == Some(played) {
            return anyhow::Ok(0.0);
        }
        Ok(arithmetic::loss(best.score, -referee.think(&before.after(played), nodes)?.score))
    };
    let loss = loss_of(&m.uci)?;
    let last_acceptable_loss = m.acceptable_moves.last().map_or(Ok(0.0), |last| loss_of(&last.uci))?;
    let is_overstated = |reason: &Reason| {
        let start =
            Game::new(position(if reason.kind == ReasonKind::Allowed { &m.fen } else { &m.fen_before })?);
        let held = referee.material_held(&start, &reason.line.moves(start.position()))?;
        let is_overstated = held <= 0 || reason.material - held >= 2;
        if is_overstated {
            println!("Only {held} held: {}; {} ({})", m.fen_before, reason.text, reason.line.san.join(" "));
        }
        anyhow::Ok(is_overstated)
    };
    let overstated =
        m.reasons.iter().filter(|reason| reason.material > 0).map(is_overstated).collect::<Result<_>>()?;
    Ok(Check { loss, last_acceptable_loss, overstated })
}
