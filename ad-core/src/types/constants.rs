//! Types that hold no floats.

use std::collections::{BTreeSet, HashSet};
use std::marker::PhantomData;
use std::{num, ops, sync::atomic};

use crate::general::{Flat, Mode, Seeds};
use crate::rules::FloatFree;
use crate::{Mismatch, NoTangent, Pointee};

/// The shadow of a range of integers, which has the range's public fields.
#[derive(Debug, Clone, Copy, Default)]
pub struct FlatRange {
    /// Stands for `start`.
    pub start: Flat,
    /// Stands for `end`.
    pub end: Flat,
}

/// Implements `Differentiable` for a type that holds no floats.
#[doc(hidden)]
#[macro_export]
macro_rules! __constant_type {
    ([$($generics:tt)*] $type:ty, $shadow:ty, $lite:ty, $($items:tt)*) => {
        impl<$($generics)*> $crate::__private::FloatFree for $type {}

        impl<$($generics)*> $crate::__private::Differentiable for $type {
            type Tangent = $crate::__private::NoTangent;
            type Shadow<__M: $crate::__private::Mode> = $shadow;
            type Lite = $lite;
            #[inline(always)]
            fn zero_tangent(&self) -> $crate::__private::NoTangent {
                $crate::__private::NoTangent
            }
            #[inline(always)]
            fn __reset(
                &self,
                _: &mut $crate::__private::NoTangent,
            ) -> ::core::result::Result<(), $crate::__private::Mismatch> {
                ::core::result::Result::Ok(())
            }
            #[inline(always)]
            fn __shadow<__M: $crate::__private::Mode>(&self, _: &mut impl $crate::__private::Seeds<__M>) -> $shadow {
                <$shadow>::default()
            }
            #[inline(always)]
            fn __clone_shadow<__M: $crate::__private::Mode>(&self, shadow: &$shadow) -> $shadow {
                *shadow
            }
            #[inline(always)]
            fn __read<__M: $crate::__private::Mode>(&self, _: &$shadow, _: &mut impl FnMut(f64, __M)) {}
            #[inline(always)]
            fn __fixed_shape() -> bool {
                true
            }
            $($items)*
        }
    };
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        __constant_type!([] $type, Flat, $type, #[inline(always)] fn __lite(&self) -> $type { *self });
    )*};
}
integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

macro_rules! others {
    ($($([$($generics:tt)*])? for $type:ty;)*) => {$(
        __constant_type!([$($($generics)*)?] $type, Flat, (),);
    )*};
}
others! {
    for u128; for i128; for bool; for char; for String; for NoTangent;
    for std::cmp::Ordering; for std::convert::Infallible; for std::fmt::Error;
    for std::io::Error; for std::path::PathBuf; for std::ffi::OsString;
    for std::time::Duration; for std::time::Instant; for std::time::SystemTime;
    for std::array::TryFromSliceError; for ops::RangeFull; for num::FpCategory;
    for num::ParseIntError; for num::ParseFloatError; for num::TryFromIntError;
    for num::NonZeroU8; for num::NonZeroU16; for num::NonZeroU32; for num::NonZeroU64;
    for num::NonZeroUsize; for num::NonZeroI32; for num::NonZeroI64;
    for atomic::AtomicBool; for atomic::AtomicU32; for atomic::AtomicU64; for atomic::AtomicUsize;
    [T: ?Sized] for PhantomData<T>;
    [T: FloatFree] for ops::RangeInclusive<T>;
    [T: FloatFree] for ops::RangeToInclusive<T>;
    [T: FloatFree] for BTreeSet<T>;
    [T: FloatFree, S] for HashSet<T, S>;
}
__constant_type!([T: FloatFree] ops::Range<T>, FlatRange, (),);
__constant_type!([T: FloatFree] ops::RangeFrom<T>, FlatRange, (),);
__constant_type!([T: FloatFree] ops::RangeTo<T>, FlatRange, (),);

macro_rules! unsized_constants {
    ($($type:ty),*) => {$(
        impl FloatFree for $type {}

        impl Pointee for $type {
            type Tangent = NoTangent;
            type Shadow<M: Mode> = Flat;
            type Lite = ();
            fn pointee_zero_tangent(&self) -> NoTangent {
                NoTangent
            }
            fn pointee_reset(&self, _: &mut NoTangent) -> Result<(), Mismatch> {
                Ok(())
            }
            fn pointee_shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Box<Flat> {
                Box::new(Flat)
            }
            fn pointee_clone_shadow<M: Mode>(&self, _: &Flat) -> Box<Flat> {
                Box::new(Flat)
            }
            fn pointee_read<M: Mode>(&self, _: &Flat, _: &mut impl FnMut(f64, M)) {}
            fn pointee_zero_ref<M: Mode>(&self) -> &Flat {
                &Flat
            }
        }
    )*};
}
unsized_constants!(
    str,
    std::path::Path,
    dyn std::error::Error + '_,
    dyn std::error::Error + Send + Sync + '_
);
