//! Loops whose records do not grow with their input.

use ad::prelude::*;

use crate::point;

/// The least limit of the tape that is enough.
pub fn least_limit(is_enough: &dyn Fn(usize) -> bool) -> usize {
    let limits: Vec<_> = (0..1 << 12).map(|words| 8 * words).collect();
    limits[limits.partition_point(|&limit| !is_enough(limit))]
}

#[differentiable]
fn reduction(x: &[f64], case: usize) -> f64 {
    let mut sum = 0.0;
    match case {
        0 => sum = x.iter().sum(),
        1 => sum = x.iter().zip(&x[1..]).map(|(a, b)| a * b).sum(),
        2 => (1..x.len()).for_each(|i| sum += x[i - 1] * x[i]),
        3 => {
            for i in 1..x.len() {
                sum += 100.0 * (x[i] - x[i - 1].powi(2)).powi(2) + (1.0 - x[i - 1]).powi(2);
            }
        }
        _ => x.iter().for_each(|a| sum += a.sin()),
    }
    sum
}

fn growth(case: usize) -> usize {
    let f = diff!(move |x: &[f64]| reduction(x, case));
    assert!(f.explain().is_compiled(), "{}", f.explain());
    let [short, long] = [10, 1010].map(|n| {
        least_limit(&|limit| f.clone().with_tape_limit(limit).value_and_gradient(point(n)).is_ok())
    });
    long - short
}

#[test]
fn a_sum_two_dots_and_rosenbrock_store_nothing_for_an_entry() {
    assert_eq!([0, 1, 2, 3].map(growth), [0; 4]);
}

#[test]
fn a_sine_stores_its_slope() {
    assert_eq!(growth(4), 1000 * size_of::<f64>());
}
