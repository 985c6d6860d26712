//! A closure over constants writes an active value to its item.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut m = vec![vec![0.0; 2]; 2];
    m.iter_mut().for_each(|r| r.iter_mut().for_each(|e| *e = x[0] * x[1]));
    let mut a = [0.0; 2];
    let mut b = [0.0; 2];
    for r in [&mut a, &mut b] {
        r[0] = x[2];
    }
    let mut c = 0.0;
    let mut d = 0.0;
    *(if x[0] > 0.0 { &mut c } else { &mut d }) += x[3];
    m[1][1] * a[0] * c + d + b[0]
}
