//! Sees a value as a slice, if it is one of std's sequences.

use super::Probed;
use crate::Differentiable;

/// One of std's sequences whose entries lie side by side.
pub trait Contiguous {
    /// An entry.
    type Entry;
    /// All of them.
    fn entries(&self) -> &[Self::Entry];
}

macro_rules! contiguous {
    ($([$($generics:tt)*] $type:ty => $entry:ty, |$this:ident| $entries:expr;)*) => {$(
        impl<$($generics)*> Contiguous for $type {
            type Entry = $entry;
            #[inline(always)]
            fn entries(&self) -> &[$entry] {
                let $this = self;
                $entries
            }
        }
    )*};
}
contiguous! {
    [T] [T] => T, |slice| slice;
    [T] Vec<T> => T, |vector| vector;
    [T, const N: usize] [T; N] => T, |array| array;
    [S: Contiguous + ?Sized] &S => S::Entry, |target| S::entries(target);
    [S: Contiguous + ?Sized] Box<S> => S::Entry, |target| S::entries(target);
}

/// Finds the entries of a [`Probed`] value. Any other than a [`Contiguous`] one has no numbers.
pub trait FindEntries<'a> {
    /// An entry.
    type Entry;
    /// Does so.
    fn __contiguous(&self) -> &'a [Self::Entry];
}

impl<'a, S: Contiguous<Entry: Differentiable> + ?Sized> FindEntries<'a> for Probed<'a, S> {
    type Entry = S::Entry;
    #[inline(always)]
    fn __contiguous(&self) -> &'a [S::Entry] {
        self.0.entries()
    }
}

impl<'a, T: ?Sized> FindEntries<'a> for &Probed<'a, T> {
    type Entry = ();
    #[inline(always)]
    fn __contiguous(&self) -> &'a [()] {
        &[]
    }
}
