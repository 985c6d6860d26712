//! Annotated items for another crate to use. Clippy checks the code that is generated for them.
#![forbid(unsafe_code)]
#![warn(missing_docs, clippy::pedantic)]

use std::ops::{Add, Index};

use ad::prelude::*;

pub use shapes::{Area, Disc, Solid};
pub use solve::solve;

mod shapes {
    use ad::prelude::*;

    /// A struct.
    #[derive(Clone, Copy, Differentiable)]
    pub struct Disc {
        /// Its field.
        pub radius: f64,
    }

    /// A trait.
    #[differentiable]
    pub trait Area {
        /// A required method.
        fn area(&self) -> f64;

        /// A provided one.
        fn cost(&self, rate: f64) -> f64 {
            self.area() * rate.exp()
        }
    }

    /// A subtrait.
    #[differentiable]
    pub trait Solid: Area {
        /// Its method.
        fn volume(&self, height: f64) -> f64 {
            self.area() * height
        }
    }

    #[differentiable]
    impl Area for Disc {
        fn area(&self) -> f64 {
            3.0 * self.radius.powi(2)
        }
    }

    #[differentiable]
    impl Solid for Disc {}
}

/// A module with the name of its function.
pub mod solve {
    /// That function.
    #[ad::differentiable(module)]
    #[must_use]
    pub fn solve(a: f64, b: f64) -> f64 {
        -b / a
    }
}

/// An enum.
#[derive(Differentiable)]
pub enum Finish {
    /// A unit variant.
    Matte,
    /// A tuple variant.
    Gloss(f64),
}

/// A generic struct.
#[derive(Differentiable)]
pub struct Row<T>(pub Vec<T>, #[ad(skip)] pub f64);

#[differentiable]
impl<T> Index<usize> for Row<T> {
    type Output = T;
    fn index(&self, at: usize) -> &T {
        &self.0[at]
    }
}

#[differentiable]
impl Disc {
    /// A function with no receiver.
    #[must_use]
    pub fn new(radius: f64) -> Self {
        Self { radius }
    }

    /// An inactive method.
    #[inactive]
    pub fn reset(&mut self) {
        self.radius = 1.0;
    }
}

#[differentiable]
impl Add for Disc {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.radius.hypot(other.radius))
    }
}

/// A function in the compiled tier.
#[differentiable(compiled)]
#[must_use]
pub fn energy(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for pair in x.windows(2) {
        if pair[0] < pair[1] {
            total += (pair[0] * pair[1]).sin();
        }
    }
    total + x.iter().map(|a| a * a).sum::<f64>()
}

/// One in the general tier.
#[differentiable]
pub fn shine(finish: &Finish, scale: impl Fn(f64) -> f64) -> Option<f64> {
    match finish {
        Finish::Matte => None,
        Finish::Gloss(rate) => Some(scale(*rate)),
    }
}

/// The slope of a closure.
///
/// # Errors
/// If it has none.
pub fn slope(at: f64) -> Result<f64, ad::Error> {
    Ok(diff!(|x: f64| energy(&[x, 2.0 * x])).value_and_gradient(at)?.1)
}
