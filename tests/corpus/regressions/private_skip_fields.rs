//! Skipped fields of a parameter supply coefficients and indices.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

struct Cfg {
    k: f64,
    at: Vec<usize>,
    b: Box<[f64]>,
}
#[derive(Differentiable)]
struct M {
    w: Vec<f64>,
    #[ad(skip)]
    cfg: Cfg,
    #[ad(skip)]
    r: std::rc::Rc<Vec<f64>>,
}
#[differentiable]
fn f(m: &M) -> f64 {
    let mut s = 0.0;
    for i in 0..2 {
        s += m.w[m.cfg.at[i]] * m.cfg.k * m.cfg.b[i] * m.r[i];
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    f(&M {
        w: x.to_vec(),
        cfg: Cfg { k: 2.0, at: vec![3, 1], b: vec![1.0, 2.0].into() },
        r: std::rc::Rc::new(vec![3.0, 4.0]),
    })
}
