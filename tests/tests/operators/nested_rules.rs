//! Hand-written rules around and under an inner derivative.

use ad::prelude::*;

use crate::message;
use crate::nested::{check, slope};

#[differentiable(frule = cube_forward, rrule = cube_reverse)]
fn cube(x: f64) -> f64 {
    x * x * x
}

fn cube_forward(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (cube(x), move |dx| 3.0 * x * x * dx)
}

fn cube_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (cube(x), move |dy, dx| *dx.unwrap() += 3.0 * x * x * dy)
}

#[test]
fn a_first_order_rule_serves_where_one_order_passes() {
    let f = diff!(|x: f64| cube(slope(&diff!(|y: f64| y * y * cube(x)), x)));
    check(&f, 1.0, [8.0, 96.0]);
}

#[test]
fn a_second_order_through_a_first_order_rule_is_an_error() {
    let f = diff!(|x: f64| slope(&diff!(cube), x));
    let direct = diff!(|x: f64| cube(x));
    let messages = [
        message(f.value_and_gradient(2.0)),
        message(f.value_and_jvp(2.0, &1.0)),
        message(direct.value_gradient_and_hvp(2.0, &1.0)),
        message(direct.value_gradient_and_hessian(2.0)),
        message(direct.value_gradient_and_sparse_hessian(2.0)),
    ];
    for message in messages {
        assert!(
            message.contains("second derivative passes through the rule of `cube`"),
            "{message}"
        );
    }
    assert_eq!(f.value(2.0), Ok(12.0));
}

#[differentiable]
fn late(p: f64) -> f64 {
    let (mut k, mut y) = (1.0, 1.0);
    for _ in 0..2 {
        y = ad::checkpointed_loop(&diff!(move |y: f64, p: f64| y * p * k), y, &p, 3, 2);
        k = p;
    }
    y
}

#[differentiable]
fn in_a_range(k: f64) -> f64 {
    ad::implicit_root(&diff!(|x: f64, p: f64| x - p * (0.0..k).end), &1.0, 1.0)
}

#[differentiable]
fn through_a_macro(p: f64) -> f64 {
    macro_rules! residual {
        ($slope:expr) => {
            diff!(|x: f64, p: f64| $slope * x - p)
        };
    }
    ad::implicit_root(&residual!(p), &p, 1.0)
}

#[test]
fn a_rule_cannot_drop_what_a_function_captures() {
    let root = diff!(|p: f64| ad::implicit_root(&diff!(|x: f64, q: f64| x * q - p), &1.0, 2.0));
    for f in [
        root.boxed(),
        diff!(late).boxed(),
        diff!(in_a_range).boxed(),
        diff!(through_a_macro).boxed(),
    ] {
        for message in [message(f.value_and_gradient(2.0)), message(f.value_and_jvp(2.0, &1.0))] {
            assert!(message.contains("captures active values"), "{message}");
        }
    }
}

#[differentiable]
fn with_a_namesake(k: f64) -> f64 {
    let residual = diff!(|x: f64, p: f64| {
        let k = 2.0 * x;
        k - p
    });
    ad::implicit_root(&residual, &k, stop_gradient(0.5 * k))
}

#[test]
fn a_closures_own_variable_is_no_capture() {
    check(&diff!(with_a_namesake), 3.0, [1.5, 0.5]);
}

#[differentiable(rrule = straight_through)]
fn rounded(x: f64) -> f64 {
    x.round()
}

fn straight_through(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (rounded(x), |dy, dx| *dx.unwrap() += dy)
}

#[differentiable(open)]
fn replaceable(x: f64) -> f64 {
    x * x
}

#[test]
fn an_inner_derivative_never_loses_the_rule_of_its_own_mode() {
    let own = diff!(|x: f64| slope(&diff!(|y: f64| x * rounded(y)), x));
    assert!(message(own.value_and_jvp(1.3, &1.0)).contains("the rule of `rounded`"));

    let registered = diff!(|x: f64| slope(&diff!(replaceable), x));
    check(&registered, 3.0, [6.0, 2.0]);
    let rules = ad::rules::RuleSet::scope();
    let rule = ad::rules::reverse_rule!(replaceable, |x: f64| (x * x, |dy, dx| *dx.unwrap() += dy));
    rules.add(rule).unwrap();
    assert!(
        message(registered.value_and_jvp(3.0, &1.0)).contains("replaceable`, which gives only")
    );
}

#[differentiable(rrule = root_reverse, higher_order = polished)]
fn root(p: f64) -> f64 {
    p.sqrt()
}

fn root_reverse(p: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (root(p), move |dy, dp| *dp.unwrap() += 0.5 * dy / root(p))
}

/// Two Newton steps from the solution have its first three derivatives.
#[differentiable]
fn polished(p: f64) -> f64 {
    (0..2).fold(stop_gradient(root(p)), |x, _| 0.5 * (x + p / x))
}

#[test]
fn a_higher_order_may_call_its_own_function() {
    check(&diff!(|p: f64| slope(&diff!(root), p)), 4.0, [0.25, -1.0 / 32.0]);
    assert_eq!(diff!(root).value_gradient_and_hvp(4.0, &1.0), Ok((2.0, 0.25, -1.0 / 32.0)));
}

#[test]
fn the_rule_test_judges_a_higher_order() {
    #[differentiable(rrule = root_reverse, higher_order = replaceable)]
    fn wrong(p: f64) -> f64 {
        p.sqrt()
    }
    ad::testing::test_rule!(root(4.0)).unwrap();
    let failure = ad::testing::test_rule!(wrong(4.0)).unwrap_err().to_string();
    assert!(failure.contains("its `higher_order`"), "{failure}");
}

#[test]
fn an_inner_value_needs_no_second_order() {
    check(&diff!(|x: f64| diff!(|y: f64| x * cube(y)).value(x).unwrap()), 2.0, [16.0, 32.0]);
}
