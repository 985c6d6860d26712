//! The checkpointed loop.

use std::cell::Cell;
use std::rc::Rc;

use ad::checkpointed_loop;
use ad::prelude::*;
use ad::testing::test_rule;

use crate::{assert_gradient, assert_passed, assert_refused};

#[derive(Clone, Differentiable)]
struct Swing {
    angle: f64,
    speed: f64,
    /// Its count is that of the states that are alive.
    #[ad(skip)]
    token: Rc<()>,
}

thread_local! {
    static RUNS: Cell<usize> = const { Cell::new(0) };
    static MOST_ALIVE: Cell<usize> = const { Cell::new(0) };
}

#[inactive]
fn count(swing: &Swing) {
    RUNS.set(RUNS.get() + 1);
    MOST_ALIVE.set(MOST_ALIVE.get().max(Rc::strong_count(&swing.token)));
}

#[differentiable]
fn swung(mut swing: Swing, gravity: f64) -> Swing {
    count(&swing);
    swing.speed -= 0.1 * gravity * swing.angle.sin();
    swing.angle += 0.1 * swing.speed;
    swing
}

#[differentiable]
fn checkpointed(x: &[f64], steps: usize, snapshots: usize) -> f64 {
    let step = diff!(|swing: Swing, gravity: f64| swung(swing, gravity));
    let swing = Swing { angle: x[0], speed: x[1], token: Rc::new(()) };
    checkpointed_loop(&step, swing, &x[2], steps, snapshots).angle
}

#[differentiable]
fn stored(x: &[f64], steps: usize) -> f64 {
    let mut swing = Swing { angle: x[0], speed: x[1], token: Rc::new(()) };
    for _ in 0..steps {
        swing = swung(swing, x[2]);
    }
    swing.angle
}

const POINT: [f64; 3] = [0.5, -0.2, 1.3];

#[test]
fn any_count_of_snapshots_gives_the_gradient_of_the_plain_loop_within_its_bound() {
    for steps in [0, 1, 2, 3, 7, 40] {
        let expected = diff!(|x: &[f64]| stored(x, steps)).value_and_gradient(POINT).unwrap();
        for snapshots in [1, 2, 3, 9, 40, usize::MAX] {
            let f = diff!(|x: &[f64]| checkpointed(x, steps, snapshots));
            assert_eq!(f.value_and_gradient(POINT).unwrap().0, expected.0);
            assert_gradient(&f, &POINT, &expected.1);
            // Beside the snapshots live the step's input, its own copy, and the loop's result.
            let alive = MOST_ALIVE.take();
            assert!(alive <= snapshots.min(steps) + 3, "{alive}, {steps}, {snapshots}");
        }
    }
}

#[test]
fn root_of_twice_the_steps_costs_one_more_run() {
    let (steps, snapshots) = (5000, 100);
    diff!(|x: &[f64]| checkpointed(x, steps, snapshots)).value_and_gradient(POINT).unwrap();
    // One plain run, one that is differentiated, and the repeats.
    assert!((2 * steps..=3 * steps).contains(&RUNS.get()), "{}", RUNS.get());
    assert!(MOST_ALIVE.get() <= snapshots + 3, "{}", MOST_ALIVE.get());
}

#[test]
fn a_captured_constant_and_a_constant_argument() {
    #[differentiable]
    fn grown(rate: f64, #[ad(skip)] dt: f64) -> f64 {
        let step = diff!(move |y: f64, rate: f64| y + dt * rate * y);
        checkpointed_loop(&step, 2.0, &rate, 10, 3)
    }
    // `2 (1 + rate dt)¹⁰`
    assert_gradient(&diff!(|x: &[f64]| grown(x[0], 0.5)), &[2.0], &[5120.0]);
    let double = diff!(|y: f64, (): ()| 2.0 * y);
    assert_gradient(
        &diff!(|x: &[f64]| checkpointed_loop(&double, x[0], &(), 10, 3)),
        &[2.0],
        &[1024.0],
    );
}

#[test]
fn the_rules_pass_the_test_with_a_state_that_grows_and_counts() {
    let step = diff!(|(mut v, i): (Vec<f64>, usize), p: Vec<f64>| {
        v.push((v[i] * p[i % 2]).sin() + v[0]);
        (v, i + 1)
    });
    let (state, p) = ((vec![0.7], 0_usize), vec![1.1, -0.4]);
    for (steps, snapshots) in [(0, 1), (1, 1), (6, 1), (6, 2)] {
        let tested = test_rule!(checkpointed_loop(
            #[ad(skip)]
            &step,
            state,
            &p,
            #[ad(skip)]
            steps,
            #[ad(skip)]
            snapshots
        ));
        assert_passed("checkpointed_loop", tested);
    }
}

#[test]
fn the_sweep_can_run_twice() {
    // The NaN of `0 * ∞` makes the compiled tier sweep again.
    let f = diff!(|x: &[f64]| checkpointed(x, 20, 3) + 0.0 * (x[0] - 0.5).sqrt());
    let expected = diff!(|x: &[f64]| stored(x, 20)).value_and_gradient(POINT).unwrap().1;
    assert_gradient(&f, &POINT, &expected);
}

#[test]
fn loops_nest() {
    let outer =
        diff!(|y: f64, p: f64| { checkpointed_loop(&diff!(|y: f64, p: f64| y * p), y, &p, 3, 2) });
    let f = diff!(|x: &[f64]| checkpointed_loop(&outer, x[0], &x[1], 4, 2));
    assert_gradient(&f, &[3.0, 2.0], &[4096.0, 36.0 * 2048.0]);
}

#[test]
fn a_step_that_does_not_repeat_and_no_snapshots_are_refused() {
    #[inactive]
    fn noise() -> f64 {
        RUNS.replace(RUNS.get() + 1) as f64
    }
    let step = diff!(|y: f64, p: f64| y * p + noise());
    let f = diff!(|x: &[f64]| checkpointed_loop(&step, x[0], &x[1], 5, 2));
    assert_refused(&f, &[1.0, 2.0], "the state after 5 steps was another when they ran again");

    let timed = diff!(|s: [f64; 2], p: f64| [s[0] + 1.0, s[1] + p * noise()]);
    let f = diff!(|x: &[f64]| checkpointed_loop(&timed, [1.7e9, 0.0], &x[0], 3, 3)[1]);
    assert_refused(&f, &[1.0], "was another when they ran again");

    let error = diff!(|x: &[f64]| checkpointed(x, 5, 0)).value_and_gradient(POINT).unwrap_err();
    assert!(error.to_string().contains("needs at least 1 snapshot"), "{error}");
}
