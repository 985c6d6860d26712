//! The parts of tuples and of an iterator's items that are constant.

use ad::prelude::*;

use crate::POINT;

check!(in_loops, in_closures, written_through, active_on_both_sides, tuples, zip_function);

const CENTRES: [f64; 4] = [0.5, 1.5, 2.5, 3.5];

enum Joint {
    Turns(f64),
    Slides { rate: f64 },
}

const ARM: [Joint; 3] = [Joint::Turns(0.3), Joint::Slides { rate: 2.0 }, Joint::Turns(-1.0)];

fn weight(position: usize, centre: f64) -> f64 {
    (position as f64 - centre).exp()
}

#[differentiable]
fn in_loops(x: &[f64]) -> f64 {
    let mut total = 1.0;
    for (i, (y, centre)) in x.iter().zip(CENTRES.iter()).enumerate().skip(1) {
        total += y * total * weight(i, *centre * 2.0);
    }
    for (joint, &y) in ARM.iter().zip(x) {
        total *= match *joint {
            Joint::Turns(offset) => (y + offset).sin(),
            Joint::Slides { rate } => y * rate,
        };
    }
    total
}

#[differentiable]
fn in_closures(x: &[f64]) -> f64 {
    let pairs = x.iter().zip(CENTRES);
    let sum: f64 = pairs.map(|(y, centre)| y * y * weight(1, centre)).sum();
    let kept = x.iter().enumerate().filter(|&(i, _)| weight(i, 1.0) > 0.5);
    kept.fold(sum, |total, (i, y)| total * y + weight(i, i as f64 * 0.5))
}

#[differentiable]
fn written_through(x: &[f64]) -> f64 {
    let mut out = [0.5; 4];
    for (i, (entry, y)) in out.iter_mut().zip(x).enumerate() {
        *entry *= y * weight(i, 1.0);
    }
    let mut total = 0.0;
    for (y, mut centre) in x.iter().zip(CENTRES) {
        centre *= y;
        total += centre * centre;
    }
    out.iter().product::<f64>() + total
}

#[differentiable]
fn active_on_both_sides(x: &[f64]) -> f64 {
    let mut shifted = CENTRES.to_vec();
    let mut total = 0.0;
    for _ in 0..2 {
        total +=
            x.iter().zip(&shifted).zip(1..).map(|((a, b), n)| a * b * weight(n, 0.0)).sum::<f64>();
        shifted[1] = total;
    }
    total
}

#[differentiable]
fn tuples(x: &[f64]) -> f64 {
    let (mut y, centre, mut later) = (x[0] * x[1], 0.5, 1.0);
    let (first, second) = (&mut y, &mut later);
    *second *= *first * x[2];
    match (&ARM[0], x[3]) {
        (Joint::Turns(offset), z) => later * z * weight(1, centre + offset),
        _ => y,
    }
}

#[differentiable]
fn zip_function(x: &[f64]) -> f64 {
    use std::iter::zip;
    zip(x, CENTRES).enumerate().map(|(i, (y, centre))| y * y * weight(i, centre)).sum()
}

#[derive(Clone, Copy, Differentiable)]
struct Signal(f64);

#[differentiable]
impl Signal {
    fn halved(self) -> Self {
        Self(self.0 / 2.0)
    }

    fn zip(self, gain: f64) -> Vec<(f64, f64)> {
        vec![(gain, self.0)]
    }
}

#[differentiable]
fn with_own_zip(x: &[f64]) -> f64 {
    let pairs = Signal(x[0]).halved().zip(2.0);
    let mut total = 0.0;
    for (gain, level) in pairs {
        total += gain * level;
    }
    total
}

#[test]
fn an_adaptor_that_is_not_std_is_refused() {
    let (f, x) = (diff!(with_own_zip), &POINT[..]);
    let forward = f.value_and_jvp(x, &x.to_vec()).unwrap_err();
    for error in [f.value_and_gradient(x).unwrap_err(), forward] {
        assert!(error.to_string().contains("this `zip` is not std's"), "{error}");
    }
}
