//! Simple chains that run as loops, with room for their records made at once.

use std::collections::{BTreeSet, VecDeque};

use ad::prelude::*;

use crate::{size, weigh};

crate::cases! {
    is_right, compiled: true;
    consumers, extensions, extended_row, constant_collections
}

#[differentiable]
fn consumers(x: &[f64]) -> f64 {
    let own = x[..size(x.len())].to_vec();
    let squares: Vec<f64> = own.iter().rev().skip(1).map(|a| a * a).collect();
    let sum: f64 = own.iter().zip(&squares).map(|(a, b)| a.sin() * b).sum();
    own.chunks(3).fold(x[0], |total, chunk| 0.5 * total + chunk[0] * chunk[chunk.len() - 1]) + sum
}

#[differentiable]
fn extensions(x: &[f64]) -> f64 {
    let (own, mut all) = (x[..size(x.len())].to_vec(), vec![x[1]]);
    all.extend(own.iter().map(|a| a * a));
    all.extend(&own);
    all.extend((0..3).map(|i| x[i] * x[4]));
    all.extend(own);
    let array = [x[3], x[4] * x[4]];
    all.extend(array);
    all.extend(x[2..5].iter().copied());
    weigh(&all)
}

#[derive(Differentiable)]
struct Table {
    rows: Vec<Vec<f64>>,
}

#[differentiable]
fn extended_row(x: &[f64]) -> f64 {
    let mut table = Table { rows: vec![vec![x[0]], vec![x[1]]] };
    table.rows[1].extend(x.iter().map(|a| a * a));
    weigh(&table.rows[1])
}

#[differentiable]
fn constant_collections(x: &[f64]) -> f64 {
    let queue: VecDeque<f64> = (0..size(x.len())).map(|i| i as f64).collect();
    let set: BTreeSet<usize> = (0..size(x.len())).collect();
    let mut total = x[0];
    for weight in &queue {
        total = 0.5 * total * x[1] + weight;
    }
    for i in set {
        total += x[i].sin();
    }
    total
}

#[test]
fn an_empty_sum_keeps_its_sign() {
    let f = diff!(|x: &[f64]| x.iter().map(|a| a * a).sum::<f64>());
    let plain: f64 = std::iter::empty::<f64>().sum();
    assert_eq!(f.value_and_gradient(&[][..]).unwrap().0.to_bits(), plain.to_bits());
}
