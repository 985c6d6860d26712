//! What `scalar_rule!` makes of a line.

use std::cell::Cell;

use ad::prelude::*;

use crate::assert_gradient;

mod foreign {
    pub fn root(x: f64) -> f64 {
        x.sqrt()
    }
    pub fn signed_power(negate: bool, x: f64, n: u8) -> f64 {
        x.powi(n.into()) * if negate { -1.0 } else { 1.0 }
    }
    pub fn mixed(a: f32, b: f64) -> f64 {
        f64::from(a) * b
    }
    pub fn counted(a: f64, b: f64) -> f64 {
        a * b
    }
}

thread_local!(static SLOPES: Cell<[u32; 2]> = const { Cell::new([0; 2]) });

fn count(index: usize, slope: f64) -> f64 {
    let mut counts = SLOPES.get();
    counts[index] += 1;
    SLOPES.set(counts);
    slope
}

ad::rules::scalar_rule! {
    /// The square root.
    pub fn root = foreign::root(x: f64) -> y => 0.5 / y;
    foreign::signed_power(negate: bool, x: f64, n: u8) -> y => f64::from(n) * y / x;
    fn mixed = foreign::mixed(a: f32, b: f64) -> y: f64 => b, a;
    fn counted = foreign::counted(a: f64, b: f64) => count(0, b), count(1, a);
    #[cfg(false)]
    pub fn absent = foreign::absent(x: f64) => 1.0;
    #[cfg(false)]
    foreign::absent(x: f64) => 1.0;
}

#[test]
fn open_callers_use_the_function_and_closed_ones_the_wrapper() {
    #[differentiable(open)]
    fn open(x: &[f64]) -> f64 {
        foreign::root(x[0]) + foreign::signed_power(true, x[1], 3)
    }
    assert_gradient(&diff!(open), &[4.0, 2.0], &[0.25, -12.0]);
    let closed = diff!(|x: &[f64]| root(x[0]) + mixed(x[1] as f32, x[0]));
    assert_gradient(&closed, &[4.0, 2.0], &[2.25, 4.0]);
}

#[test]
fn a_zero_wins_on_either_side() {
    assert_gradient(&diff!(|x: &[f64]| 0.0 * root(x[0]) + x[1]), &[0.0, 1.0], &[0.0, 1.0]);
    assert_gradient(&diff!(|x: &[f64]| root(0.0 * x[0]) + x[1]), &[1.0, 1.0], &[0.0, 1.0]);
    // An infinite tangent, and then an infinite cotangent, meets a zero slope.
    assert_gradient(&diff!(|x: &[f64]| counted(root(x[0]), x[1])), &[0.0, 0.0], &[0.0, 0.0]);
    let f = diff!(|x: &[f64]| root(counted(x[0], x[1])));
    assert_gradient(&f, &[1.0, 0.0], &[0.0, f64::INFINITY]);
    // The slope in one argument is NaN, and the direction is along the other.
    let f = diff!(|a: f64, b: f64| counted(a, b));
    assert_eq!(f.value_and_jvp((f64::NAN, 2.0), &(1.0, 0.0)).unwrap().1, 2.0);
}

#[test]
fn a_slope_is_computed_once_and_never_for_a_constant() {
    let f = diff!(|x: f64| counted(3.0, x));
    assert_eq!(f.value_and_gradient(2.0), Ok((6.0, 3.0)));
    assert_eq!(SLOPES.take(), [0, 1]);
    assert_eq!(f.value_and_gradient_taped(2.0), Ok((6.0, 3.0)));
    assert_eq!(SLOPES.take(), [0, 1]);
    assert_eq!(f.value_and_jvps(2.0, &[1.0, 2.0, 3.0]), Ok((6.0, vec![3.0, 6.0, 9.0])));
    assert_eq!(SLOPES.take(), [0, 1]);
}
