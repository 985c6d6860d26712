//! A loop whose reverse mode keeps a few states, and runs steps again to get the others.

mod schedule;

use std::cell::RefCell;

use ad_core::arithmetic::add;
use ad_core::{Differentiable, Function, Program};
use ad_macros::differentiable;

use self::schedule::Snapshots;
use crate::nested::{Caller, has_single_precision};

const CALLER: Caller = Caller("checkpointed_loop");

/// Applies `state = step(state, parameters)` `steps` times, and returns the last state.
///
/// Reverse mode keeps at most `snapshots` states, the first among them, beside the step at hand.
/// Any count from 1 works. From `√(2 steps)` on, it costs at most one more plain run of the loop
/// than keeping every state does, and from `∛(6 steps)` on, two. Forward mode keeps none.
///
/// The step must own what it captures, so write `diff!(move |state: S, parameters: P| ..)`. If it
/// needs a counter or random numbers, put them in the state.
///
/// An evaluation ends with [`Error::NoDerivative`](ad_core::Error::NoDerivative) if a step gives
/// another result when it runs again, or in reverse mode if `snapshots` is 0.
#[differentiable(frule = forward, rrule = reverse, crate = ::ad_core)]
pub fn checkpointed_loop<S, P, R>(
    #[ad(skip)] step: &Function<(S, P), S, R>,
    state: S,
    parameters: &P,
    #[ad(skip)] steps: usize,
    #[ad(skip)] snapshots: usize,
) -> S
where
    S: Differentiable + Clone + 'static,
    P: Differentiable + Clone + 'static,
    R: Program<(S, P), S> + 'static,
{
    let _ = snapshots;
    advance(step, (state, parameters.clone()), steps)
}

fn advance<S: Differentiable, P: Differentiable>(
    step: &Function<(S, P), S, impl Program<(S, P), S>>,
    mut input: (S, P),
    count: usize,
) -> S {
    for _ in 0..count {
        input.0 = CALLER.require(step.value(&input));
    }
    input.0
}

/// Checks that a step gave the same floats twice. A sum over a hash map may round in another way.
fn require_same(first: &[f64], state: &impl Differentiable, index: usize) {
    let second = CALLER.floats(state);
    let mut changed =
        first.iter().zip(&second).filter(|(a, b)| a != b && !(a.is_nan() && b.is_nan())).peekable();
    let is_rounding = changed.peek().is_none() || {
        let epsilon = if has_single_precision(state) { f32::EPSILON.into() } else { f64::EPSILON };
        // A float that is near 0 may be what is left of a sum of the others.
        let total: f64 = first.iter().filter(|float| float.is_finite()).map(|x| x.abs()).sum();
        let allowed = |a: f64| epsilon.sqrt() * a.abs() + 16.0 * epsilon * total;
        changed.all(|(&a, &b)| a.is_finite() && (a - b).abs() <= allowed(a))
    };
    if first.len() != second.len() || !is_rounding {
        CALLER.refuse(format_args!(
            "the state after {index} steps was another when they ran again; a step may depend only \
             on the state and the parameters"
        ));
    }
}

fn forward<S, P, R>(
    step: &Function<(S, P), S, R>,
    state: S,
    parameters: &P,
    steps: usize,
    _snapshots: usize,
) -> (S, impl Fn(S::Tangent, &P::Tangent) -> S::Tangent)
where
    S: Differentiable + Clone,
    P: Differentiable + Clone,
    R: Program<(S, P), S>,
{
    let start = (state, parameters.clone());
    let last = advance(step, start.clone(), steps);
    let floats = CALLER.floats(&last);
    (last, move |dstate: S::Tangent, dparameters: &P::Tangent| {
        let (mut input, mut direction) = (start.clone(), (dstate, dparameters.clone()));
        for _ in 0..steps {
            (input.0, direction.0) = CALLER.require(step.value_and_jvp(&input, &direction));
        }
        require_same(&floats, &input.0, steps);
        direction.0
    })
}

type Place<'a, T> = Option<&'a mut <T as Differentiable>::Tangent>;

#[allow(clippy::type_complexity, reason = "the form of a reverse rule")]
fn reverse<S, P, R>(
    step: &Function<(S, P), S, R>,
    state: S,
    parameters: &P,
    steps: usize,
    snapshots: usize,
) -> (S, impl Fn(S::Tangent, Place<'_, S>, Place<'_, P>) + 'static)
where
    S: Differentiable + Clone + 'static,
    P: Differentiable + Clone + 'static,
    R: Program<(S, P), S> + 'static,
{
    if snapshots == 0 {
        CALLER.refuse("reverse mode needs at least 1 snapshot, for the initial state");
    }
    let (step, parameters) = (step.clone(), parameters.clone());
    let snapshots = RefCell::new(Snapshots::new(state, snapshots));
    let input_of = {
        let step = step.clone();
        move |index| {
            let run = |state, count| advance(&step, (state, parameters.clone()), count);
            (snapshots.borrow_mut().take(index, run), parameters.clone())
        }
    };
    // The last step's input is where the sweep starts. If it runs twice, it finds that anew.
    let input = input_of(steps.saturating_sub(1));
    let last = if steps == 0 { input.0.clone() } else { CALLER.require(step.value(&input)) };
    let (floats, at_hand) = (CALLER.floats(&last), RefCell::new(Some(input)));
    (last, move |mut seed: S::Tangent, dstate: Place<'_, S>, mut dparameters: Place<'_, P>| {
        let mut expected = floats.clone();
        for index in (0..steps).rev() {
            let input = at_hand.take().unwrap_or_else(|| input_of(index));
            let (output, gradient) = CALLER.require(step.value_and_vjp(&input, &seed));
            require_same(&expected, &output, index + 1);
            (seed, expected) = (gradient.0, CALLER.floats(&input.0));
            if let Some(sum) = &mut dparameters {
                add(*sum, gradient.1);
            }
        }
        if let Some(sum) = dstate {
            add(sum, seed);
        }
    })
}
