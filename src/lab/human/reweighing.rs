//! `kibitz train human-reweighing`: the stage after the network, fitted on games that the network never saw.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shakmaty::Position;

use super::{data, is_held_out};
use crate::{
    chess::{Game, pgn::PgnGame, rating::RatingScale},
    coach::rating,
    engines::{
        ModelOptions, Predictor,
        human::{CIRCUMSTANCES, MOVE_FACTS, REWEIGHING, Reweighing, Timing},
    },
    lab::{
        bench::FIRST_COUNTED_PLY,
        files,
        logit::{self, Choice},
        parallel_coach::ParallelCoach,
        percent,
    },
};

const RIDGE: f64 = 10.0;
/// Of a game with clocks, one move in this many is taken, so that more players are heard.
const CLOCKED_STRIDE: usize = 3;
/// One game in this many is left out of a first fit, to show what the stage gains.
const CHECK_STRIDE: usize = 4;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The --games of `kibitz train human`, of which only those that it held out are used
    #[arg(long, num_args = 1.., required = true)]
    games: Vec<PathBuf>,
    /// Games with [%clk] comments that `human` was not trained on, for the effects of speed and clock
    #[arg(long)]
    clocked: Option<PathBuf>,
    /// The most games to take from those
    #[arg(long, default_value_t = 1_200)]
    clocked_count: usize,
    /// Where the stage goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

type Example = Choice<MOVE_FACTS, CIRCUMSTANCES>;

fn held_out_games(paths: &[PathBuf]) -> Result<Vec<PgnGame>> {
    let (mut rated, mut games) = (0, Vec::new());
    for path in paths {
        for pgn in files::games(path)? {
            let pgn = pgn?;
            if data::rate(&pgn).is_some() {
                games.extend(is_held_out(rated).then_some(pgn));
                rated += 1;
            }
        }
    }
    Ok(games)
}

fn clocked_games(path: &Path, count: usize) -> Result<Vec<PgnGame>> {
    let has_clocks = |pgn: &PgnGame| pgn.main_line.nodes.iter().any(|node| node.clock_ms().is_some());
    files::games(path)?.filter(|pgn| pgn.as_ref().map_or(true, has_clocks)).take(count).collect()
}

fn examples_of(pgn: &PgnGame, stride: usize, predictor: &Predictor) -> Result<Vec<Example>> {
    let (mut game, mut examples, clocks) = (Game::new(pgn.start.clone()), Vec::new(), pgn.clocks_ms());
    for (ply, played) in pgn.moves().enumerate() {
        if ply >= FIRST_COUNTED_PLY
            && ply % stride == 0
            && let Some(rating) = pgn.header().rating(game.position().turn(), RatingScale::Auto)
        {
            // What the mover had left after their last move is what they have for this one.
            let predictor =
                predictor.timed(Timing { speed: pgn.header().speed(), clock_ms: clocks[ply - 2] });
            let rating = rating::clamp(rating.lichess_rapid, &mut Vec::new());
            let evidence = predictor.evidence_blocking(&game, &[rating])?.swap_remove(0);
            examples.extend(evidence.moves.iter().position(|(m, _)| *m == played).map(|chosen| Choice {
                options: evidence.moves.iter().map(|&(_, facts)| (facts[0], facts)).collect(),
                circumstances: evidence.circumstances,
                chosen,
            }));
        }
        game.play(played);
    }
    Ok(examples)
}

fn figures(examples: &[&Example], weights: &[f64]) -> String {
    let is_hit = |example: &&&Example| {
        let probabilities = example.probabilities(weights);
        probabilities.iter().all(|&other| other <= probabilities[example.chosen])
    };
    let log_loss =
        examples.iter().map(|example| example.log_loss(weights)).sum::<f64>() / examples.len().max(1) as f64;
    format!("{:.1}%, log loss {log_loss:.3}", percent(examples.iter().filter(is_hit).count(), examples.len()))
}

fn part(games: &[Vec<Example>], is_for_checking: bool) -> Vec<&Example> {
    let games = games.iter().enumerate().filter(|(index, _)| (index % CHECK_STRIDE == 1) == is_for_checking);
    games.flat_map(|(_, examples)| examples).collect()
}

pub fn train(options: &Options) -> Result<()> {
    let parallel = ParallelCoach::open(&options.models)?;
    let predictor = &parallel.models.predictor;
    let held_out = parallel.each(&held_out_games(&options.games)?, |pgn| examples_of(pgn, 1, predictor))?;
    ensure!(held_out.iter().any(|examples| !examples.is_empty()), "--games holds no held-out rated game");
    let clocked =
        options.clocked.as_deref().map(|path| clocked_games(path, options.clocked_count)).transpose()?;
    let clocked =
        parallel.each(&clocked.unwrap_or_default(), |pgn| examples_of(pgn, CLOCKED_STRIDE, predictor))?;

    let trial = logit::fit(&[part(&held_out, false), part(&clocked, false)].concat(), RIDGE)?;
    for (name, games) in [("held-out", &held_out), ("clocked", &clocked)] {
        let checked = part(games, true);
        let [before, after] = [&[0.0; MOVE_FACTS * CIRCUMSTANCES], trial.as_flattened()]
            .map(|weights| figures(&checked, weights));
        println!(
            "{} moves of {name} games, left out of a trial fit: from {before} to {after}",
            checked.len()
        );
    }
    let all: Vec<_> = held_out.iter().chain(&clocked).flatten().collect();
    let stage = Reweighing::new(predictor.network().to_owned(), logit::fit(&all, RIDGE)?);
    println!("Fitted to {} moves", all.len());
    files::write(&options.out.join(REWEIGHING.file), serde_json::to_string(&stage)? + "\n")
}
