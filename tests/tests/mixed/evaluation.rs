//! Steps beside the rest of an evaluation: sweeps, rules, faults and explanations.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ad::prelude::*;
use ad::rules::{RuleSet, reverse_rule};
use ad::{Error, Tier};

use crate::{has_steps, squares};

thread_local! {
    static TRIPS: Cell<usize> = const { Cell::new(0) };
}

#[inactive]
fn count_trip() {
    TRIPS.set(TRIPS.get() + 1);
}

#[differentiable]
fn roots(x: &[f64]) -> Vec<f64> {
    let mut roots = Vec::new();
    for &entry in x {
        count_trip();
        assert!(entry >= 0.0, "a negative entry");
        roots.push(entry.sqrt());
    }
    roots
}

#[differentiable(general)]
fn two_results(x: &[f64]) -> Vec<f64> {
    let roots = roots(x);
    vec![roots[0] * squares(&x[1..]), roots[1]]
}

#[test]
fn each_sweep_is_right_and_zero_wins_and_the_code_runs_once() {
    let (f, x) = (diff!(two_results), vec![4.0, 1.0, 0.0]);
    let (value, mut pullback) = f.value_and_pullback(&x).unwrap();
    assert_eq!(value, [2.0, 1.0]);
    // The slope of the last root is infinite, and its cotangent is zero.
    let rows = [0.25, 4.0, 0.0, 0.0, 0.5, 0.0];
    assert_eq!(f.value_and_jacobian(&x).unwrap().1.as_slice(), rows);
    drop(x);
    TRIPS.set(0);
    for _ in 0..2 {
        assert_eq!(pullback.pull(&vec![1.0, 0.0]).unwrap(), &rows[..3]);
        assert_eq!(pullback.pull(&vec![0.0, 1.0]).unwrap(), &rows[3..]);
    }
    f.value_and_vjp([4.0, 1.0, 0.0], &vec![1.0, 1.0]).unwrap();
    assert_eq!(TRIPS.get(), 3);
}

#[test]
fn a_panic_leaves_a_prepared_function_usable() {
    let (mut f, seed) = (diff!(two_results).prepare([0.0; 2]).unwrap(), vec![1.0, 0.0]);
    for _ in 0..2 {
        assert_eq!(f.value_and_vjp([4.0, 1.0], &seed).unwrap().1, &[0.25, 4.0]);
        let panic = catch_unwind(AssertUnwindSafe(|| _ = f.value_and_vjp([4.0, -1.0], &seed)));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"a negative entry"));
    }
}

#[differentiable]
fn iterate(mut x: f64, times: usize) -> f64 {
    for _ in 0..times {
        x = x.sin();
    }
    x
}

#[differentiable(general)]
fn iterate_twice(x: f64, times: usize) -> f64 {
    iterate(iterate(x, times), times)
}

#[test]
fn what_steps_store_counts_against_the_limit() {
    // A step stores a slope for each trip. Of 1,000 trips, one step fits and two do not.
    for (times, fits) in [(10, true), (10_000, false), (1000, false)] {
        let f = diff!(|x: f64| iterate_twice(x, times)).with_tape_limit(12_000);
        let expected = if fits { Ok((0.0, 1.0)) } else { Err(Error::TapeLimit(12_000)) };
        assert_eq!(f.value_and_gradient(0.0), expected);
    }
}

#[test]
fn a_prepared_function_follows_shapes_that_change() {
    #[differentiable(general)]
    fn prefixes(x: &[f64]) -> f64 {
        let first = if x[0] > 0.0 { 1 } else { 2 };
        squares(&x[..first]) + squares(&x[..3 - first]) + squares(x)
    }
    let mut f = diff!(prefixes).prepare([0.0; 3]).unwrap();
    for sign in [1.0, -1.0, -1.0, 1.0] {
        let gradient = f.value_and_gradient([sign, 1.0, 1.0]).unwrap().1;
        assert_eq!(gradient, &[6.0 * sign, 8.0, 6.0]);
    }
}

#[differentiable(open, general)]
fn slow(x: f64) -> f64 {
    x * x
}

#[differentiable(open)]
fn sum_slowly(x: &[f64]) -> f64 {
    x.iter().map(|&entry| slow(entry)).sum()
}

#[differentiable(general)]
fn above_a_rule(x: &[f64]) -> f64 {
    sum_slowly(x)
}

#[test]
fn the_rule_set_of_the_moment_decides() {
    let f = diff!(above_a_rule);
    let mut prepared = f.prepare([0.0; 2]).unwrap();
    let mut check = |steps, slopes: [f64; 2]| {
        assert_eq!(prepared.value_and_gradient([1.0, 2.0]).unwrap().1, &slopes);
        assert_eq!(has_steps(&f), steps);
        assert_eq!(f.explain().to_string().contains("one step"), steps, "{}", f.explain());
    };
    check(false, [2.0, 4.0]);
    let rules = RuleSet::scope();
    let rule = reverse_rule!(slow, |x: f64| (x * x, move |dy, dx| {
        *dx.unwrap() += dy * (2.0 * x + 10.0);
    }));
    rules.add(rule).unwrap();
    check(true, [12.0, 14.0]);
    drop(rules);
    check(false, [2.0, 4.0]);
}

#[test]
fn an_explanation_names_the_steps() {
    #[differentiable]
    fn below(x: f64) -> f64 {
        x * x
    }
    #[differentiable]
    fn both(x: f64) -> f64 {
        x + x
    }
    #[differentiable(compiled)]
    fn kernel(x: &[f64]) -> f64 {
        x.iter().map(|&entry| below(both(entry))).sum()
    }
    #[differentiable(general)]
    fn top(x: &[f64]) -> f64 {
        both(kernel(x))
    }
    let f = diff!(top);
    assert_eq!(f.prepare([0.0]).unwrap().value_and_gradient([3.0]), Ok((72.0, &vec![48.0])));
    assert!(has_steps(&f));
    let explanation = f.explain();
    for (name, tier, ending) in [
        ("top", Tier::General, "it has `#[differentiable(general)]`"),
        ("kernel", Tier::Compiled, "from its body; it is one step of its caller's tape"),
        ("below", Tier::Compiled, "compiled tier, from its body"),
        ("both", Tier::General, "from its body; it follows its caller"),
    ] {
        let report = explanation.functions().iter().find(|own| own.name() == name).unwrap();
        assert_eq!(report.tier(), tier, "{explanation}");
        assert!(report.to_string().ends_with(ending), "{explanation}");
    }
}
