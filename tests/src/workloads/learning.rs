//! Losses of learnt models: a perceptron, a Gaussian mixture and a recurrent network.
//!
//! Matrices are stored row by row.

use ad::prelude::*;

/// A perceptron with one hidden layer.
#[derive(Clone, Debug, Differentiable)]
pub struct Mlp {
    /// The hidden layer's weights, hidden × inputs.
    pub w1: Vec<f64>,
    /// The hidden layer's biases.
    pub b1: Vec<f64>,
    /// The output layer's weights, classes × hidden.
    pub w2: Vec<f64>,
    /// The output layer's biases.
    pub b2: Vec<f64>,
}

/// The cross-entropy of one sample whose class is `label`.
#[differentiable]
pub fn mlp(net: &Mlp, sample: &[f64], label: usize) -> f64 {
    let mut hidden = affine(&net.w1, sample, &net.b1);
    for i in 0..hidden.len() {
        hidden[i] = hidden[i].tanh();
    }
    let scores = affine(&net.w2, &hidden, &net.b2);
    log_sum_exp(&scores) - scores[label]
}

#[differentiable]
fn affine(weights: &[f64], x: &[f64], biases: &[f64]) -> Vec<f64> {
    let n = x.len();
    let mut y = vec![0.0; biases.len()];
    for i in 0..biases.len() {
        let row = &weights[i * n..(i + 1) * n];
        let mut total = biases[i];
        for j in 0..n {
            total += row[j] * x[j];
        }
        y[i] = total;
    }
    y
}

/// A mixture of K Gaussians in d dimensions. Each has the precision QᵀQ, with Q lower triangular.
#[derive(Clone, Debug, Differentiable)]
pub struct Gmm {
    /// The logarithms of the K weights, before they are normalised.
    pub log_weights: Vec<f64>,
    /// The means, K × d.
    pub means: Vec<f64>,
    /// The logarithms of each Q's diagonal, K × d.
    pub log_diagonals: Vec<f64>,
    /// What lies below each Q's diagonal, packed column by column, K × d(d − 1)/2.
    pub lower: Vec<f64>,
}

/// The log-posterior, up to a constant, given `points` with d entries each.
#[differentiable]
pub fn gmm(mixture: &Gmm, points: &[f64]) -> f64 {
    let components = mixture.log_weights.len();
    let d = mixture.means.len() / components;
    let packed = d * (d - 1) / 2;
    let n = points.len() / d;
    let (diagonals, log_peaks, penalty) = shared_terms(mixture, components, d);

    let mut centred = vec![0.0; d];
    let mut whitened = vec![0.0; d];
    let mut log_densities = vec![0.0; components];
    let mut total = 0.0;
    for i in 0..n {
        for k in 0..components {
            for j in 0..d {
                centred[j] = points[i * d + j] - mixture.means[k * d + j];
                whitened[j] = diagonals[k * d + j] * centred[j];
            }
            for b in 0..d {
                let start = k * packed + b * (2 * d - b - 1) / 2;
                let column = &mixture.lower[start..start + d - b - 1];
                let below = &mut whitened[b + 1..d];
                let along = centred[b];
                for a in 0..column.len() {
                    below[a] += column[a] * along;
                }
            }
            let mut square = 0.0;
            for j in 0..d {
                square += whitened[j] * whitened[j];
            }
            log_densities[k] = log_peaks[k] - 0.5 * square;
        }
        total += log_sum_exp(&log_densities);
    }
    total - n as f64 * log_sum_exp(&mixture.log_weights) - 0.5 * penalty
}

