//! Constants that meet active code.

use std::sync::OnceLock;

use ad::prelude::*;

check!(slices_of_many_lengths, unchanging_statics);

#[differentiable]
fn weighted(rows: &[(f64, [f64; 2])], by: f64) -> f64 {
    rows.iter().map(|(weight, pair)| weight * pair[1] * by).sum::<f64>() + rows.len() as f64 * by
}

#[differentiable]
fn slices_of_many_lengths(x: &[f64]) -> f64 {
    let table: Vec<_> = (0..9).map(|i| (f64::from(i), [0.5, 1.5])).collect();
    let mut total = 0.0;
    for (i, len) in [2, 0, 1, 3, 9, 4].into_iter().enumerate() {
        total += weighted(&table[..len], x[i % 4]) * x[0];
    }
    total
}

struct Gain(f64);

#[differentiable]
fn unchanging_statics(x: &[f64]) -> f64 {
    static GAIN: Gain = Gain(2.0);
    static TABLE: OnceLock<Vec<f64>> = OnceLock::new();
    let table = TABLE.get_or_init(|| (1..4).map(|x| f64::from(x).ln()).collect());
    x[0] * table[2] * GAIN.0
}
