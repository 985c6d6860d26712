//! The reverse half of a rule.
#![allow(unsafe_code)]

use super::{
    Arguments, Cotangent, Flags, Lite, Stack, Survey, add, add_number, drain, number, phase,
};
use crate::Tangent;
use crate::general::product_or_zero;
use crate::rules::{Key, Outcome, Slopes};

/// What a rule's forward half returns beside the value. Its type selects the reverse half.
pub trait Reverse: Copy + Default {
    /// Whether the result borrows a part of the first argument that `locate` can find.
    const LOCATES: bool = false;

    /// Whether the forward half may use the stack.
    const PUSHES: bool = true;

    /// The place of the result's cotangent, whose own type is `T`.
    type Part<T: Tangent>: Cotangent + ?Sized;

    /// That place: a part of `first` if the rule locates, and otherwise `own`.
    fn locate<'a, T: Tangent, P: Cotangent + ?Sized>(
        self,
        own: Option<&'a mut T>,
        first: Option<&'a mut P>,
    ) -> Option<&'a mut Self::Part<T>>;

    /// Adds to the arguments' cotangents, given the result's. `operands` are those of an operator
    /// on numbers, which the caller stores or replays. `flags` has the forward half's stable bits.
    ///
    /// # Safety
    /// The last records of `stack` are those that the forward half pushed when it returned
    /// `self`, `flags` is as above, and their promise holds.
    unsafe fn reverse<const PHASE: u8>(
        self,
        stack: &mut Stack,
        flags: Flags,
        operands: [f64; 2],
        seed: impl Tangent,
        arguments: impl Arguments,
    );

    /// Reports whether `reverse` is right for these types, and what it reaches.
    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey);
}

/// A reverse half that needs nothing but what it saved.
pub trait Pullback: Copy + Default {
    /// See [`Reverse::reverse`].
    fn pull<const PHASE: u8>(
        self,
        operands: [f64; 2],
        seed: impl Tangent,
        arguments: impl Arguments,
    );

    /// See [`Reverse::survey`].
    fn survey<Seed: Tangent, A: Arguments>(_survey: &mut Survey) {}
}

/// The items of a [`Reverse`] whose result has a cotangent of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __unlocated {
    () => {
        type Part<__T: $crate::Tangent> = __T;

        #[inline(always)]
        fn locate<'__a, __T: $crate::Tangent, __P: $crate::__private::Cotangent + ?Sized>(
            self,
            own: ::core::option::Option<&'__a mut __T>,
            _: ::core::option::Option<&'__a mut __P>,
        ) -> ::core::option::Option<&'__a mut __T> {
            own
        }
    };
}

impl<P: Pullback> Reverse for P {
    const PUSHES: bool = false;

    __unlocated!();

    #[inline(always)]
    unsafe fn reverse<const PHASE: u8>(
        self,
        _: &mut Stack,
        _: Flags,
        operands: [f64; 2],
        seed: impl Tangent,
        arguments: impl Arguments,
    ) {
        self.pull::<PHASE>(operands, seed, arguments);
    }
    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        <P as Pullback>::survey::<Seed, A>(survey);
    }
}

#[inline(always)]
fn times<const PHASE: u8>(cotangent: f64, slope: f64) -> f64 {
    if PHASE == phase::GUARDED { product_or_zero(cotangent, slope) } else { cotangent * slope }
}

/// A call through which no derivative flows.
#[derive(Clone, Copy, Default)]
pub struct Nothing;

impl Pullback for Nothing {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, _: impl Arguments) {}
}

/// The result is a copy of the first argument.
#[derive(Clone, Copy, Default)]
pub struct Copied;

impl Pullback for Copied {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut places: impl Arguments) {
        add(seed, places.split().0);
    }
    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.moves::<S, A::First>();
    }
}

/// The slopes of a scalar function.
#[derive(Clone, Copy)]
pub struct Partials<const N: usize>(pub [f64; N]);

impl<const N: usize> Default for Partials<N> {
    #[inline(always)]
    fn default() -> Self {
        Self([0.0; N])
    }
}

impl<const N: usize> Pullback for Partials<N> {
    #[inline(always)]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut arguments: impl Arguments) {
        let seed = number(seed);
        let term = |i: usize| self.0.get(i).map_or(-0.0, |&slope| times::<PHASE>(seed, slope));
        let (first, rest) = arguments.split();
        let (second, rest) = rest.split();
        add_number(term(0), first);
        add_number(term(1), second);
        add_number(term(2), rest.split().0);
    }

    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.number::<A::First>();
        survey.number::<<A::Rest as Arguments>::First>();
    }
}

/// An operator on numbers whose slopes are `S`, or its compound assignment.
pub struct Arithmetic<S, const ASSIGN: bool>(Key<S>);

super::phantom_record!([S, const ASSIGN: bool] Arithmetic<S, ASSIGN> = Self(Key::NEW));

impl<S: Slopes<2>, const ASSIGN: bool> Pullback for Arithmetic<S, ASSIGN> {
    #[inline(always)]
    fn pull<const PHASE: u8>(
        self,
        operands: [f64; 2],
        seed: impl Tangent,
        mut arguments: impl Arguments,
    ) {
        let (mut first, rest) = arguments.split();
        let seed = if ASSIGN { number(drain(first.as_deref_mut())) } else { number(seed) };
        // No operator's slope uses its result.
        let term = |i| times::<PHASE>(seed, S::slope(i, operands, f64::NAN));
        add_number(term(0), first);
        add_number(term(1), rest.split().0);
    }
}

/// What a rule saves if it has no compiled form. A survey keeps it from running, and learns from
/// `R` which function that is.
pub struct NotCompiled<R, Unused = ()>(Key<(R, Unused)>);

super::phantom_record!([R, U] NotCompiled<R, U> = Self(Key::NEW));

impl<R: Outcome, U> Pullback for NotCompiled<R, U> {
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, _: impl Arguments) {
        crate::rules::never()
    }
    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.general_callee(R::survey);
    }
}

/// Keeps what a rule saved, and gives its value.
#[inline(always)]
pub fn keep<V, S>(slot: &mut S, (value, saved): (V, S)) -> V {
    *slot = saved;
    value
}

/// [`Reverse::reverse`] for two arguments, in fewer words.
///
/// # Safety
/// As there.
#[inline(always)]
pub unsafe fn undo<const PHASE: u8>(
    saved: impl Reverse,
    stack: &mut Stack,
    (stable, x, y): (u32, impl Lite, impl Lite),
    result: &mut impl Tangent,
    first: Option<&mut (impl Cotangent + ?Sized)>,
    second: Option<&mut (impl Cotangent + ?Sized)>,
) {
    let (operands, places) = ([x.to_float(), y.to_float()], (first, (second, ())));
    // SAFETY: the caller's promise.
    unsafe { saved.reverse::<PHASE>(stack, Flags::new(0, stable), operands, result.take(), places) }
}
