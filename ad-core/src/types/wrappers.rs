//! Std's small structs and enums around other values: `Reverse`, `Wrapping`, `Saturating`,
//! `ControlFlow` and the ranges of floats.

use std::cmp::Reverse;
use std::num::{Saturating, Wrapping};
use std::ops::{ControlFlow, Range, RangeInclusive};

use crate::general::*;
use crate::rules::{FloatFree, name_key};
use crate::types::{Halt, Search, Shadow, Writer};
use crate::{Differentiable, Mismatch};

/// Lets a pattern take apart a shadow's variant of one field, or a struct of one if none is named.
macro_rules! holds {
    ([$($generics:tt)*] $type:ty, $Variant:ident, $Field:ty) => {
        holds!(@ [$($generics)*] $type, { name_key(stringify!($Variant)) }, Self::$Variant, $Field);
    };
    ([$($generics:tt)*] $type:ty, $Field:ty) => {
        holds!(@ [$($generics)*, const KEY: u64] $type, KEY, Self, $Field);
    };
    (@ [$($generics:tt)*] $type:ty, $key:tt, $($path:ident)::+, $Field:ty) => {
        #[allow(irrefutable_let_patterns, reason = "one macro for structs and enums")]
        impl<$($generics)*> Variant<$key, Part<0, $Field, ()>> for $type {
            #[inline(always)]
            fn owned(self) -> Part<0, $Field, ()> {
                let $($path)::+(field) = self else { out_of_step() };
                Part(Some(field), ())
            }
            #[inline(always)]
            fn shared(&self) -> <Part<0, $Field, ()> as Parts>::Shared<'_> {
                let $($path)::+(field) = self else { out_of_step() };
                Part(Some(field), ())
            }
            #[inline(always)]
            fn unique(&mut self) -> <Part<0, $Field, ()> as Parts>::Unique<'_> {
                let $($path)::+(field) = self else { out_of_step() };
                Part(Some(field), ())
            }
        }
    };
}
pub(crate) use holds;

/// Lets a call make the variant of one field, whose shadow is `$Shadow`'s variant of that name.
macro_rules! makes {
    ([$($generics:tt)*] $type:ty, $Shadow:ident::$Variant:ident($Field:ty)) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, M: Mode>
            Construct<{ name_key(stringify!($Variant)) }, M, Part<0, Shadow<$Field, M>, ()>>
            for $type
        {
            #[inline(always)]
            fn __construct(
                &self,
                given: Part<0, Shadow<$Field, M>, ()>,
                _: Option<&Self::Shadow<M>>,
            ) -> Self::Shadow<M> {
                given.0.map_or_else(|| self.__shadow(&mut Zeros), $Shadow::$Variant)
            }
        }
    };
}
pub(super) use makes;

macro_rules! newtypes {
    ($($Name:ident),*) => {$(
        impl<T: Differentiable> Differentiable for $Name<T> {
            type Tangent = (T::Tangent,);
            type Shadow<M: Mode> = $Name<T::Shadow<M>>;
            type Lite = ();
            fn zero_tangent(&self) -> Self::Tangent {
                (self.0.zero_tangent(),)
            }
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                self.0.__reset(&mut tangent.0).map_err(|mismatch| mismatch.under(".0"))
            }
            #[inline]
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                $Name(self.0.__shadow(seeds))
            }
            #[inline]
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                $Name(self.0.__clone_shadow(&shadow.0))
            }
            fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                self.0.__read(&shadow.0, visit);
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                self.0.__write(visit).map_err(|halt| halt.under(".0"))
            }
            #[inline]
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                self.0.__digest(in_derived, digest);
            }
            fn __shape(&self, shape: &mut Vec<usize>) {
                self.0.__shape(shape);
            }
            fn __fixed_shape() -> bool {
                T::__fixed_shape()
            }
            fn __holds(search: Search) -> bool {
                T::__holds(search)
            }
        }

        impl<T: FloatFree> FloatFree for $Name<T> {}

        holds!([D] $Name<D>, D);

        #[diagnostic::do_not_recommend]
        impl<const KEY: u64, M: Mode, T: Differentiable>
            Construct<KEY, M, Part<0, Shadow<T, M>, ()>> for $Name<T>
        {
            #[inline(always)]
            fn __construct(
                &self,
                given: Part<0, Shadow<T, M>, ()>,
                base: Option<&Self::Shadow<M>>,
            ) -> Self::Shadow<M> {
                $Name(field_shadow::<T, M>(&self.0, given.0, base.map(|base| &base.0)))
            }
        }
    )*};
}
#[cfg(feature = "faer")]
pub(crate) use newtypes;

newtypes!(Reverse, Wrapping, Saturating);

