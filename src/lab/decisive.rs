//! Positions from decisive games, by who went on to win.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use shakmaty::ByColor;

use crate::{
    chess::{pgn::PgnGame, positions_along},
    lab::{files, progress},
    nets::deepchess::Bits,
};

const OPENING_PLIES: usize = 10;

#[derive(Default)]
pub struct Results {
    by_winner: ByColor<Vec<Bits>>,
    pub games: usize,
}

impl Results {
    /// Up to `per_game` positions of each decisive game. One game in `stride` goes to the second set.
    pub fn read(paths: &[PathBuf], most_games: usize, per_game: usize, stride: usize) -> Result<[Self; 2]> {
        let (mut sets, mut rng) = ([Self::default(), Self::default()], ChaCha8Rng::seed_from_u64(1));
        let bar = progress::bar("reading games", None);
        for path in paths {
            for (number, game) in (1_usize..).zip(files::games(path)?.take(most_games)) {
                let game = game?;
                let (Some(winner), set) =
                    (game.winner(), &mut sets[usize::from(number.is_multiple_of(stride))])
                else {
                    continue;
                };
                set.by_winner[winner]
                    .extend(settled_positions(&game).choose_multiple(&mut rng, per_game).cloned());
                set.games += 1;
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        ensure!(sets[0].count() > 0, "there must be games that White won and games that White lost");
        sets.iter_mut().for_each(|set| set.pair_afresh(&mut rng));
        Ok(sets)
    }

    pub fn pair_afresh(&mut self, rng: &mut ChaCha8Rng) {
        self.by_winner.iter_mut().for_each(|positions| positions.shuffle(rng));
    }

    /// The number of pairs.
    pub fn count(&self) -> usize {
        self.by_winner.white.len().min(self.by_winner.black.len())
    }

    /// A position from a game that White won, and one from a game that White lost.
    pub fn pair(&self, index: usize) -> [Bits; 2] {
        [&self.by_winner.white, &self.by_winner.black].map(|positions| positions[index].clone())
    }

    pub fn pairs(&self) -> impl Iterator<Item = [Bits; 2]> {
        (0..self.count()).map(|index| self.pair(index))
    }
}

/// Those after the first five moves, and neither just before nor just after a capture.
fn settled_positions(game: &PgnGame) -> Vec<Bits> {
    let moves: Vec<_> = game.moves().collect();
    let is_settled = |ply: usize| !moves[ply - 1..].iter().take(2).any(|m| m.is_capture());
    let positions = positions_along(&game.start, &moves).into_iter().enumerate().skip(OPENING_PLIES + 1);
    positions.filter(|&(ply, _)| is_settled(ply)).map(|(_, position)| Bits::of(&position)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::pgn;

    #[test]
    fn openings_and_positions_next_to_a_capture_are_left_out() {
        let text =
            "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 d6 7. Bxc6+ bxc6 8. d4 Nd7 1-0";
        let game = pgn::read_one(text, pgn::Limits::default(), false).unwrap();
        let positions = game.to_game().positions();
        let boards: Vec<_> = settled_positions(&game).into_iter().map(|bits| bits.board).collect();
        assert_eq!(boards, [11, 15, 16].map(|ply| shakmaty::Position::board(&positions[ply]).clone()));
    }
}
