//! Loops and blocks that only compare active values are left early, in each kind of frame.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn twice(f: impl Fn(f64) -> f64, start: f64) -> f64 {
    f(f(start).sin())
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut sum = twice(
        |p| {
            let mut k = 0;
            while x[k] < 2.0 {
                k += 1;
            }
            p * x[k]
        },
        x[0],
    );
    let mut first = 0;
    while x[first] > 0.0 {
        first += 1;
    }
    for i in 0..3 {
        sum *= x[i].sin();
        let mut above = 0;
        for j in 0..6 {
            if x[j] <= x[i] {
                continue;
            }
            above += 1;
        }
        sum += x[above].cos();
    }
    let terms = x.iter().map(|p| {
        let at = 'found: {
            if *p > 1.0 {
                break 'found 2;
            }
            3
        };
        p.sin() * x[at]
    });
    sum * x[first] + terms.sum::<f64>()
}
