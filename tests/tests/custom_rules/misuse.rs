//! Faults in the rule set, and rules that give the wrong shape.

use ad::Error;
use ad::prelude::*;
use ad::rules::{Fault, FaultKind, RuleKind, RuleSet, forward_rule, reverse_rule};
use ad::testing::{FailureKind, test_rule};

use crate::foreign;

fn lines_of(marks: &[&str]) -> Vec<u32> {
    let lines = || (1..).zip(include_str!("misuse.rs").lines());
    let line = |mark| lines().find(|(_, line)| line.ends_with(&format!("// {mark}"))).unwrap().0;
    marks.iter().map(line).collect()
}

#[differentiable(open)]
fn contested(x: f64) -> f64 {
    x
}

#[rrule(contested)] // first
fn first(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x, |dy, dx| *dx.unwrap() += dy)
}

#[rrule(contested)] // second
fn second(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x, |dy, dx| *dx.unwrap() += dy)
}

#[rustfmt::skip]
#[differentiable]
fn closed(x: f64) -> f64 { x } // closed

#[frule(closed)] // in vain
fn in_vain(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dx| dx)
}

#[rustfmt::skip]
#[differentiable(open)]
fn weighted(x: f64, #[ad(skip)] weight: f64) -> f64 { x * weight } // weighted

#[frule(weighted)] // misfit
fn misfit(x: f64, weight: f64) -> (f64, impl Fn(f64, f64) -> f64) {
    (x * weight, move |dx, dweight| dx * weight + x * dweight)
}

#[differentiable(open)]
fn faulty(x: f64) -> f64 {
    if x > 1e9 {
        return foreign::unruled(x); // not taken
    }
    contested(x) + closed(x) + weighted(x, 2.0)
}

fn summary(result: Result<(), Error>) -> Vec<(FaultKind, Vec<u32>)> {
    let Err(Error::Rules(faults)) = result else { panic!("{result:?}") };
    let lines = |fault: &Fault| fault.places().iter().map(|place| place.line).collect();
    let is_here = |fault: &&Fault| fault.places().iter().all(|place| place.file == file!());
    let mut summary: Vec<_> =
        faults.iter().filter(is_here).map(|fault| (fault.kind(), lines(fault))).collect();
    summary.sort();
    summary
}

#[test]
fn every_fault_is_reported_at_once_with_its_places() {
    let expected = [
        (FaultKind::Duplicate, lines_of(&["first", "second"])),
        (FaultKind::Signature, lines_of(&["misfit", "weighted"])),
        (FaultKind::Closed, lines_of(&["in vain", "closed"])),
        (FaultKind::Missing, lines_of(&["not taken"])),
    ];
    let f = diff!(faulty);
    assert_eq!(summary(f.check()), expected);
    assert_eq!(summary(f.prepare(1.0).map(drop)), expected);
    assert_eq!(summary(ad::rules::check()), expected);
    assert_eq!(summary(f.value_and_gradient(1.0).map(drop)).len(), 3);
    assert_eq!(summary(f.value_and_jvp(1.0, &1.0).map(drop)).len(), 3);
    assert!(f.check().unwrap_err().to_string().contains("`use the_extension as _;`"));
}

#[test]
fn a_fault_is_found_where_the_survey_cannot_look() {
    #[differentiable]
    fn summed(values: impl Iterator<Item = f64>) -> f64 {
        values.map(faulty).sum()
    }
    let f = diff!(|x: &[f64]| summed(x.iter().copied()));
    assert_eq!(summary(f.value_and_gradient([1.0]).map(drop)).len(), 3);
}

#[test]
fn a_fault_stops_only_what_reaches_it() {
    assert_eq!(
        diff!(|x: f64| x * x).prepare(0.0).unwrap().value_and_gradient(3.0),
        Ok((9.0, &6.0))
    );
    assert_eq!(diff!(contested).value_and_jvp(3.0, &1.0), Ok((3.0, 1.0)));
}

#[test]
fn a_change_that_could_not_take_effect_is_refused() {
    let kind = |result: Result<(), Error>| match result {
        Err(Error::Rules(faults)) => faults[0].kind(),
        other => panic!("{other:?}"),
    };
    let rules = RuleSet::scope();
    assert_eq!(
        kind(rules.replace(reverse_rule!(closed, |x: f64| (x, |_, _| ())))),
        FaultKind::Closed
    );
    assert_eq!(kind(rules.remove(foreign::Arrow::width, RuleKind::Reverse)), FaultKind::Closed);
    assert_eq!(kind(rules.remove(faulty, RuleKind::Reverse)), FaultKind::Missing);
    let rule = reverse_rule!(contested, |x: f64| (x, |dy, dx| *dx.unwrap() += 5.0 * dy));
    assert_eq!(kind(rules.add(rule.clone())), FaultKind::Duplicate);
    rules.replace(rule).unwrap();
    assert_eq!(diff!(contested).value_and_gradient(3.0), Ok((3.0, 5.0)));
}

#[test]
fn an_alias_cannot_hide_a_lifetime() {
    type Forever = &'static [f64];
    #[differentiable(open)]
    fn head(x: &[f64]) -> f64 {
        x[0]
    }
    let rules = RuleSet::scope();
    rules.add(reverse_rule!(head, |x: Forever| (x[0], |_, _| ()))).unwrap();
    assert_eq!(summary(diff!(head).check())[0].0, FaultKind::Signature);
}

#[test]
fn an_alias_cannot_hide_a_mut_from_a_pushforward() {
    type Total<'a> = &'a mut f64;
    #[differentiable(frule = forward)]
    fn add(total: Total<'_>, x: f64) {
        *total += x;
    }
    fn forward(total: Total<'_>, x: f64) -> ((), impl Fn(f64, f64) + use<>) {
        (add(total, x), |_, _| ())
    }
    let f = diff!(|x: f64| {
        let mut total = x;
        add(&mut total, x);
        total
    });
    assert!(f.value_and_jvp(1.0, &1.0).unwrap_err().to_string().contains("written as a `&mut`"));
}

#[test]
fn a_tangent_of_the_wrong_shape_is_an_error() {
    #[differentiable(frule = forward, rrule = reverse)]
    fn copied(x: &[f64]) -> Vec<f64> {
        x.to_vec()
    }
    fn forward(x: &[f64]) -> (Vec<f64>, impl Fn(&[f64]) -> Vec<f64>) {
        (copied(x), |dx| dx[1..].to_vec())
    }
    fn reverse(x: &[f64]) -> (Vec<f64>, impl Fn(Vec<f64>, Option<&mut Vec<f64>>) + 'static) {
        (copied(x), |dy, dx| dx.unwrap().extend(dy))
    }
    let (f, x) = (diff!(|x: &[f64]| copied(x)[0]), vec![1.0, 2.0]);
    let error = f.value_and_jvp(&x, &x).unwrap_err().to_string();
    assert!(error.contains("`copied` is wrong in shape at result: 2, but its tangent has 1"));
    for result in [f.value_and_gradient(&x), f.value_and_gradient_taped(&x)] {
        assert!(
            result.unwrap_err().to_string().contains("`copied` left the cotangent of argument 1")
        );
    }
}

#[test]
fn a_cotangent_with_the_right_count_of_floats_must_have_the_right_shape_too() {
    type Rows = Vec<Vec<f64>>;
    #[differentiable(rrule = reverse)]
    fn corner(rows: &Rows) -> f64 {
        rows[1][0]
    }
    fn reverse(rows: &Rows) -> (f64, impl Fn(f64, Option<&mut Rows>) + 'static) {
        (corner(rows), |dy, d| *d.unwrap() = vec![vec![0.0], vec![0.0, dy]])
    }
    let f = diff!(|x: f64| corner(&vec![vec![x, x], vec![x]]));
    for result in [f.value_and_gradient(1.0), f.value_and_gradient_taped(1.0)] {
        assert!(result.unwrap_err().to_string().contains("in another shape"));
    }
}

#[test]
fn a_rule_that_is_right_for_one_sign_fails_its_test() {
    #[differentiable(open)]
    fn twice(x: f64) -> f64 {
        2.0 * x
    }
    for sign in [1.0, -1.0] {
        let forward = forward_rule!(twice, |x: f64| (twice(x), |dx| 2.0 * sign * dx.abs()));
        let reverse = reverse_rule!(twice, move |x: f64| {
            (twice(x), move |dy, dx| *dx.unwrap() += 2.0 * sign * dy.abs())
        });
        for rule in [forward, reverse] {
            let rules = RuleSet::scope();
            rules.add(rule).unwrap();
            assert_eq!(test_rule!(twice(3.0)).unwrap_err().kind(), FailureKind::Derivative);
        }
    }
}

#[test]
fn a_rule_is_not_given_a_derivative_that_it_cannot_see() {
    #[derive(Differentiable)]
    struct Lazy(Box<dyn Fn() -> f64>);
    #[differentiable(rrule = reverse)]
    fn force(lazy: &Lazy) -> f64 {
        lazy.0()
    }
    fn reverse(lazy: &Lazy) -> (f64, impl Fn(f64, Option<&mut LazyTangent>) + 'static) {
        (force(lazy), |_, _| ())
    }
    let f = diff!(|x: f64| force(&Lazy(Box::new(move || x))));
    assert!(f.value_and_gradient(1.0).unwrap_err().to_string().contains("has no tangent"));
}
