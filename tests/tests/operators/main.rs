//! The operators past the gradient, one-shot and prepared.
#![forbid(unsafe_code)]

mod arithmetic;
mod dense;
mod errors;
mod nested;
mod nested_rules;
mod prepared;
mod second_order;
mod sparse;

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len(), "{got:?} against {expected:?}");
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * (1.0 + b.abs());
    assert!(got.iter().zip(expected).all(is_close), "{got:?} against {expected:?}");
}

#[track_caller]
fn message<T>(result: Result<T, ad::Error>) -> String {
    result.err().expect("an error").to_string()
}
