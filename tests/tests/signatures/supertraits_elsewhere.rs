use ad::prelude::*;
use std::ops::*;
mod algebra {
    use ad::prelude::*;
    use std::ops::*;
    #[differentiable]
    pub trait Field:
        Copy
        + std::fmt::Debug
        + PartialOrd
        + Add<Self, Output = Self>
        + Sub<Output = Self>
        + Mul<Output = Self>
        + Div<Output = Self>
        + Neg<Output = Self>
        + 'static
    {
        fn zero() -> Self;
        fn lift(x: f64) -> Self;
        fn abs(self) -> Self {
            if self < Self::zero() { -self } else { self }
        }
    }
    #[differentiable]
    impl Field for f64 {
        fn zero() -> f64 {
            0.0
        }
        fn lift(x: f64) -> f64 {
            x
        }
    }
    #[differentiable]
    pub trait Vector: Clone + Add<Output = Self> + Mul<f64, Output = Self> {}
    #[differentiable]
    impl<T> Vector for T where T: Clone + Add<Output = T> + Mul<f64, Output = T> {}
}
use algebra::{Field as F, Vector};

#[derive(Clone, Copy, Debug, Differentiable)]
struct C<T: F> {
    re: T,
    im: T,
}

#[differentiable]
impl<T: F> Add for C<T> {
    type Output = Self;
    fn add(self, o: Self) -> Self {
        C { re: self.re + o.re, im: self.im + o.im }
    }
}

#[differentiable]
impl<T: F> Mul<f64> for C<T> {
    type Output = Self;
    fn mul(self, k: f64) -> Self {
        C { re: self.re * T::lift(k), im: self.im * T::lift(k) }
    }
}

#[differentiable]
trait Size {
    type Out;
    fn size(&self) -> Self::Out;
}

#[differentiable]
impl<T: algebra::Field> Size for C<T> {
    type Out = T;
    fn size(&self) -> T {
        self.re.abs() * self.re + dot(&[self.im], &[self.re])
    }
}

#[differentiable]
fn dot<T>(a: &[T], b: &[T]) -> T
where
    T: F,
{
    a.iter().zip(b).fold(T::zero(), |s, (&p, &q)| s + p * q)
}

#[differentiable]
fn rk2<V: Vector>(y: V, h: f64, f: impl Fn(&V) -> V) -> V {
    let k = f(&(y.clone() + f(&y) * (h / 2.0)));
    y + k * h
}

#[derive(Differentiable)]
struct Holder<T>(T);

#[differentiable]
impl<T> Holder<T> {
    fn cube(&self) -> T
    where
        T: F,
    {
        self.0 * self.0 * self.0
    }
}

#[differentiable]
fn both(a: impl F) -> bool {
    a * a > a
}

#[differentiable]
fn supertraits_elsewhere(x: &[f64]) -> f64 {
    let c = rk2(C { re: x[0], im: x[1] }, x[0], |c| C { re: c.im, im: -c.re });
    c.size() + rk2(x[0], x[1], |y| y * y) + Holder(x[0]).cube() + if both(x[0]) { 1.0 } else { 2.0 }
}

crate::common::check!(supertraits_elsewhere);
