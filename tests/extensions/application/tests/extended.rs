//! An application that links the extensions that agree.

use ad::prelude::*;
use physics::{Spring, energy, power};
use {extension as _, methods as _};

#[differentiable]
fn total(x: &[f64]) -> f64 {
    energy(x[0]) + power(x[1]) + Spring { stiffness: x[2] }.force(x[3])
}

#[test]
fn a_closed_caller_gets_every_rule() {
    let (f, x) = (diff!(total), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(ad::rules::check(), Ok(()));
    assert!(f.explain().is_compiled());
    let expected = Ok((29.0, vec![10.0, 32.0, 4.0, 3.0]));
    assert_eq!(f.value_and_gradient(x), expected);
    assert_eq!(f.value_and_gradient_taped(x), expected);
    assert_eq!(f.value_and_jvp(x, &vec![1.0; 4]), Ok((29.0, 2.0 + 32.0 + 4.0 + 3.0)));
}

#[test]
fn the_listing_does_not_depend_on_the_linker() {
    let rules = ad::rules();
    let own = rules.iter().filter(|rule| rule.function().starts_with("physics::"));
    let own = own.map(|rule| format!("{} {} {}", rule.function(), rule.kind(), rule.crate_name()));
    let expected = [
        "physics::Spring::force forward extension",
        "physics::Spring::force reverse methods",
        "physics::drag forward extension",
        "physics::drag reverse extension",
        "physics::energy reverse extension",
    ];
    assert_eq!(own.collect::<Vec<_>>(), expected);
}
