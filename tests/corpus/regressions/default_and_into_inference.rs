//! Types that come from `Default`, `into` and `None`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Default, Differentiable)]
struct A {
    s: f64,
    n: usize,
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut a: A = Default::default();
    let k: f64 = 3u8.into();
    let mut last = None;
    for i in 0..3 {
        if let Some(j) = last {
            let j: usize = j;
            a.s += x[j] * x[i] * k;
        }
        last = Some(i);
        a.n += 1;
    }
    let b = A { s: a.s, ..Default::default() };
    b.s / a.n as f64
}
