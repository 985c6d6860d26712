//! A library with an open function, a plain function and a plain method.
#![forbid(unsafe_code)]
#![deny(warnings)]
#![warn(missing_docs, clippy::pedantic)]

use ad::prelude::*;

/// Its body gives the slope 2x.
#[differentiable(open)]
#[must_use]
pub fn energy(x: f64) -> f64 {
    x * x
}

/// It has no derivative here.
#[must_use]
pub fn drag(speed: f64) -> f64 {
    speed * speed * speed
}

/// Needs a rule for [`drag`] from some other crate.
#[differentiable(open)]
#[must_use]
pub fn power(speed: f64) -> f64 {
    drag(speed) * speed
}

/// A type whose method has no derivative here.
#[derive(Differentiable)]
pub struct Spring {
    /// Force over stretch.
    pub stiffness: f64,
}

impl Spring {
    /// Hooke's law.
    #[must_use]
    pub fn force(&self, stretch: f64) -> f64 {
        self.stiffness * stretch
    }
}
