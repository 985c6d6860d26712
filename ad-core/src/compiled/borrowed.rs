//! The reverse halves of std's getters, and of `concat`. A [`Pullback`](super::Pullback) can
//! neither locate nor use the stack.

#![allow(unsafe_code)]

use super::{
    Arguments, Cotangent, Element, Flags, Parameter, Reverse, Stack, Survey, add, drain, entry,
    lend, optional, range,
};
use crate::rules::Key;
use crate::{Tangent, erased};

/// The items of a [`Reverse`] whose result is the place that `locate` finds.
macro_rules! getter {
    () => {
        const LOCATES: bool = true;
        const PUSHES: bool = false;

        #[inline(always)]
        unsafe fn reverse<const PHASE: u8>(
            self,
            _: &mut Stack,
            _: Flags,
            _: [f64; 2],
            seed: impl Tangent,
            mut arguments: impl Arguments,
        ) {
            fn send<S: Reverse, T: Tangent>(
                saved: S,
                seed: T,
                first: Option<&mut (impl Cotangent + ?Sized)>,
            ) {
                add(seed, saved.locate::<T, _>(None, first));
            }
            send(self, seed, arguments.split().0);
        }
    };
}

fn lends<V: Parameter + ?Sized, A: Arguments>(survey: &mut Survey) {
    survey.argument::<V, A::First>();
    survey.callee_loops = false;
}

/// The result borrows the whole of the receiver, and has its tangent.
#[derive(Clone, Copy, Default)]
pub struct Reborrowed;

impl Reverse for Reborrowed {
    type Part<T: Tangent> = T;

    getter!();

    #[inline(always)]
    fn locate<'a, T: Tangent, P: Cotangent + ?Sized>(
        self,
        _: Option<&'a mut T>,
        first: Option<&'a mut P>,
    ) -> Option<&'a mut T> {
        first?.whole()
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        if S::NUMBERS {
            lends::<S, A>(survey);
        }
    }
}

/// The result is the receiver as a slice of this length.
#[derive(Clone, Copy, Default)]
pub struct Sliced(pub usize);

impl Reverse for Sliced {
    type Part<T: Tangent> = [T::Element];

    getter!();

    #[inline(always)]
    fn locate<'a, T: Tangent, P: Cotangent + ?Sized>(
        self,
        _: Option<&'a mut T>,
        first: Option<&'a mut P>,
    ) -> Option<&'a mut [T::Element]> {
        lend(first, self.0)
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        if S::NUMBERS {
            lends::<[S::Element], A>(survey);
        }
    }
}

/// The result is an `Option` of the entry at an index of type `I`.
pub struct Picked<I = usize>(Option<usize>, Key<I>);

impl<I> Picked<I> {
    /// For the entry at `index`, if there is one.
    #[inline(always)]
    pub fn at(index: Option<usize>) -> Self {
        Self(index, Key::NEW)
    }

    /// For `part`, which is of `values`.
    #[inline(always)]
    pub fn of<T, U: ?Sized>(values: *const [T], part: Option<&U>) -> Self {
        let bytes = part.map(|part| std::ptr::from_ref(part).addr() - values.addr());
        Self(bytes.map(|bytes| bytes.checked_div(size_of::<T>()).unwrap_or(0)), Key::NEW)
    }
}

super::phantom_record!([I] Picked<I> = Self(None, Key::NEW));

impl<I> Reverse for Picked<I> {
    type Part<T: Tangent> = [T::Element];

    getter!();

    #[inline(always)]
    fn locate<'a, T: Tangent, P: Cotangent + ?Sized>(
        self,
        _: Option<&'a mut T>,
        first: Option<&'a mut P>,
    ) -> Option<&'a mut [T::Element]> {
        erased::cast_slice(optional(first, self.0)?)
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey
            .require(erased::same::<I, usize>(), "`get` is given something other than a position");
        Sliced::survey::<S, A>(survey);
    }
}

/// The result is the rows of the receiver, end to end. Their lengths are on the stack.
#[derive(Clone, Copy, Default)]
pub struct Concatenated {
    rows: usize,
    len: usize,
}

impl Concatenated {
    const LENGTH: Key<usize> = Key::NEW;

    /// Pushes the lengths.
    #[inline]
    pub fn record(stack: &mut Stack, lengths: impl Iterator<Item = usize>) -> Self {
        lengths.fold(Self::default(), |Self { rows, len }, row| {
            stack.push(Self::LENGTH, row);
            Self { rows: rows + 1, len: len + row }
        })
    }
}

impl Reverse for Concatenated {
    crate::__unlocated!();

    unsafe fn reverse<const PHASE: u8>(
        self,
        stack: &mut Stack,
        _: Flags,
        _: [f64; 2],
        mut seed: impl Tangent,
        mut arguments: impl Arguments,
    ) {
        let (mut rows, mut end) = (arguments.split().0, self.len);
        for row in (0..self.rows).rev() {
            // SAFETY: by the caller's promise, the last records are the lengths.
            let start = end - unsafe { stack.pop(Self::LENGTH) };
            add(drain(range(Some(&mut seed), start, end)), entry(rows.as_deref_mut(), row));
            end = start;
        }
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.moves::<S, Element<A::First>>();
    }
}
