//! Changes to the rule set reach what relied on it, and nothing else. The rules here are wrong on
//! purpose, so that a result shows which one ran.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use ad::prelude::*;
use ad::rules::{Rule, RuleKind, RuleSet, forward_rule, inactive_rule, reverse_rule};
use ad::{Function, Prepared, Program};
use proptest::prelude::{Strategy, any, prop, proptest};

#[differentiable(open)]
fn f(x: f64) -> f64 {
    x * x
}

#[differentiable]
fn g(x: f64) -> f64 {
    f(x)
}

#[differentiable(open)]
fn unrelated(x: f64) -> f64 {
    x * x * x
}

/// Rules for a square, whose derivatives are too large by `offset`.
macro_rules! offset_rules {
    ($function:path, $offset:expr) => {{
        let offset: f64 = $offset;
        [
            forward_rule!($function, move |x: f64| (x * x, move |dx| offset + 2.0 * x * dx)),
            reverse_rule!($function, move |x: f64| (x * x, move |dy, dx| {
                *dx.unwrap() += offset + 2.0 * x * dy;
            })),
        ]
    }};
}

/// A function with its prepared form.
struct Warm<P: Program<f64, f64>>(Function<f64, f64, P>, Prepared<f64, f64, P>);

impl<P: Program<f64, f64>> Warm<P> {
    fn new(function: Function<f64, f64, P>) -> Self {
        let prepared = function.prepare(0.0).unwrap();
        Self(function, prepared)
    }

    /// The slope in forward mode, and the one that both tiers of reverse mode give.
    #[track_caller]
    fn slopes(&mut self, x: f64) -> [f64; 2] {
        let reverse = *self.1.value_and_gradient(x).unwrap().1;
        assert_eq!(self.0.value_and_gradient_taped(x).unwrap().1, reverse);
        [self.1.value_and_jvp(x, &1.0).unwrap().1, reverse]
    }

    fn counts(&self) -> [u64; 2] {
        let counts = self.0.plan_counts();
        [counts.forward, counts.reverse]
    }
}

#[test]
fn six_steps() {
    let (mut own, mut caller, rules) = (Warm::new(diff!(f)), Warm::new(diff!(g)), RuleSet::scope());
    let mut expect = |slope: f64| {
        assert_eq!(own.slopes(1.0), [slope; 2]);
        assert_eq!(caller.slopes(1.0), [slope; 2]);
    };
    expect(2.0);
    offset_rules!(f, 10.0).into_iter().try_for_each(|rule| rules.add(rule)).unwrap();
    expect(12.0);
    offset_rules!(f, 20.0).into_iter().try_for_each(|rule| rules.replace(rule)).unwrap();
    expect(22.0);
    rules.remove(f, RuleKind::Forward).unwrap();
    rules.remove(f, RuleKind::Reverse).unwrap();
    expect(2.0);
    rules.add(inactive_rule!(f)).unwrap();
    expect(0.0);
    rules.remove(f, RuleKind::Inactive).unwrap();
    expect(2.0);
}

#[test]
fn a_rule_takes_part_in_the_chain_rule() {
    let (mut square, rules) = (Warm::new(diff!(|x: f64| f(x).powi(2))), RuleSet::scope());
    assert_eq!(square.slopes(2.0), [32.0; 2]);
    assert_eq!(square.0.value_and_jvps(2.0, &[1.0, 3.0]), Ok((16.0, vec![32.0, 96.0])));
    let [forward, _] = offset_rules!(f, 100.0);
    rules.add(forward).unwrap();
    assert_eq!(square.slopes(2.0), [832.0, 32.0]);
    let [forward, _] = offset_rules!(f, 10000.0);
    rules.replace(forward).unwrap();
    assert_eq!(square.0.value_and_jvps(2.0, &[1.0, 3.0]), Ok((16.0, vec![80032.0, 80096.0])));
    let [_, reverse] = offset_rules!(f, 10.0);
    rules.add(reverse).unwrap();
    assert_eq!(square.slopes(2.0)[1], 42.0);
}

