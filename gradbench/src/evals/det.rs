//! A determinant, by cofactor expansion.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::{Fields, ensure};

#[differentiable(compiled)]
fn determinant(rows: &[Vec<f64>]) -> f64 {
    minor(rows, (1 << rows.len()) - 1)
}

/// The determinant of these rows, in the columns whose bits are set in `columns`.
#[differentiable]
fn minor(rows: &[Vec<f64>], columns: u32) -> f64 {
    if rows.len() == 1 {
        return rows[0][columns.trailing_zeros() as usize];
    }
    let mut total = 0.0;
    let mut remaining = columns;
    for i in 0..rows.len() {
        let column = remaining.trailing_zeros();
        remaining ^= 1 << column;
        let term = rows[0][column as usize] * minor(&rows[1..], columns ^ (1 << column));
        total += if i % 2 == 0 { term } else { -term };
    }
    total
}

pub const FUNCTIONS: Module = &[("primal", primal), ("gradient", gradient)];

fn read(input: Fields) -> Result<Vec<Vec<f64>>> {
    let ell = input.size("ell", 1)?;
    ensure!(ell < u32::BITS as usize, "`ell` is {ell}, but must be below {}", u32::BITS);
    Ok(input.list("A", ell * ell)?.chunks(ell).map(<[f64]>::to_vec).collect())
}

fn primal(input: Fields, clock: &mut Clock) -> Result<Value> {
    let rows = read(input)?;
    Ok(json!(timed!(clock, determinant(black_box(&rows)))))
}

fn gradient(input: Fields, clock: &mut Clock) -> Result<Value> {
    let rows = read(input)?;
    let mut f = diff!(determinant).prepare(&rows)?;
    let (_, gradient) = timed!(clock, f.value_and_gradient(black_box(&rows))?);
    Ok(json!(gradient.concat()))
}
