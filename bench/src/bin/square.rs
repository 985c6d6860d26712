//! Times a prepared gradient of x² beside a call through a function pointer.

use std::hint::black_box;

use ad::prelude::*;
use ad_host_bench::{argument, least_microseconds};
use serde_json::json;

/// The clock calls each job through a pointer too, so a job makes many calls.
const CALLS: u32 = 1000;

#[differentiable]
fn square(x: f64) -> f64 {
    x * x
}

fn main() {
    let pointer: fn(f64) -> f64 = black_box(square);
    let function = diff!(square);
    let mut prepared = function.prepare(3.0).unwrap();
    let mut run_plain = || {
        for _ in 0..CALLS {
            black_box(pointer(black_box(3.0)));
        }
    };
    let mut run_derivative = || {
        for _ in 0..CALLS {
            let (value, &slope) = prepared.value_and_gradient(black_box(3.0)).unwrap();
            black_box((value, slope));
        }
    };
    let seconds = argument(1, "square SECONDS");
    let times = least_microseconds(seconds, [&mut run_plain, &mut run_derivative]);
    let [plain, derivative] = times.map(|time| time / f64::from(CALLS));
    let (value, &slope) = prepared.value_and_gradient(3.0).unwrap();
    let row = json!({
        "plain": plain, "derivative": derivative, "value": value, "gradient": [slope],
        "expected": [6.0], "compiled": function.explain().is_compiled(),
    });
    println!("{row}");
}
