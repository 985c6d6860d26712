//! A skipped generator in an active struct is advanced.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

struct Rng(u64);
impl Rng {
    fn next_f64(&mut self) -> f64 {
        self.0 = self.0 * 5 % 97;
        self.0 as f64 / 97.0
    }
}
#[derive(Differentiable)]
struct Sim {
    p: f64,
    #[ad(skip)]
    rng: Rng,
}
#[differentiable]
impl Sim {
    fn step(&mut self) {
        self.p += self.p * self.rng.next_f64();
        self.p = self.p.max(self.rng.next_f64() - 5.0);
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = Sim { p: x[0], rng: Rng(3) };
    s.step();
    s.step();
    s.p
}
