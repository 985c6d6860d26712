//! Sequences behind owning pointers, which the compiled tier iterates over.

use ad::prelude::*;

check!(boxed, nested);

#[derive(Differentiable)]
struct Field {
    cells: Box<[f64]>,
}

#[differentiable(compiled)]
fn boxed(x: &[f64]) -> f64 {
    let mut field = Field { cells: (0..3).map(|_| 0.0).collect() };
    field.cells[1] += x[0] * x[1];
    field.cells.iter().sum::<f64>()
}

#[differentiable]
fn nested(x: &[f64]) -> f64 {
    let cells = Box::new(x.to_vec());
    cells.iter().map(|y| y * y).sum::<f64>() * cells.last().unwrap()
}
