//! The gradient descent of `particle` and `saddle`. Their outputs are its iterates, so the
//! constants and the order of the tests are GradBench's.

use std::array;

use ad::prelude::*;

use crate::vector::{squared_distance, squared_norm};

const TOLERANCE: f64 = 1e-5;

#[differentiable]
pub fn argmin<const N: usize>(
    f: impl Fn([f64; N]) -> f64,
    mut gradient: impl FnMut([f64; N]) -> [f64; N],
    start: [f64; N],
) -> [f64; N] {
    let mut x = start;
    let (mut value, mut slope) = (f(x), gradient(x));
    let (mut rate, mut streak) = (1e-5, 0);
    loop {
        let steepness = squared_norm(&slope).sqrt();
        // Otherwise no rate would make the step short enough to end the loop.
        assert!(steepness.is_finite(), "the gradient is not finite");
        if steepness <= TOLERANCE {
            return x;
        }
        if streak == 10 {
            (rate, streak) = (2.0 * rate, 0);
        }
        let next = array::from_fn(|i| x[i] - rate * slope[i]);
        if squared_distance(&x, &next).sqrt() <= TOLERANCE {
            return x;
        }
        let next_value = f(next);
        if next_value < value {
            (x, value, slope) = (next, next_value, gradient(next));
            streak += 1;
        } else {
            (rate, streak) = (rate / 2.0, 0);
        }
    }
}
