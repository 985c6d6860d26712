//! Roots and fixed points.

use ad::prelude::*;
use ad::testing::test_rule;
use ad::{Function, Program, implicit_fixed_point, implicit_root};

use crate::{assert_gradient, assert_passed, assert_refused};

#[differentiable]
fn cube_root(p: f64) -> f64 {
    // The closure's `p` hides the active one.
    let residual = diff!(|x: f64, p: f64| x * x * x - p);
    implicit_root(&residual, &p, stop_gradient(p).cbrt())
}

#[test]
fn a_scalar_root_in_a_function_and_in_a_closure() {
    assert_gradient(&diff!(|p: &[f64]| p[1] * cube_root(p[0])), &[8.0, 3.0], &[0.25, 2.0]);

    // Kepler's equation. The residual borrows a constant.
    let (one, anomaly, e) = (1.0, 0.7_f64, 0.3);
    let kepler = diff!(|x: f64, p: [f64; 2]| one * x - p[1] * x.sin() - p[0]);
    let f = diff!(|p: &[f64]| implicit_root(&kepler, &[p[0], p[1]], anomaly));
    let slope = 1.0 / (1.0 - e * anomaly.cos());
    assert_gradient(&f, &[anomaly - e * anomaly.sin(), e], &[slope, slope * anomaly.sin()]);
}

#[inactive]
fn settle(p: f64) -> f64 {
    (0..200).fold(0.5, |x, _| p * f64::cos(x))
}

#[test]
fn a_fixed_point_need_not_attract() {
    let f = diff!(|p: &[f64]| {
        implicit_fixed_point(&diff!(|x: f64, p: f64| p * x.cos()), &p[0], settle(p[0]))
    });
    let x = settle(0.9);
    assert_gradient(&f, &[0.9], &[x.cos() / (1.0 + 0.9 * x.sin())]);

    // The logistic map's is `1 - 1 / r`.
    let map = diff!(|x: f64, r: f64| r * x * (1.0 - x));
    assert_gradient(&diff!(|r: &[f64]| implicit_fixed_point(&map, &r[0], 0.75)), &[4.0], &[0.0625]);
}

#[derive(Clone, Debug, Differentiable)]
struct Circuit {
    source: f64,
    resistances: Vec<f64>,
    label: &'static str,
}

#[derive(Clone, Debug, Differentiable)]
struct Flow {
    current: f64,
    drops: Vec<f64>,
}

#[differentiable]
fn imbalance(flow: &Flow, circuit: &Circuit) -> Vec<f64> {
    let mut laws = vec![flow.drops.iter().sum::<f64>() - circuit.source];
    for (drop, resistance) in flow.drops.iter().zip(&circuit.resistances) {
        laws.push(drop - flow.current * resistance);
    }
    laws
}

#[inactive]
fn solve(circuit: &Circuit) -> Flow {
    let current = circuit.source / circuit.resistances.iter().sum::<f64>();
    Flow { current, drops: circuit.resistances.iter().map(|r| r * current).collect() }
}

#[differentiable]
fn flow(circuit: &Circuit) -> Flow {
    let residual = diff!(|flow: Flow, circuit: Circuit| imbalance(&flow, &circuit));
    implicit_root(&residual, circuit, solve(circuit))
}

#[test]
fn derived_types_with_more_unknowns_than_one_pass_takes() {
    let f = diff!(|p: &[f64]| {
        flow(&Circuit { source: p[0], resistances: p[1..].to_vec(), label: "divider" }).drops[0]
    });
    // The first drop is `source * r / total`.
    let mut expected = vec![-0.01; 11];
    (expected[0], expected[1]) = (0.1, 0.09);
    assert_gradient(&f, &[2.0; 11], &expected);
}

