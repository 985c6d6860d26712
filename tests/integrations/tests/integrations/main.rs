//! Other crates' arrays, solvers and threads, against finite differences and closed forms.

// The functions spell out the forms that they test, where shorter code would not use them.
#![allow(clippy::op_ref, clippy::needless_range_loop)]

use ad::tangent::dot;
use ad_host_tests::check::{assert_right, assert_second_order};

/// No two entries are near each other or near a kink.
const POINT: [f64; 6] = [1.3, -0.7, 2.1, 0.45, -1.6, 0.85];

/// Declares a test of the first and second derivatives of each of these functions of six numbers,
/// and of its tier.
macro_rules! check {
    ($($tier:ident: $($name:ident),*;)*) => {
        mod is_right {
            $($(#[test]
            fn $name() {
                let is_compiled = stringify!($tier) == "compiled";
                crate::assert_all(super::$name, &ad::diff!(super::$name).boxed(), is_compiled);
            })*)*
        }
    };
}

/// Asserts that `test_rule!` passes the call, in both modes.
macro_rules! assert_rule {
    ($($call:tt)*) => {
        match ad::testing::test_rule!($($call)*) {
            Ok(tested) => assert!(tested.forward && tested.reverse),
            Err(failure) => panic!("{failure}"),
        }
    };
}

mod complex;
mod faer_programs;
mod faer_rules;
mod nalgebra_programs;
mod nalgebra_rules;
mod ndarray_programs;
mod ndarray_rules;
mod solvers;
mod threads;

#[track_caller]
fn assert_all(plain: fn(&[f64]) -> f64, f: &ad::Function<[f64], f64>, is_compiled: bool) {
    assert_right(&POINT, plain, f, None);
    assert_second_order(&POINT, f);
    assert!(f.explain().is_compiled() || !is_compiled, "{}", f.explain());
}

/// Asserts that the gradient is that of finite differences, and the same in the other modes.
#[track_caller]
fn assert_gradient<X: ad::Differentiable + Clone>(f: &ad::Function<X, f64>, x: &X) {
    ad::testing::check_gradient(f, x).unwrap();
    let [gradient, taped] =
        [f.value_and_gradient(x), f.value_and_gradient_taped(x)].map(|own| own.unwrap().1);
    let square = dot(&gradient, &gradient).unwrap();
    let others = [dot(&gradient, &taped).unwrap(), dot(&taped, &taped).unwrap()];
    for other in others.into_iter().chain([f.value_and_jvp(x, &gradient).unwrap().1]) {
        assert!((other - square).abs() <= 1e-10 * square, "{other} against {square}");
    }
    assert!(f.explain().is_compiled(), "{}", f.explain());
}

/// The sides of products. The last is large enough for a library's kernels in every mode.
const PRODUCTS: [(usize, usize, usize); 7] =
    [(2, 3, 4), (3, 1, 2), (1, 4, 1), (0, 2, 3), (2, 0, 3), (1, 12, 12), (7, 6, 8)];

/// The sides of systems, and their counts of right-hand sides.
const SYSTEMS: [(usize, usize); 6] = [(0, 2), (1, 1), (2, 0), (3, 2), (4, 1), (7, 3)];

/// An entry of a matrix with no pattern.
fn entry(i: usize, j: usize) -> f64 {
    ((3 * i * i + 7 * j + i * j + 1) as f64).sin()
}

/// The same for one that is far from singular, and whose rows need exchanging.
fn regular(n: usize) -> impl Fn(usize, usize) -> f64 {
    move |i, j| entry(i, j) + if (i + 1) % n == j { 4.0 } else { f64::from(i == j) * 2.0 }
}

/// The same for one whose triangles each give a positive definite matrix.
fn dominant(i: usize, j: usize) -> f64 {
    0.4 * entry(i, j) + if i == j { 4.0 } else { 0.0 }
}

/// Gives each position its own weight, so that a derivative in the wrong place shows.
#[ad::differentiable]
fn weight(value: f64, i: usize, j: usize) -> f64 {
    (value + 0.3 * i as f64 + 0.8 * j as f64).sin()
}
