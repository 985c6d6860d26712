//! A call that a hand-written rule answers, in the general tier.

use smallvec::SmallVec;

use super::{List, Positions, Record, ReverseAdapter, Subject, Tangents, Visit};
use crate::evaluation::{abort, fail};
use crate::function::program::WIDTH;
use crate::general::{Erased, Float, Lanes, Mode, Seeds, out_of_step};
use crate::registry::{Fault, RuleKind, session};
use crate::rules::Snapshot;
use crate::tape::{Action, Slot};
use crate::types::Pair;
use crate::{Differentiable, Mismatch, Tangent, memory};

const DIRECTIONS: &str = "the directions of a forward rule around an inner derivative";

/// The kind of rule that a mode uses. Forward mode too uses a tape, for an inner derivative.
#[inline(always)]
pub fn kind_of<M: Mode>() -> RuleKind {
    match M::erase::<()>(()) {
        Erased::Narrow(()) | Erased::Wide(()) => RuleKind::Forward,
        Erased::Taped(()) => session::with(|session| session.mode),
    }
}

/// One direction of forward mode.
pub struct Direction<A, Y> {
    lane: usize,
    /// The arguments' tangents. A rule changes those of the ones that are `&mut`.
    pub arguments: A,
    /// The result's, which a rule sets.
    pub result: Y,
}

/// The adapter of a forward rule.
pub trait ForwardAdapter<A: List, Y: Differentiable>:
    Fn(A, &mut [Direction<A::Tangent, Y::Tangent>]) -> Y
{
}

impl<A: List, Y: Differentiable, R> ForwardAdapter<A, Y> for R where
    R: Fn(A, &mut [Direction<A::Tangent, Y::Tangent>]) -> Y + ?Sized
{
}

/// The shadows of some floats, in order.
struct Floats<M>(SmallVec<[M; 4]>);

impl<M: Mode> Visit<M> for Floats<M> {
    #[inline(always)]
    fn argument<A: Differentiable>(&mut self, value: &A, shadow: &mut A::Shadow<M>) {
        value.__read::<M>(shadow, &mut |_, float| self.0.push(float));
    }
}

impl<M: Mode> Visit<M> for Snapshot<M> {
    fn argument<A: Differentiable>(&mut self, value: &A, shadow: &mut A::Shadow<M>) {
        self.add::<A>(value, shadow);
    }
}

/// Gives new shadows to the targets of the arguments that are `&mut`.
pub(crate) struct Reseed<'a, S>(pub(crate) &'a mut S);

impl<M: Mode, S: Seeds<M>> Visit<M> for Reseed<'_, S> {
    #[inline(always)]
    fn argument<A: Differentiable>(&mut self, value: &A, shadow: &mut A::Shadow<M>) {
        value.__reseed(shadow, self.0);
    }
}

/// Visits a float's derivative along each direction.
#[inline(always)]
pub(crate) fn with_lanes<M: Mode, R>(float: &mut M, visit: impl FnOnce(&mut [f64]) -> R) -> R {
    let mut erased = M::erase::<f64>(Float(*float));
    let result = match &mut erased {
        Erased::Narrow(Float(Lanes(lanes))) => visit(lanes),
        Erased::Wide(Float(Lanes(lanes))) => visit(lanes),
        Erased::Taped(_) => out_of_step(),
    };
    *float = M::recover(erased).0;
    result
}

/// A call with its arguments' shadows.
pub struct Call<A: List, Y, M: Mode>(pub Subject<A, Y>, pub A::Shadow<M>);

