//! A receiver that is taken by value is copied before an argument changes it.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1]
}

#[derive(Differentiable)]
struct Walk {
    at: [f64; 2],
}

#[differentiable]
impl Walk {
    fn step(&mut self, by: f64) -> f64 {
        self.at[0] += by.sin();
        self.at[0] * self.at[1]
    }
    fn stride(&mut self, by: f64) -> f64 {
        self.at[0].hypot(self.step(by))
    }
}

#[differentiable]
fn bump(value: &mut f64, by: f64) -> f64 {
    *value = (*value * by).cos();
    *value
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut t = x[0];
    let a = t.hypot(bump(&mut t, x[1]).cos());
    let mut walk = Walk { at: [t, x[2]] };
    let b = walk.at[1].atan2(bump(&mut walk.at[1], a));
    let c = t.hypot([a, b].map(|p| bump(&mut t, p) * p)[0]);
    walk.stride(c) * t
}
