//! A skipped generator gives a factor, through a `let`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

struct Rng(u64);
impl Rng {
    fn next_f64(&mut self) -> f64 {
        self.0 += 1;
        self.0 as f64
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
        let k: f64 = self.rng.next_f64();
        self.p += self.p * k;
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = Sim { p: x[0], rng: Rng(3) };
    s.step();
    s.p
}
