//! The slopes of each function, in every mode and tier, against the tables in `reference/`.

use std::collections::BTreeSet;

use ad::special;
use ad::testing::test_rule;

use crate::assert_passed;

const TABLES: [&str; 2] =
    [include_str!("../../reference/special.csv"), include_str!("../../reference/slopes.csv")];

/// Leaves room for the error of the functions that a slope is made of.
const MAX_ULPS: u64 = 8;

/// The name that the rows for a function go by.
fn row_name(function: &str) -> &str {
    match function.trim_start_matches("special::") {
        "expm1" => "exp_m1",
        "fabs" => "abs",
        "fdim" => "abs_sub",
        "fma" => "mul_add",
        "fmax" | "fmaximum_num" => "max",
        "fmin" | "fminimum_num" => "min",
        "fmod" => "rem",
        "lgamma_r" => "lgamma",
        "log" => "ln",
        "log1p" => "ln_1p",
        "modf.0" => "fract",
        "modf.1" => "trunc",
        "pow" => "powf",
        "remquo" => "remainder",
        "rint" | "roundeven" => "round_ties_even",
        "scalbn" => "ldexp",
        "sincos.0" => "sin",
        "sincos.1" => "cos",
        same => same,
    }
}

/// The float arguments, the integer argument or 0, and the slopes.
fn rows(name: &str, float: &str) -> Vec<(&'static str, i32, &'static str)> {
    let lines = TABLES.into_iter().flat_map(str::lines);
    let fields = lines.filter_map(|line| {
        line.strip_prefix(name)?.strip_prefix(',')?.strip_prefix(float)?[1..].split_once(',')
    });
    let row = |(arguments, slopes): (&'static str, &'static str)| match arguments.split_once(' ') {
        Some((x, n)) if !slopes.contains(' ') => (x, n.parse().unwrap(), slopes),
        _ => (arguments, 0, slopes),
    };
    fields.map(row).collect()
}

