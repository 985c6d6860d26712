//! The general tier calls a compiled function that has loops as one step of its tape.

// Index loops are what makes these functions steps.
#![allow(clippy::needless_range_loop)]

mod cost;
mod declined;
mod evaluation;
mod signatures;
mod values;

use ad::{Error, Function, Program};
use ad_host_tests::check::assert_right;

const POINT: [f64; 4] = [0.7, 1.3, -0.4, 0.9];

/// The least limit under which a gradient can be taken.
fn tape_bytes(f: &Function<[f64], f64, impl Program<[f64], f64>>, x: &[f64], pure: bool) -> usize {
    let (mut refused, mut enough) = (0, 1 << 30);
    while enough - refused > 1 {
        let limit = (refused + enough) / 2;
        let f = f.clone().with_tape_limit(limit);
        match if pure { f.value_and_gradient_taped(x) } else { f.value_and_gradient(x) } {
            Ok(_) => enough = limit,
            Err(error) => {
                assert_eq!(error, Error::TapeLimit(limit));
                refused = limit;
            }
        }
    }
    enough
}

/// Whether a function of the general tier records anything else than that tier alone does.
#[track_caller]
fn has_steps(f: &Function<[f64], f64, impl Program<[f64], f64>>) -> bool {
    assert!(!f.explain().is_compiled());
    tape_bytes(f, &POINT, false) != tape_bytes(f, &POINT, true)
}

/// Checks every mode, and whether reverse mode has steps.
#[track_caller]
fn check(plain: fn(&[f64]) -> f64, f: &Function<[f64], f64>, steps: bool) {
    assert_right(&POINT, plain, f, None);
    assert_eq!(has_steps(f), steps, "{}", f.explain());
}

/// Declares a test of each function.
macro_rules! cases {
    (steps: $steps:literal; $($name:ident),*) => {
        mod is_right {
            $(#[test]
            fn $name() {
                crate::check(super::$name, &ad::diff!(super::$name).boxed(), $steps);
            })*
        }
    };
}
use cases;

#[ad::differentiable]
fn squares(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i] * x[i] * (i + 1) as f64;
    }
    total
}
