//! A gradient by either mode, for the evals that nest derivatives.

use ad::prelude::*;
use ad::{Function, Prepared, Program};

use crate::vector::units;

#[derive(Clone, Copy, Debug, PartialEq, Differentiable)]
pub enum Mode {
    Forward,
    Reverse,
}

/// A gradient that can itself be differentiated, with respect to `x` and to what `f` captures.
#[differentiable]
pub fn inner_gradient(
    f: &Function<[f64; 2], f64, impl Program<[f64; 2], f64>>,
    x: [f64; 2],
    mode: Mode,
) -> [f64; 2] {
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
        Mode::Forward => f.value_and_jvps(x, &units::<N>()).unwrap().1.try_into().unwrap(),
        Mode::Reverse => *f.value_and_gradient(x).unwrap().1,
    }
}
