//! The budget for the hash tables of all searches together.
//!
//! A table's size changes what a search finds. So only a timed search, which is not repeatable anyway, makes do with
//! a smaller one. Any other gets the same size under every load and budget, and waits until there is room for it.

use super::{Class, JobSpec};
use crate::{search::Memory, service::CallerId};

/// A table of this size is never refused.
pub const SMALLEST: usize = 256 << 10;
/// Searches by nodes or depth never get more. Changing it changes their answers.
const LARGEST_REPEATABLE: usize = 16 << 20;
/// One token may hold this part of the budget.
const TOKEN_DIVISOR: usize = 4;
/// A larger table is freed when its search ends.
const LARGEST_SPARE: usize = 8 << 20;

/// The size below which a search's answer is not the one that an idle server would give.
pub fn full_size(wanted: usize) -> usize {
    wanted.min(LARGEST_REPEATABLE)
}

struct TableReservation {
    job: u64,
    class: Class,
    caller: CallerId,
    /// 0 while it waits.
    bytes: usize,
}

pub struct Tables {
    budget: usize,
    /// By arrival.
    reservations: Vec<TableReservation>,
    most_spares: usize,
    /// Kept from earlier searches, which spares the next ones the allocation.
    spares: Vec<Memory>,
}

impl Tables {
    pub fn new(budget: usize, cores: usize) -> Self {
        Self { budget, reservations: Vec::new(), most_spares: cores + 1, spares: Vec::new() }
    }

    /// The bytes that the job gets, or `None` if it must wait and ask again. A caller's oldest search in each class
    /// may go beyond the budget, so that nobody waits for another's memory and no budget is too small.
    pub fn reserve(&mut self, job: u64, spec: &JobSpec, wanted: usize) -> Option<usize> {
        if self.reservations.iter().all(|other| other.job != job) {
            self.reservations.push(TableReservation {
                job,
                class: spec.class,
                caller: spec.caller.clone(),
                bytes: 0,
            });
        }
        let is_callers = |other: &&TableReservation| other.class == spec.class && other.caller == spec.caller;
        let is_oldest = self.reservations.iter().find(is_callers).is_some_and(|oldest| oldest.job == job);
        let others = || self.reservations.iter().filter(|other| other.job != job);
        let mut free = self.budget.saturating_sub(others().map(|other| other.bytes).sum());
        if spec.caller.token.is_some() {
            let held = others().filter(|other| other.caller == spec.caller).map(|other| other.bytes).sum();
            free = free.min((self.budget / TOKEN_DIVISOR).saturating_sub(held));
        }
        let assured = if is_oldest { LARGEST_REPEATABLE } else { SMALLEST };
        let bytes = if spec.class == Class::Timed {
            // It leaves most of the rest to later searches.
            wanted.min(assured.max(free / 3))
        } else {
            Some(full_size(wanted)).filter(|&bytes| bytes <= assured.max(free))?
        };
        self.reservations.iter_mut().filter(|own| own.job == job).for_each(|own| own.bytes = bytes);
        Some(bytes)
    }

    pub fn release(&mut self, job: u64) {
        self.reservations.retain(|other| other.job != job);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_token_leaves_most_of_the_budget_to_others() {
        let (mut tables, mebibytes) = (Tables::new(512 << 20, 8), |bytes: usize| bytes >> 20);
        let caller = CallerId { tenant: "club".into(), token: Some("eve".into()) };
        let spec = JobSpec { class: Class::Timed, caller, deadline: None };
        let held = (0..8).filter_map(|job| tables.reserve(job, &spec, 1 << 30)).sum();
        assert!((100..=128).contains(&mebibytes(held)), "{held}");
    }
}
