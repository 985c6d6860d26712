//! A second reverse rule for the library's open function.
#![forbid(unsafe_code)]
#![deny(warnings)]
#![warn(missing_docs, clippy::pedantic)]

#[ad::rrule(physics::energy)]
fn energy(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (physics::energy(x), |dy, dx| dx.into_iter().for_each(|dx| *dx += 20.0 * dy))
}
