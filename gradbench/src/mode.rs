//! A gradient by either mode, for the evals that nest derivatives.

use ad::prelude::*;
use ad::{Prepared, Program};

use crate::vector::units;

#[derive(Clone, Copy, Debug, PartialEq, Differentiable)]
pub enum Mode {
    Forward,
    Reverse,
}

/// A gradient that can itself be differentiated, with respect to `x` and to what `f` captures.
#[differentiable]
pub fn inner_gradient(f: impl Fn([f64; 2]) -> f64, x: [f64; 2], mode: Mode) -> [f64; 2] {
    let f = diff!(|x: [f64; 2]| f(x));
    match mode {
        Mode::Forward => {
            let (_, slopes) = f.value_and_jvps(x, &units()).unwrap();
            [slopes[0], slopes[1]]
        }
        Mode::Reverse => f.value_and_gradient(x).unwrap().1,
    }
}

pub fn outer_gradient<const N: usize>(
    f: &mut Prepared<[f64; N], f64, impl Program<[f64; N], f64>>,
    x: [f64; N],
    mode: Mode,
) -> [f64; N] {
    match mode {
        Mode::Forward => units().map(|unit| f.value_and_jvp(x, &unit).unwrap().1),
        Mode::Reverse => *f.value_and_gradient(x).unwrap().1,
    }
}
