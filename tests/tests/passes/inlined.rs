//! Simple chains that run as loops, with room for their records made at once.

use std::collections::{BTreeSet, VecDeque};

use ad::prelude::*;

use crate::{size, weigh};

crate::cases! { is_right, compiled: true; consumers, extensions, constant_collections }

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
    weigh(&all)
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
