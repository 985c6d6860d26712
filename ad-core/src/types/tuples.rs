//! Tuples, of up to 12 fields like std's own trait impls.

use crate::general::{Mode, Seeds};
use crate::types::{Halt, Search, Writer};
use crate::{Differentiable, Mismatch};

/// Calls a macro once for each length, with an index and two type names for each field.
macro_rules! for_each_tuple {
    ($apply:ident) => {
        $crate::types::for_each_tuple! {
            $apply []
            0 T0 D0 1 T1 D1 2 T2 D2 3 T3 D3 4 T4 D4 5 T5 D5
            6 T6 D6 7 T7 D7 8 T8 D8 9 T9 D9 10 T10 D10 11 T11 D11
        }
    };
    ($apply:ident [$($done:tt)*]) => {
        $apply!($($done)*);
    };
    ($apply:ident [$($done:tt)*] $index:tt $T:ident $D:ident $($rest:tt)*) => {
        $apply!($($done)*);
        $crate::types::for_each_tuple!($apply [$($done)* $index $T $D] $($rest)*);
    };
}
pub(crate) use for_each_tuple;

macro_rules! tuple {
    ($($index:tt $T:ident $_D:ident)*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($T: Differentiable),*> Differentiable for ($($T,)*) {
            type Tangent = ($($T::Tangent,)*);
            type Shadow<M: Mode> = ($($T::Shadow<M>,)*);
            type Lite = ();
            fn zero_tangent(&self) -> Self::Tangent {
                ($(self.$index.zero_tangent(),)*)
            }
            #[inline]
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                $(self.$index
                    .__reset(&mut tangent.$index)
                    .map_err(|mismatch| mismatch.under(concat!(".", $index)))?;)*
                Ok(())
            }
            #[inline]
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                ($(self.$index.__shadow(seeds),)*)
            }
            #[inline]
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                ($(self.$index.__clone_shadow(&shadow.$index),)*)
            }
            fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                $(self.$index.__read(&shadow.$index, visit);)*
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                $(self.$index.__write(visit).map_err(|halt| halt.under(concat!(".", $index)))?;)*
                Ok(())
            }
            #[inline]
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                $(self.$index.__digest(in_derived, digest);)*
            }
            fn __shape(&self, shape: &mut Vec<usize>) {
                $(self.$index.__shape(shape);)*
            }
            fn __fixed_shape() -> bool {
                true $(&& $T::__fixed_shape())*
            }
            fn __holds(search: Search) -> bool {
                false $(|| $T::__holds(search))*
            }
        }
    };
}
for_each_tuple!(tuple);
