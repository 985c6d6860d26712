//! A `&mut self` method on a field, with an argument that borrows another field.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct Body {
    v: f64,
}
#[derive(Clone, Copy, Differentiable)]
struct Sim {
    body: Body,
    seed: u64,
}
#[differentiable]
impl Body {
    fn kick(&mut self, f: f64) {
        self.v += f;
    }
}
#[differentiable]
fn draw(seed: &mut u64) -> f64 {
    *seed += 1;
    *seed as f64
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut sim = Sim { body: Body { v: x[0] }, seed: 1 };
    sim.body.kick(draw(&mut sim.seed) * x[1]);
    sim.body.v * x[2]
}
