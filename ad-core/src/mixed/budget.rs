//! Whether the next call of one function is worth a step, from its calls so far in the evaluation.
//!
//! A step's *cost* is the size of its arguments and its result. The function's *work* shows only
//! when it runs in the general tier, as the nodes that it records. So those runs earn the credit
//! that steps spend, and all steps together cost at most a fixed multiple of that work, beyond the
//! first few.

/// The steps that a function is given before anything is known of its work.
const FREE_STEPS: i64 = 8;
/// The credit for a node, if the call has recorded as much as a step would have cost.
const REWARD: i64 = 64;
/// Otherwise this many nodes earn one, so that the cost is found again if the arguments change.
const TRICKLE: i64 = 16;

#[derive(Default)]
pub(super) struct Budget {
    credit: i64,
    /// That of the last step.
    cost: Option<i64>,
    /// Whether the last call in the general tier did more work than that.
    is_worthwhile: bool,
}

impl Budget {
    #[inline]
    pub(super) fn allows_step(&self) -> bool {
        self.credit >= 0
    }

    /// Pays for a step, and gives the work that it is known to stand for.
    pub(super) fn spend(&mut self, cost: i64) -> i64 {
        let granted = if self.cost.replace(cost).is_none() { (FREE_STEPS - 1) * cost } else { 0 };
        self.credit += granted - cost;
        if self.is_worthwhile { cost } else { 0 }
    }

    /// Notes a call in the general tier.
    #[inline]
    pub(super) fn earn(&mut self, work: i64) {
        self.is_worthwhile = self.cost.is_some_and(|cost| work >= cost);
        let earned = if self.is_worthwhile { work.saturating_mul(REWARD) } else { work / TRICKLE };
        self.credit = self.credit.saturating_add(earned);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps among calls that each have this cost, and the work that `work` gives.
    fn steps(calls: usize, cost: i64, work: impl Fn(usize) -> i64) -> usize {
        let mut budget = Budget::default();
        let is_step = |&call: &usize| {
            let allowed = budget.allows_step();
            if allowed {
                budget.spend(cost);
            } else {
                budget.earn(work(call));
            }
            allowed
        };
        (0..calls).filter(is_step).count()
    }

    #[test]
    fn a_function_that_reads_little_gets_only_the_first_steps() {
        assert_eq!(steps(10_000, 10_000, |_| 3), 8);
    }

    #[test]
    fn one_that_reads_everything_gets_nearly_all() {
        assert!(steps(10_000, 10_000, |_| 20_000) > 9_900);
    }

    #[test]
    fn one_that_stops_reading_spends_only_what_it_has_earned() {
        assert!(steps(10_000, 10_000, |call| if call < 10 { 10_000 } else { 3 }) <= 8 + 64);
    }
}
