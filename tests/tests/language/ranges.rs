//! Ranges whose ends depend on the input.

use std::ops::{Range, RangeInclusive};

use ad::prelude::*;

check!(as_arguments, stored, of_integers);

#[differentiable]
fn area(range: Range<f64>) -> f64 {
    range.end.powi(3) - range.start.sin()
}

#[differentiable]
fn width(range: &RangeInclusive<f64>) -> f64 {
    range.end() - range.start() * 2.0
}

#[differentiable]
fn as_arguments(x: &[f64]) -> f64 {
    area(0.0..x[0]) * area(x[1]..x[2]) + width(&(x[3]..=x[0] * x[1]))
}

#[derive(Differentiable)]
struct Band {
    limits: Range<f64>,
    rows: Range<usize>,
    first: usize,
}

#[differentiable]
fn around(centre: f64) -> Range<f64> {
    centre - 1.0..centre * centre
}

#[differentiable]
fn stored(x: &[f64]) -> f64 {
    let band = Band { limits: x[1]..x[2], rows: 0..2, first: 1 };
    let near = x[3]..x[2];
    let inside = if near.contains(&x[0]) { near.end } else { near.start };
    let bands = [x[0]..x[1], around(x[3])];
    area(band.limits) * inside + area(bands[1].clone())
}

#[differentiable]
fn total(x: &[f64], rows: Range<usize>, more: RangeInclusive<usize>) -> f64 {
    rows.chain(more).map(|i| x[i] * x[i]).sum()
}

#[differentiable]
fn of_integers(x: &[f64]) -> f64 {
    let band = Band { limits: x[1]..x[2], rows: 0..3, first: 1 };
    let rows = band.first..band.rows.end;
    x[rows][0] * total(x, band.first..band.rows.end, band.first..=band.rows.end)
}
