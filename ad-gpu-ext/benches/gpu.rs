//! Times the crate on whatever adapter there is. Each figure is the least of several runs.

use std::time::{Duration, Instant};

use ad::prelude::*;
use ad_gpu_ext::{Gpu, GpuArray, IntoBranch, Method, Tree, View, kernel, method};

/// The least time of each task, in milliseconds. They take turns, so other work slows all alike.
fn least<const N: usize>(gpu: &Gpu, batch: u32, mut tasks: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (start, mut best, mut rounds) = (Instant::now(), [f64::INFINITY; N], 0);
    while rounds < 3 || start.elapsed() < Duration::from_secs(4) {
        for (task, best) in tasks.iter_mut().zip(&mut best) {
            let start = Instant::now();
            (0..batch).for_each(|_| task());
            gpu.finish().unwrap();
            *best = best.min(start.elapsed().as_secs_f64() * 1e3 / f64::from(batch));
        }
        rounds += 1;
    }
    best
}

fn array(gpu: &Gpu, shape: &[usize]) -> GpuArray {
    let number = |i: usize| (i as f64 * 0.618_033_988_749).fract() as f32 * 2.0 - 1.0;
    gpu.upload(&(0..shape.iter().product()).map(number).collect::<Vec<_>>(), shape)
}

#[kernel]
fn rectify(a: f32) -> f32 {
    if a >= 0.0 { a } else { 0.0 }
}

#[differentiable]
fn simple_mlp(w2: &GpuArray, w1: &GpuArray, y: &GpuArray, x: &GpuArray) -> GpuArray {
    let miss = y - w2.matmul(&w1.matmul(x).apply(&method!(rectify)));
    miss.powi(2).sum()
}

/// Mooncake.jl's benchmark, with each length multiplied by `scale`.
fn mlp(gpu: &Gpu, scale: usize) {
    let shapes = [[128, 256], [256, 128], [128, 70], [128, 70]];
    let p = shapes.map(|shape| array(gpu, &shape.map(|len| len * scale)));
    let f = diff!(|p: &[GpuArray; 4]| simple_mlp(&p[0], &p[1], &p[2], &p[3]));
    let (mut prepared, one) = (f.prepare(&p).unwrap(), gpu.full(1.0, &[]));
    let mut plain = || _ = simple_mlp(&p[0], &p[1], &p[2], &p[3]);
    let mut gradient = || _ = prepared.value_and_vjp(&p, &one).unwrap();
    let [plain, gradient] = least(gpu, 1, [&mut plain, &mut gradient]);
    let ratio = gradient / plain;
    println!(
        "simple_mlp x{scale}: plain {plain:.2} ms, gradient {gradient:.2} ms, ratio {ratio:.2}"
    );
}

#[kernel]
fn chain(x: f32) -> f32 {
    x.exp().cos().sin()
}

fn fusion(gpu: &Gpu, len: usize, batch: u32) {
    let (x, chain) = (array(gpu, &[len]), method!(chain));
    let [fused, separate, copy] = least(
        gpu,
        batch,
        [&mut || _ = x.apply(&chain), &mut || _ = x.exp().cos().sin(), &mut || _ = x.duplicate()],
    );
    let (gain, share) = (separate / fused, 100.0 * copy / fused);
    println!(
        "sin(cos(exp)) of {len}: fused {fused:.3} ms, separate {separate:.3} ms, ratio {gain:.2}"
    );
    println!("    a copy takes {copy:.3} ms, so the fused map has {share:.0}% of its bandwidth");
}

/// Declares 200 kernels, no two of which are the same code.
macro_rules! variations {
    ($($row:literal)*; $columns:tt) => {
        vec![$(variations!(@row $row $columns)),*].into_iter().flatten()
    };
    (@row $row:literal [$($column:literal)*]) => {
        [$({
            #[kernel(scale = 0.5)]
            fn variation(p: (f32, f32), scale: f32) -> (f32, f32) {
                (scale * (p.1 + $row).sin(), scale * p.0 * p.1 + $column)
            }
            method!(variation)
        }),*]
    };
}

fn large_tree(gpu: &Gpu) {
    // One is enough to lint, and all of them are slow to check.
    #[cfg(clippy)]
    let methods = variations!(0.1; [0.01]);
    #[cfg(not(clippy))]
    let methods = variations!(
        0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1.0 1.1 1.2 1.3 1.4 1.5 1.6 1.7 1.8 1.9 2.0;
        [0.01 0.02 0.03 0.04 0.05 0.06 0.07 0.08 0.09 0.11]
    );
    let (start, mut view) = (Instant::now(), View::new(64, 64, -1.0..1.0, -1.0..1.0));
    view.particles = 256;
    let tree = Tree::new(methods.map(|own: Method| own.chance(0.005)).collect::<Vec<_>>()).unwrap();
    let parameters = tree.parameters(gpu);
    parameters.render(&tree, &view).download().unwrap();
    println!("a tree of 200 kernels: the first frame after {:.1?}", start.elapsed());
}

fn main() {
    let gpu = Gpu::new().unwrap_or_else(|error| panic!("{error}"));
    println!("on {}", gpu.adapter());
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    if !has("tree") {
        mlp(&gpu, 1);
        fusion(&gpu, 100, 100);
        fusion(&gpu, 1 << 22, 1);
    }
    large_tree(&gpu);
    // These sizes are for a real GPU.
    if has("large") {
        mlp(&gpu, 16);
        fusion(&gpu, 30_000_000, 10);
    }
}
