//! Each general rule for std, checked against finite differences in every mode.

// The functions spell out the methods that they test, where shorter code would not use them.
#![allow(clippy::all)]

/// No two entries are near each other or near a threshold that a test uses.
const POINT: [f64; 6] = [1.3, -0.7, 2.1, 0.45, -1.6, 0.85];

/// Declares a test for each of these `#[differentiable]` functions of six numbers.
macro_rules! check {
    ($($name:ident),* $(,)?) => {
        mod is_right {
            $(#[test]
            fn $name() {
                let f = ad::diff!(super::$name).boxed();
                ad_host_tests::check::assert_right(&crate::POINT, super::$name, &f, None);
            })*
        }
    };
}

mod arrays;
mod clones;
mod collections;
mod constants;
mod functions;
mod heaps;
mod iterators;
mod keys;
mod options;
mod order;
mod own_collections;
mod pointers;
mod slices;
mod vectors;
mod wrappers;

/// Gives each position its own weight, so that a shadow in the wrong place shows.
#[ad::differentiable]
fn weigh(values: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..values.len() {
        total += (values[i] + 0.3 * i as f64).sin();
    }
    total
}
