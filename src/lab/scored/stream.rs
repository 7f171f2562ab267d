//! Shuffled samples from any number of shards, in bounded memory.
//!
//! An epoch shuffles the shards, and then the samples within each window of shards. The order follows from the
//! seed alone, so a stopped run can go on from any sample.

use std::{cell::RefCell, ops::Range};

use anyhow::Result;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{Sample, shard::Shard};

/// A window ends with the shard that takes it past this, at about 1 GB.
const WINDOW_SAMPLES: usize = 32_000_000;

pub struct Stream {
    shards: Vec<Shard>,
    window_samples: usize,
    seed: u64,
    window: RefCell<Window>,
}

#[derive(Default)]
struct Window {
    /// Its first sample's place in the epoch.
    start: usize,
    samples: Vec<Sample>,
    order: Vec<u32>,
}

impl Stream {
    pub fn new(shards: Vec<Shard>) -> Self {
        Self { shards, window_samples: WINDOW_SAMPLES, seed: 0, window: RefCell::default() }
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.positions).sum()
    }

    /// Tells these shards from any others.
    pub fn identity(&self) -> String {
        self.shards.iter().map(Shard::identity).collect()
    }

    /// Begins an epoch.
    pub fn shuffle(&mut self, rng: &mut impl Rng) {
        self.shards.shuffle(rng);
        (self.seed, self.window) = (rng.random(), RefCell::default());
    }

    /// A stretch of the epoch.
    pub fn read(&self, places: Range<usize>) -> Result<Vec<Sample>> {
        let mut window = self.window.borrow_mut();
        let sample_at = |place: usize| {
            if !(window.start..window.start + window.order.len()).contains(&place) {
                self.load(place, &mut window)?;
            }
            Ok(window.samples[window.order[place - window.start] as usize])
        };
        places.map(sample_at).collect()
    }

    /// Fills `window` with the shards around `place`.
    fn load(&self, place: usize, window: &mut Window) -> Result<()> {
        let (mut first, mut start, mut end) = (0, 0, 0);
        let mut members = &self.shards[..];
        for (index, shard) in self.shards.iter().enumerate() {
            end += shard.positions;
            members = &self.shards[first..=index];
            if end - start >= self.window_samples {
                if end > place {
                    break;
                }
                (first, start) = (index + 1, end);
            }
        }
        window.start = start;
        window.samples.clear();
        for shard in members {
            window.samples.extend(shard.training()?);
        }
        let samples = &window.samples;
        let mut eldest: Vec<u32> = (0..samples.len() as u32).collect();
        eldest.retain(|&index| !samples[index as usize].is_sibling());
        eldest.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed ^ start as u64));
        window.order.clear();
        for first in eldest {
            let siblings = samples[first as usize + 1..].iter().take_while(|sample| sample.is_sibling());
            window.order.extend(first..=first + siblings.count() as u32);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Chess;

    use super::*;

    #[test]
    fn an_epoch_holds_each_sample_once_with_its_siblings_and_can_start_anywhere() {
        let folder = tempfile::tempdir().unwrap();
        let mut all: Vec<Sample> = (0..300).map(|cp| Sample::new(&Chess::new(), cp)).collect();
        all.iter_mut().filter(|sample| sample.cp() % 3.0 != 0.0).for_each(Sample::mark_as_sibling);
        let write = |(number, samples)| Shard::write(folder.path(), &Shard::name(number, 1), samples, &[]);
        all.chunks(30).enumerate().map(write).collect::<Result<Vec<_>>>().unwrap();
        let open = || {
            let mut shards = Shard::all_in(folder.path()).unwrap();
            shards.sort();
            let mut stream = Stream { window_samples: 80, ..Stream::new(shards) };
            stream.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
            stream
        };

        let stream = open();
        let mut epoch = stream.read(0..stream.len()).unwrap();
        assert!(stream.window.borrow().samples.len() <= 90);
        assert_eq!(open().read(170..290).unwrap(), epoch[170..290]);
        assert!(epoch.windows(2).all(|pair| !pair[1].is_sibling() || pair[1].cp() == pair[0].cp() + 1.0));
        assert_ne!(epoch, all);
        epoch.sort_by_key(|sample| sample.cp() as i32);
        assert_eq!(epoch, all);
    }
}
