//! Calls and operators for which a step would be wrong.

use std::cell::Cell;
use std::rc::Rc;

use ad::prelude::*;
use ad_host_tests::check::assert_second_order;

use crate::{POINT, squares};

crate::cases! { steps: false; borrowed_result, held_loan, shared, with_a_cell, with_a_closure }

#[differentiable]
fn largest(x: &[f64]) -> Option<&f64> {
    let mut best = 0;
    for i in 0..x.len() {
        if x[i] > x[best] {
            best = i;
        }
    }
    x.get(best)
}

#[differentiable(general)]
fn borrowed_result(x: &[f64]) -> f64 {
    largest(x).unwrap() * x[0]
}

#[derive(Differentiable)]
struct Cursor<'a> {
    rest: &'a [f64],
    total: f64,
}

#[differentiable]
fn consume(cursor: &mut Cursor<'_>) {
    for i in 0..cursor.rest.len() {
        cursor.total *= cursor.rest[i];
    }
}

#[differentiable(general)]
fn held_loan(x: &[f64]) -> f64 {
    let mut cursor = Cursor { rest: x, total: x[0] };
    consume(&mut cursor);
    cursor.total
}

#[derive(Differentiable)]
struct Holder<T> {
    held: T,
    numbers: Vec<f64>,
}

#[differentiable]
fn square_all<T>(holder: &mut Holder<T>) {
    for i in 0..holder.numbers.len() {
        holder.numbers[i] *= holder.numbers[i];
    }
}

#[differentiable(general)]
fn shared(x: &[f64]) -> f64 {
    let one = Rc::new(x[0]);
    let mut holder = Holder { held: Rc::clone(&one), numbers: x.to_vec() };
    square_all(&mut holder);
    *holder.held * holder.numbers[1] * *one
}

#[differentiable(general)]
fn with_a_cell(x: &[f64]) -> f64 {
    let cell = Rc::new(Cell::new(x[0]));
    let mut holder = Holder { held: Rc::clone(&cell), numbers: x.to_vec() };
    square_all(&mut holder);
    cell.set(x[2]);
    holder.held.get() * holder.numbers[1]
}

#[differentiable]
fn twice(f: impl Fn(f64) -> f64, mut x: f64) -> f64 {
    for _ in 0..2 {
        x = f(x);
    }
    x
}

#[differentiable(general)]
fn with_a_closure(x: &[f64]) -> f64 {
    twice(|t| (t * x[1]).sin(), x[0])
}

#[differentiable(general)]
fn nested_squares(x: &[f64]) -> f64 {
    squares(&[squares(&x[..2]), x[3]])
}

#[test]
fn second_orders_and_patterns_see_inside() {
    assert_second_order(&POINT, &diff!(nested_squares).boxed());
    let f = diff!(|x: &[f64]| vec![nested_squares(x), x[2]]);
    let (_, jacobian) = f.value_and_sparse_jacobian(POINT).unwrap();
    assert_eq!(jacobian.column_indices(), [0, 1, 3, 2]);
}
