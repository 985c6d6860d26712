use ad::prelude::*;

#[differentiable]
fn root(p: f64, k: f64) -> f64 {
    let residual = diff!(|x: f64, p: f64| k * x - p);
    ad::implicit_root(&residual, &p, 1.0)
}

#[differentiable]
fn late(p: f64) -> f64 {
    let (mut k, mut y) = (1.0, 1.0);
    for _ in 0..2 {
        y = ad::checkpointed_loop(&diff!(move |y: f64, p: f64| y * p * k), y, &p, 3, 2);
        k = p;
    }
    y
}

#[differentiable]
fn in_a_range(x: &[f64]) -> f64 {
    let k = x[0];
    ad::implicit_root(&diff!(|x: f64, p: f64| x - p * (0.0..k).end), &x[1], 1.0)
}

#[differentiable]
fn through_a_macro(p: f64) -> f64 {
    macro_rules! residual {
        ($slope:expr) => {
            diff!(|x: f64, p: f64| $slope * x - p)
        };
    }
    ad::implicit_root(&residual!(p), &p, 1.0)
}

fn main() {
    diff!(|k: f64| ad::implicit_root(&diff!(|x: f64, p: f64| k * x - p), &1.0, 1.0));
}
