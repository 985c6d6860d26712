//! The test tools: each passes what is right and catches planted faults. Then the rules and the
//! tangent types that the project ships go through them.
#![allow(clippy::type_complexity, reason = "a rule returns a value and a closure")]

mod calls;
mod faults;
mod floats;
mod gradient;
mod tangents;

use ad::testing::{Failure, FailureKind};

/// Asserts that a tool failed in this way, and that the failure has each of the phrases.
#[track_caller]
fn assert_fails<T>(outcome: Result<T, Failure>, kind: FailureKind, phrases: &[&str]) {
    let Err(failure) = outcome else { panic!("the fault was not found") };
    assert_eq!(failure.kind(), kind, "{failure}");
    for phrase in phrases {
        assert!(failure.to_string().contains(phrase), "no {phrase:?} in:\n{failure}");
    }
}
