//! Times the peers that are written in Rust, on a problem that is read from stdin as JSON.

#![allow(clippy::needless_range_loop, reason = "the kernels follow the index loops of the C++")]

mod by_hand;
mod generic;

use std::hint::black_box;

use ad_host_bench::{argument, least_microseconds};
use echidna::Scalar;
use serde_json::{Value, json};

const USAGE: &str = "peers SECONDS NAME (echidna | hand) < PROBLEM";

/// What is constant in a workload, laid out as for the C++.
struct Problem {
    constants: Vec<f64>,
    sizes: [usize; 3],
}

fn main() -> serde_json::Result<()> {
    let (seconds, name): (f64, String) = (argument(1, USAGE), argument(2, USAGE));
    let peer: String = argument(3, USAGE);
    let mut request: Value = serde_json::from_reader(std::io::stdin().lock())?;
    let x: Vec<f64> = serde_json::from_value(request["active"].take())?;
    let problem = Problem {
        constants: serde_json::from_value(request["constants"].take())?,
        sizes: serde_json::from_value(request["sizes"].take())?,
    };
    match peer.as_str() {
        "echidna" => {
            echidna_recording(seconds, &name, &x, &problem);
            echidna_replaying(seconds, &name, &x, &problem);
        }
        "hand" => {
            let kernel = by_hand::kernel(&name);
            report("hand", seconds, &x, |x, gradient| kernel(x, &problem, gradient));
        }
        _ => panic!("usage: {USAGE}"),
    }
    Ok(())
}

/// Records on each call, into a tape that echidna keeps in a pool.
fn echidna_recording(seconds: f64, name: &str, x: &[f64], problem: &Problem) {
    let kernel = generic::kernel::<echidna::Reverse<f64>>(name);
    report("recording", seconds, x, |x, gradient| {
        let mut value = 0.0;
        let record = |x: &[_]| {
            let y = kernel(x, problem);
            value = y.value();
            y
        };
        *gradient = echidna::grad(record, x);
        value
    });
}

/// Records and optimises once, outside the clock. That holds only while no branch changes.
fn echidna_replaying(seconds: f64, name: &str, x: &[f64], problem: &Problem) {
    let kernel = generic::kernel::<echidna::BReverse<f64>>(name);
    let (mut tape, _) = echidna::record(|x| kernel(x, problem), x);
    tape.optimize();
    let mut adjoints = Vec::new();
    report("replaying", seconds, x, |x, gradient| {
        *gradient = tape.gradient_with_buf(x, &mut adjoints);
        tape.output_value()
    });
}

fn report(variant: &str, seconds: f64, x: &[f64], mut f: impl FnMut(&[f64], &mut Vec<f64>) -> f64) {
    let (mut value, mut gradient) = (0.0, vec![0.0; x.len()]);
    let mut job = || value = black_box(f(black_box(x), black_box(&mut gradient)));
    let [time] = least_microseconds(seconds, [&mut job]);
    let row =
        json!({ "variant": variant, "derivative": time, "value": value, "gradient": gradient });
    println!("{row}");
}
