//! `diff!`, the methods of what it makes, and the ways to say that something is constant.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};

use ad::Error;
use ad::prelude::*;
use ad_host_tests::check::assert_right;

/// Checks every mode of a function of a slice against a closed form.
macro_rules! check {
    ($f:path, $point:expr, $gradient:expr) => {
        assert_right(&$point, $f, &diff!($f), Some($gradient.to_vec()))
    };
}

#[differentiable]
fn squares(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum::<f64>()
}

#[differentiable(general)]
fn taped_squares(x: &[f64]) -> f64 {
    squares(x)
}

#[derive(Differentiable)]
struct Layer {
    weights: Vec<f64>,
    bias: Option<f64>,
}

#[differentiable]
impl Layer {
    fn norm(&self) -> f64 {
        squares(&self.weights)
    }
}

#[test]
fn a_path() {
    check!(squares, [1.0, -2.0], [2.0, -4.0]);
    check!(self::squares, [3.0], [6.0]);
}

#[test]
fn the_path_of_a_method() {
    let layer = Layer { weights: vec![3.0], bias: Some(1.0) };
    let gradient = LayerTangent { weights: vec![6.0], bias: Some(0.0) };
    assert_eq!(diff!(Layer::norm).value_and_gradient(&layer), Ok((9.0, gradient)));
}

#[test]
fn a_closure_borrows_what_it_captures() {
    let weights = vec![1.0, 2.0];
    let f = diff!(|x: f64| x * x * squares(&weights));
    assert_eq!(f.value_and_gradient(3.0), Ok((45.0, 30.0)));
    assert_eq!(f.value_and_gradient_taped(3.0), Ok((45.0, 30.0)));
    assert_eq!(f.value_and_jvp(3.0, &2.0), Ok((45.0, 60.0)));
    assert_eq!(weights, [1.0, 2.0]);
}

#[test]
fn a_move_closure_outlives_what_it_captures() {
    fn scaled(weights: Vec<f64>) -> ad::Function<f64, f64, impl ad::Program<f64, f64>> {
        diff!(move |x: f64| x * weights[1])
    }
    let f = scaled(vec![1.0, 2.0]);
    assert_eq!(f.value_and_gradient(3.0), Ok((6.0, 2.0)));
    assert_eq!(f.clone().value_and_jvp(3.0, &5.0), Ok((6.0, 10.0)));
}

#[test]
fn several_parameters_are_a_tuple() {
    let f = diff!(|a: f64, b: f64, c: [f64; 1]| a * b * c[0]);
    let (input, expected) = ((2.0, 3.0, [5.0]), Ok((30.0, (15.0, 10.0, [6.0]))));
    assert_eq!(f.value_and_gradient(input), expected);
    assert_eq!(f.value_and_gradient_taped(input), expected);
    assert_eq!(f.value_and_jvp(input, &(1.0, 10.0, [100.0])), Ok((30.0, 715.0)));
}

#[test]
fn several_parameters_may_borrow() {
    let f = diff!(|a: f64, x: &[f64]| a * squares(x));
    let x = [1.0, 2.0];
    assert_eq!(f.value_and_gradient((3.0, &x[..])), Ok((15.0, (5.0, vec![6.0, 12.0]))));
}

#[test]
fn a_tuple_pattern() {
    let f = diff!(|(a, b): (f64, f64)| -> f64 { a / b });
    assert_eq!(f.value_and_gradient((1.0, 2.0)), Ok((0.5, (0.5, -0.25))));
}

#[test]
fn a_parameter_takes_its_type_from_the_body() {
    let f = diff!(|x| squares(x));
    assert_right(&[1.0, 2.0], squares, &f, Some(vec![2.0, 4.0]));
}

#[test]
fn a_parameter_takes_its_type_from_the_input() {
    assert_eq!(diff!(|x| x * x).value_and_gradient(3.0_f64), Ok((9.0, 6.0)));
}

#[test]
fn a_vec_or_an_array_serves_as_a_slice() {
    let (f, expected) = (diff!(squares), Ok((5.0, vec![2.0, 4.0])));
    let (array, vec) = ([1.0, 2.0], vec![1.0, 2.0]);
    let borrowed = &array;
    assert_eq!(f.value_and_gradient(borrowed), expected);
    assert_eq!(f.value_and_gradient(array), expected);
    assert_eq!(f.value_and_gradient(&vec), expected);
    assert_eq!(f.value_and_gradient(vec), expected);
}

