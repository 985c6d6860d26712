//! The values of `log_sum_exp`, `softplus` and `sigmoid`, and their use in closed code.

use std::f64::consts::LN_2;

use ad::prelude::*;
use ad::special::{log_sum_exp, sigmoid, softplus};

use crate::assert_gradient;

const INF: f64 = f64::INFINITY;

#[test]
fn log_sum_exp_holds_at_the_ends_of_the_range() {
    let cases: [(&[f64], f64); 9] = [
        (&[], -INF),
        (&[-INF, -INF], -INF),
        (&[-INF, 3.0], 3.0),
        (&[INF, -INF, INF], INF),
        (&[1000.0, 1000.0], 1000.0 + LN_2),
        (&[-1000.0, -1000.0], LN_2 - 1000.0),
        (&[f64::MAX, f64::MIN], f64::MAX),
        (&[f64::MAX, f64::MAX], f64::MAX),
        (&[-50.0, 0.0], (-50.0_f64).exp()),
    ];
    for (x, expected) in cases {
        assert_eq!(log_sum_exp(x), expected, "{x:?}");
    }
    for x in [[f64::NAN, INF], [INF, f64::NAN], [-INF, f64::NAN]] {
        assert!(log_sum_exp(&x).is_nan(), "{x:?}");
    }
    assert_eq!(log_sum_exp(&[f32::MAX, f32::MAX]), f32::MAX);
    assert_gradient(&diff!(|x: &[f64]| log_sum_exp(&x[1..]).exp() + x[0]), &[2.0], &[1.0]);
}

#[test]
fn softplus_and_sigmoid_hold_in_their_tails() {
    let small = (-50.0_f64).exp();
    let points = [-INF, -800.0, -50.0, 0.0, 800.0, INF];
    assert_eq!(points.map(softplus), [0.0, 0.0, small, LN_2, 800.0, INF]);
    assert_eq!(points.map(sigmoid), [0.0, 0.0, small, 0.5, 1.0, 1.0]);
    assert!(softplus(f64::NAN).is_nan() && sigmoid(f32::NAN).is_nan());
}

#[test]
fn closed_code_calls_them_in_the_compiled_tier() {
    #[differentiable(compiled)]
    fn f(x: &[f64]) -> f64 {
        let hidden: Vec<f64> = x.iter().map(|&x| softplus(x)).collect();
        log_sum_exp(&hidden).exp() + log_sum_exp(&[x[0], x[0]]) + ad::special::sigmoid(x[1])
    }
    // The first term is 2 + exp(x₀) + exp(x₁).
    assert_gradient(&diff!(f), &[1.0, 0.0], &[1.0_f64.exp() + 1.0, 1.25]);
}

#[test]
fn an_impossible_term_contributes_nothing() {
    let f = diff!(|p: &[f64]| log_sum_exp(&[log_sum_exp(&[-INF + p[0], -INF]), p[1].ln()]));
    assert_gradient(&f, &[1.0, 4.0], &[0.0, 0.25]);
}
