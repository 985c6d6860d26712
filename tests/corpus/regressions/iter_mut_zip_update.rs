//! Updates through `iter_mut`, `zip`, `chunks_mut` and `for_each`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = vec![1.0; 6];
    for (o, a) in v.iter_mut().zip(x.iter().rev()) {
        *o *= a * *o + a;
    }
    v.iter_mut().enumerate().skip(1).for_each(|(i, o)| *o *= x[i - 1]);
    for (c, w) in v.chunks_mut(4).zip(x.windows(2)) {
        c[0] *= c[1] * w[1];
        c.swap(0, 1);
    }
    for o in v.iter_mut().rev().take(2) {
        *o = o.sin();
    }
    v.iter().zip(x).map(|(a, b)| a * b).sum()
}