#[test]
fn single_precision() {
    let f = diff!(|x: &[f32]| x[0] * x[1].sqrt());
    let expected = Ok((6.0_f32, vec![2.0_f32, 0.75]));
    assert_eq!(f.value_and_gradient([3.0, 4.0]), expected);
    assert_eq!(f.value_and_gradient_taped([3.0, 4.0]), expected);
    assert_eq!(f.value_and_jvp([3.0, 4.0], &vec![1.0, 4.0]), Ok((6.0, 5.0)));
}

#[test]
fn an_empty_input() {
    check!(squares, [], []);
    assert_eq!(diff!(squares).value_and_jvp([], &vec![]), Ok((0.0, 0.0)));
}

#[test]
fn a_result_that_is_a_constant_or_the_input() {
    assert_right(&[1.0], |_| 7.0, &diff!(|_x: &[f64]| 7.0_f64), Some(vec![0.0]));
    assert_right(&[1.0, 2.0], |x| x[1], &diff!(|x: &[f64]| x[1]), Some(vec![0.0, 1.0]));
}

#[test]
fn forward_mode_takes_any_result() {
    let (x, direction) = ([2.0, 3.0], vec![1.0, 10.0]);
    let f = diff!(|x: &[f64]| vec![x[0] * x[1], x[0], 1.0]);
    assert_eq!(f.value_and_jvp(x, &direction), Ok((vec![6.0, 2.0, 1.0], vec![23.0, 1.0, 0.0])));

    let f = diff!(|x: &[f64]| Layer { weights: vec![x[0] * x[1]], bias: Some(x[1]) });
    let (layer, slope) = f.value_and_jvp(x, &direction).unwrap();
    assert_eq!((layer.weights, layer.bias), (vec![6.0], Some(3.0)));
    assert_eq!(slope, LayerTangent { weights: vec![23.0], bias: Some(10.0) });
}

#[test]
fn any_number_of_directions() {
    let f = diff!(|x: &[f64]| (x[0] * x[1], [x[0]]));
    for count in [0, 3, 8, 20] {
        let steps = (0..count).map(f64::from);
        let directions: Vec<_> = steps.clone().map(|t| vec![t, 1.0]).collect();
        let slopes: Vec<_> = steps.map(|t| (3.0 * t + 2.0, [t])).collect();
        assert_eq!(f.value_and_jvps([2.0, 3.0], &directions), Ok(((6.0, [2.0]), slopes)));
    }
}

#[test]
fn a_prepared_function_follows_the_branches_of_each_input() {
    #[differentiable]
    fn doubled_past_eight(x: &[f64]) -> f64 {
        let mut y = x[0];
        while y < 8.0 {
            y *= x[1];
        }
        y
    }

    let mut prepared = diff!(doubled_past_eight).prepare([1.0, 2.0]).unwrap();
    for (x, value, gradient) in [
        ([1.0, 2.0], 8.0, [8.0, 12.0]),
        ([9.0, 2.0], 9.0, [1.0, 0.0]),
        ([3.0, 4.0], 12.0, [4.0, 3.0]),
    ] {
        assert_eq!(prepared.value_and_gradient(x), Ok((value, &gradient.to_vec())));
        assert_eq!(prepared.value_and_jvp(x, &vec![0.0, 1.0]), Ok((value, gradient[1])));
    }
}

#[test]
fn another_shape_than_the_prepared_one_is_an_error() {
    let mut prepared = diff!(squares).prepare([1.0, 2.0]).unwrap();
    let error = prepared.value_and_gradient([1.0, 2.0, 3.0]).unwrap_err();
    assert!(matches!(error, Error::PreparedShape(_)));
    assert_eq!(error.to_string(), "input: 3, prepared with 2");
    assert_eq!(prepared.value_and_jvp([1.0, 2.0, 3.0], &vec![0.0; 3]), Err(error));
    assert_eq!(prepared.value_and_gradient([3.0, 4.0]), Ok((25.0, &vec![6.0, 8.0])));
}

