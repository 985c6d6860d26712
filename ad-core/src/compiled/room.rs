//! Makes room for all of a loop's records before it starts. The loop then has no call that grows
//! the stack, so it can use vector instructions as the plain one does.

use super::{Indexed, Positional, Probed, Reverse};

/// Tells from some entries of a record whether the calls that made them pushed anything.
pub trait Quiet {
    /// Whether they did not.
    const QUIET: bool;
}

impl<S: Reverse> Quiet for S {
    const QUIET: bool = !S::PUSHES;
}

impl Quiet for Positional {
    const QUIET: bool = true;
}

impl<S, T> Quiet for Indexed<S, T> {
    const QUIET: bool = false;
}

macro_rules! tuple {
    ($($_index:tt $T:ident $_D:ident)*) => {
        impl<$($T: Quiet),*> Quiet for ($($T,)*) {
            const QUIET: bool = true $(&& $T::QUIET)*;
        }
    };
}
crate::types::for_each_tuple!(tuple);

/// The words that a loop will push, if that is known. `calls` is what its body's calls save.
#[inline(always)]
pub fn demand<Q: Quiet>(trips: Option<usize>, words_per_trip: usize, _calls: Q) -> Option<usize> {
    Some(trips?.saturating_mul(words_per_trip)).filter(|_| Q::QUIET)
}

/// Finds the number of items that a [`Probed`] iterator will give, if it knows.
pub trait FindTrips {
    /// Does so.
    fn __trips(&self) -> Option<usize>;
}

impl<I: Iterator> FindTrips for Probed<'_, I> {
    #[inline(always)]
    fn __trips(&self) -> Option<usize> {
        let (least, most) = self.0.size_hint();
        most.filter(|&most| most == least)
    }
}

impl<T: ?Sized> FindTrips for &Probed<'_, T> {
    #[inline(always)]
    fn __trips(&self) -> Option<usize> {
        None
    }
}

/// The trips of a loop over a range.
#[inline(always)]
pub fn counted(range: impl Iterator) -> usize {
    range.size_hint().0
}