/// `test_rule!` moves the arguments, so the solver must be part of the function that it tests.
macro_rules! with_solver {
    ($name:ident = $solved:ident: $P:ty => $X:ty) => {
        #[differentiable(frule = $name::forward, rrule = $name::reverse)]
        fn $name(p: &$P) -> $X {
            $solved(p)
        }
        impl $name {
            fn forward(p: &$P) -> ($X, impl Fn(&TangentOf<$P>) -> TangentOf<$X>) {
                ($solved(p), move |dp| diff!($solved).value_and_jvp(p, dp).unwrap().1)
            }
            fn reverse(p: &$P) -> ($X, Pullback<$X, $P>) {
                let (value, p) = ($solved(p), p.clone());
                (
                    value,
                    Box::new(move |dx, dp| {
                        ad::tangent::add(
                            dp.unwrap(),
                            diff!($solved).value_and_vjp(&p, &dx).unwrap().1,
                        );
                    }),
                )
            }
        }
    };
}
type TangentOf<T> = <T as Differentiable>::Tangent;
type Pullback<X, P> = Box<dyn Fn(TangentOf<X>, Option<&mut TangentOf<P>>)>;

#[test]
fn the_rules_pass_the_test_with_their_solvers() {
    with_solver!(root = flow: Circuit => Flow);
    with_solver!(fixed_point = settled: [f32; 2] => [f32; 2]);
    #[differentiable]
    fn settled(p: &[f32; 2]) -> [f32; 2] {
        implicit_fixed_point(&diff!(|x: [f32; 2], p: [f32; 2]| turn(x, p)), p, spiral(p))
    }
    #[differentiable]
    fn turn(x: [f32; 2], p: [f32; 2]) -> [f32; 2] {
        [p[0] * x[1].cos(), 0.3 * x[0] + p[1]]
    }
    #[inactive]
    fn spiral(p: &[f32; 2]) -> [f32; 2] {
        (0..100).fold([0.0; 2], |x, _| turn(x, *p))
    }
    let circuit = Circuit { source: 5.0, resistances: vec![1.0, 2.5, 0.2], label: "divider" };
    assert_passed("implicit_root", test_rule!(root(&circuit)));
    assert_passed("implicit_fixed_point", test_rule!(fixed_point(&[0.8_f32, 0.4])));
}

type Vectors = (Vec<f64>, Vec<f64>);

/// The first unknown, as a function of the parameters.
fn first<'a>(
    residual: &'a Function<Vectors, Vec<f64>, impl Program<Vectors, Vec<f64>>>,
    solution: &'a [f64],
) -> Function<[f64], f64, impl Program<[f64], f64>> {
    diff!(move |p: &[f64]| implicit_root(residual, &p.to_vec(), solution.to_vec())[0])
}

#[test]
fn units_and_roots_at_zero_do_no_harm() {
    let scaled = diff!(|x: Vec<f64>, p: Vec<f64>| {
        vec![1e-40 * (x[0] + 1e20 * x[1] - p[0]), 1e30 * (x[0] - 1e20 * x[1] - p[1])]
    });
    assert_gradient(&first(&scaled, &[2.0, 1e-20]), &[3.0, 1.0], &[0.5, 0.5]);
    let through_zero = diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0].exp() - 1.0 - p[0]]);
    assert_gradient(&first(&through_zero, &[1e-13]), &[0.0], &[1.0]);
}

#[test]
fn a_large_unknown_does_not_hide_a_small_one() {
    let apart = diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0] - p[0], p[1] * x[1] - p[2]]);
    let cause = "would move its float 1";
    assert_refused(&first(&apart, &[1e7, 5.0]), &[1e7, 2.0, 1.0], cause);
    assert_refused(&first(&apart, &[1e3, 0.0]), &[1e3, 2.0, 1e-4], cause);
    let coupled = diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0] - p[0], x[0] + p[1] * x[1] - p[2]]);
    assert_refused(&first(&coupled, &[1e7, 5.0]), &[1e7, 2.0, 1e7 + 1.0], cause);
    let double = diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0] - p[0], (x[1] - 1.0).powi(2)]);
    assert_refused(&first(&double, &[1e6 + 0.1, 1.0 + 1e-9]), &[1e6], "singular at the root");
}

