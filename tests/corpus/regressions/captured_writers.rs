//! Closures that are given to a function change a captured variable through its methods.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Differentiable)]
struct Body {
    pos: [f64; 2],
}

#[differentiable]
impl Body {
    fn at_mut(&mut self, i: usize) -> &mut f64 {
        &mut self.pos[i]
    }
    fn slot(&mut self, i: usize) -> &mut f64 {
        &mut self.pos[i]
    }
    fn kick(&mut self, by: f64) -> f64 {
        self.pos[1] += (self.pos[0] * by).sin();
        self.pos[1]
    }
    fn damped(&self, by: f64) -> f64 {
        self.pos[0] * self.pos[1] * by.cos()
    }
}

#[differentiable]
fn twice(f: impl Fn(f64) -> f64, start: f64) -> f64 {
    f(f(start).sin())
}

#[differentiable]
fn repeat(mut f: impl FnMut(f64) -> f64, start: f64) -> f64 {
    let first = f(start);
    f(first.sin())
}

#[differentiable]
fn through_parameter(body: &mut Body, start: f64) -> f64 {
    let kicked = repeat(|p| body.kick(p), start);
    twice(|p| body.damped(p), kicked)
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut body = Body { pos: [x[0], x[1]] };
    let named = repeat(
        |p| {
            *body.at_mut(0) += p.sin();
            body.kick(p)
        },
        x[2],
    );
    let assigned = repeat(
        |p| {
            *body.slot(1) *= p.cos();
            p * x[3]
        },
        named,
    );
    // The statement names the variable outside the closure too, but does not borrow it.
    let scale = body.damped(x[5]);
    let kicks = body.pos[0] * x.iter().map(|p| body.kick(*p)).sum::<f64>() * scale;
    through_parameter(&mut body, assigned * kicks) * body.damped(x[4])
}
