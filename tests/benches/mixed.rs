//! Prints what a gradient costs when the general tier calls compiled kernels, with and without
//! steps, as multiples of the plain function's time.

use std::collections::BTreeMap;
use std::hint::black_box;

use ad::prelude::*;
use ad_host_tests::timing::least_microseconds;
use ad_host_tests::workloads::inputs::{signed, unit};
use ad_host_tests::workloads::numerics::{heat, nbody};
use ad_host_tests::workloads::reductions::rosenbrock;

/// Passes a value through a map, which keeps its caller in the general tier.
#[differentiable]
fn through_a_map(value: f64) -> f64 {
    let mut map = BTreeMap::new();
    map.insert(0, value);
    map[&0]
}

#[differentiable]
fn diffuse(u: &[f64], next: &mut [f64]) {
    for i in 1..u.len() - 1 {
        next[i] = u[i] + 0.25 * (u[i - 1] - 2.0 * u[i] + u[i + 1]) + 0.01 * u[i] * u[i];
    }
}

/// Each call of the kernel is a step, with all of both vectors.
#[differentiable(general)]
fn many_steps(initial: &[f64]) -> f64 {
    let (mut u, mut v) = (initial.to_vec(), initial.to_vec());
    for _ in 0..50 {
        diffuse(&u, &mut v);
        diffuse(&v, &mut u);
    }
    u[u.len() / 2]
}

#[differentiable]
fn window(x: &[f64], start: usize) -> f64 {
    (start..start + 3).map(|i| x[i] * x[i]).sum()
}

/// The kernel reads too little to be worth a step.
#[differentiable(general)]
fn short_loops(x: &[f64]) -> f64 {
    (0..x.len() - 2).map(|start| window(x, start)).sum()
}

fn row(name: &str, x: &[f64], f: &ad::Function<[f64], f64, impl ad::Program<[f64], f64>>) {
    let f = black_box(f);
    let (mut mixed, mut taped) = (f.prepare(x).unwrap(), f.prepare(x).unwrap().taped());
    let [plain, mixed, taped] = least_microseconds([
        &mut || _ = black_box(f.value(black_box(x)).unwrap()),
        &mut || _ = black_box(mixed.value_and_gradient(black_box(x)).unwrap()),
        &mut || _ = black_box(taped.value_and_gradient(black_box(x)).unwrap()),
    ]);
    println!("{name:<24} {plain:>8.2} {:>12.1} {:>9.1}", mixed / plain, taped / plain);
}

fn main() {
    println!("below the general tier   plain µs   with steps   without");
    let (x, masses) = (unit(3, 1000), unit(5, 100));
    row("rosenbrock", &x, &diff!(|x: &[f64]| through_a_map(rosenbrock(x))));
    row("nbody", &signed(4, 300, 1.0), &diff!(|x: &[f64]| through_a_map(nbody(x, &masses))));
    row("heat", &x, &diff!(|x: &[f64]| through_a_map(heat(x, 50))));
    row("100 calls of a stencil", &x, &diff!(many_steps));
    row("998 calls on 3 entries", &x, &diff!(short_loops));
}
