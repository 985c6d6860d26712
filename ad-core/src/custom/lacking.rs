//! Calls with no rule in a body that only stands in for a rule. Such a body is often one that has
//! no derivative, so they are refused when it is used, and not by rustc.

use std::ops::Deref;

use crate::Tangent;
use crate::compiled::{Arguments, Pullback, Survey};
use crate::evaluation::fail;
use crate::rules::{Allows, Key, NoRule};

/// A plain call that was given a `G`, and returned a `V`.
pub struct PlainCall<G, V>(Key<(G, V)>);

/// One that has lost a derivative.
pub struct Lossy;

/// Makes a [`PlainCall`].
#[inline(always)]
pub fn outcome<G, V>(_given: G, _value: &V) -> PlainCall<G, V> {
    PlainCall(Key::NEW)
}

impl<G: Allows<V>, V> PlainCall<G, V> {
    /// Nothing was lost.
    #[inline(always)]
    pub fn __require(&self, _cause: &str) {}
}

impl<G, V> Deref for PlainCall<G, V> {
    type Target = Lossy;
    fn deref(&self) -> &Lossy {
        &Lossy
    }
}

impl Lossy {
    /// Ends the evaluation.
    pub fn __require(&self, cause: &str) {
        fail(cause.to_owned());
    }
}

/// What such a call saves in the compiled tier, which leaves it to the general one.
#[derive(Clone, Copy, Default)]
pub struct Unproved;

impl NoRule {
    /// See [`Unproved`].
    pub fn unproved<V>(self, value: V) -> (V, Unproved) {
        (value, Unproved)
    }
}

impl Pullback for Unproved {
    fn pull<const PHASE: u8>(self, _: [f64; 2], _: impl Tangent, _: impl Arguments) {
        crate::rules::never()
    }
    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.obstacle("it has no reverse rule, and its body calls a function that has none");
    }
}
