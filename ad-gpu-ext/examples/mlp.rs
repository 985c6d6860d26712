//! Trains a small network to tell three spirals apart. Its weights never leave the device.

use std::error::Error;
use std::f32::consts::TAU;

use ad::prelude::*;
use ad::tangent::{add_scaled, scale, step};
use ad_gpu_ext::{Gpu, GpuArray, kernel, method};

const POINTS: usize = 300;
const STEPS: usize = 200;

#[derive(Differentiable)]
struct Layer {
    weights: GpuArray,
    bias: GpuArray,
}

#[derive(Differentiable)]
struct Network {
    hidden: Vec<Layer>,
    output: Layer,
}

#[kernel(leak = 0.01)]
fn activation(x: f32, bias: f32, leak: f32) -> f32 {
    if x + bias > 0.0 { x + bias } else { leak * (x + bias) }
}

#[differentiable]
impl Network {
    fn log_probabilities(&self, points: &GpuArray) -> GpuArray {
        let (mut x, activation) = (points.clone(), method!(activation, leak = 0.05));
        for layer in &self.hidden {
            x = x.matmul(&layer.weights).apply2(&layer.bias, &activation);
        }
        (x.matmul(&self.output.weights) + &self.output.bias).log_softmax(1)
    }
}

fn layer(gpu: &Gpu, inputs: usize, outputs: usize, state: &mut u32) -> Layer {
    let weight = |_| {
        *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (*state as f32 / 2_f32.powi(31) - 1.0) * (6.0 / inputs as f32).sqrt()
    };
    let weights: Vec<_> = (0..inputs * outputs).map(weight).collect();
    Layer { weights: gpu.upload(&weights, &[inputs, outputs]), bias: gpu.full(0.0, &[outputs]) }
}

/// The points, and a row for each that has 1 at its spiral.
fn spirals(gpu: &Gpu) -> (GpuArray, GpuArray) {
    let point = |i: usize| {
        let radius = 0.1 + i as f32 / POINTS as f32;
        let (sin, cos) = (TAU * ((i % 3) as f32 / 3.0 + 0.75 * radius)).sin_cos();
        [radius * cos, radius * sin]
    };
    let points: Vec<_> = (0..POINTS).flat_map(point).collect();
    let labels: Vec<_> = (0..3 * POINTS).map(|at| f32::from(at / 3 % 3 == at % 3)).collect();
    (gpu.upload(&points, &[POINTS, 2]), gpu.upload(&labels, &[POINTS, 3]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (gpu, mut random) = (Gpu::new()?, 1);
    println!("on {}", gpu.adapter());
    let (points, labels) = spirals(&gpu);
    let hidden = vec![layer(&gpu, 2, 32, &mut random), layer(&gpu, 32, 32, &mut random)];
    let mut network = Network { hidden, output: layer(&gpu, 32, 3, &mut random) };

    // The loss stays an array, so a step reads nothing back.
    let loss =
        diff!(|own: &Network| -(own.log_probabilities(&points) * &labels).sum_axis(1).mean());
    let (mut prepared, one) = (loss.prepare(&network)?, gpu.full(1.0, &[]));
    let mut velocity = network.zero_tangent();
    for done in 1..=STEPS {
        let (value, gradient) = prepared.value_and_vjp(&network, &one)?;
        scale(&mut velocity, 0.9);
        add_scaled(&mut velocity, gradient, 1.0)?;
        step(&mut network, &velocity, -0.1)?;
        if done % 10 == 0 {
            let bar = "#".repeat(40 * done / STEPS);
            eprint!("\r[{bar:.<40}] {done:>3}/{STEPS}, loss {:.4}", value.item()?);
        }
    }
    eprintln!();

    let scores = network.log_probabilities(&points);
    let accuracy = (&scores * &labels).sum_axis(1).equal(&scores.max_axis(1)).mean().item()?;
    println!("{:.1}% of the points are right\n{:?}", 100.0 * accuracy, gpu.counters());
    if accuracy > 0.95 { Ok(()) } else { Err("the network has not learnt".into()) }
}