#[test]
fn a_shape_error_names_the_place() {
    #[derive(Differentiable)]
    struct Net {
        layers: Vec<Layer>,
    }

    let net = |weights, bias| Net {
        layers: vec![Layer { weights: vec![1.0], bias: None }, Layer { weights, bias }],
    };
    let mut prepared = diff!(|n: &Net| n.layers[0].norm()).prepare(net(vec![], None)).unwrap();
    let mut message = |net: Net| prepared.value_and_gradient(net).unwrap_err().to_string();
    assert_eq!(message(net(vec![1.0], None)), "layers[1].weights: 1, prepared with 0");
    assert_eq!(message(net(vec![], Some(1.0))), "layers[1].bias: Some, prepared with None");
}

#[test]
fn another_variant_is_another_shape() {
    #[derive(Differentiable)]
    enum Angle {
        Radians(f64),
        Turns(f64),
    }

    let f = diff!(|angle: &Angle| match angle {
        Angle::Radians(x) => *x,
        Angle::Turns(x) => std::f64::consts::TAU * x,
    });
    let error = f.value_and_jvp(Angle::Radians(1.0), &AngleTangent::Turns(1.0)).unwrap_err();
    assert_eq!(error.to_string(), "input: Radians, but the direction has Turns");
    let mut prepared = f.prepare(Angle::Radians(1.0)).unwrap();
    let error = prepared.value_and_gradient(Angle::Turns(1.0)).unwrap_err();
    assert_eq!(error.to_string(), "input: Turns, prepared with Radians");
}

#[test]
fn a_direction_of_another_shape_is_an_error() {
    let f = diff!(squares);
    let error = f.value_and_jvp([1.0, 2.0], &vec![1.0]).unwrap_err();
    assert!(matches!(error, Error::DirectionShape(_)));
    assert_eq!(error.to_string(), "input: 2, but the direction has 1");

    let mut directions = vec![vec![1.0, 0.0]; 10];
    directions.push(vec![1.0]);
    assert_eq!(f.value_and_jvps([1.0, 2.0], &directions), Err(error));
}

#[test]
fn a_missing_derivative_is_an_error_in_every_mode() {
    #[differentiable]
    trait Curve {
        fn at(&self, x: f64) -> f64;
    }

    #[derive(Differentiable)]
    struct Line(f64);

    impl Curve for Line {
        fn at(&self, x: f64) -> f64 {
            self.0 * x
        }
    }

    let f = diff!(|x: f64| Line(2.0).at(x));
    let error = f.value_and_gradient(1.0).unwrap_err();
    assert!(matches!(error, Error::NoDerivative(_)));
    let line = std::any::type_name::<Line>();
    assert_eq!(
        error.to_string(),
        format!(
            "cannot differentiate: `impl Curve for {line}` has no derivative; \
             add `#[differentiable]` to it"
        )
    );
    assert_eq!(f.value_and_jvp(1.0, &1.0), Err(error.clone()));
    assert_eq!(f.prepare(1.0).unwrap().value_and_gradient(1.0), Err(error));
}

#[test]
fn a_function_that_must_be_compiled_and_is_not_is_an_error() {
    const LINE: u32 = line!();
    #[differentiable(compiled)]
    fn strict(x: &[f64]) -> f64 {
        taped_squares(x)
    }

    let error = diff!(strict).value_and_gradient([1.0]).unwrap_err();
    assert!(matches!(error, Error::NotCompiled(_)));
    let (file, name, call) = (file!(), LINE + 2, LINE + 3);
    assert_eq!(
        error.to_string(),
        format!(
            "a `#[differentiable(compiled)]` function cannot be compiled: strict ({file}:{name}): \
             general tier, from its body; line {call}: it calls `taped_squares`, \
             which is not compiled"
        )
    );
    assert_eq!(diff!(strict).prepare([1.0]).err(), Some(error));
}

#[test]
fn an_inactive_function_gives_a_constant() {
    #[inactive]
    fn largest(x: &[f64]) -> f64 {
        x.iter().copied().fold(f64::MIN, f64::max)
    }

    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x[0] * largest(x)
    }

    check!(f, [2.0, 3.0], [3.0, 0.0]);
}

#[derive(Differentiable)]
struct State {
    position: f64,
    step: f64,
    calls: usize,
}

#[differentiable]
impl State {
    #[inactive]
    fn scale(&self) -> f64 {
        self.position * self.step
    }

    #[inactive]
    fn halve_step(&mut self) {
        self.step /= 2.0;
        self.calls += 1;
    }
}

