//! Derivatives for the `physics` crate.

use ad::prelude::*;
use physics::{Spring, SpringTangent};

ad::rules::scalar_rule! {
    /// `physics::drag`, for closed callers.
    pub fn drag = physics::drag(speed: f64) => 3.0 * speed * speed;
}

#[frule(Spring::force)]
fn force_forward(spring: &Spring, stretch: f64) -> (f64, impl Fn(&SpringTangent, f64) -> f64) {
    let pushforward = move |dspring: &SpringTangent, dstretch| {
        dspring.stiffness * stretch + spring.stiffness * dstretch
    };
    (spring.force(stretch), pushforward)
}

#[rrule(Spring::force)]
fn force_reverse(
    spring: &Spring,
    stretch: f64,
) -> (f64, impl Fn(f64, Option<&mut SpringTangent>, Option<&mut f64>)) {
    let stiffness = spring.stiffness;
    (spring.force(stretch), move |dforce, dspring, dstretch| {
        if let Some(dspring) = dspring {
            dspring.stiffness += dforce * stretch;
        }
        if let Some(dstretch) = dstretch {
            *dstretch += dforce * stiffness;
        }
    })
}