macro_rules! suite {
    (
        $module:ident $F:ident [$($unary:ident)*] [$($binary:ident)*] [$($wrapped:ident)*]
        $fma:ident $ldexp:ident $scalbn:ident $jn:ident $yn:ident $sincos:ident $modf:ident
        $remquo:ident $frexp:ident $lgamma_r:ident
    ) => {
        suite! {
            @module $module $F x n
            $((stringify!($unary), libm::$unary(x[0])))*
            $((stringify!($binary), libm::$binary(x[0], x[1])))*
            $((concat!("special::", stringify!($wrapped)), special::$wrapped(x[0])))*
            (stringify!($fma), libm::$fma(x[0], x[1], x[2]))
            (stringify!($ldexp), libm::$ldexp(x[0], n))
            (stringify!($scalbn), libm::$scalbn(x[0], n))
            (stringify!($jn), libm::$jn(n, x[0]))
            (stringify!($yn), libm::$yn(n, x[0]))
            (concat!("special::", stringify!($jn)), special::$jn(n, x[0]))
            (concat!("special::", stringify!($yn)), special::$yn(n, x[0]))
            (concat!(stringify!($sincos), ".0"), libm::$sincos(x[0]).0)
            (concat!(stringify!($sincos), ".1"), libm::$sincos(x[0]).1)
            (concat!(stringify!($modf), ".0"), libm::$modf(x[0]).0)
            (concat!(stringify!($modf), ".1"), libm::$modf(x[0]).1)
            (stringify!($remquo), libm::$remquo(x[0], x[1]).0)
            (stringify!($frexp), libm::$frexp(x[0]).0)
            (stringify!($lgamma_r), libm::$lgamma_r(x[0]).0)
            ("special::log_sum_exp", special::log_sum_exp(x))
            ("special::sigmoid", special::sigmoid(x[0]))
            ("special::softplus", special::softplus(x[0]))
        }
    };
    (@module $module:ident $F:ident $x:ident $n:ident $(($name:expr, $($call:tt)*))*) => {
        mod $module {
            use ad::prelude::*;
            use ad::testing::test_rule;
            use ad::{Function, Program, special};

            use super::{MAX_ULPS, double, row_name, rows};
            use crate::assert_passed;

            pub const NAMES: &[&str] = &[$($name),*];

            #[differentiable(open, compiled)]
            fn apply(function: &str, $x: &[$F], $n: i32) -> $F {
                match function {
                    $(name if name == $name => $($call)*,)*
                    _ => panic!("unknown function"),
                }
            }

            fn numbers(text: &str) -> Vec<$F> {
                text.split(' ').map(|x| x.parse().unwrap()).collect()
            }

            /// No tolerance applies where zero, infinity or NaN is expected.
            fn is_close(found: $F, expected: $F) -> bool {
                if expected.is_nan() {
                    found.is_nan()
                } else if expected == 0.0 || expected.is_infinite() {
                    found == expected
                } else {
                    let ulps: u64 = found.to_bits().abs_diff(expected.to_bits()) as _;
                    found.is_finite() && ulps <= MAX_ULPS
                }
            }

            /// Each function, with the name of its rows.
            fn functions() -> impl Iterator<Item = (&'static str, &'static str)> {
                NAMES.iter().zip(double::NAMES).map(|(&name, double)| (name, row_name(double)))
            }

            /// Hands on to the rules of any function, so that one `test_rule!` serves them all.
            /// Each use of that takes about a second to compile.
            #[differentiable(frule = forward, rrule = reverse)]
            fn relay(#[ad(skip)] name: &'static str, x: &[$F]) -> $F {
                apply(name, x, -3)
            }

            fn relayed(name: &'static str) -> Function<[$F], $F, impl Program<[$F], $F>> {
                diff!(move |x: &[$F]| apply(name, x, -3))
            }

            fn forward(name: &'static str, x: &[$F]) -> ($F, impl Fn(&Vec<$F>) -> $F) {
                (relay(name, x), move |dx| relayed(name).value_and_jvp(x, dx).unwrap().1)
            }

            fn reverse(
                name: &'static str,
                x: &[$F],
            ) -> ($F, impl Fn($F, Option<&mut Vec<$F>>) + 'static) {
                let (value, x) = (relay(name, x), x.to_vec());
                (value, move |dy, dx| {
                    ad::tangent::add(dx.unwrap(), relayed(name).value_and_vjp(&x, &dy).unwrap().1);
                })
            }

            #[test]
            fn every_rule_passes_the_rule_test() {
                for &name in NAMES {
                    let first = if name.starts_with("acosh") { 1.3 } else { 0.8 };
                    let point: Vec<$F> = vec![first, 0.3, -1.1];
                    assert_passed(name, test_rule!(relay(#[ad(skip)] name, &point)));
                }
            }

            #[test]
            fn slopes_match_the_reference() {
                let mut failures = Vec::new();
                for (name, key) in functions() {
                    let rows = rows(key, stringify!($F));
                    assert!(!rows.is_empty(), "{name} has no rows");
                    for (point, n, slopes) in rows {
                        let (point, slopes) = (numbers(point), numbers(slopes));
                        let axis = |i| (0..point.len()).map(|j| $F::from(i == j)).collect();
                        let axes: Vec<Vec<$F>> = (0..point.len()).map(axis).collect();
                        let f = diff!(|x: &[$F]| apply(name, x, n));
                        let modes = [
                            f.value_and_gradient(&point).unwrap(),
                            f.value_and_gradient_taped(&point).unwrap(),
                            f.value_and_jvps(&point, &axes).unwrap(),
                        ];
                        let bits = apply(name, &point, n).to_bits();
                        let is_wrong = |(value, found): &&($F, Vec<$F>)| {
                            value.to_bits() != bits
                                || !found.iter().zip(&slopes).all(|(a, b)| is_close(*a, *b))
                        };
                        failures.extend(modes.iter().find(is_wrong).map(|found| {
                            format!("{name} at {point:?}, n = {n}: {found:?}, expected {slopes:?}")
                        }));
                    }
                }
                assert!(failures.is_empty(), "\n{}", failures.join("\n"));
            }
        }
    };
}

suite! {
    double f64
    [acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor j0
     j1 lgamma log log10 log1p log2 rint round roundeven sin sinh sqrt tan tanh tgamma trunc y0 y1]
    [atan2 copysign fdim fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod hypot nextafter
     pow remainder]
    [erf erfc lgamma tgamma j0 j1 y0 y1]
    fma ldexp scalbn jn yn sincos modf remquo frexp lgamma_r
}

suite! {
    single f32
    [acosf acoshf asinf asinhf atanf atanhf cbrtf ceilf cosf coshf erff erfcf expf exp10f exp2f
     expm1f fabsf floorf j0f j1f lgammaf logf log10f log1pf log2f rintf roundf roundevenf sinf sinhf
     sqrtf tanf tanhf tgammaf truncf y0f y1f]
    [atan2f copysignf fdimf fmaxf fmaximumf fmaximum_numf fminf fminimumf fminimum_numf fmodf hypotf
     nextafterf powf remainderf]
    [erff erfcf lgammaf tgammaf j0f j1f y0f y1f]
    fmaf ldexpf scalbnf jnf ynf sincosf modff remquof frexpf lgammaf_r
}

/// A relay cannot show that a pullback adds, so each text of a rule is also tested directly.
#[test]
fn each_form_of_rule_passes_the_rule_test() {
    assert_passed("pow", test_rule!(libm::pow(2.6, 0.7)));
    assert_passed("jnf", test_rule!(special::jnf(2, 1.3)));
    assert_passed("sincos", test_rule!(libm::sincos(0.3)));
    assert_passed("modf", test_rule!(libm::modf(2.3)));
    assert_passed("remquo", test_rule!(libm::remquo(2.6, 0.7)));
    assert_passed("frexp", test_rule!(libm::frexp(2.6)));
    assert_passed("softplus", test_rule!(special::softplus(0.3_f64)));
    let entries = vec![0.3_f64, -2.5, 1.1];
    assert_passed("log_sum_exp", test_rule!(special::log_sum_exp(&entries)));
}

#[test]
fn every_rule_for_libm_is_tested() {
    let tested = double::NAMES.iter().chain(single::NAMES).filter(|name| !name.contains("::"));
    let tested: BTreeSet<_> = tested.map(|name| name.split('.').next().unwrap()).collect();
    let rules = ad::rules();
    let of_libm =
        rules.iter().map(|rule| rule.function()).filter(|path| path.starts_with("libm::"));
    let linked: Vec<_> = of_libm.map(|path| path.rsplit("::").next().unwrap()).collect();
    assert_eq!(linked.len(), 2 * tested.len());
    assert_eq!(BTreeSet::from_iter(linked), tested);
    ad::rules::check().unwrap();
}
