//! The budget for the hash tables of all searches together.

use super::Class;
use crate::search::Memory;

/// No table is smaller, even when the budget is spent.
const SMALLEST: usize = 256 << 10;
/// For searches by nodes or depth. Their answers must be repeatable, so their tables must fit under load too.
const LARGEST_REPEATABLE: usize = 16 << 20;
/// A larger table is freed when its search ends.
const LARGEST_SPARE: usize = 8 << 20;

pub struct Tables {
    budget: usize,
    in_use: usize,
    most_spares: usize,
    /// Kept from earlier searches, which spares the next ones the allocation.
    spares: Vec<Memory>,
}

impl Tables {
    pub fn new(budget: usize, cores: usize) -> Self {
        Self { budget, in_use: 0, most_spares: cores + 1, spares: Vec::new() }
    }

    /// The bytes that a search may have of those it wants. It always leaves most of the rest to later ones.
    pub fn reserve(&mut self, class: Class, wanted: usize) -> usize {
        let free = self.budget.saturating_sub(self.in_use);
        let most = if class == Class::Timed { free / 3 } else { LARGEST_REPEATABLE.min(free / 2) };
        let allowed = wanted.min(most.max(SMALLEST));
        self.in_use += allowed;
        allowed
    }

    pub fn release(&mut self, bytes: usize) {
        self.in_use -= bytes;
    }

    pub fn take_spare(&mut self) -> Option<Memory> {
        self.spares.pop()
    }

    /// Gives `memory` back if it is not worth keeping, so that the caller can free it outside the pool's lock.
    pub fn keep_spare(&mut self, memory: Memory, table_bytes: usize) -> Option<Memory> {
        if !(1..=LARGEST_SPARE).contains(&table_bytes) || self.spares.len() >= self.most_spares {
            return Some(memory);
        }
        self.spares.push(memory);
        None
    }
}
