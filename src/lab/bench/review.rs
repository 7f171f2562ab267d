//! Our reviews beside Lichess's.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use shakmaty::{ByColor, Color, Position};

use super::{Overlap, Source, mean, percent};
use crate::{
    chess::{Game, Score, notation},
    coach::{
        Budget,
        arithmetic::{self, Judgment, MoveFigures, START_SCORE},
        review::{self, Label},
    },
    lab::{files, parallel_coach::ParallelCoach},
    service::reviews::DEFAULT_NODES,
};

#[derive(Deserialize)]
struct Ply {
    /// White's.
    #[serde(flatten)]
    score: Option<Score>,
    judgment: Option<Judgment>,
    /// Named only where the played move was not the engine's.
    best: Option<String>,
}

#[derive(Deserialize)]
struct Totals {
    acpl: u32,
}

/// One line of the JSONL file.
#[derive(Deserialize)]
struct Verdicts {
    id: String,
    ratings: [u16; 2],
    moves: Vec<String>,
    plies: Vec<Ply>,
    white: Totals,
    black: Totals,
}

impl Verdicts {
    fn read(source: &Source) -> Result<Vec<(Self, Game)>> {
        let text = String::from_utf8(files::read(&source.file)?)?;
        let parse = |line: &str| {
            let (verdicts, mut game): (Self, _) = (serde_json::from_str(line)?, Game::default());
            for text in &verdicts.moves {
                game.play(notation::parse_move(game.position(), text)?);
            }
            anyhow::Ok((verdicts, game))
        };
        let lines = (1..).zip(text.lines()).take(source.most());
        lines
            .map(|(number, line)| {
                parse(line).with_context(|| format!("{}, line {number}", source.file.display()))
            })
            .collect()
    }

    /// White's scores from the start, as far as there are any, and whether the last is a mate on the board.
    fn scores(&self, game: &Game) -> (Vec<Score>, bool) {
        let mut scores: Vec<Score> =
            std::iter::once(START_SCORE).chain(self.plies.iter().map_while(|ply| ply.score)).collect();
        let ends_in_mate = game.position().is_checkmate() && scores.len() == game.moves().len();
        scores.extend(ends_in_mate.then(|| Score::Mate(-1).for_side(game.position().turn())));
        (scores, ends_in_mate)
    }

    fn figures(&self, game: &Game, color: Color) -> Vec<MoveFigures> {
        let (scores, ends_in_mate) = self.scores(game);
        let mut figures = arithmetic::move_figures(&scores, Color::White, ends_in_mate);
        figures.retain(|figures| figures.mover == color);
        figures
    }

    fn follow_from_the_scores(&self, game: &Game) -> bool {
        let scores = self.scores(game).0;
        let judged_alike = scores.windows(2).zip(&self.plies).enumerate().all(|(index, (pair, ply))| {
            let mover = Color::from_white(index % 2 == 0);
            let ours = arithmetic::judge(pair[0].for_side(mover), pair[1].for_side(mover));
            ours.filter(|_| ply.best.is_some()) == ply.judgment
        });
        let acpl = |color| arithmetic::average_centipawn_loss(&self.figures(game, color));
        judged_alike && acpl(Color::White) == self.white.acpl && acpl(Color::Black) == self.black.acpl
    }
}

pub fn arithmetic(source: &Source) -> Result<()> {
    let games = Verdicts::read(source)?;
    let differing = games.iter().filter(|(verdicts, game)| !verdicts.follow_from_the_scores(game));
    let differing: Vec<&str> = differing.map(|(verdicts, _)| verdicts.id.as_str()).collect();
    println!("Judgments and ACPL agree in {} of {} games", games.len() - differing.len(), games.len());
    ensure!(differing.is_empty(), "they differ in {}", differing.join(", "));
    Ok(())
}

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// For a position, on average
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    /// In place of nodes
    #[arg(long)]
    movetime_ms: Option<u64>,
}

pub fn compare(options: &Options) -> Result<()> {
    let (games, parallel) = (Verdicts::read(&options.source)?, ParallelCoach::open(&options.source.models)?);
    let time = options.movetime_ms.map(Duration::from_millis);
    let budget = Budget { time, nodes: time.is_none().then_some(options.nodes), depth: None };
    let reviews = parallel.analyse(&games, budget, |(verdicts, game), analyst| {
        let (ratings, started) =
            (ByColor { white: Some(verdicts.ratings[0]), black: Some(verdicts.ratings[1]) }, Instant::now());
        Ok((
            review::review_game(game, ratings, parallel.models.engine.clone(), analyst, |_| {})?.game,
            started.elapsed(),
        ))
    })?;

    let pairs = || games.iter().zip(&reviews).map(|((verdicts, game), (review, _))| (verdicts, game, review));
    let moves = || pairs().flat_map(|(verdicts, _, review)| review.moves.iter().zip(&verdicts.plies));
    let blunders =
        moves().map(|(m, ply)| (m.label == Label::Blunder, ply.judgment == Some(Judgment::Blunder)));
    println!("Blunders: {}", Overlap::of(blunders));
    println!(
        "Any fault: {}",
        Overlap::of(moves().map(|(m, ply)| (m.label.is_fault(), ply.judgment.is_some())))
    );
    let gaps = pairs().flat_map(|(verdicts, game, review)| {
        Color::ALL.map(|color| {
            Some(
                review.summary(color).overall.accuracy?
                    - arithmetic::accuracy(&verdicts.figures(game, color))?,
            )
        })
    });
    println!("Mean distance in game accuracy: {:.2} points", mean(gaps.flatten().map(f64::abs)));
    let share = |label| percent(moves().filter(|(m, _)| m.label == label).count(), moves().count());
    println!("Great: {:.2}% of moves; brilliant: {:.2}%", share(Label::Great), share(Label::Brilliant));
    let blunders = || moves().filter(|(m, _)| m.label == Label::Blunder);
    println!(
        "Blunders with a reason: {:.1}%",
        percent(blunders().filter(|(m, _)| m.reason.is_some()).count(), blunders().count())
    );
    let (time, plies) = (
        reviews.iter().map(|(_, time)| time).sum::<Duration>(),
        games.iter().map(|(_, game)| game.moves().len()).sum::<usize>(),
    );
    println!(
        "Time for a position, all searches included: {:.1} ms",
        1_000.0 * time.as_secs_f64() / plies as f64
    );
    Ok(())
}