impl<B: Differentiable, C: Differentiable> Differentiable for ControlFlow<B, C> {
    type Tangent = Result<C::Tangent, B::Tangent>;
    type Shadow<M: Mode> = ControlFlow<B::Shadow<M>, C::Shadow<M>>;
    type Lite = ();
    fn zero_tangent(&self) -> Self::Tangent {
        as_result(self).zero_tangent()
    }
    fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
        as_result(self).__reset(tangent)
    }
    #[inline]
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        match self {
            Self::Continue(value) => ControlFlow::Continue(value.__shadow(seeds)),
            Self::Break(value) => ControlFlow::Break(value.__shadow(seeds)),
        }
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        match (as_result(self), as_result(shadow)) {
            (Ok(value), Ok(d)) => ControlFlow::Continue(C::__clone_shadow(value, d)),
            (Err(value), Err(d)) => ControlFlow::Break(B::__clone_shadow(value, d)),
            _ => out_of_step(),
        }
    }
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        as_result(self).__read::<M>(&as_result(shadow), visit);
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        match self {
            Self::Continue(value) => value.__write(visit),
            Self::Break(value) => value.__write(visit),
        }
    }
    fn __digest(&self, in_derived: bool, digest: &mut u64) {
        match self {
            Self::Continue(value) => value.__digest(in_derived, digest),
            Self::Break(value) => value.__digest(in_derived, digest),
        }
    }
    fn __shape(&self, shape: &mut Vec<usize>) {
        as_result(self).__shape(shape);
    }
    fn __fixed_shape() -> bool {
        false
    }
    fn __holds(search: Search) -> bool {
        B::__holds(search) || C::__holds(search)
    }
}

fn as_result<B, C>(flow: &ControlFlow<B, C>) -> Result<&C, &B> {
    match flow {
        ControlFlow::Continue(value) => Ok(value),
        ControlFlow::Break(value) => Err(value),
    }
}

impl<B: FloatFree, C: FloatFree> FloatFree for ControlFlow<B, C> {}
impl<B: FloatFree> FloatFree for ControlFlow<B> {}
impl FloatFree for ControlFlow<()> {}

holds!([E, D] ControlFlow<E, D>, Break, E);
holds!([E, D] ControlFlow<E, D>, Continue, D);
makes!([B: Differentiable, C: Differentiable] ControlFlow<B, C>, ControlFlow::Break(B));
makes!([B: Differentiable, C: Differentiable] ControlFlow<B, C>, ControlFlow::Continue(C));

/// The shadow of a range of floats.
#[derive(Clone, Copy)]
pub struct Ends<D> {
    /// That of the start.
    pub start: D,
    /// That of the end.
    pub end: D,
}

const START: u64 = name_key("start");
const END: u64 = name_key("end");

type BothEnds<D> = Part<START, D, Part<END, D, ()>>;

variant!([D, const KEY: u64] Ends<D>, KEY, Ends { start, end }, START start D END end D);

macro_rules! ranges {
    ($($float:ty),*) => {$(
        ranges!(@one $float, Range, .., |range| (range.start, range.end));
        ranges!(@one $float, RangeInclusive, ..=, |range| (*range.start(), *range.end()));

        #[diagnostic::do_not_recommend]
        impl<const KEY: u64, M: Mode> Construct<KEY, M, BothEnds<Float<M>>> for Range<$float> {
            fn __construct(
                &self,
                Part(start, Part(end, ())): BothEnds<Float<M>>,
                base: Option<&Ends<Float<M>>>,
            ) -> Ends<Float<M>> {
                Ends {
                    start: field_shadow(&self.start, start, base.map(|base| &base.start)),
                    end: field_shadow(&self.end, end, base.map(|base| &base.end)),
                }
            }
        }
    )*};
    (@one $float:ty, $Range:ident, $dots:tt, |$range:ident| $ends:expr) => {
        impl Differentiable for $Range<$float> {
            type Tangent = ($float, $float);
            type Shadow<M: Mode> = Ends<Float<M>>;
            type Lite = ();
            fn zero_tangent(&self) -> Self::Tangent {
                (0.0, 0.0)
            }
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                *tangent = (0.0, 0.0);
                Ok(())
            }
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                Ends { start: Float(seeds.next()), end: Float(seeds.next()) }
            }
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                *shadow
            }
            fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                let $range = self;
                $ends.__read(&(shadow.start, shadow.end), visit);
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                let $range = &*self;
                let (mut start, mut end) = $ends;
                start.__write(visit).map_err(|halt| halt.under(".start"))?;
                end.__write(visit).map_err(|halt| halt.under(".end"))?;
                *self = start $dots end;
                Ok(())
            }
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                let $range = self;
                $ends.__digest(in_derived, digest);
            }
            fn __fixed_shape() -> bool {
                true
            }
        }
    };
}
ranges!(f32, f64);