#[test]
fn an_unknown_near_zero_is_as_exact_as_its_terms() {
    let sum = diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0] + x[1] - p[0], x[0] - x[1] - p[1]]);
    for (solution, size) in [([1.0, 1e-9], 1.0), ([1e7, 1e-3], 1e7), ([1.0 + 1e-9, 0.0], 1.0)] {
        assert_gradient(&first(&sum, &solution), &[size, size], &[0.5, 0.5]);
    }
    let flat = diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0] - p[0], x[1] - x[0] * x[0], x[2] - 1.0]);
    assert_gradient(&first(&flat, &[1e-13, 0.0, 1.0 + 1e-9]), &[0.0], &[1.0]);
}

#[test]
fn a_zero_wins_over_an_infinite_slope() {
    let residual =
        diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0] - p[0], x[1] - p[1].sqrt() - 1.25 * x[0]]);
    assert_gradient(&first(&residual, &[2.0, 2.5]), &[2.0, 0.0], &[1.0, 0.0]);
}

#[test]
fn what_is_not_a_simple_root_is_refused() {
    let square = diff!(|x: Vec<f64>, p: Vec<f64>| vec![(x[0] - p[1]).powi(2) - p[0]]);
    let refused = |x: f64, p: [f64; 2], cause| assert_refused(&first(&square, &[x]), &p, cause);
    refused(2.001, [4.0, 0.0], "`implicit_root`: the solution has not converged");
    refused(2e-9, [1e-18, 0.0], "has not converged");
    refused(f64::NAN, [4.0, 0.0], "the solution or its residual is not finite");
    refused(1.0, [0.0, 1.0], "the Jacobian is singular");
    // A solver stops beside a double root, or beside two complex ones.
    refused(1.0 + 1e-9, [0.0, 1.0], "singular at the root");
    refused(1.0 + 1e-9, [-1e-18, 1.0], "singular at the root");
    assert_refused(
        &first(&square, &[2.0, 2.0]),
        &[4.0, 0.0],
        "has 1 floats, but the solution has 2",
    );

    let dependent = diff!(|x: Vec<f64>, p: Vec<f64>| {
        vec![0.1 * x[0] + 0.7 * x[1] - p[0], 0.3 * x[0] + 2.1 * x[1] - 3.0 * p[0]]
    });
    assert_refused(&first(&dependent, &[1.0, 1.0]), &[0.8], "the Jacobian is singular");
    let steep = diff!(|x: Vec<f64>, p: Vec<f64>| vec![x[0].sqrt() - p[0]]);
    assert_refused(&first(&steep, &[0.0]), &[0.0], "the Jacobian is not finite");
}

#[test]
fn what_is_not_an_isolated_fixed_point_is_refused() {
    // The slope is 1, but for rounding.
    let neutral = diff!(|x: f64, p: f64| (0.1 + 0.2) / 0.3 * x + p);
    let f = diff!(|p: &[f64]| implicit_fixed_point(&neutral, &p[0], 0.0));
    assert_refused(&f, &[0.0], "`implicit_fixed_point`: the Jacobian is singular");

    let moved = diff!(|x: [Vec<f64>; 2], p: f64| [vec![], vec![0.5 * x[0][0] + p]]);
    let f = diff!(|p: &[f64]| implicit_fixed_point(&moved, &p[0], [vec![2.0], vec![]])[0][0]);
    assert_refused(&f, &[1.0], "another shape than the solution");
}

#[test]
fn each_mode_needs_only_its_own_rules_in_the_residual() {
    #[differentiable(frule = forward, opaque)]
    fn twice(x: f64) -> f64 {
        2.0 * x
    }
    fn forward(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (twice(x), twice)
    }
    let residual = diff!(|x: f64, p: f64| twice(x) - p);
    let f = diff!(|p: f64| implicit_root(&residual, &p, 1.5));
    assert_eq!(f.value_and_jvp(3.0, &1.0), Ok((1.5, 0.5)));
    let error = f.value_and_gradient(3.0).unwrap_err().to_string();
    assert!(error.contains("has no reverse rule"), "{error}");
}
