//! Rules in the registry: for another crate's free functions, and for open functions.

use ad::prelude::*;
use ad::rules::RuleKind;
use ad::{NoTangent, Tier};

use crate::foreign::{self, cube as third_power};
use crate::{assert_gradient, assert_modes};

#[frule(foreign::cube)]
fn cube_forward(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (foreign::cube(x), move |dx| 3.0 * x * x * dx)
}

const CUBE_REVERSE: u32 = line!() + 1;
#[rrule(third_power)]
fn cube_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (foreign::cube(x), move |dy, dx| *dx.unwrap() += 3.0 * x * x * dy)
}

#[test]
fn a_function_is_found_under_any_name() {
    #[differentiable(open)]
    fn f(x: &[f64]) -> f64 {
        use crate::foreign as other;
        let held = foreign::cube;
        third_power(x[0]) + other::cube(x[1]) + held(x[2]) + foreign::cube(2.0)
    }
    assert_modes(&diff!(f), &[1.0, 2.0, 3.0], &[3.0, 12.0, 27.0], &[3.0, 12.0, 27.0]);
}

#[frule(foreign::scale)]
fn scale_forward(values: &mut [f64], factor: f64) -> ((), impl Fn(&mut [f64], f64)) {
    let old = values.to_vec();
    (foreign::scale(values, factor), move |d, dfactor| {
        d.iter_mut().zip(&old).for_each(|(d, old)| *d = *d * factor + old * dfactor);
    })
}

#[rrule(foreign::scale)]
fn scale_reverse(
    values: &mut [f64],
    factor: f64,
) -> ((), impl Fn((), &mut [f64], Option<&mut f64>)) {
    let old = values.to_vec();
    (foreign::scale(values, factor), move |(), d, dfactor| {
        if let Some(dfactor) = dfactor {
            *dfactor += d.iter().zip(&old).map(|(d, old)| d * old).sum::<f64>();
        }
        foreign::scale(d, factor);
    })
}

#[frule(foreign::power)]
fn power_forward(x: f64, n: i32) -> (f64, impl Fn(f64, NoTangent) -> f64) {
    (x.powi(n), move |dx, _| f64::from(n) * x.powi(n - 1) * dx)
}

#[rrule(foreign::power)]
fn power_reverse(x: f64, n: i32) -> (f64, impl Fn(f64, Option<&mut f64>, Option<&mut NoTangent>)) {
    (x.powi(n), move |dy, dx, _| *dx.unwrap() += f64::from(n) * x.powi(n - 1) * dy)
}

#[frule(foreign::square::<f64>)]
fn square_forward(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x * x, move |dx| 2.0 * x * dx)
}

#[rrule(foreign::square)]
fn square_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x * x, move |dy, dx| *dx.unwrap() += 2.0 * x * dy)
}

#[test]
fn mutable_integer_and_generic_arguments_and_queries() {
    #[differentiable(open)]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        foreign::scale(&mut v[..2], x[2]);
        if foreign::is_sorted(x) { foreign::power(v[0], 2) + foreign::square(v[1]) } else { 0.0 }
    }
    // (x₀² + x₁²) x₂²
    assert_gradient(&diff!(f), &[1.0, 2.0, 3.0], &[18.0, 36.0, 30.0]);
}

ad::rules::inactive!(foreign::noise, foreign::reset_first);

#[test]
fn an_inactive_mark_makes_constant_what_is_changed() {
    #[differentiable(open)]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        foreign::reset_first(&mut v);
        v[0] * v[1] + foreign::noise(x[0]) * x[0]
    }
    assert_modes(&diff!(f), &[2.0, 3.0], &[3.0, 7.0], &[3.0, 7.0]);
}

#[differentiable(open)]
fn replaced(x: f64) -> f64 {
    x * x
}

#[rrule(replaced)]
fn replacement(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x * x, |dy, dx| *dx.unwrap() += 50.0 * dy)
}

#[derive(Differentiable)]
struct Spring<'a>(&'a f64);

#[differentiable(open)]
impl Spring<'_> {
    fn force(&self, stretch: f64) -> f64 {
        self.0 * stretch
    }
}

#[frule(Spring::force)]
fn force_forward(spring: &Spring<'_>, stretch: f64) -> (f64, impl Fn(&SpringTangent, f64) -> f64) {
    (spring.force(stretch), |_, dstretch| 60.0 * dstretch)
}

#[test]
fn a_closed_caller_sees_a_rule_for_an_open_function_or_method() {
    let f = diff!(|x: &[f64]| replaced(x[0]) + Spring(&3.0).force(x[1]));
    assert!(f.explain().is_compiled());
    assert_modes(&f, &[1.0, 2.0], &[50.0, 3.0], &[2.0, 60.0]);
}

#[test]
fn an_open_function_is_found_where_the_survey_cannot_look() {
    #[differentiable]
    fn summed(values: impl Iterator<Item = f64>) -> f64 {
        values.map(replaced).sum()
    }
    let f = diff!(|x: &[f64]| summed(x.iter().copied()));
    assert_modes(&f, &[1.0, 2.0], &[50.0, 50.0], &[2.0, 4.0]);
}

#[test]
fn a_rule_is_listed_and_explained_with_its_place() {
    let rules = ad::rules();
    let is_it = |rule: &&ad::rules::Rule| rule.place().line == CUBE_REVERSE;
    let rule = rules.iter().filter(|rule| rule.place().file == file!()).find(is_it).unwrap();
    assert_eq!((rule.kind(), rule.crate_name()), (RuleKind::Reverse, "custom_rules"));
    let place = format!("{}:{CUBE_REVERSE}", file!());
    let line =
        format!("custom_rules::foreign::cube: reverse rule at {place} in crate `custom_rules`");
    assert!(rules.to_string().lines().any(|own| own == line), "{rules}");
    for own in ["own::dot: forward", "Row::total: reverse", "Arrow::angle: inactive"] {
        assert!(rules.to_string().contains(own), "{rules}");
    }

    #[differentiable(open)]
    fn f(x: f64) -> f64 {
        foreign::cube(x)
    }
    let explanation = diff!(f).explain();
    let report = &explanation.functions()[2];
    assert_eq!(report.tier(), Tier::Compiled);
    assert!(report.to_string().ends_with(&format!("from a rule at {place}")), "{report}");
}
