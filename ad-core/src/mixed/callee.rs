//! What the general tier of a function with loops does first.
#![allow(unsafe_code)]

use std::any::TypeId;

use super::calls::Course;
use super::records::{After, Record};
use super::{CallId, Calls, Examination, examine};
use crate::compiled::{Flags, Reverse, Stack};
use crate::custom::{List, Positions, Reseed, Visit};
use crate::general::Mode;
use crate::rules::{Key, never};
use crate::tape::{self, Slot};
use crate::types::Pair;
use crate::{Differentiable, Tangent, evaluation};

/// What a step costs however small it is, in nodes.
const OVERHEAD: usize = 32;

/// One call in mode `M`, of a function whose forward half is `F`.
pub struct Callee<M: Mode, F> {
    forward: F,
    watch: Watch<M>,
}

/// Tells the function's budget what a call in the general tier has recorded.
struct Watch<M: Mode>(Course, Key<M>);

impl<M: Mode> Drop for Watch<M> {
    #[inline(always)]
    fn drop(&mut self) {
        if M::IS_TAPED
            && let Course::Measured(position, start) = self.0
        {
            earn((position, start));
        }
    }
}

#[inline(never)]
fn earn(call: (usize, i64)) {
    tape::with_calls(|calls, nodes| calls.earn(call, nodes));
}

#[inline(never)]
fn course(key: TypeId, examination: Examination) -> Course {
    let course = tape::with_calls(|calls, nodes| calls.course(key, examination, nodes));
    course.unwrap_or(Course::General)
}

impl<M: Mode, F> Callee<M, F> {
    /// Decides how the call runs. If it is no step, this must last until it ends.
    #[inline(always)]
    pub fn new<'s, A: List, Y: Differentiable, S: Reverse>(forward: F) -> Self
    where
        F: FnOnce(&'s mut Stack, Flags, A) -> (Y, S),
    {
        // The other modes must not make an instance of the compiled tier.
        let course = if const { M::IS_TAPED } {
            course(typeid::of::<(S, A, Y)>(), examine::<S, A, Y>)
        } else {
            Course::General
        };
        Self { forward, watch: Watch(course, Key::NEW) }
    }

    /// Whether it is a step.
    #[inline(always)]
    pub fn is_step(&self) -> bool {
        M::IS_TAPED && matches!(self.watch.0, Course::Step(_))
    }

    /// Runs it as one.
    #[inline(always)]
    pub fn step<'s, A: List, Y: Differentiable, S: Reverse>(
        self,
        values: A,
        shadows: A::Shadow<M>,
    ) -> Pair<Y, M>
    where
        F: FnOnce(&'s mut Stack, Flags, A) -> (Y, S),
    {
        if const { M::IS_TAPED } {
            let Course::Step(position) = self.watch.0 else { never() };
            // SAFETY: `F` fixes the types, so they are those that `new` has examined.
            unsafe { step::<M, A, Y, S>(position, self.forward, values, shadows) }
        } else {
            never()
        }
    }
}

/// # Safety
/// The entry at `position` is for these types, and they have passed [`examine`].
#[inline(never)]
unsafe fn step<'s, M: Mode, A: List, Y: Differentiable, S: Reverse>(
    position: usize,
    forward: impl FnOnce(&'s mut Stack, Flags, A) -> (Y, S),
    mut values: A,
    mut shadows: A::Shadow<M>,
) -> Pair<Y, M> {
    // The user's code runs below, and may start an evaluation of its own.
    let (mut calls, first_node) = tape::take_calls();
    let unique = values.unique().unwrap_or_else(|| never());
    let mut gather = Gather::new(&mut calls, unique);
    values.each(&mut shadows, Positions::ALL, &mut gather);
    let Gather { active, cost, .. } = gather;

    // SAFETY: the caller's promise.
    let (records, stack, shape) = unsafe { calls.typed::<S, A::Tangent, Y::Tangent>(position) };
    let (placed, start) = (active.or(unique), stack.height());
    shape.insert(0, placed.bits() as usize);
    let before = records.before.find(shape, || values.zeros(placed));
    // SAFETY: `examine` has seen that neither the result nor a `&mut` can borrow from an argument.
    let (lent, originals) = unsafe { values.lend() };
    // SAFETY: a forward half does not keep the stack. The lifetime is free only because the type of
    // what a trait's method saves has it.
    let lent_stack = unsafe { &mut *std::ptr::from_mut(stack) };
    // The arguments may change, or be gone, before a sweep.
    let (value, saved) = forward(lent_stack, Flags::new(placed.bits(), 0), lent);

    let (is_active, mut outputs) = (active != Positions::NONE, 0);
    let mut seeds = || {
        outputs += 1;
        if is_active { Slot::output(first_node + outputs - 1).to() } else { M::ZERO }
    };
    let shadow = value.__shadow(&mut seeds);
    A::each_original(&originals, &mut shadows, &mut Reseed(&mut seeds));
    let cost = cost.saturating_add(OVERHEAD + outputs);
    if !is_active || outputs == 0 {
        stack.set_height(start);
        calls.spend(position, cost, 0);
        tape::return_calls(calls);
        return (value, shadow);
    }

    value.__shape(shape);
    A::each_original(&originals, &mut shadows, &mut Measure(shape));
    let after = records.after.find(shape, || {
        let mut arguments = records.before.get(before).clone();
        A::reshape(&originals, &mut arguments);
        After::new(value.zero_tangent(), arguments)
    });
    let id = CallId(position, records.steps.len());
    records.steps.push(Record { saved, height: stack.height(), active, unique, before, after });
    calls.recorded += size_of::<Record<S>>();
    calls.spend(position, cost, outputs);
    tape::add_call(&calls.inputs, outputs, id);
    tape::return_calls(calls);
    (value, shadow)
}

/// Lists the slots of the arguments that are active, and the shapes of those that need a place.
struct Gather<'a> {
    calls: &'a mut Calls,
    unique: Positions,
    position: u32,
    active: Positions,
    cost: usize,
}

