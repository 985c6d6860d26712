//! The compiled tier's tape: a last-in-first-out buffer of plain records.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;

use crate::evaluation::{abort, fail};
use crate::rules::Key;
use crate::types::no_derivative_of_function;
use crate::{Error, memory};

type Word = MaybeUninit<u64>;

/// The buffer. Records are `Copy`, so a panic leaks nothing and a sweep can be run again.
#[derive(Default)]
pub struct Stack {
    words: Vec<Word>,
    /// The number of words in use; at most `words.len()`.
    top: usize,
    /// The most bytes that it may hold.
    limit: usize,
    /// Whether it is a [`Room`]'s view of the buffer, and so must not grow.
    is_room: bool,
}

const fn words<T>() -> usize {
    size_of::<T>().div_ceil(size_of::<Word>())
}

#[cold]
#[inline(never)]
fn grown(mut words: Vec<Word>, needed: usize, limit: usize) -> Vec<Word> {
    let most = limit / size_of::<Word>();
    if needed > most {
        abort(Error::TapeLimit(limit));
    }
    let len = needed.max(2 * words.len()).max(64).min(most);
    memory::resize(&mut words, len, Word::uninit(), "the tape")
        .unwrap_or_else(|error| abort(error));
    words
}

#[cold]
pub(super) fn overrun() -> ! {
    fail("an iterator gave more items than its `size_hint` allows".to_owned())
}

impl Stack {
    /// Empties it. The limit is set each time, since a panic can leave a default stack here.
    #[inline]
    pub(crate) fn start(&mut self, limit: usize) {
        (self.top, self.limit) = (0, limit);
    }

    /// Makes the buffer at least this long.
    #[inline(always)]
    fn reach(&mut self, end: usize) {
        if end > self.words.len() {
            if self.is_room {
                overrun();
            }
            // By value, so that `self` does not escape and its fields can stay in registers.
            let top = std::mem::take(&mut self.top);
            self.words = grown(std::mem::take(&mut self.words), end, self.limit);
            self.top = top;
        }
    }

    /// Makes room for this many words, if the number is known.
    ///
    /// # Safety
    /// Until the room is [closed](Room::close), the stack is used only through it, and only to
    /// push or to pop.
    #[inline(always)]
    pub unsafe fn room(&mut self, words: Option<usize>) -> Room {
        if let Some(words @ 1..) = words {
            self.reach(self.top.saturating_add(words));
        }
        // SAFETY: the copy is neither dropped nor grown, and by the caller's promise it is used
        // only while the buffer stays where it is.
        let copy = unsafe { std::ptr::read(&raw const self.words) };
        let view = ManuallyDrop::new(Self { words: copy, is_room: true, ..*self });
        Room { view, is_made: words.is_some() }
    }

    /// Adds a record.
    #[inline(always)]
    pub fn push<T: Copy>(&mut self, _key: Key<T>, record: T) {
        if words::<T>() == 0 {
            return;
        }
        let (start, end) = (self.top, self.top + words::<T>());
        self.reach(end);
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

    /// Adds a record of each float, as an `f64`.
    #[cfg(feature = "dense")]
    #[inline(always)]
    pub(crate) fn push_floats(&mut self, floats: &[impl crate::rules::Number]) {
        let end = self.top + floats.len();
        self.reach(end);
        for (word, float) in self.words[self.top..end].iter_mut().zip(floats) {
            word.write(float.widen().to_bits());
        }
        self.top = end;
    }

    /// Removes the last `count` records.
    ///
    /// # Safety
    /// Each was pushed as an `f64`.
    #[cfg(feature = "dense")]
    #[inline(always)]
    pub(crate) unsafe fn pop_floats(&mut self, count: usize) -> &[f64] {
        self.top -= count;
        // SAFETY: those words hold floats, which have a word's size and no more than its alignment.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr().add(self.top).cast(), count) }
    }

    /// Points to the record that ends this many words below the top.
    #[inline(always)]
    pub(super) fn record<T>(&self, depth: usize) -> *const T {
        self.words.as_ptr().wrapping_add(self.top - depth - words::<T>()).cast()
    }

    /// The number of words in use.
    #[inline(always)]
    pub(crate) fn height(&self) -> usize {
        self.top
    }

    /// Goes back to an earlier height. Popped records are still there.
    #[inline(always)]
    pub(crate) fn set_height(&mut self, height: usize) {
        assert!(height <= self.words.len());
        self.top = height;
    }
}

/// A view of the stack for one loop, which is local and so stays in registers.
pub struct Room {
    view: ManuallyDrop<Stack>,
    /// An `Option` would hide this in the capacity, where the optimiser loses sight of it.
    is_made: bool,
}

impl Room {
    /// What the loop pushes to: the view if room was made, or else the stack that it was asked of.
    #[inline(always)]
    pub fn or<'a>(&'a mut self, stack: &'a mut Stack) -> &'a mut Stack {
        if self.is_made { &mut self.view } else { stack }
    }

