//! The first network's opinion of every position in the training games, worked out once and kept on disk.

use std::{fs, path::Path};

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use shakmaty::{Chess, Position};

use crate::{
    chess::positions_along,
    digest::fingerprint,
    engines,
    eval::nnue::NnueEvaluator,
    lab::{files, human::data::RatedGame, progress},
    nets::human::{Encoded, Human, ShallowScore},
    search,
};

const GAMES_PER_FILE: usize = 2_000;
/// A position is its number of moves, and then for each two scores and a probability.
const BYTES_PER_MOVE: usize = 5;
/// Steps of a stored probability for each factor of e.
const STEPS: f32 = 20.0;

pub struct Notes {
    files: Vec<Vec<u8>>,
    /// By game and ply, the place in the game's file.
    starts: Vec<Vec<u32>>,
}

impl Notes {
    /// `network` is the fingerprint of `first`.
    pub fn take(games: &[RatedGame], first: &Human, network: &str, folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let shallow_scorer = engines::shallow_scorer().map_err(|cause| anyhow!(cause))?;
        let mut notes = Self { files: Vec::new(), starts: Vec::new() };
        let bar = progress::bar("asking the first network", Some(games.len() as u64));
        for games in games.chunks(GAMES_PER_FILE) {
            let path = folder.join(format!("{network}-{}.notes", identity(games)));
            if !path.exists() {
                let evaluator = || NnueEvaluator::new(shallow_scorer.clone());
                let parts =
                    games.par_iter().map_init(evaluator, |evaluator, game| note(game, first, evaluator));
                files::write(&path, parts.collect::<Result<Vec<_>>>()?.concat())?;
            }
            let (bytes, mut end) = (files::read(&path)?, 0);
            for game in games {
                let mut next = |_| {
                    let length = 1 + BYTES_PER_MOVE * usize::from(bytes.get(end).copied().unwrap_or(0));
                    end += length;
                    (end - length) as u32
                };
                notes.starts.push(game.moves.iter().map(&mut next).collect());
            }
            ensure!(end == bytes.len(), "{} is damaged; delete it", path.display());
            notes.files.push(bytes);
            bar.inc(games.len() as u64);
        }
        bar.finish_and_clear();
        Ok(notes)
    }

    fn of_moves(&self, game: usize, ply: usize) -> &[[u8; BYTES_PER_MOVE]] {
        let bytes = &self.files[game / GAMES_PER_FILE][self.starts[game][ply] as usize..];
        &bytes[1..].as_chunks().0[..bytes[0].into()]
    }

    /// In the order of the legal moves.
    pub fn probabilities(&self, game: usize, ply: usize) -> Vec<f32> {
        self.of_moves(game, ply).iter().map(|note| (-f32::from(note[4]) / STEPS).exp()).collect()
    }

    /// `position` is that of the game at that ply.
    pub fn shallow_scores(&self, game: usize, ply: usize, position: &Chess) -> Vec<ShallowScore> {
        let shallow_score = |(m, &[a, b, c, d, _]): (_, &[u8; BYTES_PER_MOVE])| ShallowScore {
            m,
            standing: i16::from_le_bytes([a, b]).into(),
            settled: i16::from_le_bytes([c, d]).into(),
        };
        position.legal_moves().into_iter().zip(self.of_moves(game, ply)).map(shallow_score).collect()
    }
}

fn identity(games: &[RatedGame]) -> String {
    let mut bytes = Vec::new();
    for RatedGame { moves, ratings, pace } in games {
        bytes.extend(format!("{ratings:?}{pace:?}").bytes());
        bytes.extend(
            moves.iter().flat_map(|m| [m.from().unwrap_or(m.to()) as u8, m.to() as u8, m.role() as u8]),
        );
    }
    fingerprint(&bytes)
}

fn note(game: &RatedGame, first: &Human, evaluator: &mut NnueEvaluator) -> Result<Vec<u8>> {
    let look = |(ply, position): (usize, &Chess)| {
        let shallow_scores = search::shallow_scores(position, evaluator);
        let encoded = Encoded::new(&game.situation(position, &game.moves[..ply]), &shallow_scores);
        (shallow_scores, encoded)
    };
    let positions = positions_along(&Chess::new(), &game.moves);
    let (shallow_scores, encoded): (Vec<_>, Vec<_>) =
        positions[..game.moves.len()].iter().enumerate().map(look).unzip();
    let mut bytes = Vec::new();
    if encoded.is_empty() {
        return Ok(bytes);
    }
    for (shallow_scores, probabilities) in shallow_scores.iter().zip(first.probabilities(&encoded)?) {
        bytes.push(shallow_scores.len() as u8);
        for (shallow_score, probability) in shallow_scores.iter().zip(probabilities) {
            bytes.extend(
                [shallow_score.standing, shallow_score.settled]
                    .iter()
                    .flat_map(|&cp| (cp as i16).to_le_bytes()),
            );
            bytes.push((-STEPS * probability.ln()).round() as u8);
        }
    }
    Ok(bytes)
}
