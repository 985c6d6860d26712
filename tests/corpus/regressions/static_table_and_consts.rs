//! Constants, statics and associated constants as coefficients.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

const W: [f64; 3] = [0.2, 0.3, 0.5];
static T: &[(f64, usize)] = &[(1.5, 1), (2.5, 3)];
const N: usize = 3;

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for i in 0..N {
        s += W[i] * x[i] * std::f64::consts::PI;
    }
    for &(w, i) in T {
        s *= w * x[i];
    }
    for (i, w) in W.iter().enumerate() {
        s += w * x[i] * x[N];
    }
    s
}
