use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use ad::prelude::*;

#[differentiable]
fn counted(x: f64) -> f64 {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    x * CALLS.fetch_add(1, Ordering::Relaxed) as f64
}

#[differentiable]
fn first_wins(x: f64, n: u32) -> f64 {
    static SCALE: OnceLock<f64> = OnceLock::new();
    x * SCALE.get_or_init(|| f64::from(n))
}

type Counter = AtomicUsize;

#[differentiable(general)]
fn behind_an_alias(x: f64) -> f64 {
    static CALLS: Counter = Counter::new(0);
    x * CALLS.fetch_add(1, Ordering::Relaxed) as f64
}

fn main() {
    counted(first_wins(behind_an_alias(1.0), 2));
}
