//! Counts sweeps, so that a test can tell which mode ran.

use std::cell::Cell;

/// Counts of sweeps: one for each direction of forward mode, and each seed of reverse mode.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sweeps {
    /// Of forward mode.
    pub forward: u64,
    /// Of reverse mode.
    pub reverse: u64,
    /// Of forward mode, for a derivative that is itself being differentiated.
    pub inner_forward: u64,
    /// Of reverse mode, for such a one.
    pub inner_reverse: u64,
}

thread_local! {
    static TOTAL: Cell<Sweeps> =
        const { Cell::new(Sweeps { forward: 0, reverse: 0, inner_forward: 0, inner_reverse: 0 }) };
}

#[inline(always)]
pub(crate) fn note(add: impl FnOnce(&mut Sweeps)) {
    let mut total = TOTAL.get();
    add(&mut total);
    TOTAL.set(total);
}

/// Counts a gradient, and `count` products with its Hessian.
pub(crate) fn note_products(count: usize) {
    note(|sweeps| {
        sweeps.forward += count as u64;
        sweeps.reverse += count as u64 + 1;
    });
}

/// Runs `work`, and counts the sweeps that it makes on this thread.
pub fn count_sweeps<R>(work: impl FnOnce() -> R) -> (R, Sweeps) {
    let (before, result, after) = (TOTAL.get(), work(), TOTAL.get());
    let sweeps = Sweeps {
        forward: after.forward - before.forward,
        reverse: after.reverse - before.reverse,
        inner_forward: after.inner_forward - before.inner_forward,
        inner_reverse: after.inner_reverse - before.inner_reverse,
    };
    (result, sweeps)
}
