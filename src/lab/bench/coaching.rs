//! Motifs, mined puzzles and difficulties, against outside judges.

use std::time::Duration;

use anyhow::Result;
use shakmaty::ByColor;

use super::{Overlap, Source, mean, percent};
use crate::{
    chess::{Game, Score, fen, notation},
    coach::{
        Budget,
        difficulty::Formula,
        puzzle::Puzzle,
        reason::{self, Motif, Reason, ReasonKind},
        review,
    },
    lab::{
        difficulty, files,
        parallel_coach::ParallelCoach,
        puzzles,
        uci_client::{EngineSpec, UciEngine},
    },
    service::reviews::DEFAULT_NODES,
};

const MOTIF_NODES: u64 = 30_000;
/// The first seven make one mean, and the next five another.
const THEMES: [(Motif, &str); 15] = [
    (Motif::HangingPiece, "hangingPiece"),
    (Motif::Fork, "fork"),
    (Motif::Pin, "pin"),
    (Motif::Skewer, "skewer"),
    (Motif::DiscoveredAttack, "discoveredAttack"),
    (Motif::TrappedPiece, "trappedPiece"),
    (Motif::BackRankMate, "backRankMate"),
    (Motif::RemovesDefender, "capturingDefender"),
    (Motif::Deflection, "deflection"),
    (Motif::Attraction, "attraction"),
    (Motif::InBetweenMove, "intermezzo"),
    (Motif::DoubleCheck, "doubleCheck"),
    (Motif::Interference, "interference"),
    (Motif::Mate, "mate"),
    (Motif::Promotion, "promotion"),
];
/// What makes a puzzle: a win of this many centipawns, by a move this many points of win percent ahead.
const WINNING_CP: i32 = 200;
const LEAD: f64 = 35.0;
const ENGINE_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Debug, clap::Args)]
pub struct MotifOptions {
    #[command(flatten)]
    source: Source,
    /// Run the detectors on the puzzles' own solutions, with no search
    #[arg(long)]
    solutions: bool,
}

pub fn motifs(MotifOptions { source, solutions }: &MotifOptions) -> Result<()> {
    let all = puzzles::read(&source.file, source.most(), |_| true)?;
    if *solutions {
        print_overlaps(&all, |index| reason::motifs_of(&all[index].game, &all[index].solution));
        return Ok(());
    }
    let reasons = ParallelCoach::open(&source.models)?.analyse(
        &all,
        Budget::nodes(MOTIF_NODES),
        |puzzle, analyst| {
            Ok(review::review_last_move(&puzzle.game, None, analyst)?
                .map_or(Vec::new(), |reviewed| reviewed.reasons))
        },
    )?;
    let motifs = |reason: Option<&Reason>| reason.map_or(Vec::new(), |reason| reason.motifs.clone());
    println!("The first reason:");
    print_overlaps(&all, |index| motifs(reasons[index].first()));
    // A puzzle's themes are those of the punishment, and the first reason may tell of a larger chance that was missed.
    println!("The reason that tells what the move allowed:");
    print_overlaps(&all, |index| {
        motifs(reasons[index].iter().find(|reason| reason.kind == ReasonKind::Allowed))
    });
    Ok(())
}

fn print_overlaps(all: &[puzzles::Puzzle], motifs_of: impl Fn(usize) -> Vec<Motif>) {
    let found: Vec<_> = (0..all.len()).map(motifs_of).collect();
    let overlaps = THEMES.map(|(motif, theme)| {
        let overlap = Overlap::of(
            found.iter().zip(all).map(|(motifs, puzzle)| (motifs.contains(&motif), puzzle.has_theme(theme))),
        );
        println!("{theme:17} {overlap}");
        overlap
    });
    let [first, next] =
        [&overlaps[..7], &overlaps[7..12]].map(|some| mean(some.iter().map(|overlap| overlap.f1())));
    println!("Mean F1 on {} puzzles: {first:.3} for the first seven, {next:.3} for the next five", all.len());
}

