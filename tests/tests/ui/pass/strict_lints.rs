//! Every macro, in a crate with the strictest lints.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs)]

use ad::prelude::*;

/// A struct.
#[derive(Differentiable)]
pub struct Scaled<T> {
    /// An active field.
    pub value: T,
    /// A constant one.
    #[ad(skip)]
    pub scale: f64,
}

/// An enum.
#[derive(Differentiable)]
pub enum Shape {
    /// A unit variant.
    Empty,
    /// A tuple variant.
    Square(f64),
}

/// A trait.
#[differentiable]
pub trait Area {
    /// A required method.
    fn area(&self) -> f64;

    /// A provided one.
    fn doubled(&self) -> f64 {
        2.0 * self.area()
    }
}

#[differentiable]
impl Area for Shape {
    fn area(&self) -> f64 {
        match self {
            Shape::Empty => 0.0,
            Shape::Square(side) => side * side,
        }
    }
}

#[differentiable]
impl Scaled<f64> {
    /// A method.
    pub fn get(&self) -> f64 {
        self.value * self.scale
    }

    /// An inactive one.
    #[inactive]
    pub fn peek(&self) -> f64 {
        self.value
    }
}

#[differentiable]
impl std::ops::Neg for Scaled<f64> {
    type Output = Self;
    fn neg(self) -> Self {
        Self { value: -self.value, scale: self.scale }
    }
}

/// An inactive function.
#[inactive]
pub fn frozen(x: f64) -> f64 {
    x
}

/// A compiled function.
#[differentiable(compiled)]
pub fn weighted(x: f64, #[ad(skip)] scale: f64) -> f64 {
    let scaled = -Scaled { value: x, scale };
    scaled.get() + scaled.peek() + frozen(x) + stop_gradient(x)
}

/// A general one.
#[differentiable(general)]
pub fn tiles(x: f64) -> f64 {
    Shape::Square(x).doubled()
}

fn main() {
    assert_eq!(diff!(tiles).value_and_gradient(3.0), Ok((18.0, 12.0)));
    assert_eq!(diff!(|x: f64| weighted(x, 2.0)).value_and_gradient(3.0), Ok((-3.0, -2.0)));
}