#[test]
fn an_inactive_method_gives_a_constant() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let state = State { position: x[0], step: x[1], calls: 0 };
        state.scale() * state.step
    }

    check!(f, [2.0, 3.0], [0.0, 6.0]);
}

#[test]
fn only_the_floats_that_an_inactive_function_changes_become_constant() {
    #[inactive]
    fn double_second(x: &mut [f64]) {
        x[1] *= 2.0;
    }

    #[differentiable]
    fn entries(x: &[f64]) -> f64 {
        let mut y = vec![x[0], x[1], x[2]];
        let before = y[1];
        double_second(&mut y);
        y[0] * y[1] * y[2] + before
    }

    #[differentiable]
    fn fields(x: &[f64]) -> f64 {
        let mut state = State { position: x[0], step: x[1], calls: 0 };
        state.halve_step();
        state.position * state.step * state.calls as f64
    }

    check!(entries, [2.0, 3.0, 5.0], [30.0, 1.0, 12.0]);
    check!(fields, [2.0, 3.0], [1.5, 0.0]);
}

#[test]
fn an_inactive_function_may_not_resize_active_values() {
    #[inactive]
    fn grow(x: &mut Vec<f64>) {
        x.push(1.0);
    }

    let f = diff!(|x: f64| {
        let mut y = vec![x];
        grow(&mut y);
        y[0] * y[1]
    });
    let error = f.value_and_gradient(2.0).unwrap_err();
    assert!(error.to_string().contains("an `#[inactive]` function changed the shape"), "{error}");
    assert_eq!(f.value_and_jvp(2.0, &1.0), Err(error));
}

#[test]
fn stop_gradient_makes_one_value_constant() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let pair = stop_gradient((x[0], x[1]));
        x[0] * stop_gradient(x[0]) + pair.0 * pair.1 + x[1] * squares(stop_gradient(x))
    }

    check!(f, [2.0, 3.0], [2.0, 13.0]);
}

#[test]
fn zero_wins_over_infinity() {
    #[differentiable]
    fn zero_after(x: &[f64]) -> f64 {
        0.0 * x[0].sqrt() + x[1]
    }

    #[differentiable]
    fn zero_before(x: &[f64]) -> f64 {
        (0.0 * x[0]).sqrt() + x[1]
    }

    #[differentiable]
    fn one_infinite_slope(x: &[f64]) -> f64 {
        x[0].sqrt() + x[1]
    }

    check!(zero_after, [0.0, 2.0], [0.0, 1.0]);
    check!(zero_before, [1.0, 2.0], [0.0, 1.0]);
    check!(one_infinite_slope, [0.0, 2.0], [f64::INFINITY, 1.0]);
}

#[test]
fn zero_wins_over_nan() {
    #[differentiable]
    fn not_taken(x: &[f64]) -> f64 {
        let root = x[0].sqrt() * x[1];
        if x[0] > 0.0 { root } else { x[0] * x[1] }
    }

    #[differentiable]
    fn unused(x: &[f64]) -> f64 {
        let products = [x[0] * x[1], x[1] * x[1]];
        products[1]
    }

    check!(not_taken, [-1.0, 2.0], [2.0, -1.0]);
    check!(unused, [f64::NAN, 2.0], [0.0, 4.0]);
    check!(unused, [f64::INFINITY, 2.0], [0.0, 4.0]);
}

#[test]
fn user_code_runs_once_for_each_derivative() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);

    fn next_weight() -> f64 {
        (CALLS.fetch_add(1, Ordering::Relaxed) + 1) as f64
    }

    #[differentiable]
    fn weighted(x: &[f64]) -> f64 {
        let mut sum = 0.0 * x[0].sqrt();
        for entry in x {
            sum += entry * next_weight();
        }
        sum
    }

    let calls = || CALLS.swap(0, Ordering::Relaxed);
    let f = diff!(weighted);
    assert!(f.explain().is_compiled());
    let mut prepared = f.prepare([1.0, 1.0]).unwrap();
    assert_eq!(calls(), 0);
    // At zero the reverse pass meets 0 · ∞, and has to recover.
    for first in [4.0, 0.0] {
        let (x, value, gradient) = ([first, 3.0], first + 6.0, vec![1.0, 2.0]);
        assert_eq!((prepared.value_and_gradient(x), calls()), (Ok((value, &gradient)), 2));
        assert_eq!((f.value_and_gradient(x), calls()), (Ok((value, gradient.clone())), 2));
        assert_eq!((f.value_and_gradient_taped(x), calls()), (Ok((value, gradient)), 2));
        assert_eq!((f.value_and_jvp(x, &vec![1.0, 10.0]), calls()), (Ok((value, 21.0)), 2));
    }
}

