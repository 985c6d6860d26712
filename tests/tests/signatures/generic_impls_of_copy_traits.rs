use ad::prelude::*;
use std::ops::*;
trait Named {
    fn name(&self) -> &'static str {
        "n"
    }
}
impl Named for f64 {}
trait Tag {}
struct Metres;
impl Tag for Metres {}

#[derive(Differentiable)]
struct Q<U: Tag>(f64, std::marker::PhantomData<U>);

#[differentiable]
trait Shape: Clone + std::fmt::Debug {
    fn area(&self) -> f64;
}

#[differentiable]
trait Light: Copy {
    fn glow(self) -> f64;
    fn twice(self) -> f64 {
        self.glow() * self.glow()
    }
}

#[differentiable]
impl Light for f64 {
    fn glow(self) -> f64 {
        self
    }
}

#[differentiable]
impl<T: Light> Light for &T {
    fn glow(self) -> f64 {
        (*self).glow()
    }
}

#[differentiable]
impl<A: Light, B: Light> Light for (A, B) {
    fn glow(self) -> f64 {
        self.0.twice() * self.1.glow() + sum(&[self.0])
    }
}

#[differentiable]
impl<T: Light, const N: usize> Light for [T; N] {
    fn glow(self) -> f64 {
        sum(&self)
    }
}

#[differentiable]
impl<T: Light> Light for Option<T> {
    fn glow(self) -> f64 {
        match self {
            Some(t) => t.glow(),
            None => 0.0,
        }
    }
}

#[differentiable]
fn sum<T: Light>(ts: &[T]) -> f64 {
    ts.iter().map(|t| t.glow()).sum()
}

#[differentiable]
fn named<T: Named + Light>(t: T, #[ad(skip)] _u: impl Tag) -> f64 {
    t.glow() * t.glow()
}

#[differentiable]
fn each<I: Iterator<Item = T>, T: Light>(i: I) -> f64 {
    i.map(|t| t.glow() * t.glow()).sum()
}

#[differentiable]
fn refs<T>(a: &T) -> T
where
    T: Light,
    for<'a> &'a T: Mul<&'a T, Output = T>,
{
    a * a
}

#[differentiable]
trait Conv: From<f64> + Into<f64> + Copy + From<i32> + AddAssign + std::iter::Product {
    fn up(self) -> Self {
        let mut s = self;
        s += Self::from(1.0);
        s
    }
}

#[differentiable]
impl Conv for f64 {}

#[differentiable]
fn lit<T: Conv + Mul<f64, Output = T>>(t: T) -> T {
    t.up() * 2.0
}

#[differentiable]
fn generic_impls_of_copy_traits(x: &[f64]) -> f64 {
    (x[0], [Some(x[1]), None]).twice()
        + named(x[0], Metres)
        + each(x.iter())
        + refs(&x[1])
        + lit(x[0])
}

crate::common::check!(generic_impls_of_copy_traits);
