//! Measures the memory and the time of a gradient through a million steps on 1,000 floats.

use std::fs;
use std::process::ExitCode;
use std::time::Instant;

use ad::checkpointed_loop;
use ad::prelude::*;

const STEPS: usize = 1_000_000;
const FLOATS: usize = 1_000;
/// `√(2 STEPS)`, so that no step is repeated twice.
const SNAPSHOTS: usize = 1_415;
const LIMIT_MB: f64 = 100.0;

/// One step of diffusion along a rod whose ends are held at 0.
#[differentiable(compiled)]
fn diffused(heat: &[f64], rate: f64) -> Vec<f64> {
    let mut next = vec![0.0; heat.len()];
    for i in 1..heat.len() - 1 {
        next[i] = heat[i] + rate * (heat[i - 1] - 2.0 * heat[i] + heat[i + 1]);
    }
    next
}

/// The most memory that the process has had, on Linux.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn main() -> ExitCode {
    let step = diff!(|heat: Vec<f64>, rate: f64| diffused(&heat, rate));
    let total = diff!(|heat: Vec<f64>, rate: f64| {
        checkpointed_loop(&step, heat, &rate, STEPS, SNAPSHOTS).iter().sum::<f64>()
    });
    let angle = std::f64::consts::PI / (FLOATS - 1) as f64;
    let input = ((0..FLOATS).map(|i| (angle * i as f64).sin()).collect::<Vec<_>>(), 0.1);

    let start = Instant::now();
    let plain = total.value(&input).unwrap();
    let plain_time = start.elapsed();
    let (value, (_, slope)) = total.value_and_gradient(&input).unwrap();
    let gradient_time = start.elapsed() - plain_time;

    // The input is a mode of the rod, which each step multiplies by `1 - rate * decay`.
    let decay = 4.0 * (0.5 * angle).sin().powi(2);
    let expected = -value * STEPS as f64 * decay / (1.0 - input.1 * decay);
    assert!(value == plain && (slope / expected - 1.0).abs() < 1e-6, "{slope}, not {expected}");

    println!("{STEPS} steps on {FLOATS} floats, with {SNAPSHOTS} snapshots");
    println!("value: {plain_time:.2?}; value and gradient: {gradient_time:.2?}");
    let Some(peak) = peak_megabytes() else {
        println!("peak memory: not known on this system");
        return ExitCode::SUCCESS;
    };
    println!("peak memory: {peak:.1} MB (limit {LIMIT_MB})");
    if peak < LIMIT_MB { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
