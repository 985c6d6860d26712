//! Labelled `break` and `continue` leave nested loops and blocks.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 1.0;
    'a: for i in 0..6 {
        let mut j = 0;
        while j < 6 {
            j += 1;
            s += x[i] * x[j - 1];
            if j > i {
                continue 'a;
            }
            if i + j == 8 {
                break 'a;
            }
            s = 'b: {
                if j == 2 {
                    break 'b s.sin();
                }
                s * 0.5
            };
        }
        s *= x[0];
    }
    s
}
