//! Nested vectors are repeated, cloned and replaced with other lengths.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut m = vec![x[..2].to_vec(); 3];
    m[1].push(x[3]);
    m[0] = m[1].clone();
    m[1].clear();
    let t = m[0][2] * m[2][1];
    m[1].push(t);
    m.truncate(2);
    m.push(vec![x[4]]);
    let mut s = 0.0;
    for r in &m {
        for a in r {
            s += a * a;
        }
    }
    s
}
