use ad::prelude::*;
use std::iter::Sum;
use std::ops::*;

#[differentiable]
trait Ring: Copy + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self> {
    fn square(self) -> Self {
        self * self
    }
}

#[differentiable]
trait Scalar: Ring + From<f64> + Sum + AddAssign + Mul<f64, Output = Self> + PartialOrd {
    fn twice_square(self) -> Self {
        self.square() + self * self
    }
}

#[differentiable]
impl<T: Copy + Add<Output = T> + Mul<Output = T> + Neg<Output = T>> Ring for T {}

#[differentiable]
impl Scalar for f64 {}

#[differentiable]
fn poly<T: Scalar>(a: T, xs: &[T], k: f64) -> T {
    let mut t = T::from(k) * a;
    t += -a * a.twice_square() * k;
    t + xs.iter().map(|&v| v * v).sum::<T>()
}

#[derive(Clone, Copy, Differentiable)]
struct V<T>(T, T);

#[differentiable]
trait Norm<T> {
    fn norm(&self) -> T;
}

#[differentiable]
impl<T: Add<Output = T> + Mul<Output = T> + Copy> Norm<T> for V<T> {
    fn norm(&self) -> T {
        self.0 * self.0 + self.1 * self.1
    }
}

#[differentiable]
impl<T: Ring> V<T> {
    fn cross(self) -> T {
        self.0 * self.1 * self.0
    }
}

#[differentiable]
trait System {
    type State: Copy + Add<Output = Self::State> + Mul<f64, Output = Self::State>;
    fn rate(&self, s: Self::State) -> Self::State;
    fn euler(&self, s: Self::State, h: f64) -> Self::State {
        s + self.rate(s) * h
    }
}

#[derive(Differentiable)]
struct Decay(f64);

#[differentiable]
impl System for Decay {
    type State = f64;
    fn rate(&self, s: f64) -> f64 {
        -self.0 * s
    }
}

#[differentiable]
fn mid<S: System>(sys: &S, s: S::State, h: f64) -> S::State {
    s + sys.rate(sys.euler(s, h / 2.0)) * h
}

#[derive(Differentiable)]
struct Solver<S>(S);

#[differentiable]
impl<S: System> Solver<S> {
    fn double(&self, s: S::State) -> S::State {
        s + self.0.rate(s) * 2.0
    }
}

#[differentiable]
fn supertraits(x: &[f64]) -> f64 {
    poly(x[0], x, x[1])
        + V(x[0], x[1]).norm()
        + V(x[0], x[1]).cross()
        + Solver(Decay(x[0])).double(x[1])
        + mid(&Decay(x[0]), x[1], x[0])
}

crate::common::check!(supertraits);
