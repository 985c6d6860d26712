//! What the macros turn a parallel sum into.

pub use ad_core::__private::libraries::rayon::*;
use ad_core::__private::{OwnedNumber, product_or_zero};
use ad_core::{Differentiable, Real, Tangent};
use ad_macros::differentiable;

/// `sum`, as a function that has this slope in `variable`.
#[differentiable(crate = ::ad_core, frule = unused, rrule = reverse, opaque)]
pub fn with_slope<S: Real + OwnedNumber + Tangent, T: Differentiable>(
    sum: S,
    _variable: &T,
    #[ad(skip)] _slope: Slope,
) -> S {
    sum
}

/// A forward evaluation runs the sum on one thread, but its check must find a rule here.
fn unused<S: Real + OwnedNumber + Tangent, T: Differentiable>(
    sum: S,
    _: &T,
    Slope(slope): Slope,
) -> (S, impl Fn(S, &T::Tangent) -> S) {
    (sum, move |mut change: S, tangent: &T::Tangent| {
        let numbers = ad_core::arithmetic::to_flat(tangent);
        let terms = numbers.iter().zip(&slope).map(|(&a, &b)| product_or_zero(a, b));
        let total: f64 = terms.sum();
        change.__each(&mut |number| *number += total);
        change
    })
}

#[allow(clippy::type_complexity, reason = "the form of a rule")]
fn reverse<S: Real + OwnedNumber + Tangent, T: Differentiable>(
    sum: S,
    _: &T,
    Slope(slope): Slope,
) -> (S, impl Fn(S, Option<&mut S>, Option<&mut T::Tangent>) + 'static) {
    let pullback = move |seed: S, dsum: Option<&mut S>, dvariable: Option<&mut T::Tangent>| {
        dsum.into_iter().for_each(|dsum| dsum.__add(seed));
        let mut terms = slope.iter().map(|&slope| product_or_zero(seed.widen(), slope));
        dvariable
            .into_iter()
            .for_each(|own| own.__each(&mut |sum| *sum += terms.next().unwrap_or(0.0)));
    };
    (sum, pullback)
}
