//! Measures one of Mooncake.jl's benchmarks, and gives its gradient's closed form.

mod elementwise;
mod kronecker;
mod turing;

use std::f64::consts::TAU;

use ad::prelude::*;
use ad::tangent::to_flat;
use ad_host_bench::{argument, report};
use ad_host_tests::workloads::inputs::unit;
use kronecker::Matrix;

const USAGE: &str = "mooncake SECONDS NAME";

fn main() {
    let (seconds, name): (f64, String) = (argument(1, USAGE), argument(2, USAGE));
    macro_rules! run {
        ($input:expr, $expected:expr, $($function:tt)*) => {
            report(seconds, $input, &diff!($($function)*), $($function)*, to_flat, &$expected)
        };
    }
    let (long, short) = (&normal(1, 1000)[..], &normal(2, 100)[..]);
    let cosines: Vec<f64> = long.iter().map(|x| x.cos()).collect();
    let exponentials = short.iter().map(|x| x.exp());
    let chained: Vec<f64> = exponentials.map(|e| -e.cos().cos() * e.sin() * e).collect();

    match name.as_str() {
        "sum_1000" => run!(long, [1.0; 1000], elementwise::sum),
        "_sum_1000" => run!(long, [1.0; 1000], elementwise::loop_sum),
        "sum_sin_1000" => run!(long, cosines, elementwise::sum_sin),
        "_sum_sin_1000" => run!(long, cosines, elementwise::loop_sum_sin),
        "kron_sum" => {
            let pair = (matrix(3, 20, 20), matrix(4, 40, 40));
            run!(&pair, kron_closed_form(&pair, |_, _| true), kronecker::kron_sum);
        }
        "kron_view_sum" => {
            let pair = (matrix(3, 40, 30), matrix(4, 40, 40));
            run!(&pair, kron_closed_form(&pair, |i, j| i <= j), kronecker::kron_view_sum);
        }
        "naive_map_sin_cos_exp" => run!(short, chained, elementwise::naive_map),
        "map_sin_cos_exp" => run!(short, chained, elementwise::map),
        "broadcast_sin_cos_exp" => run!(short, chained, elementwise::broadcast),
        "turing_broadcast_benchmark" => {
            let data: Vec<f64> = normal(5, 100_000).iter().map(|z| (1.5 + 0.5 * z).exp()).collect();
            let u = [short[0], short[1]];
            run!(&u, turing::closed_form(&u, &data), |u: &[f64; 2]| turing::log_joint(u, &data));
        }
        "large_single_block" => {
            let expected = [0.99_f64.powi(400), 400.0 * 0.9 * 0.99_f64.powi(399)];
            run!(&[0.9, 0.99], expected, elementwise::large_single_block);
        }
        _ => {
            eprintln!("error: there is no benchmark `{name}`");
            std::process::exit(2);
        }
    }
}

/// Draws from N(0, 1), by the Box–Muller transform.
fn normal(stream: u64, len: usize) -> Vec<f64> {
    let draw = |r: &[f64]| (-2.0 * (1.0 - r[0]).ln()).sqrt() * (TAU * r[1]).cos();
    unit(stream, 2 * len).chunks(2).map(draw).collect()
}

fn matrix(stream: u64, rows: usize, columns: usize) -> Matrix {
    Matrix { rows, entries: normal(stream, rows * columns) }
}

/// The gradient of (ΣV)(ΣU), where V is the 20 × 20 corner of `x`, and U what is read of `y`.
fn kron_closed_form((x, y): &(Matrix, Matrix), is_read: fn(usize, usize) -> bool) -> Vec<f64> {
    let mask = |m: &Matrix, keep: fn(usize, usize) -> bool| -> Vec<f64> {
        (0..m.entries.len()).map(|at| f64::from(keep(at % m.rows, at / m.rows))).collect()
    };
    let total = |m: &Matrix, mask: &[f64]| -> f64 {
        m.entries.iter().zip(mask).map(|(entry, kept)| entry * kept).sum()
    };
    let (in_v, in_u) = (mask(x, |i, j| i < 20 && j < 20), mask(y, is_read));
    let (v, u) = (total(x, &in_v), total(y, &in_u));
    in_v.iter().map(|kept| kept * u).chain(in_u.iter().map(|kept| kept * v)).collect()
}