/// As [`gmm`], with `lower` packed row by row and a dot product for each row.
#[differentiable]
pub fn gmm_rows(mixture: &Gmm, points: &[f64]) -> f64 {
    let components = mixture.log_weights.len();
    let d = mixture.means.len() / components;
    let packed = d * (d - 1) / 2;
    let n = points.len() / d;
    let (diagonals, log_peaks, penalty) = shared_terms(mixture, components, d);

    let mut centred = vec![0.0; d];
    let mut log_densities = vec![0.0; components];
    let mut total = 0.0;
    for i in 0..n {
        for k in 0..components {
            for j in 0..d {
                centred[j] = points[i * d + j] - mixture.means[k * d + j];
            }
            let mut square = 0.0;
            for a in 0..d {
                let start = k * packed + (a * a - a) / 2;
                let row = &mixture.lower[start..start + a];
                let mut entry = diagonals[k * d + a] * centred[a];
                for b in 0..a {
                    entry += row[b] * centred[b];
                }
                square += entry * entry;
            }
            log_densities[k] = log_peaks[k] - 0.5 * square;
        }
        total += log_sum_exp(&log_densities);
    }
    total - n as f64 * log_sum_exp(&mixture.log_weights) - 0.5 * penalty
}

/// What does not depend on the points: the diagonals, each component's log-peak, and the penalty.
#[differentiable]
fn shared_terms(mixture: &Gmm, components: usize, d: usize) -> (Vec<f64>, Vec<f64>, f64) {
    let mut diagonals = vec![0.0; components * d];
    let mut log_peaks = mixture.log_weights.clone();
    let mut penalty = 0.0;
    for k in 0..components {
        for j in 0..d {
            let log_entry = mixture.log_diagonals[k * d + j];
            let entry = log_entry.exp();
            diagonals[k * d + j] = entry;
            log_peaks[k] += log_entry;
            penalty += entry * entry;
        }
    }
    for j in 0..mixture.lower.len() {
        penalty += mixture.lower[j] * mixture.lower[j];
    }
    (diagonals, log_peaks, penalty)
}

/// A stack of LSTM layers of width B, with diagonal weights.
#[derive(Clone, Debug, Differentiable)]
pub struct Lstm {
    /// Layers × 4 × B: the forget, input and output gates, then the candidate.
    pub weights: Vec<f64>,
    /// Laid out as the weights are.
    pub biases: Vec<f64>,
    /// 3 × B: the input's scale, then the output's scale and offset.
    pub ends: Vec<f64>,
}

/// The mean loss of predicting each row of B `bits` from the rows before it.
#[differentiable]
pub fn lstm(net: &Lstm, bits: &[f64]) -> f64 {
    let width = net.ends.len() / 3;
    let layers = net.weights.len() / (4 * width);
    let steps = bits.len() / width - 1;

    let mut hidden = vec![0.0; layers * width];
    let mut cells = vec![0.0; layers * width];
    let mut signal = vec![0.0; width];
    let mut total = 0.0;
    for t in 0..steps {
        for j in 0..width {
            signal[j] = bits[t * width + j] * net.ends[j];
        }
        for layer in 0..layers {
            let w = &net.weights[4 * layer * width..4 * (layer + 1) * width];
            let b = &net.biases[4 * layer * width..4 * (layer + 1) * width];
            for j in 0..width {
                let at = layer * width + j;
                // In this order the plain function is as fast as the C++; with both `tanh` calls
                // last it takes 1.4 times as long.
                let candidate = (hidden[at] * w[3 * width + j] + b[3 * width + j]).tanh();
                let forget = sigmoid(signal[j] * w[j] + b[j]);
                let input = sigmoid(hidden[at] * w[width + j] + b[width + j]);
                cells[at] = cells[at] * forget + input * candidate;
                let output = sigmoid(signal[j] * w[2 * width + j] + b[2 * width + j]);
                hidden[at] = output * cells[at].tanh();
                signal[j] = hidden[at];
            }
        }
        let mut normaliser: f64 = 2.0;
        for j in 0..width {
            signal[j] = signal[j] * net.ends[width + j] + net.ends[2 * width + j];
            normaliser += signal[j].exp();
        }
        let log_normaliser = normaliser.ln();
        for j in 0..width {
            total += bits[(t + 1) * width + j] * (signal[j] - log_normaliser);
        }
    }
    -total / (steps * width) as f64
}

#[differentiable]
pub(super) fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

#[differentiable]
fn log_sum_exp(v: &[f64]) -> f64 {
    let mut largest = v[0];
    for i in 1..v.len() {
        largest = largest.max(v[i]);
    }
    let mut total: f64 = 0.0;
    for i in 0..v.len() {
        total += (v[i] - largest).exp();
    }
    largest + total.ln()
}
