//! A rule for a method of the library's type.
#![forbid(unsafe_code)]
#![deny(warnings)]
#![warn(missing_docs, clippy::pedantic)]

use physics::{Spring, SpringTangent};

#[ad::rrule(Spring::force)]
fn force(
    spring: &Spring,
    stretch: f64,
) -> (f64, impl Fn(f64, Option<&mut SpringTangent>, Option<&mut f64>)) {
    let stiffness = spring.stiffness;
    (spring.force(stretch), move |dy, dspring, dstretch| {
        if let Some(dspring) = dspring {
            dspring.stiffness += dy * stretch;
        }
        if let Some(dstretch) = dstretch {
            *dstretch += dy * stiffness;
        }
    })
}
