//! Whether the sparring partner errs as much as the people whom it stands for.

use std::{collections::HashMap, path::PathBuf};

use anyhow::{Context, Result};
use shakmaty::{Move, Position};

use super::{FIRST_COUNTED_PLY, Source, human::BANDS, mean};
use crate::{
    chess::{
        Game,
        pgn::{PgnGame, Speed},
    },
    coach::{
        Analyst,
        arithmetic::{self, Judgment},
        rating,
        sparring::{self, Sharpness},
    },
    lab::{files, parallel_coach::ParallelCoach},
};

/// In the positions of real rapid games, the player's move and the partner's are judged by the same searches.
#[derive(Debug, clap::Args)]
pub struct LossComparison {
    #[command(flatten)]
    source: Source,
    /// For each search that judges a move
    #[arg(long, default_value_t = 3_000)]
    nodes: u64,
    /// The most moves to judge in each rating band
    #[arg(long, default_value_t = 4_000, value_parser = crate::positive)]
    moves: usize,
}

#[derive(Debug, clap::Args)]
pub struct LossOptions {
    #[command(flatten)]
    trial: LossComparison,
    /// A table from `kibitz train sparring`, in place of the built-in one
    #[arg(long)]
    table: Option<PathBuf>,
}

/// Of each side's moves one in this many is taken, so that more games are heard.
const STRIDE: usize = 3;

/// Points of win percent lost, and 100 for a blunder.
type Cost = [f64; 2];

struct SampledMove {
    game: Game,
    played: Move,
    rating: u16,
}

/// The mean costs of the moves of one rating band.
pub struct Band {
    from: u16,
    pub mean_rating: u16,
    pub moves: usize,
    players: Cost,
    partners: Vec<Cost>,
}

impl Band {
    /// One partner's loss and blunders, as multiples of the players'.
    pub fn ratios(&self, partner: usize) -> [f64; 2] {
        [0, 1].map(|kind| self.partners[partner][kind] / self.players[kind])
    }
}

fn turns(pgn: &PgnGame) -> Vec<SampledMove> {
    let (mut game, mut turns) = (Game::new(pgn.start.clone()), Vec::new());
    for (ply, played) in pgn.moves().enumerate() {
        let tag =
            pgn.rating(game.position().turn()).filter(|_| ply >= FIRST_COUNTED_PLY && ply % STRIDE == 0);
        turns.extend(tag.map(|tag| SampledMove {
            game: game.clone(),
            played,
            rating: rating::clamp(tag, &mut Vec::new()),
        }));
        game.play(played);
    }
    turns
}

impl LossComparison {
    /// The bands that have any move.
    pub fn run(&self, partners: &[Sharpness]) -> Result<Vec<Band>> {
        let mut bands: [Vec<SampledMove>; BANDS.len() - 1] = Default::default();
        for pgn in files::games(&self.source.file)?.take(self.source.most()) {
            let pgn = pgn?;
            for turn in Some(&pgn)
                .filter(|pgn| pgn.header().speed() == Some(Speed::Rapid))
                .map(turns)
                .unwrap_or_default()
            {
                let band = &mut bands[BANDS.partition_point(|&from| from <= turn.rating) - 1];
                band.extend((band.len() < self.moves).then_some(turn));
            }
            if bands.iter().all(|band| band.len() == self.moves) {
                break;
            }
        }
        let parallel = ParallelCoach::open(&self.source.models)?;
        let measure = |(from, turns): (u16, Vec<SampledMove>)| {
            let numbered: Vec<_> = (0..).zip(&turns).collect();
            let costs = parallel.analyse(&numbered, sparring::BUDGET, |&(seed, turn), analyst| {
                self.judge(turn, seed, partners, analyst)
            })?;
            let mean_cost =
                |mover: usize| [0, 1].map(|kind| mean(costs.iter().map(|costs| costs[mover][kind])));
            Ok(Band {
                from,
                mean_rating: mean(turns.iter().map(|turn| turn.rating.into())).round() as u16,
                moves: turns.len(),
                players: mean_cost(0),
                partners: (1..=partners.len()).map(mean_cost).collect(),
            })
        };
        BANDS.into_iter().zip(bands).filter(|(_, turns)| !turns.is_empty()).map(measure).collect()
    }

    /// The player's cost, and then each partner's.
    fn judge(
        &self,
        turn: &SampledMove,
        seed: u64,
        partners: &[Sharpness],
        analyst: &mut Analyst,
    ) -> Result<Vec<Cost>> {
        let SampledMove { game, played, rating } = turn;
        let options = sparring::options(game, *rating, &[], analyst)?;
        let drawn = partners.iter().map(|partner| partner.draw(&options, game, *rating, seed));
        let moves: Vec<Move> = std::iter::once(*played).chain(drawn).collect();
        let share = self.nodes as f64 / sparring::NODES as f64;
        let best = analyst.best(game, share);
        let mut known = HashMap::from([(best.moves[0], [0.0; 2])]);
        // In the order of the legal moves, so that the hash table favours neither the player nor a partner.
        for m in game.position().legal_moves().into_iter().filter(|m| moves.contains(m)) {
            known.entry(m).or_insert_with(|| {
                let score = analyst.line_of(game, share, m).score;
                let is_blunder = arithmetic::judge(best.score, score) == Some(Judgment::Blunder);
                [arithmetic::loss(best.score, score), 100.0 * f64::from(is_blunder)]
            });
        }
        Ok(moves.iter().map(|m| known[m]).collect())
    }
}

pub fn losses(options: &LossOptions) -> Result<()> {
    let table = match &options.table {
        Some(path) => {
            serde_json::from_slice(&files::read(path)?).with_context(|| path.display().to_string())?
        }
        None => Sharpness::built_in().clone(),
    };
    for band in options.trial.run(&[table])? {
        let Band { from, moves, players, ref partners, .. } = band;
        let [loss, blunders] = band.ratios(0).map(|ratio| 100.0 * (ratio - 1.0));
        println!(
            "From {from:4}: {moves} moves, loss {:.2} against the players' {:.2} ({loss:+.0}%), \
             blunders {:.1}% against {:.1}% ({blunders:+.0}%)",
            partners[0][0], players[0], partners[0][1], players[1]
        );
    }
    Ok(())
}
