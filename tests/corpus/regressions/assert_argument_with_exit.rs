//! A `continue` inside a constant expression.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for i in 0..6usize {
        s += x[i].sin();
        let k = f64::from(match u8::try_from(i) {
            Ok(k) if k % 2 == 0 => k,
            _ => continue,
        });
        s += k * x[i].exp();
    }
    s
}
