//! Which thread gets the next free core: fair queueing, by each tenant's recent share of the cores.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Condvar;

use super::{Class, Order};

/// Reviews get this much of the cores even while requests could use them all.
const BACKGROUND_SHARE: f64 = 0.05;
/// Use fades over about this long, so that neither a quiet nor a busy past counts for more.
const RECENT: Duration = Duration::from_millis(50);
/// A share that has faded below this is forgotten.
const NEGLIGIBLE: f64 = 1e-6;

/// A tenant's requests and its reviews are accounted apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Account {
    is_background: bool,
    tenant: Arc<str>,
}

impl Account {
    fn of(order: &Order) -> Self {
        Self { is_background: order.class == Class::Background, tenant: order.tenant.clone() }
    }
}

struct Claim {
    job: u64,
    account: Account,
    wake: Arc<Condvar>,
}

pub struct Cores {
    total: usize,
    /// Above 0 only while the line is empty.
    free: usize,
    /// By arrival.
    line: Vec<Claim>,
    /// Of all core time lately; together at most 1.
    shares: HashMap<Account, f64>,
}

impl Cores {
    pub fn new(total: usize) -> Self {
        Self { total, free: total, line: Vec::new(), shares: HashMap::new() }
    }

    pub fn busy(&self) -> usize {
        self.total - self.free
    }

    pub fn free(&self) -> usize {
        self.free
    }

    pub fn is_wanted(&self) -> bool {
        !self.line.is_empty()
    }

    pub fn is_wanted_by_a_request(&self) -> bool {
        self.line.iter().any(|claim| !claim.account.is_background)
    }

    /// The job holds a core once it is no longer in line, and `wake` is rung then.
    pub fn join_line(&mut self, job: u64, order: &Order, wake: Arc<Condvar>) {
        self.line.push(Claim { job, account: Account::of(order), wake });
        self.hand_out();
    }

    pub fn is_in_line(&self, job: u64) -> bool {
        self.line.iter().any(|claim| claim.job == job)
    }

    pub fn leave_line(&mut self, job: u64) {
        self.line.retain(|claim| claim.job != job);
    }

    /// Takes a core that nobody wants, if there is one.
    pub fn take_idle(&mut self) -> bool {
        let is_idle = self.free > 0;
        self.free -= usize::from(is_idle);
        is_idle
    }

    /// Frees a core, and charges the time that it was held to the order's tenant.
    pub fn release(&mut self, order: &Order, held: Duration) {
        let kept = (-held.div_duration_f64(RECENT) / self.total as f64).exp();
        self.shares.retain(|_, share| {
            *share *= kept;
            *share > NEGLIGIBLE
        });
        *self.shares.entry(Account::of(order)).or_default() += 1.0 - kept;
        self.free += 1;
        self.hand_out();
    }

    fn hand_out(&mut self) {
        while self.free > 0
            && let Some(next) = self.next_in_line()
        {
            self.free -= 1;
            self.line.remove(next).wake.notify_one();
        }
    }

    /// Requests go before reviews, then the tenant with the smallest share, then its oldest claim.
    fn next_in_line(&self) -> Option<usize> {
        let background = self.shares.iter().filter(|(account, _)| account.is_background);
        let reviews_go_first = background.map(|(_, share)| share).sum::<f64>() < BACKGROUND_SHARE;
        let rank = |claim: &Claim| {
            let share = self.shares.get(&claim.account).copied().unwrap_or(0.0);
            // The bits of positive floats sort as their values do.
            (claim.account.is_background != reviews_go_first, share.to_bits())
        };
        (0..self.line.len()).min_by_key(|&index| rank(&self.line[index]))
    }
}
