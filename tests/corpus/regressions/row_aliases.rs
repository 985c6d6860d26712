//! Rows of a matrix are written through named borrows.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut m = vec![x[..3].to_vec(), x[3..].to_vec()];
    for i in 0..2 {
        let k = m[1 - i][0];
        let row = &mut m[i];
        for j in 0..3 {
            row[j] = row[j] * k + row[(j + 1) % 3];
        }
        let e = &mut row[1];
        *e *= *e;
        row.push(k);
    }
    let r = &m[0];
    r[1] * m[1][2] + r[3] * m[1][3]
}