impl<A: List, Y: Differentiable, M: Mode> Call<A, Y, M> {
    /// Whether any argument carries a derivative.
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.0.values.active::<M>(&self.1) != Positions::NONE
    }

    #[inline(always)]
    fn floats(&mut self, at: Positions) -> SmallVec<[M; 4]> {
        let mut floats = Floats(SmallVec::new());
        self.0.values.each(&mut self.1, at, &mut floats);
        floats.0
    }

    /// Gives shadows to the result's floats, and then to those of the `&mut` arguments.
    #[inline(always)]
    fn finish(
        (value, originals): (Y, A::Originals),
        mut shadows: A::Shadow<M>,
        mut floats: impl Iterator<Item = M>,
    ) -> Pair<Y, M> {
        let mut seeds = || floats.next().unwrap_or(M::ZERO);
        let shadow = value.__shadow(&mut seeds);
        A::each_original(&originals, &mut shadows, &mut Reseed(&mut seeds));
        (value, shadow)
    }

    /// The plain call. Its result is a constant, and so is each float that it changes.
    pub fn inactive(self, plain: impl FnOnce(A) -> Y) -> Pair<Y, M> {
        let (Self(subject, mut shadows), mut before) = (self, Snapshot::EMPTY);
        subject.values.each(&mut shadows, subject.unique, &mut before);
        let (value, originals) = subject.run(plain);
        A::each_original(&originals, &mut shadows, &mut Reseed(&mut || M::ZERO));
        if !before.is_constant() {
            let mut now = Snapshot::EMPTY;
            A::each_original(&originals, &mut shadows, &mut now);
            A::each_original(&originals, &mut shadows, &mut Reseed(&mut before.carried::<A>(now)));
        }
        crate::types::constant::<Y, M>(value)
    }

    /// The plain call if every argument is constant, and otherwise an error.
    pub fn without_rule(self, plain: impl FnOnce(A) -> Y) -> Pair<Y, M> {
        if self.is_active() {
            abort(Fault::missing(self.0.name, kind_of::<M>(), None).into());
        }
        self.inactive(plain)
    }

    /// Uses a forward rule.
    #[inline]
    pub fn forward(
        mut self,
        plain: impl FnOnce(A) -> Y,
        rule: &(impl ForwardAdapter<A, Y> + ?Sized),
    ) -> Pair<Y, M> {
        // A test of a constant spares each mode the code of the others.
        if M::IS_TAPED {
            return self.forward_on_tape(plain, rule);
        }
        let mut floats = self.floats(Positions::ALL);
        let at = |float: &mut M, lane: usize| with_lanes(float, |lanes| lanes.get(lane).copied());
        let mut directions = SmallVec::<[_; 1]>::new();
        for lane in (0..WIDTH).take_while(|&lane| at(&mut { M::ZERO }, lane).is_some()) {
            // Zero wins, whatever the slope.
            if floats.iter_mut().any(|float| at(float, lane) != Some(0.0)) {
                let (mut arguments, mut floats) = (self.0.values.zero_tangent(), floats.iter_mut());
                let mut next = || floats.next().and_then(|float| at(float, lane));
                arguments.__each(&mut |number| *number = next().expect("one for each float"));
                directions.push(Direction { lane, arguments, result: Y::Tangent::__zero() });
            }
        }
        if directions.is_empty() {
            return self.inactive(plain);
        }
        let (Self(subject, shadows), mut outputs) = (self, SmallVec::<[M; 4]>::new());
        let result = Self::push(subject, rule, &mut directions, |lane, position, number| {
            if position == outputs.len() {
                outputs.push(M::ZERO);
            }
            with_lanes(&mut outputs[position], |lanes| lanes[lane] = number);
        });
        Self::finish(result, shadows, outputs.into_iter())
    }

    /// Runs a forward rule. `take` gets the lane, the position and the number of each output.
    #[inline(always)]
    fn push(
        subject: Subject<A, Y>,
        rule: &(impl ForwardAdapter<A, Y> + ?Sized),
        directions: &mut [Direction<A::Tangent, Y::Tangent>],
        mut take: impl FnMut(usize, usize, f64),
    ) -> (Y, A::Originals) {
        let (name, unique) = (subject.name, subject.unique);
        let (value, originals) = subject.run(|values| rule(values, directions));
        for Direction { lane, arguments, result } in directions {
            let mut position = 0;
            let mut collect = |number: &mut f64| {
                take(*lane, position, *number);
                position += 1;
            };
            result.__each(&mut collect);
            arguments.each_at(unique, &mut collect);
            value.__reset(result).unwrap_or_else(|at| misshapen(name, "result", &at));
            A::reset(&originals, arguments).unwrap_or_else(|at| misshapen(name, "argument", &at));
        }
        (value, originals)
    }

    /// Uses a forward rule along each active float, and puts that Jacobian on the tape.
    fn forward_on_tape(
        mut self,
        plain: impl FnOnce(A) -> Y,
        rule: &(impl ForwardAdapter<A, Y> + ?Sized),
    ) -> Pair<Y, M> {
        let slots: Vec<_> = self.floats(Positions::ALL).into_iter().filter_map(Slot::of).collect();
        let active: Vec<_> = (0..slots.len()).filter(|&i| !slots[i].is_zero()).collect();
        if active.is_empty() {
            return self.inactive(plain);
        }
        // The directions take this much room, in pieces that could not be refused one by one.
        let room = memory::reserve(&mut Vec::<f64>::new(), active.len() * slots.len(), DIRECTIONS);
        room.unwrap_or_else(|error| abort(error));
        let direction = |(lane, &axis): (usize, &usize)| {
            let (mut arguments, mut positions) = (self.0.values.zero_tangent(), 0..);
            arguments.__each(&mut |number| *number = f64::from(positions.next() == Some(axis)));
            Direction { lane, arguments, result: Y::Tangent::__zero() }
        };
        let mut directions: Vec<_> = active.iter().enumerate().map(direction).collect();
        let (Self(subject, shadows), columns, mut entries) = (self, active.len(), Vec::new());
        let name = subject.name;
        let result = Self::push(subject, rule, &mut directions, |column, row, number| {
            entries.resize(entries.len().max((row + 1) * columns), 0.0);
            entries[row * columns + column] = number;
        });
        let (inputs, rows) = (active.iter().map(|&i| slots[i]), entries.len() / columns);
        let outputs = Slot::step(name, inputs, rows, Action::Matrix(entries));
        Self::finish(result, shadows, outputs.map(Slot::to))
    }

    /// Uses a reverse rule, as one step of the tape.
    pub fn reverse(
        mut self,
        plain: impl FnOnce(A) -> Y,
        rule: &(impl ReverseAdapter<A, Y> + ?Sized),
    ) -> Pair<Y, M> {
        if !M::IS_TAPED {
            out_of_step();
        }
        let active = self.0.values.active::<M>(&self.1);
        if active == Positions::NONE {
            return self.inactive(plain);
        }
        let inputs = self.floats(active.or(self.0.unique)).into_iter().filter_map(Slot::of);
        session::with(|session| {
            let (value, originals, record) = Record::new(self.0, active, session.shelf, rule);
            Self::finish((value, originals), self.1, record.put_on_tape(inputs).map(Slot::to))
        })
    }
}

#[cold]
fn misshapen(name: &str, whole: &str, mismatch: &Mismatch) -> ! {
    fail(format!("the forward rule of `{name}` is wrong in shape at {}", mismatch.describe(whole)))
}
