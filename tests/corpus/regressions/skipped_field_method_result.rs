//! A plain method of a skipped field gives a factor.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

struct Cfg(f64);
impl Cfg {
    fn rate(&self) -> f64 {
        self.0
    }
}
#[derive(Differentiable)]
struct Sim {
    p: f64,
    #[ad(skip)]
    cfg: Cfg,
}
#[differentiable]
impl Sim {
    fn step(&mut self) {
        self.p += self.p * self.cfg.rate();
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = Sim { p: x[0], cfg: Cfg(3.0) };
    s.step();
    s.p
}
