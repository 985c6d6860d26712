//! Unusual signatures, whose functions have loops and so get the code for a step.

use std::ops::{Add, AddAssign, Mul};

use ad::prelude::*;

crate::cases! { steps: true; borrowing_types, generic_types, skipped_code, operators }

#[derive(Differentiable)]
struct View<'a> {
    entries: &'a [f64],
}

#[differentiable]
impl<'a> View<'a> {
    fn product<'b>(&'b self, other: View, rows: &[&'a [f64]]) -> f64
    where
        'a: 'b,
    {
        let mut total = 0.0;
        for i in 0..2 {
            total += self.entries[i] * other.entries[i] * rows[i][0];
        }
        total
    }

    fn gather(self, into: &mut Vec<&'a f64>) {
        for entry in self.entries {
            into.push(entry);
        }
    }
}

#[differentiable(general)]
fn borrowing_types(x: &[f64]) -> f64 {
    let (view, mut gathered) = (View { entries: x }, Vec::new());
    let product = view.product(View { entries: &x[2..] }, &[&x[1..], &x[3..]]);
    view.gather(&mut gathered);
    product * gathered[1]
}

#[differentiable]
trait Fold<Item> {
    type Output;

    fn fold_up<const SKIP: usize>(&self, items: &[Item]) -> Self::Output;
}

#[derive(Differentiable, Clone, Copy)]
struct Start<T>(T);

#[differentiable]
impl<T: Copy + Mul<Output = T>> Fold<T> for Start<T> {
    type Output = T;

    fn fold_up<const SKIP: usize>(&self, items: &[T]) -> Self::Output {
        let mut product = self.0;
        for i in SKIP..items.len() {
            product = product * items[i];
        }
        product
    }
}

#[differentiable]
fn sum_of<S: AsRef<[f64]> + ?Sized>(values: &S, scale: impl Into<f64>) -> f64 {
    values.as_ref().iter().sum::<f64>() * scale.into()
}

#[differentiable(general)]
fn generic_types(x: &[f64]) -> f64 {
    Start(x[0]).fold_up::<1>(x) * sum_of(x, x[1])
}

#[differentiable]
fn weighted(
    x: &[f64],
    #[ad(skip)] weight: impl Fn(usize) -> f64,
    #[ad(skip)] offset: &dyn Fn() -> f64,
) -> f64 {
    let mut total = offset();
    for i in 0..x.len() {
        total *= x[i] * weight(i);
    }
    total
}

fn weight(position: usize) -> f64 {
    position as f64 + 0.5
}

const OFFSET: &dyn Fn() -> f64 = &|| 2.0;

#[differentiable(general)]
fn skipped_code(x: &[f64]) -> f64 {
    weighted(x, weight, OFFSET)
}

#[derive(Differentiable)]
struct Vector(Vec<f64>);

#[differentiable]
impl<'a> Add<&'a Vector> for &'a Vector {
    type Output = Vector;

    fn add(self, other: &Vector) -> Vector {
        Vector(self.0.iter().zip(&other.0).map(|(a, b)| a + b * b).collect())
    }
}

#[differentiable]
impl AddAssign<f64> for Vector {
    fn add_assign(&mut self, amount: f64) {
        for entry in &mut self.0 {
            *entry += amount * amount;
        }
    }
}

#[differentiable(general)]
fn operators(x: &[f64]) -> f64 {
    let own = Vector(x.to_vec());
    let mut sum = &own + &own;
    sum += x[3];
    sum.0[0] * sum.0[2]
}
