//! Binomial checkpointing: which states to keep so that a loop is reversed in the fewest steps.

/// Gives the states of a loop from last to first.
pub(super) struct Snapshots<S> {
    /// Each with the number of steps before it, in order. The initial state always stays.
    kept: Vec<(usize, S)>,
    limit: usize,
}

impl<S: Clone> Snapshots<S> {
    /// `limit` counts the initial state, and so is at least 1.
    pub(super) fn new(initial: S, limit: usize) -> Self {
        Self { kept: vec![(0, initial)], limit }
    }

    /// The state after `target` steps, which is not kept. The states before it are asked for next.
    /// `advance` runs some steps.
    pub(super) fn take(&mut self, target: usize, advance: impl Fn(S, usize) -> S) -> S {
        if let Some((_, state)) = self.kept.pop_if(|last| last.0 == target && target > 0) {
            return state;
        }
        let (mut at, mut state) = self.kept.last().expect("the initial state stays").clone();
        while at < target {
            let count = stride(target + 1 - at, self.limit - self.kept.len() + 1);
            (at, state) = (at + count, advance(state, count));
            if at < target {
                self.kept.push((at, state.clone()));
            }
        }
        state
    }
}

/// How far to go before the next snapshot, to reverse two or more `steps` with this many
/// `snapshots`, of which one is at the start.
///
/// If no step may run more than `r` times, `c` snapshots reverse `β(c, r) = (c + r)! / (c! r!)`
/// steps. Those before the next snapshot have one run less, and those after it one snapshot less.
fn stride(steps: usize, snapshots: usize) -> usize {
    if snapshots == 1 {
        return steps - 1;
    }
    let (steps, c) = (steps as u128, snapshots.min(steps) as u128);
    // `β(c, r - 1)` and `β(c, r - 2)`, for the least `r` that is enough.
    let (mut reach, mut shorter) = (1, 0);
    for r in 1.. {
        let longer = reach * (c + r) / r;
        if longer >= steps {
            break;
        }
        (reach, shorter) = (longer, reach);
    }
    // Their difference is `β(c - 1, r - 1)`.
    reach.min(steps - (reach - shorter)) as usize
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn the_schedule_is_the_shortest_and_can_run_again() {
        const STEPS: usize = 60;
        // The least number of steps, by trying every place for the next snapshot.
        let mut least: Vec<_> = (0..=STEPS).map(|n| n * n.saturating_sub(1) / 2).collect();
        for limit in 1..=12 {
            for (steps, &expected) in least.iter().enumerate() {
                let mut snapshots = Snapshots::new(0, limit);
                for _ in 0..2 {
                    let runs = Cell::new(0);
                    for target in (0..steps).rev() {
                        let state = snapshots.take(target, |state, count| {
                            runs.update(|runs| runs + count);
                            state + count
                        });
                        assert!(state == target && snapshots.kept.len() <= limit);
                    }
                    assert_eq!(runs.get(), expected, "{steps} steps, {limit} snapshots");
                }
            }
            let fewer = least.clone();
            for n in 2..=STEPS {
                least[n] = (1..n).map(|m| m + least[m] + fewer[n - m]).min().unwrap();
            }
        }
    }

    #[test]
    fn large_counts_do_not_overflow() {
        assert_eq!(stride(usize::MAX, usize::MAX), 1);
        assert!(stride(usize::MAX, usize::MAX / 2) > 1 && stride(usize::MAX, 40) > 1);
    }
}
