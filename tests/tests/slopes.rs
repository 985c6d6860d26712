//! Every float method's slopes, in both modes, against the table of `reference/slopes.py`.

#![allow(deprecated, reason = "`abs_sub` is deprecated, but stable")]

use std::collections::BTreeSet;

const TABLE: &str = include_str!("../reference/slopes.csv");

/// Leaves room for the error of the platform's maths library, which the slopes inherit.
const MAX_ULPS: u64 = 4;

/// The stable methods that return a float, and the operators `/` and `%`.
const METHODS: &str = "
    abs abs_sub acos acosh asin asinh atan atan2 atanh cbrt ceil clamp copysign cos cosh div
    div_euclid exp exp2 exp_m1 floor fract hypot ln ln_1p log log10 log2 max midpoint min mul_add
    next_down next_up powf powi recip rem rem_euclid round round_ties_even signum sin sin_cos.0
    sin_cos.1 sinh sqrt tan tanh to_degrees to_radians trunc";

struct Row {
    method: &'static str,
    arguments: &'static str,
    /// The exponent of `powi`, and 0 for other methods.
    integer: i32,
    slopes: &'static str,
}

fn rows(float: &str) -> Vec<Row> {
    let parse = |line: &'static str| {
        let [method, kind, arguments, slopes] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("not four fields: {line}");
        };
        let (arguments, integer) = match arguments.split_once(' ') {
            Some((base, exponent)) if method == "powi" => (base, exponent.parse().unwrap()),
            _ => (arguments, 0),
        };
        (kind == float).then_some(Row { method, arguments, integer, slopes })
    };
    TABLE.lines().skip(1).filter_map(parse).collect()
}

macro_rules! suite {
    ($module:ident, $float:ident) => {
        mod $module {
            use super::{BTreeSet, MAX_ULPS, METHODS, rows};
            use ad::prelude::*;

            #[differentiable]
            fn apply(method: &str, x: &[$float], n: i32) -> $float {
                match method {
                    "abs" => x[0].abs(),
                    "abs_sub" => x[0].abs_sub(x[1]),
                    "acos" => x[0].acos(),
                    "acosh" => x[0].acosh(),
                    "asin" => x[0].asin(),
                    "asinh" => x[0].asinh(),
                    "atan" => x[0].atan(),
                    "atan2" => x[0].atan2(x[1]),
                    "atanh" => x[0].atanh(),
                    "cbrt" => x[0].cbrt(),
                    "ceil" => x[0].ceil(),
                    "clamp" => x[0].clamp(x[1], x[2]),
                    "copysign" => x[0].copysign(x[1]),
                    "cos" => x[0].cos(),
                    "cosh" => x[0].cosh(),
                    "div" => x[0] / x[1],
                    "div_euclid" => x[0].div_euclid(x[1]),
                    "exp" => x[0].exp(),
                    "exp2" => x[0].exp2(),
                    "exp_m1" => x[0].exp_m1(),
                    "floor" => x[0].floor(),
                    "fract" => x[0].fract(),
                    "hypot" => x[0].hypot(x[1]),
                    "ln" => x[0].ln(),
                    "ln_1p" => x[0].ln_1p(),
                    "log" => x[0].log(x[1]),
                    "log10" => x[0].log10(),
                    "log2" => x[0].log2(),
                    "max" => x[0].max(x[1]),
                    "midpoint" => x[0].midpoint(x[1]),
                    "min" => x[0].min(x[1]),
                    "mul_add" => x[0].mul_add(x[1], x[2]),
                    "next_down" => x[0].next_down(),
                    "next_up" => x[0].next_up(),
                    "powf" => x[0].powf(x[1]),
                    "powi" => x[0].powi(n),
                    "recip" => x[0].recip(),
                    "rem" => x[0] % x[1],
                    "rem_euclid" => x[0].rem_euclid(x[1]),
                    "round" => x[0].round(),
                    "round_ties_even" => x[0].round_ties_even(),
                    "signum" => x[0].signum(),
                    "sin" => x[0].sin(),
                    "sin_cos.0" => x[0].sin_cos().0,
                    "sin_cos.1" => x[0].sin_cos().1,
                    "sinh" => x[0].sinh(),
                    "sqrt" => x[0].sqrt(),
                    "tan" => x[0].tan(),
                    "tanh" => x[0].tanh(),
                    "to_degrees" => x[0].to_degrees(),
                    "to_radians" => x[0].to_radians(),
                    "trunc" => x[0].trunc(),
                    _ => panic!("unknown method"),
                }
            }

            fn numbers(text: &str) -> Vec<$float> {
                text.split(' ').map(|x| x.parse().unwrap()).collect()
            }

            /// No tolerance applies where zero, infinity or NaN is expected.
            fn is_close(found: $float, expected: $float) -> bool {
                if expected.is_nan() {
                    found.is_nan()
                } else if expected == 0.0 || expected.is_infinite() {
                    found == expected
                } else {
                    let ulps: u64 = found.to_bits().abs_diff(expected.to_bits()) as _;
                    found.is_finite() && ulps <= MAX_ULPS
                }
            }

            /// `evaluate` gives the value, and the slope in the argument with the given index.
            fn check(evaluate: impl Fn(&str, &[$float], i32, usize) -> ($float, $float)) {
                let mut failures = Vec::new();
                for row in rows(stringify!($float)) {
                    let (method, n) = (row.method, row.integer);
                    let (point, slopes) = (numbers(row.arguments), numbers(row.slopes));
                    assert_eq!(point.len(), slopes.len(), "{method} at {point:?}");
                    let plain = apply(method, &point, n);
                    for (index, &expected) in slopes.iter().enumerate() {
                        let (value, slope) = evaluate(method, &point, n, index);
                        if !is_close(value, plain) || !is_close(slope, expected) {
                            failures.push(format!(
                                "{method} at {point:?}, n = {n}, argument {index}: \
                                 found ({value:e}, {slope:e}), expected ({plain:e}, {expected:e})"
                            ));
                        }
                    }
                }
                assert!(failures.is_empty(), "\n{}", failures.join("\n"));
            }

            #[test]
            fn reverse_mode_matches_the_reference() {
                check(|method, point, n, index| {
                    let f = diff!(|x: &[$float]| apply(method, x, n));
                    let (value, gradient) = f.value_and_gradient(point).unwrap();
                    (value, gradient[index])
                });
            }

            #[test]
            fn forward_mode_matches_the_reference() {
                check(|method, point, n, index| {
                    let f = diff!(|x: &[$float]| apply(method, x, n));
                    let mut direction: Vec<$float> = vec![0.0; point.len()];
                    direction[index] = 1.0;
                    f.value_and_jvp(point, &direction).unwrap()
                });
            }

            #[test]
            fn every_method_has_rows() {
                let rows = rows(stringify!($float));
                let covered: BTreeSet<_> = rows.iter().map(|row| row.method).collect();
                assert_eq!(covered, METHODS.split_whitespace().collect());
            }
        }
    };
}

suite!(double, f64);
suite!(single, f32);
