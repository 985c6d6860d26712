//! Inputs and comparisons.

use ad_gpu_ext::{ErrorKind, Gpu, GpuArray};

pub const TOLERANCE: f64 = 1e-3;

/// Numbers that are spread evenly over a range, in no order, and exact as `f32`.
pub fn spread(len: usize, [low, high]: [f64; 2], seed: usize) -> Vec<f64> {
    let share = |i: usize| ((i + 1) as f64 * 0.618_033_988_749 + seed as f64 * 0.271).fract();
    (0..len).map(|i| f64::from((low + (high - low) * share(i)) as f32)).collect()
}

pub fn upload(gpu: &Gpu, numbers: &[f64], shape: &[usize]) -> GpuArray {
    gpu.upload(&numbers.iter().map(|&number| number as f32).collect::<Vec<_>>(), shape)
}

pub fn array(gpu: &Gpu, shape: &[usize], range: [f64; 2], seed: usize) -> GpuArray {
    upload(gpu, &spread(shape.iter().product(), range, seed), shape)
}

#[track_caller]
pub fn numbers(array: &GpuArray) -> Vec<f64> {
    array.download().unwrap().into_iter().map(f64::from).collect()
}

/// The tolerance is relative, with a floor for numbers near zero.
#[track_caller]
pub fn assert_within(what: &str, found: &[f64], expected: &[f64], floor: f64) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (i, (&a, &b)) in found.iter().zip(expected).enumerate() {
        let is_near = b.is_finite() && (a - b).abs() <= TOLERANCE * b.abs() + floor;
        assert!(is_near || a == b || a.is_nan() && b.is_nan(), "{what}, at {i}: {a} for {b}");
    }
}

#[track_caller]
pub fn assert_close(what: &str, found: &[f64], expected: &[f64]) {
    assert_within(what, found, expected, 2e-5);
}

#[track_caller]
pub fn assert_fails(array: &GpuArray, kind: ErrorKind, words: &str) {
    let error = array.download().expect_err(words);
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
