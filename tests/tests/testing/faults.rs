//! `test_rule!` catches each fault that is planted in the rules of one function.

use std::cell::Cell;

use ad::prelude::*;
use ad::testing::{Failure, FailureKind, Tested, test_rule};

use crate::assert_fails;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    None,
    ForwardSign,
    ReverseSign,
    /// A relative error in one partial derivative.
    Slightly(f64),
    IgnoredSeed,
    Overwrites,
    /// The pullback reads what the latest call saved.
    SharedBuffer,
    /// The rule uses what the call before it saved.
    LateBuffer,
    /// The rule saves only in its first call.
    FirstCall,
    /// The pushforward can be used only once.
    SpentPushforward,
    ForwardValue,
    ReverseValue,
    Count,
    ChangedArgument,
    UnwrapsConstant,
    StopsAtConstant,
}

thread_local! {
    static SAVED: Cell<Option<f64>> = const { Cell::new(None) };
}

/// Adds `a * b` to each value, and gives that product and their count.
#[differentiable(frule = forward, rrule = reverse)]
fn shift(values: &mut [f64], a: f64, b: &f64, #[ad(skip)] _fault: Fault) -> (f64, usize) {
    values.iter_mut().for_each(|value| *value += a * b);
    (a * b, values.len())
}

type Seed = (f64, ad::NoTangent);

fn forward(
    values: &mut [f64],
    a: f64,
    b: &f64,
    fault: Fault,
) -> ((f64, usize), impl Fn(&mut [f64], f64, &f64) -> Seed) {
    let (mut value, is_spent) = (shift(values, a, b, fault), Cell::new(false));
    if fault == Fault::ForwardValue {
        value.0 = value.0.next_up();
    }
    (value, move |dvalues, da, db| {
        let slope = match fault {
            Fault::ForwardSign => da * b - a * db,
            Fault::SpentPushforward if is_spent.replace(true) => 0.0,
            _ => da * b + a * db,
        };
        dvalues.iter_mut().for_each(|d| *d += slope);
        (slope, ad::NoTangent)
    })
}

type Place<'a> = Option<&'a mut f64>;

fn reverse(
    values: &mut [f64],
    a: f64,
    &b: &f64,
    fault: Fault,
) -> ((f64, usize), impl Fn(Seed, &mut [f64], Place<'_>, Place<'_>) + use<>) {
    let mut value = shift(values, a, &b, fault);
    match fault {
        Fault::ReverseValue => value.0 += 1.0,
        Fault::Count => value.1 += 1,
        Fault::ChangedArgument => values[1] = 0.0,
        _ => {}
    }
    let earlier = SAVED.get().unwrap_or(a);
    SAVED.set(Some(if fault == Fault::FirstCall { earlier } else { a }));
    (value, move |(dy, _), dvalues, da, db| {
        let sum = dy + dvalues.iter().sum::<f64>();
        match (da, fault) {
            (Some(da), _) => *da += b * sum,
            (None, Fault::UnwrapsConstant) => panic!("no place for `a`"),
            (None, Fault::StopsAtConstant) => return,
            (None, _) => {}
        }
        let Some(db) = db else { return };
        match fault {
            Fault::ReverseSign => *db -= a * sum,
            Fault::Slightly(error) => *db += a * sum * (1.0 + error),
            Fault::IgnoredSeed => *db += a,
            Fault::Overwrites => *db = a * sum,
            Fault::SharedBuffer => *db += SAVED.get().unwrap() * sum,
            Fault::LateBuffer | Fault::FirstCall => *db += earlier * sum,
            _ => *db += a * sum,
        }
    })
}

fn test_within(fault: Fault, tolerance: f64) -> Result<Tested, Failure> {
    SAVED.set(None);
    let (mut values, a, b) = (vec![1.0, 2.0], 3.0, 0.5);
    test_rule!(
        shift(
            &mut values,
            a,
            &b,
            #[ad(skip)]
            fault
        ),
        tolerance = tolerance
    )
}

fn test(fault: Fault) -> Result<Tested, Failure> {
    test_within(fault, 1e-8)
}

