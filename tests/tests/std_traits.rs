//! Std's traits on the user's types.
#![allow(clippy::suspicious_arithmetic_impl, reason = "the logarithm of a product is a sum")]

use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use ad::prelude::*;

mod common;

common::check!(operators, operator_methods, folds, conversions, own_clone, borrowed);

#[derive(Clone, Copy, Debug, PartialEq, Differentiable)]
struct Log(f64);

macro_rules! operators {
    ($($Trait:ident $name:ident($A:ty, $B:ty) |$a:ident, $b:ident| $value:expr;)*) => {$(
        #[differentiable]
        impl $Trait<$B> for $A {
            type Output = Log;
            fn $name(self, $b: $B) -> Log {
                let $a = self;
                Log($value)
            }
        }
    )*};
}
operators! {
    Add add(Log, Log) |a, b| (a.0.exp() + b.0.exp()).ln();
    Sub sub(&Log, &Log) |a, b| a.0 - b.0.sin();
    Mul mul(Log, Log) |a, b| a.0 + b.0;
    Mul mul(Log, f64) |a, b| a.0 + b.ln();
    Mul mul(f64, Log) |a, b| a.ln() + b.0;
}

#[differentiable]
impl Neg for Log {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.recip())
    }
}

#[differentiable]
impl AddAssign for Log {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[differentiable]
fn operators(x: &[f64]) -> f64 {
    let (mut a, b) = (Log(x[0]), &Log(x[1]));
    a += -(x[0] * *b);
    (b - &a).0
}

#[differentiable]
fn operator_methods(x: &[f64]) -> f64 {
    let mut a = Log(x[0]).add(Log(x[1])).mul(x[0]).mul(Log(x[1])).neg();
    a.add_assign(Log(x[0]));
    a.0.mul(x[1])
}

impl Log {
    #[allow(clippy::should_implement_trait, reason = "it hides the operator's method")]
    fn sub(&self, _: &Self) -> Self {
        *self
    }
}

#[derive(Differentiable)]
struct Hiding(f64);

#[differentiable]
impl Neg for Hiding {
    type Output = f64;
    fn neg(self) -> f64 {
        -self.0
    }
}

impl Hiding {
    fn neg(self) -> f64 {
        self.0
    }
}

#[test]
fn a_plain_method_does_not_take_an_operators_rule() {
    let by_value = diff!(|x: f64| Hiding(x).neg()).value_and_gradient(1.0);
    let by_reference = diff!(|x: f64| {
        let a = &Log(x);
        a.sub(a).0
    });
    for result in [by_value, by_reference.value_and_gradient(1.0)] {
        assert!(result.unwrap_err().to_string().contains("has no derivative rule"));
    }
}

#[differentiable]
impl Default for Log {
    fn default() -> Self {
        Self(-1.0)
    }
}

#[differentiable]
impl Sum for Log {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(Self::default(), |a, b| a + b)
    }
}

#[differentiable]
impl<'a> Product<&'a Log> for Log {
    fn product<I: Iterator<Item = &'a Self>>(items: I) -> Self {
        Self(items.map(|item| item.0).sum())
    }
}

#[differentiable]
fn folds(x: &[f64]) -> f64 {
    let all = [Log(x[0]), Log(x[1])];
    all.iter().copied().sum::<Log>().0 * all.iter().product::<Log>().0
}

#[differentiable]
impl From<Log> for f64 {
    fn from(log: Log) -> f64 {
        log.0.exp()
    }
}

#[differentiable]
impl TryFrom<f64> for Log {
    type Error = String;
    fn try_from(x: f64) -> Result<Self, String> {
        if x > 0.0 { Ok(Self(x.ln())) } else { Err("not positive".to_owned()) }
    }
}

#[differentiable]
impl TryFrom<f64> for Fading {
    type Error = ();
    fn try_from(x: f64) -> Result<Self, ()> {
        Ok(Self(x * x))
    }
}

#[differentiable]
fn conversions(x: &[f64]) -> f64 {
    let fading: Fading = x[1].try_into().unwrap();
    f64::from(Log::try_from(x[0] + 1.0).unwrap()) * fading.0
}

#[derive(Differentiable)]
struct Fading(f64);

#[differentiable]
impl Clone for Fading {
    fn clone(&self) -> Self {
        Self(0.5 * self.0)
    }
}

#[differentiable]
fn own_clone(x: &[f64]) -> f64 {
    let original = Fading(x[0] * x[1]);
    original.clone().0 * Clone::clone(&original).0 + Fading::clone(&original).0
}

#[differentiable]
impl AsRef<f64> for Fading {
    fn as_ref(&self) -> &f64 {
        &self.0
    }
}

#[differentiable]
fn borrowed(x: &[f64]) -> f64 {
    Fading(x[0]).as_ref() * x[1]
}

use std::fmt::Binary as Bits;

#[differentiable]
impl Bits for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_bits().fmt(f)
    }
}

#[differentiable]
impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "e^{}", self.0)
    }
}

#[differentiable]
impl std::error::Error for Log {}

#[differentiable]
impl Eq for Log {}

trait Marker {}

#[differentiable]
impl Marker for Log {}

#[test]
fn the_attribute_is_harmless_where_no_derivative_flows() {
    fn show(value: impl Marker + Eq + Bits + std::error::Error) -> String {
        format!("{value} {value:b}")
    }
    assert_eq!(show(Log(0.0)), "e^0 0");
}
