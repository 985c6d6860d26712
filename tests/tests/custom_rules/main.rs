//! Hand-written rules, in each form, mode and tier.
#![forbid(unsafe_code)]
#![allow(clippy::type_complexity, reason = "the form of a reverse rule")]

mod blocks;
mod foreign;
mod lent;
mod lifetimes;
mod methods;
mod misuse;
mod namesakes;
mod open;
mod own;

use ad::{Function, Program};

/// The gradient from every mode and tier, each with its name.
fn gradients(
    f: &Function<[f64], f64, impl Program<[f64], f64>>,
    x: &[f64],
) -> [(&'static str, Vec<f64>); 5] {
    let axis = |i| (0..x.len()).map(|j| f64::from(i == j)).collect();
    let axes: Vec<Vec<f64>> = (0..x.len()).map(axis).collect();
    let mut prepared = f.prepare(x).unwrap();
    prepared.value_and_gradient(x).unwrap();
    [
        ("reverse", f.value_and_gradient(x).unwrap().1),
        ("prepared", prepared.value_and_gradient(x).unwrap().1.clone()),
        ("taped", f.value_and_gradient_taped(x).unwrap().1),
        ("forward", axes.iter().map(|axis| f.value_and_jvp(x, axis).unwrap().1).collect()),
        ("wide", f.value_and_jvps(x, &axes).unwrap().1),
    ]
}

/// Asserts what reverse mode gives in both tiers, and what forward mode gives.
#[track_caller]
fn assert_modes(
    f: &Function<[f64], f64, impl Program<[f64], f64>>,
    x: &[f64],
    reverse: &[f64],
    forward: &[f64],
) {
    for (i, (mode, gradient)) in gradients(f, x).into_iter().enumerate() {
        assert_eq!(gradient, if i < 3 { reverse } else { forward }, "{mode}");
    }
}

/// Asserts that every mode and tier ends with an error that has this text.
#[track_caller]
fn assert_refused(f: &Function<[f64], f64, impl Program<[f64], f64>>, x: &[f64], cause: &str) {
    let errors = [
        f.value_and_gradient(x).unwrap_err(),
        f.value_and_gradient_taped(x).unwrap_err(),
        f.value_and_jvp(x, &x.to_vec()).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// Asserts one gradient in all of them, which the compiled tier must give too.
#[track_caller]
fn assert_gradient(
    f: &Function<[f64], f64, impl Program<[f64], f64>>,
    x: &[f64],
    expected: &[f64],
) {
    assert!(f.explain().is_compiled(), "{}", f.explain());
    assert_modes(f, x, expected, expected);
}
