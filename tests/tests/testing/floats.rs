//! The rule of each method of `f64` and `f32`.

use std::collections::BTreeSet;

use ad::testing::test_rule;

/// Makes a test for each precision from lines of `name(arguments): points`.
macro_rules! methods {
    ($($name:ident($x:ident $(, $other:ident)*): $($point:expr),+;)*) => {
        const TESTED: &[&str] = &[$(stringify!($name)),*];
        methods!(@test doubles f64 $($name($x $(, $other)*): $($point),+;)*);
        methods!(@test singles f32 $($name($x $(, $other)*): $($point),+;)*);
    };
    (@test $test:ident $float:ident
        $($name:ident($x:ident $(, $other:ident)*): $($point:expr),+;)*
    ) => {
        #[test]
        fn $test() {
            $(for point in [$($point),+] {
                let ($x, $($other),*): ($float, $(methods!(@any $other)),*) = point;
                let tested = test_rule!($x.$name($($other),*)).unwrap();
                assert!(tested.forward && tested.compiled, "{}: {tested:?}", stringify!($name));
            })*
        }
    };
    (@any $other:ident) => { _ };
}

methods! {
    floor(x): (1.3,), (-2.99,);
    ceil(x): (1.3,), (-2.99,);
    round(x): (1.3,), (-2.51,);
    round_ties_even(x): (1.3,), (-2.51,);
    trunc(x): (1.3,), (-0.2,);
    fract(x): (1.3,), (-100.7,);
    next_up(x): (1.3,), (-0.2,);
    next_down(x): (1.3,), (-0.2,);
    div_euclid(x, y): (7.3, 2.1), (-7.3, -0.9);
    rem_euclid(x, y): (7.3, 2.1), (-7.3, 2.1), (-7.3, -0.9);

    abs(x): (1.3,), (-0.01,);
    signum(x): (1.3,), (-0.01,);
    copysign(x, y): (1.3, -2.0), (-1.3, -2.0), (-1.3, 0.5);
    abs_sub(x, y): (1.3, 0.4), (0.4, 1.3);
    max(x, y): (1.3, 0.4), (1.3, 1.31);
    min(x, y): (1.3, 0.4), (1.3, 1.31);
    clamp(x, low, high): (0.3, -1.0, 2.0), (-3.0, -1.0, 2.0), (3.0, 1.9, 2.0);

    mul_add(x, a, b): (1.3, -0.4, 2.0), (0.0, 1e3, 0.0);
    midpoint(x, y): (1.3, -0.4), (1e6, 2e6);
    to_degrees(x): (1.3,), (0.0,);
    to_radians(x): (130.0,), (0.0,);
    recip(x): (1.3,), (-1e-6,);
    sqrt(x): (1.3,), (1e-12,), (1e20,);
    cbrt(x): (1.3,), (-1e-6,);
    hypot(x, y): (1.3, -0.4), (0.0, 2.0), (3e-9, 4e-9);
    powi(x, n): (1.3, 0), (1.3, 1), (-1.3, 2), (0.0, 3), (1.3, 4), (-1.3, -5), (1.1, 20);
    powf(x, y): (1.3, -0.4), (0.2, 3.0), (7.0, 0.0);

    exp(x): (1.3,), (0.0,), (-30.0,);
    exp2(x): (1.3,), (40.0,);
    exp_m1(x): (1.3,), (1e-9,), (-3.0,);
    ln(x): (1.3,), (1.0,), (1e-9,);
    ln_1p(x): (1.3,), (1e-9,), (-0.95,);
    log2(x): (1.3,), (1e9,);
    log10(x): (1.3,), (1e-3,);
    log(x, base): (1.3, 7.0), (20.0, 0.5);

    sin(x): (1.3,), (0.0,), (-100.0,);
    cos(x): (1.3,), (0.0,), (-100.0,);
    tan(x): (0.3,), (-1.5,);
    asin(x): (0.3,), (-0.95,);
    acos(x): (0.3,), (-0.95,);
    atan(x): (0.3,), (-40.0,);
    atan2(x, y): (1.3, -0.4), (-0.2, 3.0), (0.0, 1.0);
    sinh(x): (0.3,), (-8.0,);
    cosh(x): (0.0,), (-8.0,);
    tanh(x): (0.3,), (-2.0,), (30.0,);
    asinh(x): (0.3,), (-1e6,);
    acosh(x): (1.05,), (1e6,);
    atanh(x): (0.3,), (-0.95,);
}

#[test]
fn every_method_that_has_a_rule_is_tested() {
    let lines = include_str!("../../../ad-rules-std/src/float/mod.rs").lines();
    let rules = lines.filter(|line| line.contains("=>") && !line.trim_start().starts_with("//"));
    let names: BTreeSet<_> =
        rules.filter_map(|line| Some(line.split_once('(')?.0.trim())).collect();
    assert_eq!(names, TESTED.iter().copied().collect());
}
