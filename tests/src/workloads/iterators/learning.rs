//! Losses of learnt models, built from helpers on sub-slices.

use ad::prelude::*;

use super::reductions::{dot, squared_norm, sum};
use crate::workloads::learning::{Gmm, Lstm, Mlp, sigmoid};

/// The cross-entropy of one sample whose class is `label`.
#[differentiable]
pub fn mlp(net: &Mlp, sample: &[f64], label: usize) -> f64 {
    let hidden: Vec<f64> = affine(&net.w1, sample, &net.b1).iter().map(|a| a.tanh()).collect();
    let scores = affine(&net.w2, &hidden, &net.b2);
    log_sum_exp(&scores) - scores[label]
}

#[differentiable]
fn affine(weights: &[f64], x: &[f64], biases: &[f64]) -> Vec<f64> {
    weights.chunks_exact(x.len()).zip(biases).map(|(row, bias)| dot(row, x) + bias).collect()
}

/// The log-posterior, up to a constant, given `points` with d entries each.
#[differentiable]
pub fn gmm(mixture: &Gmm, points: &[f64]) -> f64 {
    let d = mixture.means.len() / mixture.log_weights.len();
    let packed = d * (d - 1) / 2;
    let (diagonals, log_peaks) = diagonals_and_log_peaks(mixture, d);

    let mut centred = vec![0.0; d];
    let mut whitened = vec![0.0; d];
    let mut log_densities = vec![0.0; log_peaks.len()];
    let mut total = 0.0;
    for point in points.chunks_exact(d) {
        for (k, log_density) in log_densities.iter_mut().enumerate() {
            subtract(point, &mixture.means[k * d..(k + 1) * d], &mut centred);
            let lower = &mixture.lower[k * packed..(k + 1) * packed];
            multiply_by_columns(&diagonals[k * d..(k + 1) * d], lower, &centred, &mut whitened);
            *log_density = log_peaks[k] - 0.5 * squared_norm(&whitened);
        }
        total += log_sum_exp(&log_densities);
    }
    total - normaliser_and_penalty(mixture, &diagonals, points.len() / d)
}

/// As [`gmm`], with `lower` packed row by row and a dot product for each row.
#[differentiable]
pub fn gmm_rows(mixture: &Gmm, points: &[f64]) -> f64 {
    let d = mixture.means.len() / mixture.log_weights.len();
    let packed = d * (d - 1) / 2;
    let (diagonals, log_peaks) = diagonals_and_log_peaks(mixture, d);

    let mut centred = vec![0.0; d];
    let mut log_densities = vec![0.0; log_peaks.len()];
    let mut total = 0.0;
    for point in points.chunks_exact(d) {
        for (k, log_density) in log_densities.iter_mut().enumerate() {
            subtract(point, &mixture.means[k * d..(k + 1) * d], &mut centred);
            let lower = &mixture.lower[k * packed..(k + 1) * packed];
            let square = squared_product_by_rows(&diagonals[k * d..(k + 1) * d], lower, &centred);
            *log_density = log_peaks[k] - 0.5 * square;
        }
        total += log_sum_exp(&log_densities);
    }
    total - normaliser_and_penalty(mixture, &diagonals, points.len() / d)
}

#[differentiable]
fn diagonals_and_log_peaks(mixture: &Gmm, d: usize) -> (Vec<f64>, Vec<f64>) {
    let diagonals = mixture.log_diagonals.iter().map(|q| q.exp()).collect();
    let components = mixture.log_weights.iter().zip(mixture.log_diagonals.chunks_exact(d));
    (diagonals, components.map(|(log_weight, q)| log_weight + sum(q)).collect())
}

#[differentiable]
fn normaliser_and_penalty(mixture: &Gmm, diagonals: &[f64], points: usize) -> f64 {
    let penalty = squared_norm(diagonals) + squared_norm(&mixture.lower);
    points as f64 * log_sum_exp(&mixture.log_weights) + 0.5 * penalty
}