impl<'a> Gather<'a> {
    fn new(calls: &'a mut Calls, unique: Positions) -> Self {
        calls.inputs.clear();
        calls.shape.clear();
        Self { calls, unique, position: 0, active: Positions::NONE, cost: 0 }
    }
}

impl<M: Mode> Visit<M> for Gather<'_> {
    #[inline]
    fn argument<A: Differentiable>(&mut self, value: &A, shadow: &mut A::Shadow<M>) {
        let (position, Calls { inputs, shape, .. }) = (self.position, &mut *self.calls);
        self.position += 1;
        let is_unique = self.unique.has(position);
        let is_lent_zero = || A::__lent_at::<M>(shadow).is_some_and(evaluation::is_shared_zero);
        if !is_unique && (!A::Tangent::NUMBERS || is_lent_zero()) {
            return;
        }
        let (first_input, first_length) = (inputs.len(), shape.len());
        value.__shape(shape);
        value.__read::<M>(shadow, &mut |_, float| inputs.extend(Slot::of(float)));
        // Entries that hold no floats are visited too.
        let entries = shape[first_length..].iter().map(|len| len.saturating_add(1));
        let size = entries.fold(0, usize::saturating_add).max(inputs.len() - first_input);
        self.cost = self.cost.saturating_add(size);
        if inputs[first_input..].iter().any(|slot| !slot.is_zero()) {
            self.active = self.active.with(position);
            return;
        }
        inputs.truncate(first_input);
        if !is_unique {
            shape.truncate(first_length);
        }
    }
}

/// Lists shapes.
struct Measure<'a>(&'a mut Vec<usize>);

impl<M: Mode> Visit<M> for Measure<'_> {
    fn argument<A: Differentiable>(&mut self, value: &A, _: &mut A::Shadow<M>) {
        value.__shape(self.0);
    }
}
