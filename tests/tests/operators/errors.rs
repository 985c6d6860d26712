//! One mistake gives one error, from every entry point.

use ad::Error;
use ad::prelude::*;

use crate::message;

#[derive(Clone, Differentiable)]
struct Layer {
    bias: Vec<f64>,
}

#[derive(Clone, Differentiable)]
struct Network {
    layers: Vec<Layer>,
}

fn network(last: usize) -> Network {
    Network { layers: [2, last].map(|len| Layer { bias: vec![1.0; len] }).to_vec() }
}

#[test]
fn another_shape_names_the_path_and_both_sizes() {
    let f = diff!(|net: &Network| net.layers[1].bias[0] * net.layers[0].bias[0]);
    let g = diff!(|net: &Network| net.layers[1].bias.clone());
    let (good, bad) = (network(4), network(3));
    let (mut scalar, mut vector) = (f.prepare(&good).unwrap(), g.prepare(&good).unwrap());
    let (mut tangent, direction, mut flat) = (bad.zero_tangent(), bad.zero_tangent(), [0.0; 25]);
    let messages = [
        message(scalar.value(&bad)),
        message(scalar.value_and_gradient(&bad)),
        message(scalar.value_and_gradient_into(&bad, &mut tangent)),
        message(scalar.value_and_jvp(&bad, &direction)),
        message(scalar.value_and_jvps(&bad, &[])),
        message(scalar.value_and_vjp(&bad, &1.0)),
        message(scalar.value_and_pullback(&bad)),
        message(scalar.value_gradient_and_hvp(&bad, &direction)),
        message(scalar.value_gradient_and_hessian(&bad)),
        message(scalar.value_gradient_and_hessian_into(&bad, &mut tangent, &mut flat)),
        message(vector.value_and_jacobian(&bad)),
        message(vector.value_and_jacobian_into(&bad, &mut flat)),
        message(f.prepare_sparse_hessian(&good).unwrap().value_gradient_and_hessian(&bad)),
        message(g.prepare_sparse_jacobian(&good).unwrap().value_and_jacobian(&bad)),
    ];
    assert_eq!(messages, ["layers[1].bias: 3, prepared with 4"; 14]);
    assert_eq!(scalar.value(&good), Ok(1.0));

    let messages = [
        message(f.value_and_jvp(&good, &direction)),
        message(f.value_gradient_and_hvp(&good, &direction)),
        message(scalar.value_and_jvp(&good, &direction)),
    ];
    assert_eq!(messages, ["layers[1].bias: 4, but the direction has 3"; 3]);
}

#[test]
fn a_buffer_that_does_not_fit_is_left_alone() {
    let f = diff!(|net: &Network| net.layers[1].bias[0]);
    let (mut tangent, mut flat) = (network(3).zero_tangent(), [7.0; 5]);
    tangent.layers[0].bias[0] = 7.0;
    let typed = message(f.value_and_gradient_into(network(4), &mut tangent));
    assert_eq!(typed, "layers[1].bias: 4, but the buffer has 3");
    let sliced = message(f.value_and_gradient_into(network(4), &mut flat[..]));
    assert_eq!(sliced, "the derivative has 6 numbers, but the buffer has 5");
    let matrix = message(diff!(|x: [f64; 2]| x).value_and_jacobian_into([0.0; 2], &mut flat));
    assert_eq!(matrix, "the derivative has 4 numbers, but the buffer has 5");
    assert_eq!((tangent.layers[0].bias[0], flat), (7.0, [7.0; 5]));
}

#[test]
fn a_part_of_a_slice_has_a_plain_gradient() {
    let (f, x) = (diff!(|x: &[f64]| x[0] * x[1]), [1.0, 2.0, 3.0, 4.0]);
    let gradient: Vec<f64> = f.value_and_gradient(&x[1..3]).unwrap().1;
    assert_eq!(gradient, [3.0, 2.0]);
}

#[test]
fn a_dense_matrix_that_is_too_large_is_an_error() {
    // 128 TiB is more than a process can address.
    let x = vec![1.0; 1 << 22];
    let hessian = message(diff!(|x: &[f64]| x[0]).value_gradient_and_hessian(&x));
    let jacobian = message(diff!(|x: &[f64]| x[1..].to_vec()).value_and_jacobian(&x));
    assert!(hessian.ends_with("a dense matrix of 4194304 rows and 4194304 columns"), "{hessian}");
    assert!(jacobian.ends_with("a dense matrix of 4194303 rows and 4194304 columns"), "{jacobian}");
}

#[differentiable]
fn orbit(x: &[f64]) -> f64 {
    let mut y = x[1];
    for _ in 0..x[0] as usize {
        y = (y * x[1]).sin() + x[2];
    }
    y
}

#[test]
fn a_tape_past_its_limit_is_an_error() {
    let (f, short, long) = (diff!(orbit).with_tape_limit(4096), [3.0, 0.5, 0.1], [1e4, 0.5, 0.1]);
    let (mut compiled, mut taped) = (f.prepare(short).unwrap(), f.prepare(short).unwrap().taped());
    let errors = [
        compiled.value_and_gradient(long).err(),
        taped.value_and_gradient(long).err(),
        f.value_and_pullback(long).err(),
        f.value_gradient_and_hessian(long).err(),
        f.prepare_sparse_hessian(long).err(),
    ];
    assert_eq!(errors, [const { Some(Error::TapeLimit(4096)) }; 5]);
    let expected = diff!(orbit).value_and_jvp(short, &vec![0.0, 0.0, 1.0]).unwrap().1;
    for prepared in [&mut compiled, &mut taped] {
        crate::assert_close(
            &prepared.value_and_gradient(short).unwrap().1[2..],
            &[expected],
            1e-14,
        );
    }
}
