//! Straight loops, which are undone several trips at a time.

use std::ops::{Add, Index};

use ad::prelude::*;

use crate::{size, weigh};

crate::cases! {
    is_right, compiled: true;
    strides, stencils, updates, recurrences, two_rows, row_inside_a_walk, overlapping_slices,
    aliased_unique_reference, writer_with_a_floats_name, users_index_and_arithmetic, rerun_after_nan
}

#[differentiable]
fn strides(x: &[f64]) -> f64 {
    let n = size(x.len());
    let mut sum = 0.0;
    for k in 0..3 {
        for i in 0..n / 2 {
            sum += x[k * i] * x[n - 2 * i] * x[n + 1 - k * i];
        }
    }
    sum
}

#[differentiable]
fn stencils(x: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 1..=size(x.len()) {
        sum += x[i - 1] * x[i] * x[i + 6] * x[i + 7];
    }
    sum + x[..size(x.len()) + 2].windows(3).map(|w| w[0] * w[2] * w[2]).sum::<f64>()
}

#[differentiable]
fn updates(x: &[f64]) -> f64 {
    let mut u = x.to_vec();
    for k in 0..2 {
        for i in 0..size(x.len()) {
            u[k * i] *= 0.9 + 0.1 * x[i];
        }
    }
    u[..size(x.len())].chunks_exact_mut(2).for_each(|pair| pair[0] *= pair[1]);
    weigh(&u)
}

#[differentiable]
fn recurrences(x: &[f64]) -> f64 {
    let mut u = x.to_vec();
    for gap in [0, 1, 9] {
        for i in 0..size(x.len()) {
            u[i + gap] = 0.5 * u[i] * x[i] + 0.2 * u[2];
        }
    }
    weigh(&u)
}

#[differentiable]
fn scale_row(rows: &mut Vec<Vec<f64>>, to: usize, from: usize, n: usize) {
    for i in 0..n {
        rows[to][i + 1] *= rows[from][i];
    }
}

#[differentiable]
fn two_rows(x: &[f64]) -> f64 {
    let mut rows = vec![x.to_vec(), x.to_vec()];
    scale_row(&mut rows, 0, 1, size(x.len()));
    scale_row(&mut rows, 1, 1, size(x.len()));
    weigh(&rows[0]) + weigh(&rows[1])
}

#[differentiable]
fn scale_last_row(rows: &mut Vec<[f64; 3]>) {
    for i in 0..3 {
        let square = rows[i][0] * rows[i][0];
        rows[3][i] *= square;
    }
}

#[differentiable]
fn row_inside_a_walk(x: &[f64]) -> f64 {
    let mut rows: Vec<_> = (0..4).map(|i| [x[i], x[i + 4], x[i + 8]]).collect();
    scale_last_row(&mut rows);
    weigh(&rows[3])
}

#[differentiable]
fn cross(a: &[f64], b: &[f64]) -> f64 {
    a[0] * b[b.len() - 1]
}

#[differentiable]
fn overlapping_slices(x: &[f64]) -> f64 {
    (0..size(x.len())).map(|i| cross(&x[i..i + 2], &x[i..i + 1 + i % 3])).sum()
}

type Out<'a> = &'a mut f64;

#[differentiable]
fn damp(out: &mut f64, by: f64) {
    *out = 0.3 + 0.5 * *out * by;
}

#[differentiable]
fn damp_by_each(out: Out<'_>, x: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..size(x.len()) {
        damp(out, x[i]);
        sum += out.powi(2);
    }
    sum
}

#[differentiable]
fn aliased_unique_reference(x: &[f64]) -> f64 {
    let mut out = x[7];
    damp_by_each(&mut out, x) + out
}

#[differentiable]
trait Square {
    fn sqrt(&mut self);
}

#[differentiable]
impl Square for f64 {
    fn sqrt(&mut self) {
        *self = *self * *self;
    }
}

#[differentiable]
fn writer_with_a_floats_name(x: &[f64]) -> f64 {
    let mut u = x.to_vec();
    for entry in u.iter_mut() {
        entry.sqrt();
    }
    weigh(&u)
}

#[derive(Differentiable)]
struct Backwards(Vec<f64>);

#[differentiable]
impl Index<usize> for Backwards {
    type Output = f64;
    fn index(&self, i: usize) -> &f64 {
        &self.0[self.0.len() - 1 - i]
    }
}

#[derive(Clone, Copy)]
struct Ring(usize);

impl Add<usize> for Ring {
    type Output = usize;
    fn add(self, i: usize) -> usize {
        i.rem_euclid(self.0)
    }
}

#[differentiable]
fn users_index_and_arithmetic(x: &[f64]) -> f64 {
    let ring = Ring(5);
    let (backwards, mut sum) = (Backwards(x.to_vec()), 0.0);
    for i in 0..size(x.len()) {
        sum += backwards[i] * x[i];
    }
    for i in 0..size(x.len()) {
        sum += x[ring + i] * x[i];
    }
    sum
}

#[differentiable]
fn rerun_after_nan(x: &[f64]) -> f64 {
    let mut sum = x[0];
    for i in 0..size(x.len()) {
        sum += 0.0 * (0.0 * x[i]).sqrt() + x[i] * x[i + 1];
    }
    sum
}
