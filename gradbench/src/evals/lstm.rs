//! The loss of a stack of LSTM layers, with diagonal weights, that predicts a sequence of bits.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::{Fields, ensure};

#[derive(Differentiable)]
struct Network {
    layers: Vec<Layer>,
    input_scale: Vec<f64>,
    output_scale: Vec<f64>,
    output_bias: Vec<f64>,
}

/// Each field has four blocks: for the forget, input and output gates, and for the change.
#[derive(Differentiable)]
struct Layer {
    weights: Vec<f64>,
    biases: Vec<f64>,
}

#[derive(Clone, Differentiable)]
struct State {
    hidden: Vec<f64>,
    cell: Vec<f64>,
}

#[differentiable]
fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

#[differentiable]
impl Layer {
    /// Advances the state, and replaces the signal with the layer's output.
    fn step(&self, state: &mut State, signal: &mut [f64]) {
        let (w, bias, b) = (&self.weights, &self.biases, signal.len());
        for j in 0..b {
            let (v, h) = (signal[j], state.hidden[j]);
            let forget = sigmoid(v * w[j] + bias[j]);
            let admit = sigmoid(h * w[b + j] + bias[b + j]);
            let emit = sigmoid(v * w[2 * b + j] + bias[2 * b + j]);
            let change = (h * w[3 * b + j] + bias[3 * b + j]).tanh();
            state.cell[j] = state.cell[j] * forget + admit * change;
            state.hidden[j] = emit * state.cell[j].tanh();
            signal[j] = state.hidden[j];
        }
    }
}

#[differentiable(compiled)]
fn loss(network: &Network, start: &[State], sequence: &[Vec<f64>]) -> f64 {
    let b = network.input_scale.len();
    let mut states = start.to_vec();
    let mut signal = vec![0.0; b];
    let mut total = 0.0;
    for pair in sequence.windows(2) {
        for j in 0..b {
            signal[j] = pair[0][j] * network.input_scale[j];
        }
        for (layer, state) in network.layers.iter().zip(&mut states) {
            layer.step(state, &mut signal);
        }
        for (j, y) in signal.iter_mut().enumerate() {
            *y = *y * network.output_scale[j] + network.output_bias[j];
        }
        let normaliser = (2.0 + signal.iter().map(|y| y.exp()).sum::<f64>()).ln();
        total += pair[1].iter().zip(&signal).map(|(bit, y)| bit * (y - normaliser)).sum::<f64>();
    }
    -total / ((sequence.len() - 1) * b) as f64
}

pub const FUNCTIONS: Module = &[("objective", objective), ("jacobian", gradient)];

fn read(input: Fields) -> Result<(Network, Vec<State>, Vec<Vec<f64>>)> {
    let (rows, b) = (input.length("main_params", 0)?, input.width("extra_params")?);
    ensure!(rows.is_multiple_of(2), "`main_params` has length {rows}, expected an even one");
    let layer = |rows: &[Vec<f64>]| Layer { weights: rows[0].clone(), biases: rows[1].clone() };
    let state = |rows: &[Vec<f64>]| State { hidden: rows[0].clone(), cell: rows[1].clone() };
    let extra = input.matrix("extra_params", 3, b)?;
    let network = Network {
        layers: input.matrix("main_params", rows, 4 * b)?.chunks(2).map(layer).collect(),
        input_scale: extra[0].clone(),
        output_scale: extra[1].clone(),
        output_bias: extra[2].clone(),
    };
    let start = input.matrix("state", rows, b)?.chunks(2).map(state).collect();
    Ok((network, start, input.matrix("sequence", input.length("sequence", 2)?, b)?))
}

fn objective(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (network, start, sequence) = read(input)?;
    Ok(json!(timed!(clock, loss(black_box(&network), &start, &sequence))))
}

fn gradient(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (network, start, sequence) = read(input)?;
    let mut f = diff!(|network: &Network| loss(network, &start, &sequence)).prepare(&network)?;
    let (_, gradient) = timed!(clock, f.value_and_gradient(black_box(&network))?);
    // The order of `Network`'s fields is that of the output.
    Ok(json!(ad::tangent::to_flat(gradient)))
}
