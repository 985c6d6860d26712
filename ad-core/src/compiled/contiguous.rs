//! Sees a value as a slice, if it is one of std's sequences.
#![allow(unsafe_code)]

use super::{Kind, Lite, Probed, Restore};
use crate::erased::{convert, same};
use crate::rules::Key;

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

/// Finds the entries of a [`Probed`] value. Any other than a [`Contiguous`] one has none.
pub trait FindEntries<'a> {
    /// An entry.
    type Entry;
    /// Does so.
    fn __contiguous(&self) -> &'a [Self::Entry];
}

impl<'a, S: Contiguous + ?Sized> FindEntries<'a> for Probed<'a, S> {
    type Entry = S::Entry;
    #[inline(always)]
    fn __contiguous(&self) -> &'a [S::Entry] {
        self.0.entries()
    }
}

impl<'a, T: ?Sized> FindEntries<'a> for &Probed<'a, T> {
    type Entry = Scattered;
    #[inline(always)]
    fn __contiguous(&self) -> &'a [Scattered] {
        &[]
    }
}

/// The entries of any other value, which no item or number is.
pub enum Scattered {}

/// Whether [`item`] can give an item of this kind from such entries.
#[inline(always)]
pub fn has_item<E, K: Kind + Restore>(_: Key<E>, _: Key<K>) -> bool {
    same::<K::Index, &E>() || same::<K::Index, &[E]>() || K::Lite::NUMBER && same::<K::Index, E>()
}

/// An iterator's item again. A slice goes on to the end of the entries.
///
/// # Safety
/// The item is not used for longer than the entries are borrowed.
#[inline(always)]
pub unsafe fn item<E, K: Kind + Restore>(key: Key<K>, entries: &[E], position: usize) -> K::Index {
    assert!(has_item(Key::<E>::NEW, key));
    // SAFETY: the caller answers for the lifetimes. A number is `Copy`.
    unsafe {
        if same::<K::Index, &E>() {
            convert(&entries[position])
        } else if same::<K::Index, &[E]>() {
            convert(&entries[position..])
        } else {
            convert(std::ptr::read(&raw const entries[position]))
        }
    }
}
