//! The tangent space of a type: what a gradient or a direction is made of.
#![allow(unsafe_code)] // Only to declare the trait's contract.

mod impls;

use std::fmt;

use crate::Mismatch;
use crate::compiled::{Cotangent, Miss, Route};

/// A gradient or a direction: plain owned data with a number for each float of a value.
///
/// `#[derive(Differentiable)]` implements this for the tangent type that it declares.
///
/// # Safety
///
/// A tangent owns all of its data. No lifetime in its type may belong to a borrow that it holds.
pub unsafe trait Tangent: Clone + fmt::Debug + PartialEq {
    /// The entries' type if this is a sequence.
    #[doc(hidden)]
    type Element: Tangent;
    /// The tangent itself, or for a box what is inside.
    #[doc(hidden)]
    type Bare: Tangent;

    /// The tangent itself, or for a vector a slice.
    #[doc(hidden)]
    type Fixed: Cotangent + ?Sized;

    #[doc(hidden)]
    const LAYOUT: Layout;

    /// Whether it belongs to a `Result` of one number.
    #[doc(hidden)]
    const IS_FALLIBLE_SCALAR: bool = false;

    /// Whether it may hold a number.
    #[doc(hidden)]
    const NUMBERS: bool = true;

    /// Whether it is another crate's array or complex number.
    #[doc(hidden)]
    const IS_DENSE: bool = false;

    /// The count of its numbers, if it is one of those and its type fixes that.
    #[doc(hidden)]
    const FLOATS: Option<usize> = None;

    #[doc(hidden)]
    fn __bare(&mut self) -> &mut Self::Bare;

    /// Gives a vector the length `len`, so that a loop need not check whether it must grow.
    #[doc(hidden)]
    fn __fixed(&mut self, len: usize) -> &mut Self::Fixed;

    /// A zero that needs no shape: sequences are empty, and grow when they are added to.
    #[doc(hidden)]
    fn __zero() -> Self;
    #[doc(hidden)]
    fn __add(&mut self, other: Self);
    /// Visits each number, in the order in which `Differentiable` visits the floats.
    #[doc(hidden)]
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64));
    /// Visits the numbers of two tangents in step, as far as their shapes agree.
    #[doc(hidden)]
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch>;
    /// The same for two that are known to have one shape.
    #[doc(hidden)]
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64));

    /// Follows `route` from a field. An enum that has another variant must be zero, and changes.
    #[doc(hidden)]
    #[inline(always)]
    fn __part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        _route: R,
    ) -> Result<R::End, Miss> {
        Err(if Self::NUMBERS { Miss::Unknown } else { Miss::Constant })
    }

    /// The first `len` entries of a sequence, which grows to that length.
    #[doc(hidden)]
    #[inline(always)]
    fn __elements(&mut self, _len: usize) -> &mut [Self::Element] {
        &mut []
    }
    /// An entry of an array that is no sequence, and which grows to `len` of them.
    #[doc(hidden)]
    #[inline(always)]
    fn __entry(&mut self, _len: usize, _position: usize) -> Option<&mut Self::Element> {
        None
    }
    /// All the entries of such an array, if they lie side by side.
    #[doc(hidden)]
    #[inline(always)]
    fn __run(&mut self, _len: usize) -> Option<&mut [Self::Element]> {
        None
    }
    /// Drops the entries of a vector from `len` on.
    #[doc(hidden)]
    #[inline(always)]
    fn __shorten(&mut self, _len: usize) {}
    /// The number of entries that a sequence holds at present.
    #[doc(hidden)]
    #[inline(always)]
    fn __len(&self) -> usize {
        0
    }
}

/// What kind of thing a tangent type is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Holds no numbers.
    Constant,
    /// One number.
    Scalar,
    /// Entries at `usize` indices. An `Option` has one entry, or none.
    Sequence,
    /// Anything else.
    Composite,
}

/// The tangent of what carries no derivative: an integer, a string, a function.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NoTangent;

/// Moves a tangent out, and leaves zero.
#[inline(always)]
pub fn take<T: Tangent>(tangent: &mut T) -> T {
    std::mem::replace(tangent, T::__zero())
}

/// The items of a tangent that is neither a box nor a vector.
#[doc(hidden)]
#[macro_export]
macro_rules! __unboxed {
    () => {
        type Bare = Self;
        type Fixed = Self;

        #[inline(always)]
        fn __bare(&mut self) -> &mut Self {
            self
        }

        #[inline(always)]
        fn __fixed(&mut self, _: usize) -> &mut Self {
            self
        }
    };
}

/// The methods that visit two tangents, for a type that has no numbers.
macro_rules! no_numbers {
    () => {
        #[inline(always)]
        fn __zip(&self, _: &Self, _: &mut impl FnMut(f64, f64)) -> Result<(), $crate::Mismatch> {
            Ok(())
        }
        #[inline(always)]
        fn __zip_mut(&mut self, _: &Self, _: &mut impl FnMut(&mut f64, f64)) {}
    };
}
pub(crate) use no_numbers;
