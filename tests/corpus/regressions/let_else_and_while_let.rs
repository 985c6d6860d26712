//! Constant options steer `let else` and `while let`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut todo = vec![0usize, 3, 9, 2];
    let mut s = 1.0;
    while let Some(i) = todo.pop() {
        let Some(j) = 5usize.checked_sub(i) else {
            s *= x[0];
            continue;
        };
        if let Some(k) = j.checked_sub(3)
            && k < 2
        {
            s += x[k] * s;
        }
        s *= x[j];
    }
    s
}