#[test]
fn only_what_relied_on_a_rule_is_planned_again() {
    let (mut caller, mut other) = (Warm::new(diff!(g)), Warm::new(diff!(unrelated)));
    let mut counts = || {
        caller.slopes(1.0);
        assert_eq!((other.slopes(1.0), other.counts()), ([3.0; 2], [1, 1]));
        caller.counts()
    };
    let (rules, [forward, reverse]) = (RuleSet::scope(), offset_rules!(f, 10.0));
    assert_eq!(counts(), [1, 1]);
    rules.add(forward).unwrap();
    assert_eq!(counts(), [2, 1]);
    assert_eq!(counts(), [2, 1]);
    rules.add(reverse).unwrap();
    assert_eq!(counts(), [2, 2]);
    rules.add(inactive_rule!(f)).unwrap();
    assert_eq!(counts(), [3, 3]);
    // The mark hides these.
    rules.remove(f, RuleKind::Reverse).unwrap();
    assert_eq!(counts(), [3, 3]);
    drop(rules);
    assert_eq!(counts(), [4, 4]);
}

fn plain_square(x: f64) -> f64 {
    x * x
}

#[test]
fn a_failed_lookup_leaves_an_edge() {
    #[differentiable(open)]
    fn calls_plain(x: f64) -> f64 {
        plain_square(x)
    }
    let function = diff!(calls_plain);
    assert!(function.value_and_gradient(1.0).is_err());
    let rules = RuleSet::scope();
    offset_rules!(plain_square, 0.0).into_iter().try_for_each(|rule| rules.add(rule)).unwrap();
    let mut warm = Warm::new(function);
    assert_eq!(warm.slopes(3.0), [6.0; 2]);
    drop(rules);
    assert!(warm.1.value_and_gradient(3.0).is_err());
}

#[test]
fn a_rule_can_change_the_tier() {
    #[differentiable(open, general)]
    fn slow(x: f64) -> f64 {
        x * x
    }
    let (mut warm, rules) = (Warm::new(diff!(slow)), RuleSet::scope());
    assert!(!warm.0.explain().is_compiled());
    offset_rules!(slow, 10.0).into_iter().try_for_each(|rule| rules.add(rule)).unwrap();
    assert!(warm.0.explain().is_compiled());
    assert_eq!(warm.slopes(1.0), [12.0; 2]);
    drop(rules);
    assert_eq!(warm.slopes(1.0), [2.0; 2]);
}

#[test]
fn scopes_nest_and_stay_on_their_thread() {
    let function = diff!(g);
    let slope = || function.value_and_gradient(1.0).unwrap().1;
    let (outer, inner) = (RuleSet::scope(), RuleSet::scope());
    inner.replace(offset_rules!(f, 20.0)[1].clone()).unwrap();
    outer.add(offset_rules!(f, 10.0)[1].clone()).unwrap();
    assert_eq!(slope(), 22.0);
    assert_eq!(thread::scope(|threads| threads.spawn(slope).join().unwrap()), 2.0);
    drop(inner);
    assert_eq!(slope(), 12.0);
    drop(outer);
    assert_eq!(slope(), 2.0);
}

#[test]
fn a_change_during_an_evaluation_waits_for_the_next() {
    #[differentiable(open)]
    fn square(x: f64) -> f64 {
        x * x
    }
    fn meddle() -> f64 {
        let rules = RuleSet::process();
        offset_rules!(square, 10.0).into_iter().try_for_each(|rule| rules.replace(rule)).unwrap();
        // An evaluation inside another sees the outer one's rules.
        diff!(square).value_and_gradient(1.0).unwrap().1
    }
    let function = diff!(|x: f64| square(x) + meddle() * x + square(x));
    assert_eq!(function.value_and_gradient(1.0).unwrap().1, 2.0 + 2.0 + 2.0);
    assert_eq!(function.value_and_gradient(1.0).unwrap().1, 12.0 + 12.0 + 12.0);
}

