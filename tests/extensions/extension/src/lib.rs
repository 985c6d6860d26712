//! Rules for the library's functions. That of `energy` is wrong on purpose, to show that it ran.
#![forbid(unsafe_code)]
#![deny(warnings)]
#![warn(missing_docs, clippy::pedantic)]

use ad::prelude::*;
use physics::{Spring, SpringTangent};

#[rrule(physics::energy)]
fn energy(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (physics::energy(x), |dy, dx| dx.into_iter().for_each(|dx| *dx += 10.0 * dy))
}

#[frule(physics::drag)]
fn drag_forward(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (physics::drag(x), move |dx| 3.0 * x * x * dx)
}

#[rrule(physics::drag)]
fn drag_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (physics::drag(x), move |dy, dx| dx.into_iter().for_each(|dx| *dx += 3.0 * x * x * dy))
}

// The reverse rule is in a crate that this one does not know.
#[frule(Spring::force)]
fn force(spring: &Spring, stretch: f64) -> (f64, impl Fn(&SpringTangent, f64) -> f64) {
    (spring.force(stretch), move |d, dstretch| d.stiffness * stretch + spring.force(dstretch))
}
