//! Fields and rows of a parameter are iterated over and replayed.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Differentiable)]
struct L {
    w: Vec<[f64; 2]>,
    b: (f64, Vec<f64>),
}
#[differentiable]
fn f(ls: &[L], t: &[(f64, [f64; 2])]) -> f64 {
    let mut s = 0.0;
    for l in ls {
        for r in &l.w {
            for a in r {
                s += a * l.b.0 * r[0];
            }
        }
        for a in &l.b.1[1..] {
            s += a * a;
        }
    }
    for p in t {
        for q in p.1.iter() {
            s += p.0 * q;
        }
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    f(&[L { w: vec![[x[0], x[1]]], b: (x[2], x.to_vec()) }], &[(x[3], [x[4], x[5]])])
}
