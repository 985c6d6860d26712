//! A determinant, by cofactor expansion.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::{Fields, ensure};

/// `matrix` is row-major.
#[differentiable(compiled)]
fn determinant(matrix: &[f64], size: usize) -> f64 {
    minor(matrix, size, 0, (1 << size) - 1)
}

/// The determinant of the rows from `row` on, in the columns whose bits are set in `columns`.
#[differentiable]
fn minor(matrix: &[f64], size: usize, row: usize, columns: u32) -> f64 {
    if row + 1 == size {
        return matrix[row * size + columns.trailing_zeros() as usize];
    }
    let mut total = 0.0;
    let mut sign = 1.0;
    let mut remaining = columns;
    while remaining != 0 {
        let column = remaining.trailing_zeros() as usize;
        let cofactor = sign * minor(matrix, size, row + 1, columns ^ (1 << column));
        total += matrix[row * size + column] * cofactor;
        sign = -sign;
        remaining ^= 1 << column;
    }
    total
}

pub const FUNCTIONS: Module = &[("primal", primal), ("gradient", gradient)];

fn read(input: Fields) -> Result<(Vec<f64>, usize)> {
    let ell = input.size("ell", 1)?;
    ensure!(ell < u32::BITS as usize, "`ell` is {ell}, but must be below {}", u32::BITS);
    Ok((input.list("A", ell * ell)?, ell))
}

fn primal(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (a, ell) = read(input)?;
    Ok(json!(timed!(clock, determinant(black_box(&a), ell))))
}

fn gradient(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (a, ell) = read(input)?;
    let mut f = diff!(|a: &[f64]| determinant(a, ell)).prepare(&a)?;
    let (_, gradient) = timed!(clock, f.value_and_gradient(black_box(&a))?);
    Ok(json!(gradient))
}
