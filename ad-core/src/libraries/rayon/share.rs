//! A variable that the threads share, and that is found at run time to be active or constant.
#![allow(unsafe_code)] // Only to uphold the contract of `Tangent`.

use crate::compiled::{Miss, Route};
use crate::general::{Carrier, Mode, Seeds, Shared, Tracked, Zeros};
use crate::tangent::Layout;
use crate::types::Search;
use crate::{Differentiable, Mismatch, NoTangent, Tangent};

/// A borrow of it. A constant one has no numbers, so data costs each thread nothing.
pub struct Share<'a, T> {
    /// The variable.
    pub value: &'a T,
    is_active: bool,
}

impl<'a, T> Share<'a, T> {
    /// Borrows it, given what [`is_wanted`](super::is_wanted()) has said.
    pub fn new(value: &'a T, is_wanted: Option<bool>) -> Self {
        Self { value, is_active: is_wanted == Some(true) }
    }
}

impl<T> Clone for Share<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Share<'_, T> {}

/// Its shadow.
#[derive(Clone, Copy)]
pub struct ShareShadow<D> {
    /// That of the borrow.
    pub value: D,
}

impl<D> Tracked for ShareShadow<D> {}
impl<D> Carrier for ShareShadow<D> {
    type Class = Shared;
}

/// Its tangent, which a constant lacks.
#[derive(Debug, Clone, PartialEq)]
pub struct ShareTangent<T>(Option<T>);

// SAFETY: owns a tangent, or nothing.
unsafe impl<T: Tangent> Tangent for ShareTangent<T> {
    type Element = NoTangent;
    const LAYOUT: Layout = Layout::Composite;
    const NUMBERS: bool = T::NUMBERS;

    crate::__unboxed!();

    fn __zero() -> Self {
        Self(Some(T::__zero()))
    }
    fn __add(&mut self, other: Self) {
        match (&mut self.0, other.0) {
            (Some(sum), Some(term)) => sum.__add(term),
            _ => self.0 = None,
        }
    }
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.0.__each(visit);
    }
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
        self.0.__zip(&other.0, visit)
    }
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
        self.0.__zip_mut(&other.0, visit);
    }
    #[inline(always)]
    fn __part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        route.follow(self.0.as_mut().ok_or(Miss::Constant)?)
    }
}

impl<'a, T: Differentiable> Differentiable for Share<'a, T> {
    type Tangent = ShareTangent<T::Tangent>;
    type Shadow<M: Mode> = ShareShadow<&'a T::Shadow<M>>;
    type Lite = ();
    fn zero_tangent(&self) -> Self::Tangent {
        ShareTangent(self.is_active.then(|| self.value.zero_tangent()))
    }
    fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
        tangent.0.as_mut().map_or(Ok(()), |tangent| self.value.__reset(tangent))
    }
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        let value = match self.is_active {
            true => <&'a T>::__shadow(&self.value, seeds),
            false => <&'a T>::__shadow::<M>(&self.value, &mut Zeros),
        };
        ShareShadow { value }
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        *shadow
    }
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        if self.is_active {
            T::__read::<M>(self.value, shadow.value, visit);
        }
    }
    fn __shape(&self, shape: &mut Vec<usize>) {
        shape.push(self.is_active.into());
        T::__shape(self.value, shape);
    }
    fn __fixed_shape() -> bool {
        false
    }
    fn __holds(search: Search) -> bool {
        <&T>::__holds(search)
    }
}
