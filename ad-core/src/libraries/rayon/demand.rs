//! Asks the evaluation whether it needs the derivative in a variable.

use crate::compiled::{Flags, Nothing, Stack, Survey};
use crate::general::{Flat, Mode};
use crate::rules::{Dead, Found, Key, Rule};
use crate::tape::takes_steps;
use crate::types::{Differentiable, Pair};

/// Whether the value carries a derivative. `None` unless that is a first one in reverse mode.
pub fn is_wanted<T>(_value: &T) -> Option<bool> {
    None
}

/// Finds that function's rule.
#[allow(non_camel_case_types, reason = "it has the function's name")]
pub struct is_wanted {}

impl is_wanted {
    /// Does so.
    pub fn __rule<M: Mode>() -> Found<Demand<M>, ()> {
        Found::default()
    }
}

/// The rule.
pub struct Demand<M>(Key<M>);

impl<M> Rule for Demand<M> {
    const NEW: Self = Self(Key::NEW);
    type Echo = Dead;
    fn survey(_: &mut Survey) {}
}

impl<M: Mode> Demand<M> {
    /// See [`Rule`].
    pub fn general<T: Differentiable>(
        self,
        ((value, shadow),): (Pair<&T, M>,),
    ) -> (Option<bool>, Option<Flat>) {
        let answer = (M::IS_TAPED && takes_steps()).then(|| {
            let mut is_active = false;
            value.__read::<M>(shadow, &mut |_, float| is_active |= !float.is_zero());
            (is_active, Flat)
        });
        answer.unzip()
    }

    /// See [`Rule`].
    pub fn forward<T>(self, _: &mut Stack, flags: Flags, _: (&T,)) -> (Option<bool>, Nothing) {
        (Some(flags.is_active(0)), Nothing)
    }
}
