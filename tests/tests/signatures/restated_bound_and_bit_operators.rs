use ad::prelude::*;
use std::ops::*;

#[differentiable]
trait Space: Copy + Add<Output = Self> + Mul<Self::Scalar, Output = Self> {
    type Scalar: Copy;
}

#[differentiable]
impl Space for f64 {
    type Scalar = f64;
}

#[differentiable]
fn ax<V>(v: V, s: V::Scalar) -> V
where
    V: Space + Mul<V::Scalar, Output = V>,
{
    v * s + v * s
}

#[derive(Clone, Copy, Differentiable)]
struct P(f64);

#[differentiable]
impl Not for P {
    type Output = P;
    fn not(self) -> P {
        P(1.0 - self.0)
    }
}

#[differentiable]
impl BitAnd for P {
    type Output = P;
    fn bitand(self, o: P) -> P {
        P(self.0 * o.0)
    }
}

#[differentiable]
fn restated_bound_and_bit_operators(x: &[f64]) -> f64 {
    ax(x[0], x[1]) + P(x[0]).not().bitand(P(x[1])).0
}

crate::common::check!(restated_bound_and_bit_operators);
