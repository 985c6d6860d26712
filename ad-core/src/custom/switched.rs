//! A call that a hand-written rule may answer, in the compiled tier.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use super::{List, Positions, Record, ReverseAdapter, Subject, Tangents};
use crate::compiled::{Arguments, Flags, Reverse, Stack, Survey, add};
use crate::registry::{Choice, session};
use crate::rules::Key;
use crate::{Differentiable, Tangent};

/// Stands for a function whose derivative may come from a rule.
pub trait Ruled {
    /// Reports it. `is_active` says whether the call may be given a derivative.
    fn choose(survey: &mut Survey, is_active: bool) -> Choice;
    /// Checks the places of the skipped arguments that it may change.
    fn lent<P: Arguments>(_survey: &mut Survey) {}
}

#[derive(Clone, Copy, Default)]
enum Answer<B> {
    #[default]
    Constant,
    Body(B),
    /// A `Record` on the shelf.
    Rule(NonNull<()>),
}

/// What the call saves. `R` is [`Ruled`], `B` is what its body saves, and `A` and `Y` are the
/// tangents of its arguments and of its result.
pub struct Switched<R, B, A, Y>(Answer<B>, Key<(R, A, Y)>);

impl<R, B, A, Y> Default for Switched<R, B, A, Y> {
    #[inline(always)]
    fn default() -> Self {
        Self(Answer::Constant, Key::NEW)
    }
}

impl<R, B: Copy, A, Y> Clone for Switched<R, B, A, Y> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, B: Copy, A, Y> Copy for Switched<R, B, A, Y> {}

impl<R, B, A: Tangents, Y: Tangent> Switched<R, B, A, Y> {
    /// The body's forward half has run.
    #[inline(always)]
    pub fn body<V>((value, saved): (V, B)) -> (V, Self) {
        (value, Self(Answer::Body(saved), Key::NEW))
    }

    /// The plain function has run, and no derivative flows.
    #[inline(always)]
    pub fn constant<V>(value: V) -> (V, Self) {
        (value, Self::default())
    }

    /// Runs a reverse rule.
    #[inline(always)]
    pub fn rule<L: List<Tangent = A>, V: Differentiable<Tangent = Y>>(
        call: Subject<L, V>,
        flags: Flags,
        rule: &(impl ReverseAdapter<L, V> + ?Sized),
    ) -> (V, Self) {
        session::with(|session| {
            let (value, _, record) =
                Record::new(call, Positions(flags.all_active()), session.shelf, rule);
            (value, Self(Answer::Rule(NonNull::from(record).cast()), Key::NEW))
        })
    }
}

impl<R: Ruled, B: Reverse, A: Tangents, Y: Tangent> Reverse for Switched<R, B, A, Y> {
    crate::__unlocated!();

    #[inline(always)]
    unsafe fn reverse<const PHASE: u8>(
        self,
        stack: &mut Stack,
        flags: Flags,
        operands: [f64; 2],
        seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        let record = match self.0 {
            Answer::Constant => return,
            Answer::Body(body) => {
                // SAFETY: the caller's promise.
                return unsafe { body.reverse::<PHASE>(stack, flags, operands, seed, places) };
            }
            // SAFETY: `rule` made it in this evaluation, whose shelf is emptied only at the end.
            Answer::Rule(record) => unsafe { record.cast::<Record<'_, A, Y>>().as_ref() },
        };
        let (mut result, mut arguments) = (record.result.clone(), record.arguments.clone());
        add(seed, Some(&mut result));
        arguments.take_from(record.unique, &mut places);
        let wanted = record.active.and(A::placed(&mut places));
        if wanted != Positions::NONE
            && let Some(arguments) = record.pull(result, arguments, wanted)
        {
            arguments.add_to(wanted, &mut places);
        }
    }

    fn survey<Seed: Tangent, P: Arguments>(survey: &mut Survey) {
        R::lent::<P>(survey);
        match R::choose(survey, A::has_places::<P>()) {
            Choice::Body => B::survey::<Seed, P>(survey),
            Choice::Rule => {
                survey.moves::<Seed, Y>();
                A::fit::<P>(survey);
            }
            Choice::Nothing => {}
        }
    }
}
