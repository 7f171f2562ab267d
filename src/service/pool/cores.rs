//! Which thread gets the next free core: fair queueing, by the share of the cores that each has had lately.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Condvar;

use super::{Class, JobSpec};
use crate::service::CallerGroup;

/// Reviews get this much of the cores even while requests could use them all.
const BACKGROUND_SHARE: f64 = 0.05;
/// Beyond this much of the cores, one token waits for reviews, so that a student cannot hold up the site's uploads.
const TOKEN_SHARE_BESIDE_REVIEWS: f64 = 0.6;
/// Use fades over about this long, so that neither a quiet nor a busy past counts for more.
const RECENT: Duration = Duration::from_millis(50);
/// A share that has faded below this is forgotten.
const NEGLIGIBLE: f64 = 1e-6;

/// A group's requests and its reviews are accounted apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Account {
    is_background: bool,
    group: CallerGroup,
}

/// Those that the order's time is charged to, from the widest group to the narrowest.
fn accounts(spec: &JobSpec) -> impl Iterator<Item = Account> + use<> {
    let is_background = spec.class == Class::Background;
    spec.caller.groups().into_iter().rev().map(move |group| Account { is_background, group })
}

struct Claim {
    job: u64,
    is_background: bool,
    accounts: Vec<Account>,
    wake: Arc<Condvar>,
}

pub struct Cores {
    total: usize,
    /// Above 0 only while the line is empty.
    free: usize,
    /// By arrival.
    line: Vec<Claim>,
    /// Of all core time lately, from 0 to 1.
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
        self.line.iter().any(|claim| !claim.is_background)
    }

    /// The job holds a core once it is no longer in line, and `wake` is rung then.
    pub fn join_line(&mut self, job: u64, spec: &JobSpec, wake: Arc<Condvar>) {
        let is_background = spec.class == Class::Background;
        self.line.push(Claim { job, is_background, accounts: accounts(spec).collect(), wake });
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

    /// Frees a core, and charges the time that it was held to the order's caller.
    pub fn release(&mut self, spec: &JobSpec, held: Duration) {
        let kept = (-held.div_duration_f64(RECENT) / self.total as f64).exp();
        self.shares.retain(|_, share| {
            *share *= kept;
            *share > NEGLIGIBLE
        });
        accounts(spec).for_each(|account| *self.shares.entry(account).or_default() += 1.0 - kept);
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

    /// Requests go before reviews. Then the smaller share wins: of two tenants, of one tenant's keys and its tokens
    /// together, and of two tokens. Last comes the older claim.
    fn next_in_line(&self) -> Option<usize> {
        let share = |account: &Account| self.shares.get(account).copied().unwrap_or(0.0);
        let reviews = Account { is_background: true, group: CallerGroup::Everyone };
        let reviews_go_first = share(&reviews) < BACKGROUND_SHARE;
        let rank = |claim: &Claim| {
            // The bits of positive floats sort as their values do.
            let shares: Vec<u64> = claim.accounts.iter().map(|account| share(account).to_bits()).collect();
            let is_greedy = claim.accounts.last().is_some_and(|own| {
                matches!(own.group, CallerGroup::Token(..)) && share(own) > TOKEN_SHARE_BESIDE_REVIEWS
            });
            (is_greedy, claim.is_background != reviews_go_first, shares)
        };
        (0..self.line.len()).min_by_key(|&index| rank(&self.line[index]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::service::CallerId;

    /// How many of 1,000 slices of one core go to a review, beside a caller who always wants it.
    fn slices_for_reviews(token: Option<&str>) -> usize {
        let caller = CallerId { tenant: "club".into(), token: token.map(Into::into) };
        let orders = [
            JobSpec { class: Class::Background, caller: "club".into(), deadline: None },
            JobSpec { class: Class::Timed, caller, deadline: None },
        ];
        let (mut cores, mut holder) = (Cores::new(1), 0);
        (0..2).for_each(|job| cores.join_line(job, &orders[job as usize], Arc::default()));
        let slice = |_: &usize| {
            cores.join_line(holder, &orders[holder as usize], Arc::default());
            cores.release(&orders[holder as usize], Duration::from_millis(1));
            holder = u64::from(cores.is_in_line(0));
            holder == 0
        };
        (0..1_000).filter(slice).count()
    }

    #[test]
    fn one_token_leaves_reviews_much_more_than_a_key_does() {
        assert!((40..70).contains(&slices_for_reviews(None)));
        assert!((350..450).contains(&slices_for_reviews(Some("eve"))));
    }
}
