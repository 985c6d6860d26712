use ad::prelude::*;
use std::ops::*;

#[differentiable]
trait Space:
    Sized + Copy + Add<Output = Self> + Mul<Self::Scalar, Output = Self> + Div<f32, Output = Self>
{
    type Scalar: Copy + Into<f64>;
}

#[differentiable]
impl Space for f32 {
    type Scalar = f32;
}

#[differentiable]
trait Model<S: Copy + Mul<Output = S>> {
    fn at(&self, s: S) -> S;
    fn sq(&self, s: S) -> S {
        self.at(s) * s
    }
}

#[differentiable]
impl Model<f64> for f64 {
    fn at(&self, s: f64) -> f64 {
        self * s
    }
}

#[differentiable]
fn bounded_trait_parameters(x: &[f64]) -> f64 {
    x[0].sq(x[1])
}

crate::common::check!(bounded_trait_parameters);