#[test]
fn with_no_fault_it_passes() {
    let tested = test(Fault::None).unwrap();
    assert!(tested.forward && tested.reverse && tested.compiled);
}

#[test]
fn a_wrong_sign_in_each_mode() {
    let failure = test(Fault::ForwardSign).unwrap_err();
    assert_eq!(failure.kind(), FailureKind::Derivative);
    let lines = [
        "`shift`: forward mode: the derivative of the result.0 with respect to b is wrong",
        "rule: -3.0",
        "finite differences: 3.0",
        "allowed error: 3.0e-8",
        "at values: [1.0, 2.0]",
        "at a: 3.0",
        "at b: 0.5",
    ];
    assert_eq!(format!("{failure:?}"), lines.join("\n  "));
    let phrases = ["reverse mode", "with respect to b", "rule: -3.0", "finite differences: 3.0"];
    assert_fails(test(Fault::ReverseSign), FailureKind::Derivative, &phrases);
}

#[test]
fn a_seed_that_is_ignored() {
    assert_fails(test(Fault::IgnoredSeed), FailureKind::Derivative, &["with respect to b"]);
}

#[test]
fn the_tolerance_can_be_set() {
    assert_fails(test(Fault::Slightly(3e-8)), FailureKind::Derivative, &["rule: 3.00000009"]);
    test(Fault::Slightly(3e-9)).unwrap();
    test_within(Fault::Slightly(3e-8), 1e-7).unwrap();
    assert_fails(test_within(Fault::Slightly(3e-9), 1e-10), FailureKind::Derivative, &[]);
}

#[test]
fn the_usual_tolerance_goes_by_precision() {
    macro_rules! off_by {
        ($float:ty) => {{
            #[differentiable(frule = forward)]
            fn exp(x: $float, #[ad(skip)] _error: $float) -> $float {
                x.exp()
            }
            fn forward(x: $float, error: $float) -> ($float, impl Fn($float) -> $float) {
                (x.exp(), move |dx| dx * x.exp() * (1.0 + error))
            }
            |error: $float| {
                test_rule!(exp(
                    1.3,
                    #[ad(skip)]
                    error
                ))
                .is_ok()
            }
        }};
    }
    assert_eq!([5e-9, 2e-8].map(off_by!(f64)), [true, false]);
    assert_eq!([5e-5, 5e-4].map(off_by!(f32)), [true, false]);
}

#[test]
fn overwriting_for_adding() {
    assert_fails(test(Fault::Overwrites), FailureKind::Overwrite, &["the cotangent of b"]);
}

#[test]
fn a_stale_saved_value() {
    let phrases = ["a call at another point", "the cotangent of b"];
    assert_fails(test(Fault::SharedBuffer), FailureKind::Stale, &phrases);
    assert_fails(test(Fault::LateBuffer), FailureKind::Stale, &["a second call changes"]);
    assert_fails(test(Fault::FirstCall), FailureKind::Derivative, &["with respect to b"]);
    assert_fails(test(Fault::SpentPushforward), FailureKind::Derivative, &["several directions"]);
}

#[test]
fn a_wrong_value() {
    let phrases = ["forward mode: the result.0", "rule: 1.5000000000000002", "plain call: 1.5"];
    assert_fails(test(Fault::ForwardValue), FailureKind::Value, &phrases);
    assert_fails(test(Fault::ReverseValue), FailureKind::Value, &["reverse mode", "rule: 2.5"]);
    let phrases = ["rule: (1.5, 3)", "plain call: (1.5, 2)"];
    assert_fails(test(Fault::Count), FailureKind::Value, &phrases);
}

#[test]
fn a_wrong_changed_argument() {
    let phrases = ["the new values[1]", "rule: 0.0", "plain call: 3.5"];
    assert_fails(test(Fault::ChangedArgument), FailureKind::Value, &phrases);
}

#[test]
fn a_constant_argument_that_is_mishandled() {
    let phrases = ["held constant", "no place for `a`"];
    assert_fails(test(Fault::UnwrapsConstant), FailureKind::Evaluation, &phrases);
    let phrases = ["a held constant", "the cotangent of b"];
    assert_fails(test(Fault::StopsAtConstant), FailureKind::Constant, &phrases);
}
