//! The rules that `ad-rules-std` writes with the public macros.
#![forbid(unsafe_code)]

mod checkpoint;
mod implicit;
mod reference;
mod scalar_rule;
mod stable;

use ad::testing::{Failure, Tested};
use ad::{Function, Program};

/// The gradient from every mode and tier, each with its name.
fn gradients(
    f: &Function<[f64], f64, impl Program<[f64], f64>>,
    x: &[f64],
) -> [(&'static str, Result<Vec<f64>, ad::Error>); 4] {
    let axis = |i| (0..x.len()).map(|j| f64::from(i == j)).collect();
    let axes: Vec<Vec<f64>> = (0..x.len()).map(axis).collect();
    [
        ("reverse", f.value_and_gradient(x).map(|pair| pair.1)),
        ("taped", f.value_and_gradient_taped(x).map(|pair| pair.1)),
        ("forward", axes.iter().map(|axis| Ok(f.value_and_jvp(x, axis)?.1)).collect()),
        ("wide", f.value_and_jvps(x, &axes).map(|pair| pair.1)),
    ]
}

/// Asserts that every mode and both tiers give this gradient, up to rounding.
#[track_caller]
fn assert_gradient(
    f: &Function<[f64], f64, impl Program<[f64], f64>>,
    x: &[f64],
    expected: &[f64],
) {
    assert!(f.explain().is_compiled(), "{}", f.explain());
    for (mode, gradient) in gradients(f, x) {
        let gradient = gradient.unwrap();
        let is_close = |(a, b): (&f64, &f64)| a == b || (a / b - 1.0).abs() < 1e-11;
        assert!(
            gradient.len() == expected.len() && gradient.iter().zip(expected).all(is_close),
            "{mode}: {gradient:?}, expected {expected:?}"
        );
    }
}

/// Asserts that every mode and both tiers give an error that has `cause` in it.
#[track_caller]
fn assert_refused(f: &Function<[f64], f64, impl Program<[f64], f64>>, x: &[f64], cause: &str) {
    for (mode, gradient) in gradients(f, x) {
        let is_it = matches!(&gradient, Err(ad::Error::NoDerivative(own)) if own.contains(cause));
        assert!(is_it, "{mode}: {gradient:?}");
    }
}

/// Asserts that `test_rule!` found a right rule in each mode and tier.
#[track_caller]
fn assert_passed(name: &str, outcome: Result<Tested, Failure>) {
    let tested = outcome.unwrap_or_else(|failure| panic!("{name}: {failure}"));
    assert!(tested.forward && tested.reverse && tested.compiled, "{name}: {tested:?}");
}
