//! Runs a function in one mode, with buffers that the next run uses again.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::plan::Pinned;
use super::program::{Compiled, General, Narrow, Request, Seeded, Seeder, Task, WIDTH};
use super::{Function, Program, Tier, nested, sweeps};
use crate::arithmetic::{fill, read};
use crate::block::{Tally, Walk, tally};
use crate::compiled::Stack;
use crate::custom::EmptyShelf;
use crate::evaluation::{self, Store};
use crate::general::{Lanes, Mode};
use crate::tape::{Detail, LinearTape, Slot, Sweep};
use crate::{Differentiable, Error, Pointee, RuleKind};

pub(super) const ANSWERED: &str = "a program answers each request";

/// The floats of a value as an evaluation sees them, each with the position that it is seeded from.
pub(crate) fn seeded_floats<T: Pointee + ?Sized>(value: &T) -> Result<Vec<(f64, usize)>, Error> {
    let _walk = Walk::Numbers.enter();
    let read = || {
        let (mut positions, mut floats) = (0_usize.., Vec::new());
        let mut seeds = || Lanes([positions.next().unwrap_or_default() as f64]);
        let shadow = value.pointee_shadow::<Narrow>(&mut seeds);
        value.pointee_read::<Narrow>(&shadow, &mut |float, seed| {
            floats.push((float, seed.0[0] as usize));
        });
        floats
    };
    // SAFETY: the shadow is dropped above.
    unsafe { Store::default().run(read) }
}

/// Runs the general tier, and visits each float of the result with its shadow. It panics unless an
/// evaluation is running.
pub(super) fn general<X, Y, P, M>(
    program: &P,
    (input, shadow): (&X, Seeded<'_, X, M>),
    request: impl for<'a> FnOnce(General<'a, P::Passing, X, Y, M>) -> Request<'a, P::Passing, X, Y>,
    mut visit: impl FnMut(f64, M),
) -> Y
where
    X: Pointee + ?Sized,
    Y: Differentiable,
    P: Program<X, Y>,
    M: Mode,
{
    let (mut output, passing) = (None, PhantomData);
    program.__run(request(General { input, shadow, output: &mut output, passing }));
    let (value, shadow): (Y, _) = output.expect(ANSWERED);
    value.__read(&shadow, &mut visit);
    value
}

/// A tape, with the slots of the result's floats.
pub(crate) struct Recording {
    pub(crate) tape: LinearTape,
    pub(crate) outputs: Vec<Slot>,
    pub(crate) sweep: Sweep,
    store: Store,
}

impl Recording {
    pub(super) fn new(limit: usize) -> Self {
        let (outputs, sweep, store) = Default::default();
        Self { tape: LinearTape::new(limit), outputs, sweep, store }
    }

    /// Runs the program on the tape. `shadow` seeds the input, which has `shape.0` floats.
    pub(super) fn record<'a, X: Pointee + ?Sized, Y: Differentiable>(
        &mut self,
        (program, input): (&impl Program<X, Y>, &'a X),
        shape: (usize, Detail),
        shadow: impl FnOnce() -> Seeded<'a, X, Slot>,
    ) -> Result<Y, Error> {
        let Self { tape, outputs, store, .. } = self;
        outputs.clear();
        let keep = |_, slot| outputs.push(slot);
        let run = || general(program, (input, shadow()), |job| Request::Taped(job), keep);
        // SAFETY: a program keeps no shadow (see `Generated`), and `general` drops the result's.
        tape.record(shape, || unsafe { store.run(run) })
    }
}

/// The shadow of an input, which is the same in each recording and so is kept if it can be.
pub(super) fn numbered<X: Pointee + ?Sized>(input: &X) -> Seeded<'_, X, Slot> {
    match evaluation::kept_input(input, &mut Slot::inputs()) {
        Ok(kept) => Seeded::Kept(kept),
        Err(made) => Seeded::Made(made),
    }
}

/// A function with its plans and its buffers, for inputs of one shape.
pub(crate) struct Engine<X: ?Sized, Y, P> {
    pub(super) function: Function<X, Y, P>,
    /// The count of the input's floats.
    pub(crate) inputs: usize,
    pub(super) tally: Tally,
    /// What blocks show to the next run.
    walk: Walk,
    /// For forward and for reverse mode.
    plans: [Option<Pinned>; 2],
    /// Reverse mode must use the general tier alone.
    pub(super) is_taped: bool,
    stack: Stack,
    shelf: EmptyShelf,
    recording: Recording,
    /// Some directions or a seed, and the result's derivative along one direction.
    numbers: [Vec<f64>; 2],
}