#[test]
fn a_panic_passes_through_and_leaves_a_prepared_function_usable() {
    #[differentiable]
    fn product(x: &[f64]) -> f64 {
        let mut result = 1.0;
        for &factor in x {
            result *= factor;
            assert!(result > 0.0, "not positive");
        }
        result
    }

    #[differentiable(general)]
    fn taped_product(x: &[f64]) -> f64 {
        product(x)
    }

    fn survives(f: &ad::Function<[f64], f64, impl ad::Program<[f64], f64>>) {
        let (good, bad) = ([2.0, 3.0, 5.0], [7.0, 11.0, -1.0]);
        let mut prepared = f.prepare(good).unwrap();
        let reverse = catch_unwind(AssertUnwindSafe(|| prepared.value_and_gradient(bad).is_ok()));
        let forward =
            catch_unwind(AssertUnwindSafe(|| f.value_and_jvp(bad, &vec![1.0; 3]).is_ok()));
        for outcome in [reverse, forward] {
            assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"not positive"));
        }
        assert_eq!(prepared.value_and_gradient(good), Ok((30.0, &vec![15.0, 10.0, 6.0])));
        assert_eq!(prepared.value_and_jvp(good, &vec![1.0; 3]), Ok((30.0, 31.0)));
    }

    assert!(diff!(product).explain().is_compiled());
    survives(&diff!(product));
    survives(&diff!(taped_product));
}

#[test]
fn many_threads_share_a_function() {
    let (compiled, taped, start) = (diff!(squares), diff!(taped_squares), Barrier::new(8));
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let (compiled, start) = (&compiled, &start);
            let mut prepared = taped.prepare([0.0, 0.0]).unwrap();
            scope.spawn(move || {
                start.wait();
                for round in 0..200 {
                    let (a, b) = (f64::from(thread), f64::from(round));
                    let (value, gradient) = (a * a + b * b, vec![2.0 * a, 2.0 * b]);
                    assert_eq!(prepared.value_and_gradient([a, b]), Ok((value, &gradient)));
                    assert_eq!(compiled.value_and_gradient([a, b]), Ok((value, gradient)));
                    let slope = compiled.value_and_jvp([a, b], &vec![0.0, 1.0]);
                    assert_eq!(slope, Ok((value, 2.0 * b)));
                }
            });
        }
    });
}

#[test]
fn a_gradient_inside_an_inactive_function_is_a_constant() {
    /// 2x, three times over.
    #[inactive]
    fn slopes(x: f64) -> f64 {
        diff!(squares).value_and_gradient([x]).unwrap().1[0]
            + diff!(taped_squares).value_and_gradient([x]).unwrap().1[0]
            + diff!(squares).value_and_jvp([x], &vec![1.0]).unwrap().1
    }

    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x[0] * x[1] * slopes(x[0]) * x[1]
    }

    check!(f, [2.0, 3.0], [108.0, 144.0]);
}

mod renamed {
    pub mod facade {
        pub use ::ad as engine;
    }

    #[derive(facade::engine::Differentiable)]
    #[ad(crate = crate::renamed::facade::engine)]
    struct Square(f64);

    #[facade::engine::inactive(crate = crate::renamed::facade::engine)]
    fn frozen(x: f64) -> f64 {
        x
    }

    #[facade::engine::differentiable(crate = crate::renamed::facade::engine)]
    impl Square {
        fn area(&self) -> f64 {
            self.0 * self.0
        }
    }

    #[facade::engine::differentiable(compiled, crate = facade::engine)]
    fn volume(square: &Square) -> f64 {
        square.area() * frozen(square.0)
    }

    #[test]
    fn the_crate_may_be_given_by_a_path() {
        let f = facade::engine::diff!(volume);
        assert_eq!(f.value_and_gradient(Square(3.0)), Ok((27.0, SquareTangent(18.0))));
        assert_eq!(f.value_and_jvp(Square(3.0), &SquareTangent(2.0)), Ok((27.0, 36.0)));
    }
}
