//! What is kept of the steps of one function, and how they are swept.
#![allow(unsafe_code)]

use crate::Tangent;
use crate::compiled::{Arguments, Flags, Reverse, Stack, has_wide_vectors, phase, sweep};
use crate::custom::{Positions, Tangents};
use crate::general::out_of_step;
use crate::tangent::take;

/// Things that depend only on a shape. A call shares that of the call before it if it can, and an
/// evaluation finds those of the last one in the same order, so a warm one makes none.
pub(super) struct Shaped<T> {
    all: Vec<(Vec<usize>, T)>,
    used: usize,
}

impl<T> Shaped<T> {
    const EMPTY: Self = Self { all: Vec::new(), used: 0 };

    /// The position of the one for `shape`.
    pub(super) fn find(&mut self, shape: &[usize], make: impl FnOnce() -> T) -> usize {
        let fits = |at: usize| self.all.get(at).is_some_and(|own| own.0 == shape);
        if self.used == 0 || !fits(self.used - 1) {
            if !fits(self.used) {
                let made = (shape.to_vec(), make());
                match self.all.get_mut(self.used) {
                    Some(stale) => *stale = made,
                    None => self.all.push(made),
                }
            }
            self.used += 1;
        }
        self.used - 1
    }

    pub(super) fn get(&self, position: usize) -> &T {
        &self.all[position].1
    }

    fn start(&mut self) {
        self.all.truncate(std::mem::take(&mut self.used));
    }
}

/// Tangents in the shapes that a call leaves.
pub(super) struct After<A, Y> {
    result: Y,
    arguments: A,
    /// What the reverse half is lent. It may leave this in another shape.
    places: A,
}

impl<A: Clone, Y> After<A, Y> {
    pub(super) fn new(result: Y, arguments: A) -> Self {
        Self { result, places: arguments.clone(), arguments }
    }
}

/// One step.
#[derive(Clone, Copy)]
pub(super) struct Record<S> {
    pub(super) saved: S,
    /// The stack's, after the call.
    pub(super) height: usize,
    /// The arguments whose floats are the step's inputs, and those that are `&mut`.
    pub(super) active: Positions,
    pub(super) unique: Positions,
    /// Positions in the lists of these names.
    pub(super) before: usize,
    pub(super) after: usize,
}

/// The steps of the function whose reverse half is `S`. `A` and `Y` are the tangents of its
/// arguments and of its result.
pub(super) struct Records<S, A, Y> {
    pub(super) steps: Vec<Record<S>>,
    /// Zeros in the shapes that the arguments came with.
    pub(super) before: Shaped<A>,
    pub(super) after: Shaped<After<A, Y>>,
}

impl<S, A, Y> Records<S, A, Y> {
    pub(super) const EMPTY: Self =
        Self { steps: Vec::new(), before: Shaped::EMPTY, after: Shaped::EMPTY };
}

/// [`Records`] of any types.
pub(super) trait AnyRecords {
    /// Forgets the steps, and keeps the buffers.
    fn start(&mut self);

    /// Lists the cotangents of a step's inputs, given those of its outputs.
    ///
    /// # Safety
    /// `stack` holds what the step's forward half pushed, with no promise of stable arguments.
    unsafe fn pull(&mut self, step: usize, stack: &mut Stack, from: &[f64], to: &mut [f64]);
}

impl<S: Reverse, A: Tangents, Y: Tangent> AnyRecords for Records<S, A, Y> {
    fn start(&mut self) {
        self.steps.clear();
        self.before.start();
        self.after.start();
    }

    unsafe fn pull(&mut self, step: usize, stack: &mut Stack, from: &[f64], to: &mut [f64]) {
        let Record { saved, height, active, unique, before, after } = self.steps[step];
        let (before, after) = (self.before.get(before), &mut self.after.all[after].1);
        // A NaN inside a block would not be seen.
        let hides_numbers = crate::block::tally(before).blocks > 0;
        for is_guarded in [!has_wide_vectors() || hides_numbers, true] {
            let seed = after.seeded(from, unique);
            let places = after.places.places(active.or(unique));
            stack.set_height(height);
            // SAFETY: the caller's promise, and the stack is as the forward half left it.
            unsafe {
                match is_guarded {
                    false => undo::<{ phase::REVERSE }>(saved, stack, seed, places),
                    true => undo::<{ phase::GUARDED }>(saved, stack, seed, places),
                }
            }
            list(&mut after.places, before, active, to);
            // A product in which zero should have won leaves a NaN.
            if is_guarded || !to.iter().fold(false, |has_nan, number| has_nan | number.is_nan()) {
                break;
            }
        }
    }
}

/// Runs a reverse half, with the instructions of its phase.
///
/// # Safety
/// As for [`Reverse::reverse`].
#[inline(always)]
unsafe fn undo<const PHASE: u8>(
    saved: impl Reverse,
    stack: &mut Stack,
    seed: impl Tangent,
    places: impl Arguments,
) {
    sweep::<PHASE, _>(
        stack,
        Flags::NONE,
        #[inline(always)]
        // SAFETY: the caller's promise.
        move |stack, flags| unsafe { saved.reverse::<PHASE>(stack, flags, [0.0; 2], seed, places) },
    );
}

fn has_shape<T: Tangent>(tangent: &T, zero: &T) -> bool {
    zero.__zip(tangent, &mut |_, _| {}).is_ok()
}

impl<A: Tangents, Y: Tangent> After<A, Y> {
    /// Shares out `numbers`: the first go to the result's cotangent, which is given, and the rest
    /// to the places at `unique`. The other places become zero.
    fn seeded(&mut self, numbers: &[f64], unique: Positions) -> Y::Bare {
        if has_shape(&self.places, &self.arguments) {
            self.places.each_at(unique.others(), &mut |number| *number = 0.0);
        } else {
            self.places = self.arguments.clone();
        }
        let (mut seed, mut numbers) = (self.result.clone(), numbers.iter());
        let mut fill = |own: &mut f64| *own = *numbers.next().unwrap_or_else(|| out_of_step());
        seed.__each(&mut fill);
        self.places.each_at(unique, &mut fill);
        if numbers.next().is_some() {
            out_of_step();
        }
        take(seed.__bare())
    }
}

/// Lists the numbers of some cotangents, with those that they leave out of the shape of `zeros`.
fn list<A: Tangents>(cotangents: &mut A, zeros: &A, at: Positions, numbers: &mut [f64]) {
    let mut whole = (!has_shape(cotangents, zeros)).then(|| zeros.clone());
    if let Some(whole) = &mut whole {
        whole.__zip_mut(cotangents, &mut |own, number| *own = number);
    }
    let mut numbers = numbers.iter_mut();
    let mut put = |own: &mut f64| *numbers.next().unwrap_or_else(|| out_of_step()) = *own;
    whole.as_mut().unwrap_or(cotangents).each_at(at, &mut put);
    if numbers.next().is_some() {
        out_of_step();
    }
}
