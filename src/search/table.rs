//! The hash table. Threads share it without locks: a torn write fails its key check and reads as a miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::nets::kernels;

const WAYS: usize = 3;
const KEY_BITS: usize = 21;
const KEY_MASK: u64 = (1 << KEY_BITS) - 1;
const AGES: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Only the evaluation is known.
    None,
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub packed_move: u16,
    pub score: i32,
    pub eval: i32,
    pub depth: i32,
    pub bound: Bound,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Whether the score is known to lie on its side of `threshold`, counting equality as above.
    #[inline]
    pub fn settles(&self, threshold: i32) -> bool {
        self.bound == Bound::Exact
            || self.bound == if self.score >= threshold { Bound::Lower } else { Bound::Upper }
    }

    #[inline]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.packed_move)
            | u64::from(self.score as u16) << 16
            | u64::from(self.eval as u16) << 32
            // One more than the depth, so that no entry packs to 0.
            | u64::from((self.depth + 1) as u8) << 48
            | (self.bound as u64) << 56
            | u64::from(self.was_pv) << 58
            | u64::from(age) << 59
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        Self {
            packed_move: data as u16,
            score: ((data >> 16) as i16).into(),
            eval: ((data >> 32) as i16).into(),
            depth: i32::from((data >> 48) as u8) - 1,
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][(data >> 56 & 3) as usize],
            was_pv: data >> 58 & 1 == 1,
        }
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Cluster {
    /// For each way, part of its hash mixed with its data.
    keys: AtomicU64,
    data: [AtomicU64; WAYS],
}

#[inline]
fn key(hash: u64, data: u64) -> u64 {
    (hash ^ data ^ data >> KEY_BITS ^ data >> (2 * KEY_BITS)) & KEY_MASK
}

impl Cluster {
    #[inline]
    fn find(&self, hash: u64) -> Option<(usize, u64)> {
        let keys = self.keys.load(Relaxed);
        (0..WAYS)
            .map(|way| (way, self.data[way].load(Relaxed)))
            .find(|&(way, data)| keys >> (way * KEY_BITS) & KEY_MASK == key(hash, data) && data != 0)
    }
}

pub struct Table {
    clusters: Vec<Cluster>,
    age: u8,
}

impl Default for Table {
    fn default() -> Self {
        Self { clusters: vec![Cluster::default()], age: 0 }
    }
}

impl Table {
    pub fn reset(&mut self, bytes: usize) {
        let length = (bytes / size_of::<Cluster>()).max(1);
        self.clusters.clear();
        self.clusters.reserve_exact(length);
        self.clusters.resize_with(length, Cluster::default);
        self.age = 0;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.clusters.as_slice())
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline]
    fn cluster(&self, hash: u64) -> &Cluster {
        &self.clusters[((u128::from(hash) * self.clusters.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        kernels::prefetch(self.cluster(hash));
    }

    #[inline]
    pub fn probe(&self, hash: u64) -> Option<Entry> {
        self.cluster(hash).find(hash).map(|(_, data)| Entry::unpack(data))
    }

    #[inline]
    pub fn store(&self, hash: u64, mut entry: Entry) {
        let cluster = self.cluster(hash);
        let staleness = |data: u64| i32::from(self.age.wrapping_sub((data >> 59) as u8) % AGES);
        let way = if let Some((way, data)) = cluster.find(hash) {
            let old = Entry::unpack(data);
            if entry.packed_move == 0 {
                entry.packed_move = old.packed_move;
            }
            let is_much_shallower = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth;
            if is_much_shallower && entry.bound != Bound::Exact && staleness(data) == 0 {
                entry = Entry { packed_move: entry.packed_move, ..old };
            }
            way
        } else {
            let worth = |&way: &usize| {
                let data = cluster.data[way].load(Relaxed);
                Entry::unpack(data).depth - 4 * staleness(data)
            };
            (0..WAYS).min_by_key(worth).unwrap_or(0)
        };
        let data = entry.pack(self.age);
        let others = cluster.keys.load(Relaxed) & !(KEY_MASK << (way * KEY_BITS));
        cluster.data[way].store(data, Relaxed);
        cluster.keys.store(others | key(hash, data) << (way * KEY_BITS), Relaxed);
    }
}