#[inline]
fn current<'p, X: Pointee + ?Sized, Y: Differentiable>(
    plans: &'p mut [Option<Pinned>; 2],
    function: &Function<X, Y, impl Program<X, Y>>,
    mode: RuleKind,
) -> &'p Pinned {
    let plan = &mut plans[usize::from(mode == RuleKind::Reverse)];
    plan.take_if(|plan| !plan.is_current());
    plan.get_or_insert_with(|| function.plan(mode))
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Engine<X, Y, P> {
    /// `shape` is a tangent of the input.
    pub(crate) fn new(function: Function<X, Y, P>, shape: &X::Tangent) -> Self {
        let tally = tally(shape);
        Self {
            inputs: tally.outside_blocks + tally.in_blocks,
            tally,
            walk: Walk::Numbers,
            plans: [None, None],
            is_taped: false,
            stack: Stack::default(),
            shelf: EmptyShelf::default(),
            recording: Recording::new(function.tape_limit),
            numbers: Default::default(),
            function,
        }
    }

    /// Takes the program of `function`, and keeps the limit.
    pub(crate) fn rebind(&mut self, function: Function<X, Y, P>) {
        if P::IS_BOXED {
            self.plans = [None, None];
        }
        self.function.shared = function.shared;
    }

    /// Has the next run move each block as one. Its caller must not need single numbers of them.
    #[inline]
    pub(super) fn keep_blocks_whole(&mut self) {
        self.walk = Walk::Handles;
    }

    #[inline]
    fn take_walk(&mut self) -> Walk {
        std::mem::replace(&mut self.walk, Walk::Numbers)
    }

    /// The count of the input's floats, as this walk sees them.
    pub(super) fn positions(&self, walk: Walk) -> usize {
        match walk {
            Walk::Numbers => self.inputs,
            _ => self.tally.outside_blocks + self.tally.blocks,
        }
    }

    pub(crate) fn plan(&mut self, mode: RuleKind) -> &Pinned {
        current(&mut self.plans, &self.function, mode)
    }

    /// `mode`, unless only the other one has all of its rules.
    pub(crate) fn or_other(&mut self, mode: RuleKind) -> RuleKind {
        let other = mode.other();
        if self.plan(mode).lacks_rule() && self.plan(other).tier().is_ok() { other } else { mode }
    }

    /// What a recording for reverse sweeps of the first order keeps.
    pub(super) fn first_order(&self) -> Detail {
        if self.is_taped { Detail::Slopes } else { Detail::Steps }
    }

    /// Records the function with the rules of `mode`, and lets `then` sweep the tape.
    pub(crate) fn recorded<R>(
        &mut self,
        input: &X,
        (mode, detail): (RuleKind, Detail),
        then: impl FnOnce(Y, &mut Recording) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let walk = self.take_walk();
        let (_walk, inputs) = (walk.enter(), self.positions(walk));
        let Self { function, plans, shelf, recording, .. } = self;
        let plan = current(plans, function, mode);
        plan.verdict()?;
        plan.run(Tier::General, shelf, || {
            let call = (function.program(), input);
            let value = recording.record(call, (inputs, detail), || numbered(input))?;
            evaluation::catch(|| then(value, recording))?
        })
    }

    /// Reverse mode, with a sweep for each seed that `seeder` gives. `gradient` starts as zero.
    #[inline]
    pub(super) fn reverse(
        &mut self,
        input: &X,
        gradient: &mut X::Tangent,
        seeder: Seeder<'_, X, Y>,
    ) -> Result<Y, Error> {
        let walk = self.take_walk();
        let Self { function, plans, shelf, stack, is_taped, tally, .. } = self;
        let plan = current(plans, function, RuleKind::Reverse);
        if *is_taped || plan.tier()? == Tier::General {
            self.walk = walk;
            return self.taped(input, gradient, seeder);
        }
        let marks = Walk::Marks { in_gradient: tally.blocks };
        let _walk = if matches!(walk, Walk::Numbers) { walk } else { marks }.enter();
        stack.start(function.tape_limit);
        plan.run(Tier::Compiled, shelf, || {
            let mut output = None;
            let task = Task::Gradient { input, stack, seeder, gradient, output: &mut output };
            let request = Request::Compiled(Compiled(task, PhantomData));
            evaluation::catch(|| function.program().__run(request))?;
            Ok(output.expect(ANSWERED))
        })
    }

    fn taped(
        &mut self,
        input: &X,
        gradient: &mut X::Tangent,
        seeder: Seeder<'_, X, Y>,
    ) -> Result<Y, Error> {
        let mut seeds = std::mem::take(&mut self.numbers[0]);
        let value =
            self.recorded(input, (RuleKind::Reverse, self.first_order()), |value, recording| {
                let Recording { tape, outputs, sweep, .. } = recording;
                while let Some(seed) = seeder(&value, gradient) {
                    seeds.resize(outputs.len(), 0.0);
                    read(&seed, &mut seeds);
                    sweeps::note(|sweeps| sweeps.reverse += 1);
                    fill(gradient, sweep.gradient(tape, (outputs, &seeds), 0.0));
                }
                Ok(value)
            });
        self.numbers[0] = seeds;
        value
    }

    /// Forward mode along `count` directions. `seed` sets the numbers of each, and `take` is given
    /// those of the result's derivative.
    pub(super) fn forward(
        &mut self,
        input: &X,
        count: usize,
        mut seed: impl FnMut(usize, &mut [f64]),
        mut take: impl FnMut(&Y, usize, &[f64]) -> Result<(), Error>,
    ) -> Result<Y, Error> {
        let walk = self.take_walk();
        if !self.plan(RuleKind::Forward).nests() {
            self.walk = walk;
            let passes = match count {
                0 | 1 => self
                    .passes::<1>(input, count, (&mut seed, &mut take), |job| Request::Narrow(job)),
                _ => self.passes::<WIDTH>(input, count, (&mut seed, &mut take), |job| {
                    Request::Wide(job)
                }),
            };
            if !passes.as_ref().is_err_and(nested::needs_tape) {
                return passes;
            }
            self.plan(RuleKind::Forward).note_nesting();
        }
        let mut slopes = Vec::new();
        self.recorded(input, (RuleKind::Forward, Detail::Slopes), |value, recording| {
            let Recording { tape, outputs, sweep, .. } = recording;
            for direction in 0..count {
                let tangents =
                    sweep.forward::<1>(tape, |own| seed(direction, own.as_flattened_mut()));
                slopes.clear();
                slopes.extend(outputs.iter().map(|output| output.tangent(tangents)[0]));
                sweeps::note(|sweeps| sweeps.forward += 1);
                take(&value, direction, &slopes)?;
            }
            Ok(value)
        })
    }

    /// Runs the function once for every `N` directions, all with one rule set.
    fn passes<const N: usize>(
        &mut self,
        input: &X,
        count: usize,
        (seed, take): (
            &mut impl FnMut(usize, &mut [f64]),
            &mut impl FnMut(&Y, usize, &[f64]) -> Result<(), Error>,
        ),
        request: impl for<'a> Fn(
            General<'a, P::Passing, X, Y, Lanes<N>>,
        ) -> Request<'a, P::Passing, X, Y>,
    ) -> Result<Y, Error>
    where
        Lanes<N>: Mode,
    {
        let walk = self.take_walk();
        let (_walk, inputs) = (walk.enter(), self.positions(walk));
        let Self { function, plans, shelf, recording, numbers: [seeds, slopes], .. } = self;
        let (plan, mut floats) = (current(plans, function, RuleKind::Forward), Vec::new());
        seeds.resize(N * inputs, 0.0);
        let mut pass = |first: usize| {
            let lanes = N.min(count - first);
            (0..lanes).for_each(|lane| seed(first + lane, &mut seeds[lane * inputs..][..inputs]));
            seeds[lanes * inputs..].fill(0.0);
            let (mut at, by_lane): (_, [&[f64]; N]) =
                (0, std::array::from_fn(|lane| &seeds[lane * inputs..][..inputs]));
            let mut next = move || {
                at += 1;
                Lanes(by_lane.map(|lane| lane[at - 1]))
            };
            floats.clear();
            let run = || {
                let shadow = Seeded::Made(input.pointee_shadow(&mut next));
                let keep = |_, float: Lanes<N>| floats.push(float.0);
                general(function.program(), (input, shadow), &request, keep)
            };
            // SAFETY: a program keeps no shadow (see `Generated`), and `general` drops the
            // result's.
            let value = unsafe { recording.store.run(run) }?;
            for lane in 0..lanes {
                slopes.clear();
                slopes.extend(floats.iter().map(|float| float[lane]));
                sweeps::note(|sweeps| sweeps.forward += 1);
                take(&value, first + lane, slopes)?;
            }
            Ok::<_, Error>(value)
        };
        plan.run(plan.tier()?, shelf, || {
            let value = pass(0)?;
            (N..count).step_by(N).try_for_each(|first| pass(first).map(drop))?;
            Ok(value)
        })
    }
}
