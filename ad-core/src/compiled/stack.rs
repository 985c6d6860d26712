//! The compiled tier's tape: a last-in-first-out buffer of plain records.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use crate::rules::Key;

type Word = MaybeUninit<u64>;

/// The buffer. Records are `Copy`, so a panic leaks nothing and a sweep can be run again.
#[derive(Default)]
pub struct Stack {
    words: Vec<Word>,
    /// The number of words in use; at most `words.len()`.
    top: usize,
}

const fn words<T>() -> usize {
    size_of::<T>().div_ceil(size_of::<Word>())
}

#[cold]
#[inline(never)]
fn grown(mut words: Vec<Word>, needed: usize) -> Vec<Word> {
    words.resize(needed.max(2 * words.len()).max(64), Word::uninit());
    words
}

impl Stack {
    /// Adds a record.
    #[inline(always)]
    pub fn push<T: Copy>(&mut self, _key: Key<T>, record: T) {
        if words::<T>() == 0 {
            return;
        }
        let (start, end) = (self.top, self.top + words::<T>());
        if end > self.words.len() {
            // By value, so that `self` does not escape and its fields can stay in registers.
            self.top = 0;
            self.words = grown(std::mem::take(&mut self.words), end);
        }
        // SAFETY: `start..end` lies in the buffer, and has room for a `T`.
        unsafe { self.words.as_mut_ptr().add(start).cast::<T>().write_unaligned(record) }
        self.top = end;
    }

    /// Removes the last record.
    ///
    /// # Safety
    /// That record was pushed as a `T`.
    #[inline(always)]
    pub unsafe fn pop<T: Copy>(&mut self, _key: Key<T>) -> T {
        debug_assert!(self.top >= words::<T>());
        self.top -= words::<T>();
        // SAFETY: `push` wrote a `T` here.
        unsafe { self.words.as_ptr().add(self.top).cast::<T>().read_unaligned() }
    }

    /// The number of words in use.
    pub(crate) fn height(&self) -> usize {
        self.top
    }

    /// Goes back to an earlier height. Popped records are still there.
    pub(crate) fn set_height(&mut self, height: usize) {
        assert!(height <= self.words.len());
        self.top = height;
    }
}

/// A record in which nothing has been stored, for a survey to get at the types of its entries.
#[inline(always)]
pub fn blank<T: Default>(_key: Key<T>) -> T {
    T::default()
}

/// Counts a trip of a loop.
#[inline(always)]
pub fn count(trips: &mut usize) {
    *trips = trips.wrapping_add(1);
}

/// The trips of a loop, last first.
#[inline(always)]
pub fn backwards(trips: usize) -> std::iter::Rev<std::ops::Range<usize>> {
    (0..trips).rev()
}

/// What a caller knows about each of its first 32 arguments.
#[derive(Clone, Copy)]
pub struct Flags {
    active: u32,
    stable: u32,
}

impl Flags {
    /// Bit `i` of `active` says that argument `i` may have a cotangent. Bit `i` of `stable` says
    /// that if it is a shared reference, its target stays as it is until the reverse sweep ends.
    #[inline(always)]
    pub const fn new(active: u32, stable: u32) -> Self {
        Self { active, stable }
    }
    /// See [`Flags::new`].
    #[inline(always)]
    pub const fn is_active(self, index: u32) -> bool {
        index >= u32::BITS || self.active >> index & 1 == 1
    }
    /// See [`Flags::new`].
    #[inline(always)]
    pub const fn is_stable(self, index: u32) -> bool {
        index < u32::BITS && self.stable >> index & 1 == 1
    }
}

/// A reference argument, kept for the reverse half if its target is stable.
pub struct Handed<T: ?Sized>(Option<NonNull<T>>);

impl<T: ?Sized> Handed<T> {
    /// Keeps `reference` if `stable`.
    #[inline(always)]
    pub fn new(reference: &T, stable: bool) -> Self {
        Self(stable.then(|| NonNull::from(reference)))
    }

    /// The reference, if it was kept.
    ///
    /// # Safety
    /// If it was, its target is alive and unchanged throughout `'a`.
    #[inline(always)]
    pub unsafe fn get<'a>(self) -> Option<&'a T> {
        // SAFETY: the caller's promise.
        self.0.map(|pointer| unsafe { pointer.as_ref() })
    }
}

impl<T: ?Sized> Default for Handed<T> {
    #[inline(always)]
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> Clone for Handed<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Handed<T> {}
