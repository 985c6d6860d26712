//! Runs a reverse rule, and later its pullback. Both tiers do that in the same way.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use super::{List, Positions, Shelf, Subject, Tangents};
use crate::evaluation::fail;
use crate::tape::{Action, Slot};
use crate::{Differentiable, Tangent};

/// A pullback, which is given the result's cotangent, the arguments', and those that are wanted.
pub type Pull<'s, A, Y> = &'s dyn Fn(Y, &mut A, Positions);

/// The adapter of a reverse rule.
pub trait ReverseAdapter<A: List, Y: Differentiable>:
    for<'s> Fn(A, &'s Shelf) -> (Y, Pull<'s, A::Tangent, Y::Tangent>)
{
}

impl<A: List, Y: Differentiable, R> ReverseAdapter<A, Y> for R where
    R: for<'s> Fn(A, &'s Shelf) -> (Y, Pull<'s, A::Tangent, Y::Tangent>) + ?Sized
{
}

impl Shelf {
    /// Keeps a pullback. The name is the headline of the error if it does not.
    #[inline(always)]
    pub fn a_pullback_must_own_what_it_saves<A, Y>(
        &self,
        pull: impl Fn(Y, &mut A, Positions) + 'static,
    ) -> &dyn Fn(Y, &mut A, Positions) {
        // SAFETY: it holds no reference that could expire.
        unsafe { self.keep(pull) }
    }
}

/// A call that a reverse rule has answered.
pub(super) struct Record<'s, A, Y> {
    name: &'static str,
    pull: Pull<'s, A, Y>,
    /// Zeros in the shapes that the result and the arguments have after the call.
    pub(super) result: Y,
    pub(super) arguments: A,
    pub(super) active: Positions,
    pub(super) unique: Positions,
    /// Zeros in the shapes that the arguments had before it, if they can change.
    before: Option<A>,
}

impl<'s, A: Tangents, Y: Tangent> Record<'s, A, Y> {
    /// Runs the rule. Also gives the arguments that are `&mut`.
    #[inline(always)]
    pub(super) fn new<L: List<Tangent = A>, V: Differentiable<Tangent = Y>>(
        call: Subject<L, V>,
        active: Positions,
        shelf: &'s Shelf,
        rule: &(impl ReverseAdapter<L, V> + ?Sized),
    ) -> (V, L::Originals, &'s Self) {
        let (name, unique) = (call.name, call.unique);
        let mut arguments = call.values.zeros(active.or(unique));
        let before = (unique != Positions::NONE).then(|| arguments.clone());
        let mut pull = None;
        let (value, originals) = call.run(|values| {
            let (value, kept) = rule(values, shelf);
            pull = Some(kept);
            value
        });
        L::reshape(&originals, &mut arguments);
        let (pull, result) = (pull.expect("the rule has run"), value.zero_tangent());
        let record = Self { name, pull, result, arguments, active, unique, before };
        // SAFETY: tangents own their data, and the rest has no destructor.
        (value, originals, unsafe { shelf.keep(record) })
    }

    /// Runs the pullback, unless every cotangent that it would be given is zero. `arguments` has
    /// those of the ones that are `&mut`.
    #[inline(always)]
    pub(super) fn pull(&self, mut result: Y, mut arguments: A, wanted: Positions) -> Option<A> {
        let mut is_zero = true;
        result.__each(&mut |number| is_zero &= *number == 0.0);
        arguments.each_at(self.unique, &mut |number| is_zero &= *number == 0.0);
        if is_zero {
            return None;
        }
        (self.pull)(result, &mut arguments, wanted);
        let before = self.before.as_ref().unwrap_or(&self.arguments);
        if let Some(position) = arguments.misshapen(self.active.or(self.unique), before) {
            self.misshapen(position);
        }
        Some(arguments)
    }

    #[cold]
    fn misshapen(&self, position: usize) -> ! {
        fail(format!(
            "the pullback of `{}` left the cotangent of argument {} in another shape than the \
             argument had before the call",
            self.name,
            position + 1
        ))
    }

