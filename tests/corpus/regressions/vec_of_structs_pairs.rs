//! Pair forces on a vector of structs with array fields.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct B {
    p: [f64; 2],
    v: [f64; 2],
    m: f64,
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut b = Vec::new();
    for i in 0..3 {
        b.push(B { p: [x[2 * i], x[2 * i + 1]], v: [0.0; 2], m: 1.0 + i as f64 });
    }
    for _ in 0..2 {
        for i in 0..b.len() {
            for j in i + 1..b.len() {
                let d = [b[i].p[0] - b[j].p[0], b[i].p[1] - b[j].p[1]];
                let r = (d[0] * d[0] + d[1] * d[1]).powf(-1.5);
                for k in 0..2 {
                    b[i].v[k] -= d[k] * b[j].m * r;
                    b[j].v[k] += d[k] * b[i].m * r;
                }
            }
        }
        for q in &mut b {
            for k in 0..2 {
                q.p[k] += 0.1 * q.v[k];
            }
        }
    }
    b[0].p[0] * b[2].v[1]
}