#[differentiable]
fn subtract(x: &[f64], y: &[f64], difference: &mut [f64]) {
    for ((out, a), b) in difference.iter_mut().zip(x).zip(y) {
        *out = a - b;
    }
}

#[differentiable]
fn multiply_by_columns(diagonal: &[f64], lower: &[f64], x: &[f64], product: &mut [f64]) {
    for ((out, q), v) in product.iter_mut().zip(diagonal).zip(x) {
        *out = q * v;
    }
    let mut start = 0;
    for (b, &along) in x.iter().enumerate() {
        let len = x.len() - b - 1;
        add_multiple(along, &lower[start..start + len], &mut product[b + 1..]);
        start += len;
    }
}

#[differentiable]
fn add_multiple(factor: f64, x: &[f64], y: &mut [f64]) {
    for (out, v) in y.iter_mut().zip(x) {
        *out += factor * v;
    }
}

#[differentiable]
fn squared_product_by_rows(diagonal: &[f64], lower: &[f64], x: &[f64]) -> f64 {
    let entries = diagonal.iter().zip(x).enumerate().map(|(a, (q, v))| {
        let start = (a * a - a) / 2;
        q * v + dot(&lower[start..start + a], &x[..a])
    });
    entries.map(|entry| entry.powi(2)).sum()
}

/// What one unit of a layer remembers.
#[derive(Clone, Copy, Differentiable)]
struct Unit {
    hidden: f64,
    cell: f64,
}

/// The mean loss of predicting each row of B `bits` from the rows before it.
#[differentiable]
pub fn lstm(net: &Lstm, bits: &[f64]) -> f64 {
    let width = net.ends.len() / 3;
    let input_scales = &net.ends[..width];
    let output_scales = &net.ends[width..2 * width];
    let offsets = &net.ends[2 * width..];

    let mut units = vec![Unit { hidden: 0.0, cell: 0.0 }; net.weights.len() / 4];
    let mut signal = vec![0.0; width];
    let mut total = 0.0;
    for (row, next) in bits.chunks_exact(width).zip(bits[width..].chunks_exact(width)) {
        for ((v, bit), scale) in signal.iter_mut().zip(row).zip(input_scales) {
            *v = bit * scale;
        }
        let layers = net.weights.chunks_exact(4 * width).zip(net.biases.chunks_exact(4 * width));
        for ((weights, biases), layer) in layers.zip(units.chunks_exact_mut(width)) {
            advance(weights, biases, layer, &mut signal);
        }
        for ((v, scale), offset) in signal.iter_mut().zip(output_scales).zip(offsets) {
            *v = *v * scale + offset;
        }
        let log_normaliser = (2.0 + signal.iter().map(|y| y.exp()).sum::<f64>()).ln();
        total += next.iter().zip(&signal).map(|(bit, y)| bit * (y - log_normaliser)).sum::<f64>();
    }
    -total / (bits.len() - width) as f64
}

#[differentiable]
fn advance(weights: &[f64], biases: &[f64], layer: &mut [Unit], signal: &mut [f64]) {
    let width = signal.len();
    for (j, (unit, v)) in layer.iter_mut().zip(signal.iter_mut()).enumerate() {
        let gate = |k: usize, input: f64| input * weights[k * width + j] + biases[k * width + j];
        let candidate = gate(3, unit.hidden).tanh();
        let forget = sigmoid(gate(0, *v));
        let input = sigmoid(gate(1, unit.hidden));
        unit.cell = unit.cell * forget + input * candidate;
        unit.hidden = sigmoid(gate(2, *v)) * unit.cell.tanh();
        *v = unit.hidden;
    }
}

#[differentiable]
fn log_sum_exp(v: &[f64]) -> f64 {
    let largest = v.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    largest + v.iter().map(|a| (a - largest).exp()).sum::<f64>().ln()
}