#[derive(Debug, clap::Args)]
pub struct MinedOptions {
    #[command(flatten)]
    source: Source,
    /// Pass over the first so many games
    #[arg(long, default_value_t = 0)]
    skip: usize,
    /// The review's nodes for a position
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    #[arg(long, default_value = "stockfish")]
    judge: EngineSpec,
    #[arg(long, default_value_t = 300_000)]
    judge_nodes: u64,
    /// Puts the judge's centipawns on Lichess's scale; the default suits Stockfish 15.1
    #[arg(long, default_value_t = 1.48)]
    judge_scale: f64,
}

/// Whether at each turn the judge's best move is accepted, wins, and leaves every other move far behind.
fn is_confirmed(puzzle: &Puzzle, options: &MinedOptions) -> Result<bool> {
    let mut judge = UciEngine::start(&options.judge)?;
    let mut game = Game::new(fen::parse(&puzzle.fen, None)?.position);
    let rescale = |score| {
        if let Score::Cp(cp) = score {
            Score::Cp((f64::from(cp) * options.judge_scale) as i32)
        } else {
            score
        }
    };
    for (turn, alternatives) in puzzle.solution.chunks(2).zip(&puzzle.alternatives) {
        judge.set_option("MultiPV", &(alternatives.len() + 2).to_string())?;
        let lines = judge.go(&game, &format!("nodes {}", options.judge_nodes), ENGINE_TIMEOUT)?.lines;
        let is_accepted =
            |uci: String| alternatives.iter().chain(&turn[..1]).any(|accepted| accepted.uci == uci);
        let best_of = |accepted: bool| {
            let line = lines.iter().find(|line| {
                line.moves
                    .first()
                    .is_some_and(|&m| is_accepted(notation::uci(game.position(), m)) == accepted)
            });
            line.map(|line| rescale(line.score))
        };
        let Some(best) = best_of(true).filter(|best| best.capped_cp() >= WINNING_CP) else {
            return Ok(false);
        };
        if best_of(false).is_some_and(|rival| best.win_percent() - rival.win_percent() < LEAD) {
            return Ok(false);
        }
        for text in turn {
            game.play(notation::parse_move(game.position(), &text.uci)?);
        }
    }
    Ok(true)
}

pub fn mined(options: &MinedOptions) -> Result<()> {
    let Source { file, models, .. } = &options.source;
    let (games, parallel) = (
        files::games(file)?.skip(options.skip).take(options.source.most()).collect::<Result<Vec<_>>>()?,
        ParallelCoach::open(models)?,
    );
    let mined = parallel.analyse(&games, Budget::nodes(options.nodes), |pgn, analyst| {
        Ok(review::review_game(
            &pgn.to_game(),
            ByColor::default(),
            parallel.models.engine.clone(),
            analyst,
            |_| {},
        )?
        .puzzles)
    })?;
    let mined = mined.concat();
    let verdicts = parallel.each(&mined, |puzzle| is_confirmed(puzzle, options))?;
    for (puzzle, _) in mined.iter().zip(&verdicts).filter(|(_, confirmed)| !**confirmed) {
        println!(
            "Not confirmed: {}; {}",
            puzzle.fen,
            puzzle.solution.iter().map(|m| m.san.as_str()).collect::<Vec<_>>().join(" ")
        );
    }
    let confirmed = verdicts.iter().filter(|&&confirmed| confirmed).count();
    println!(
        "{confirmed} of {} puzzles from {} games confirmed, {:.1}%",
        mined.len(),
        games.len(),
        percent(confirmed, mined.len())
    );
    Ok(())
}

pub fn difficulty(source: &Source) -> Result<()> {
    let examples = difficulty::examples(
        &puzzles::read(&source.file, source.most(), |_| true)?,
        &ParallelCoach::open(&source.models)?,
    )?;
    let average = mean(examples.iter().map(|(_, rating)| *rating));
    let constant = mean(examples.iter().map(|(_, rating)| (rating - average).powi(2))).sqrt();
    let error = difficulty::root_mean_square_error(Formula::built_in(), &examples);
    println!("Root mean square error on {} puzzles: {error:.0}; a constant: {constant:.0}", examples.len());
    Ok(())
}