    /// The same on the tape, where cotangents are lists of numbers.
    fn pull_numbers(&self, outputs: &[f64], inputs: &mut Vec<f64>, start: f64) {
        let (mut result, mut arguments) = (self.result.clone(), self.arguments.clone());
        let mut outputs = outputs.iter();
        let mut fill = |number: &mut f64| *number = *outputs.next().expect("one for each float");
        result.__each(&mut fill);
        arguments.each_at(self.unique, &mut fill);
        if start != 0.0 {
            self.shift(&mut arguments, start);
        }
        if let Some(mut arguments) = self.pull(result, arguments, self.active) {
            if start != 0.0 {
                self.shift(&mut arguments, -start);
            }
            arguments.each_at(self.active.or(self.unique), &mut |number| inputs.push(*number));
        }
    }

    /// Adds unequal multiples of `amount` to the cotangents that a pullback must add to.
    #[cold]
    fn shift(&self, arguments: &mut A, amount: f64) {
        let mut factor = 1.0;
        arguments.each_at(Positions(self.active.0 & !self.unique.0), &mut |number| {
            *number += factor * amount;
            factor = if factor < 2.0 { factor + 0.125 } else { 1.0 };
        });
    }

    /// Makes the record a step of the tape. Gives a slot for each float of the result, and then of
    /// the arguments that are `&mut`.
    pub(super) fn put_on_tape(
        &'s self,
        inputs: impl Iterator<Item = Slot>,
    ) -> impl Iterator<Item = Slot> {
        unsafe fn pull<A: Tangents, Y: Tangent>(
            own: NonNull<()>,
            from: &[f64],
            to: &mut Vec<f64>,
            start: f64,
        ) {
            // SAFETY: the step was made from such a record, which is still on the shelf.
            unsafe { own.cast::<Record<'_, A, Y>>().as_ref() }.pull_numbers(from, to, start);
        }
        let mut count = 0;
        self.result.clone().__each(&mut |_| count += 1);
        if self.unique != Positions::NONE {
            self.arguments.clone().each_at(self.unique, &mut |_| count += 1);
        }
        let step = TapeStep { record: NonNull::from(self).cast(), pull: pull::<A, Y> };
        Slot::step(self.name, inputs, count, Action::Pullback(step))
    }
}

/// A [`Record`] of any types.
pub(crate) struct TapeStep {
    record: NonNull<()>,
    pull: unsafe fn(NonNull<()>, &[f64], &mut Vec<f64>, f64),
}

// SAFETY: a step is run only beside its shelf, which stays on one thread. One that is left on the
// tape after that is only dropped, which does nothing.
unsafe impl Send for TapeStep {}
// SAFETY: nothing can be done with a shared reference to it.
unsafe impl Sync for TapeStep {}

impl TapeStep {
    /// Lists the cotangents of the inputs, given those of the outputs. If all are zero it may not.
    ///
    /// The pullback finds numbers of the size of `start` where it is to add, which are taken off
    /// afterwards. So `start` changes the answer only if it overwrites them.
    pub(crate) fn pull(&self, outputs: &[f64], inputs: &mut Vec<f64>, start: f64) {
        // SAFETY: a tape is swept only while its shelf is as the recording left it.
        unsafe { (self.pull)(self.record, outputs, inputs, start) }
    }
}

#[cfg(any(feature = "dense", feature = "mpi"))]
impl Slot {
    /// Records a step whose pullback works on lists of numbers, and gives its `outputs`. It has
    /// `saved` floats. Only a recording that [takes steps](crate::tape::takes_steps) can have one.
    pub(crate) fn pulled<F: Fn(&[f64], &mut Vec<f64>) + 'static>(
        inputs: impl Iterator<Item = Self>,
        (outputs, saved): (usize, usize),
        pull: F,
    ) -> impl Iterator<Item = Self> {
        unsafe fn call<F: Fn(&[f64], &mut Vec<f64>)>(
            own: NonNull<()>,
            from: &[f64],
            to: &mut Vec<f64>,
            _: f64,
        ) {
            // SAFETY: the step was made from such a closure, which is still on the shelf.
            unsafe { own.cast::<F>().as_ref()(from, to) }
        }
        crate::tape::count_saved(saved);
        // SAFETY: it holds no reference that could expire.
        let kept =
            crate::registry::session::with(|own| NonNull::from(unsafe { own.shelf.keep(pull) }));
        let step = TapeStep { record: kept.cast(), pull: call::<F> };
        Self::step("", inputs, outputs, Action::Pullback(step))
    }
}