#[test]
fn one_evaluation_sees_one_rule_set_whatever_other_threads_do() {
    const CALLS: u32 = 50;
    #[differentiable(open)]
    fn shared(x: f64) -> f64 {
        x * x
    }
    #[differentiable]
    fn sum(x: &[f64]) -> f64 {
        x.iter().map(|&x| shared(x)).sum()
    }
    let (function, point) = (diff!(sum), vec![1.0; CALLS as usize]);
    let axis = |i| (0..CALLS).map(|j| f64::from(i == j)).collect();
    let axes: Vec<Vec<f64>> = (0..CALLS).map(axis).collect();
    let (changes_seen, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    let evaluate = || {
        let (mut prepared, mut last) = (function.prepare(&point).unwrap(), 2.0);
        while !stop.load(Ordering::Relaxed) {
            for slopes in [
                prepared.value_and_gradient(&point).unwrap().1.clone(),
                function.value_and_gradient_taped(&point).unwrap().1,
                function.value_and_jvps(&point, &axes).unwrap().1,
            ] {
                assert!(slopes.iter().all(|&slope| slope == slopes[0]), "{slopes:?}");
                changes_seen.fetch_add(usize::from(slopes[0] != last), Ordering::Relaxed);
                last = slopes[0];
            }
        }
    };
    thread::scope(|threads| {
        let (workers, rules) = ([(); 3].map(|()| threads.spawn(evaluate)), RuleSet::process());
        let is_running = || !workers.iter().any(thread::ScopedJoinHandle::is_finished);
        for offset in (1..).take_while(|_| changes_seen.load(Ordering::Relaxed) < 200) {
            let changed = offset_rules!(shared, offset.into());
            changed.into_iter().try_for_each(|rule| rules.replace(rule)).unwrap();
            if offset % 5 == 0 {
                rules.remove(shared, RuleKind::Reverse).unwrap();
            }
            if !is_running() {
                break;
            }
        }
        stop.store(true, Ordering::Relaxed);
    });
}

// A chain of three open functions, for random changes.

#[differentiable(open)]
fn middle(x: f64) -> f64 {
    2.0 * g(x)
}

#[differentiable(open)]
fn top(x: f64) -> f64 {
    3.0 * middle(x) + f(x)
}

const KINDS: [RuleKind; 3] = [RuleKind::Forward, RuleKind::Reverse, RuleKind::Inactive];

/// For `f`, `middle` and `top`, and each kind: the slope that its rule gives, if it has one.
type Model = [[Option<f64>; 3]; 3];

/// Gives a function of the chain a rule with this slope, or takes its rule away.
fn change(rules: &RuleSet, function: usize, kind: usize, slope: Option<f64>) -> bool {
    macro_rules! on {
        ($function:path) => {{
            let rule = |slope: f64| -> Rule {
                match KINDS[kind] {
                    RuleKind::Forward => forward_rule!($function, move |x: f64| {
                        ($function(x), move |dx| slope * dx)
                    }),
                    RuleKind::Reverse => reverse_rule!($function, move |x: f64| {
                        ($function(x), move |dy, dx| *dx.unwrap() += slope * dy)
                    }),
                    _ => inactive_rule!($function),
                }
            };
            slope.map_or_else(
                || rules.remove($function, KINDS[kind]),
                |slope| rules.replace(rule(slope)),
            )
        }};
    }
    match function {
        0 => on!(f).is_ok(),
        1 => on!(middle).is_ok(),
        _ => on!(top).is_ok(),
    }
}

/// The slope of `top` at 1, in one mode.
fn modelled(model: &Model, mode: usize) -> f64 {
    let slope = |function: usize, of_body: f64| match model[function] {
        [_, _, Some(_)] => 0.0,
        rules => rules[mode].unwrap_or(of_body),
    };
    let of_f = slope(0, 2.0);
    slope(2, 3.0 * slope(1, 2.0 * of_f) + of_f)
}

proptest! {
    #[test]
    fn a_warm_function_agrees_with_a_fresh_one_after_any_changes(
        changes in prop::collection::vec(
            (0..3_usize, 0..3_usize, prop::option::of((1..100).prop_map(f64::from)), any::<bool>()),
            1..30,
        )
    ) {
        let (mut warm, rules, mut model) =
            (Warm::new(diff!(top)), RuleSet::scope(), Model::default());
        for (function, kind, slope, evaluate) in changes {
            let old = std::mem::replace(&mut model[function][kind], slope);
            assert_eq!(change(&rules, function, kind, slope), old.or(slope).is_some());
            if evaluate {
                let expected = [modelled(&model, 0), modelled(&model, 1)];
                assert_eq!(Warm::new(diff!(top)).slopes(1.0), expected);
                assert_eq!(warm.slopes(1.0), expected);
            }
        }
    }
}
