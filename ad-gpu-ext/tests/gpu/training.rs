//! Derived structs, and what a step costs.

use ad::prelude::*;
use ad::tangent::{step, to_flat};
use ad::testing::check_gradient_within;
use ad_gpu_ext::{Gpu, GpuArray};

use crate::support::*;
use crate::{Test, tests};

pub fn all() -> Vec<Test> {
    tests![
        a_mixed_struct_has_its_tangent,
        the_tape_calls_compiled_code,
        constants_from_the_host_read_nothing_back,
        a_second_step_creates_and_reads_nothing
    ]
}

#[derive(Clone, Differentiable)]
struct Mixed {
    layers: Vec<GpuArray>,
    scales: Vec<f64>,
    offset: f32,
    name: String,
}

#[differentiable]
fn mixed_loss(model: &Mixed) -> f64 {
    let mut loss = 0.0;
    for (layer, scale) in model.layers.iter().zip(&model.scales) {
        let shifted = layer + model.offset;
        loss += scale * f64::from((&shifted * &shifted).sum().item().unwrap());
    }
    loss
}

fn a_mixed_struct_has_its_tangent(gpu: &Gpu) {
    let layers = vec![gpu.upload(&[1.0, 2.0], &[2]), gpu.upload(&[-3.0], &[1, 1])];
    let mut model = Mixed { layers, scales: vec![0.5, 2.0], offset: 1.0, name: "mixed".into() };
    let (f, expected) = (diff!(mixed_loss), [2.0, 3.0, -8.0, 13.0, 4.0, -3.0]);
    assert!(f.explain().is_compiled(), "{}", f.explain());
    let (value, gradient) = f.value_and_gradient(&model).unwrap();
    assert_eq!((value, to_flat(&gradient)), (14.5, expected.to_vec()));
    assert_eq!((gradient.layers[1].shape(), gradient.offset), (&[1, 1][..], -3.0));
    assert_eq!(f.value_and_gradient_taped(&model).unwrap().1, gradient);
    assert_eq!(f.value_and_pullback(&model).unwrap().1.pull(&1.0), Ok(&gradient));
    assert_eq!(f.value_and_jvp(&model, &gradient).unwrap().1, dot(&expected, &expected));
    assert_eq!(f.value_and_jvp(&model, &expected[..]).unwrap().1, dot(&expected, &expected));
    check_gradient_within(&f, &model, TOLERANCE).unwrap();

    step(&mut model, &gradient, -0.5).unwrap();
    assert_eq!(ad::tangent::floats(&model), Ok(vec![0.0, 0.5, 1.0, -6.0, 0.0, 2.5]));
}

#[differentiable(compiled)]
fn multiply_often(x: &mut GpuArray, factor: &GpuArray) -> f32 {
    for _ in 0..40 {
        *x = &*x * factor;
    }
    // The slope here is infinite, and the zero must win.
    0.0 * (factor.sum().item().unwrap() - 2.0).sqrt()
}

#[differentiable(general)]
fn on_the_tape(x: &GpuArray) -> f32 {
    let mut power = x.clone();
    let nothing = multiply_often(&mut power, x);
    (power + x).sum().item().unwrap() + nothing
}

fn the_tape_calls_compiled_code(gpu: &Gpu) {
    let f = diff!(on_the_tape);
    assert!(f.explain().to_string().contains("one step of its caller's tape"), "{}", f.explain());
    let (value, gradient) = f.value_and_gradient(gpu.upload(&[1.0, 1.0], &[2])).unwrap();
    assert_eq!((value, numbers(&gradient)), (4.0, vec![42.0; 2]));
}

#[derive(Differentiable)]
struct Network {
    hidden: GpuArray,
    bias: GpuArray,
    output: GpuArray,
}

#[differentiable(compiled)]
fn network_loss(network: &Network, x: &GpuArray, labels: &GpuArray) -> GpuArray {
    let hidden = (x.matmul(&network.hidden) + &network.bias).tanh();
    -(hidden.matmul(&network.output).log_softmax(1) * labels).mean()
}

fn a_second_step_creates_and_reads_nothing(_: &Gpu) {
    for is_taped in [false, true] {
        let gpu = &Gpu::new().unwrap();
        let [hidden, bias, output, x] =
            [&[3, 5][..], &[5], &[5, 2], &[11, 3]].map(|shape| array(gpu, shape, [-1.0, 1.0], 0));
        let (mut network, labels) =
            (Network { hidden, bias, output }, gpu.upload(&[0.0, 1.0], &[2]));
        let (f, one) = (diff!(|own: &Network| network_loss(own, &x, &labels)), gpu.full(1.0, &[]));
        let mut prepared = f.prepare(&network).unwrap();
        if is_taped {
            prepared = prepared.taped();
        }
        let before = f.value(&network).unwrap().item().unwrap();
        let start = gpu.counters();
        let mut train = || {
            let gradient = prepared.value_and_vjp(&network, &one).unwrap().1;
            step(&mut network, gradient, -0.5).unwrap();
            gpu.counters()
        };
        let first = train();
        assert_eq!(first.submissions, start.submissions);
        for later in [train(), train(), train()] {
            assert_eq!((later.pipelines, later.buffers), (first.pipelines, first.buffers));
        }
        let direction = f.value_and_vjp(&network, &one).unwrap().1;
        let slope = f.value_and_jvp(&network, &direction).unwrap().1;
        assert_eq!(gpu.counters().read_backs, start.read_backs);

        assert_close("slope", &numbers(&slope), &[ad::tangent::norm(&direction).powi(2)]);
        assert!(f.value(&network).unwrap().item().unwrap() < 0.7 * before);
    }
}

#[differentiable(compiled)]
fn with_constants(gpu: &Gpu, x: &GpuArray, rate: f32, data: &[f32]) -> GpuArray {
    let mut y = 2.0 * (x * rate) + gpu.full(rate, &[]) - rate * x + x.clone() * rate;
    y *= 0.5;
    (y * gpu.upload(data, &[2])).sum()
}

fn constants_from_the_host_read_nothing_back(_: &Gpu) {
    let (gpu, rate, data) = (&Gpu::new().unwrap(), 3.0, [1.0, 2.0]);
    let (x, one) = (gpu.upload(&[5.0, 7.0], &[2]), gpu.full(1.0, &[]));
    let f = diff!(|x: &GpuArray| with_constants(gpu, x, rate, &data));
    let compiled = f.value_and_vjp(&x, &one).unwrap().1;
    assert_eq!(gpu.counters().read_backs, 0, "compiled");
    let taped = f.value_and_vjp_taped(&x, &one).unwrap().1;
    assert_eq!(gpu.counters().read_backs, 0, "taped");
    assert_eq!([numbers(&compiled), numbers(&taped)], [[3.0, 6.0]; 2]);
}