    /// Tells that stack what has been pushed.
    #[inline(always)]
    pub fn close(self, stack: &mut Stack) {
        if self.is_made {
            stack.set_height(self.view.top);
        }
    }
}

/// The words that a record takes.
#[inline(always)]
pub fn words_of<T>(_: Key<T>) -> usize {
    words::<T>()
}

/// Lets the closures of one iterator chain, and the loop over it, take turns with the stack.
#[derive(Default)]
pub struct Turns(Cell<Option<NonNull<Stack>>>);

impl Turns {
    /// Starts the turns. The stack also gets the mark at which their reversal ends.
    #[inline(always)]
    pub fn start(&self, stack: &mut Stack) {
        stack.push(EVENT, 0);
        self.0.set(Some(NonNull::from(stack)));
    }

    /// Takes a turn.
    ///
    /// # Safety
    /// The stack has been used only in turns since `start`, and no other turn overlaps `'a`.
    #[inline(always)]
    pub unsafe fn take<'a>(&self) -> &'a mut Stack {
        // SAFETY: the caller's promise.
        unsafe { self.0.get().unwrap_or_else(no_derivative_of_function).as_mut() }
    }
}

/// The key of the record that says which turn was taken.
pub const EVENT: Key<u32> = Key::NEW;

thread_local! {
    static OFFERED: Cell<Option<NonNull<Stack>>> = const { Cell::new(None) };
}

/// Hands the stack to the closure that is called next, whose signature has no room for it.
pub struct Offer<'a>(PhantomData<&'a mut Stack>);

impl<'a> Offer<'a> {
    /// Makes the offer, which ends when this is dropped.
    #[inline(always)]
    pub fn new(stack: &'a mut Stack) -> Self {
        OFFERED.set(Some(NonNull::from(stack)));
        Self(PhantomData)
    }

    /// Takes up the offer. There is none if plain code made the call.
    ///
    /// # Safety
    /// `'a` ends with the closure's call, and no offer has been leaked.
    #[inline(always)]
    pub unsafe fn take() -> &'a mut Stack {
        // SAFETY: an offer borrows the stack throughout the call, and is taken once.
        unsafe { OFFERED.take().unwrap_or_else(no_derivative_of_function).as_mut() }
    }
}

impl Drop for Offer<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        OFFERED.set(None);
    }
}

/// Room for one record of at most `WORDS` words, outside the stack.
#[derive(Clone, Copy)]
pub struct Pocket<const WORDS: usize>([Word; WORDS]);

impl<const WORDS: usize> Default for Pocket<WORDS> {
    #[inline(always)]
    fn default() -> Self {
        Self([Word::uninit(); WORDS])
    }
}

impl<const WORDS: usize> Pocket<WORDS> {
    /// Whether there is room for a `T`.
    #[inline(always)]
    pub fn fits<T>(_key: Key<T>) -> bool {
        words::<T>() <= WORDS
    }

    /// Stores a record.
    #[inline(always)]
    pub fn put<T: Copy>(&mut self, key: Key<T>, record: T) {
        assert!(Self::fits(key));
        // SAFETY: there is room.
        unsafe { self.0.as_mut_ptr().cast::<T>().write_unaligned(record) }
    }

    /// Reads the record.
    ///
    /// # Safety
    /// It was stored as a `T`.
    #[inline(always)]
    pub unsafe fn get<T: Copy>(&self, _key: Key<T>) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.as_ptr().cast::<T>().read_unaligned() }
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
    /// Nothing is active or stable.
    pub const NONE: Self = Self::new(0, 0);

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
    /// A bit for each of 64 arguments that [is active](Self::is_active).
    #[inline(always)]
    pub(crate) const fn all_active(self) -> u64 {
        self.active as u64 | u64::MAX << u32::BITS
    }
    /// See [`Flags::new`].
    #[inline(always)]
    pub const fn is_stable(self, index: u32) -> bool {
        index < u32::BITS && self.stable >> index & 1 == 1
    }
}

/// A reference argument, kept for the reverse half if its target is stable.
pub struct Handed<T: ?Sized>(NonNull<T>);

impl<T: ?Sized> Handed<T> {
    /// Keeps `reference`.
    #[inline(always)]
    pub fn new(reference: &T) -> Self {
        Self(NonNull::from(reference))
    }

    /// The reference.
    ///
    /// # Safety
    /// Its target is alive and unchanged throughout `'a`.
    #[inline(always)]
    pub unsafe fn get<'a>(self) -> &'a T {
        // SAFETY: the caller's promise.
        unsafe { self.0.as_ref() }
    }
}

impl<T: ?Sized> Clone for Handed<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Handed<T> {}

/// Runs a part of a function.
#[inline(always)]
pub fn at_once(part: impl FnOnce()) {
    part();
}
