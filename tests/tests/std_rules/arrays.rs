//! Arrays, and conversions to them.

use ad::prelude::*;

use crate::weigh;

check!(methods, conversions);

#[differentiable]
fn methods(x: &[f64]) -> f64 {
    let mut a = [x[0], x[1], x[2]].map(|v| v * x[3]);
    a.as_mut_slice()[0] += x[4];
    *a.each_mut()[1] *= x[5];
    let b: [f64; 3] = std::array::from_fn(|i| x[i] * a[i]);
    weigh(a.as_slice()) + a.each_ref()[2] * b[0] + weigh(&b.to_owned())
}

#[differentiable]
fn conversions(x: &[f64]) -> f64 {
    let copy: [f64; 2] = x[1..3].try_into().unwrap();
    let view: &[f64; 6] = x.try_into().expect("six entries");
    let wrong: Result<[f64; 2], _> = x.try_into();
    let mut v = x.to_vec();
    let part: &mut [f64; 2] = (&mut v[2..4]).try_into().unwrap();
    part[0] *= x[0];
    let moved: [f64; 6] = v.try_into().unwrap();
    let named = <[f64; 2]>::try_from(&x[4..]).unwrap();
    weigh(&copy) * view[5] + weigh(&moved) + weigh(&wrong.unwrap_or(named))
}
