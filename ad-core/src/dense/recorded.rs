//! An operation in the compiled tier. What its pullback reads goes on the stack.
#![allow(unsafe_code)]

use super::places::{Spare, drain_first};
use super::{Dense, First, Operation, Point, Wiring};
use crate::Tangent;
use crate::compiled::{Arguments, Cotangent, Flags, Reverse, Stack, Survey, phase};
use crate::erased::same;
use crate::evaluation::fail;
use crate::rules::Key;
use crate::tangent::Layout;

/// The value of `CHANGED` for a call that returns its result.
pub const RETURNS: u8 = 2;

/// What a call saves. `CHANGED` is the position of the argument that the result replaces.
pub struct Recorded<O, W = First, const CHANGED: u8 = RETURNS> {
    operation: O,
    /// For each operand and the result, the count of its floats, and of the words that it pushed.
    counts: [u32; 3],
    pushed: [u32; 3],
    _wiring: Key<W>,
}

crate::compiled::phantom_record! {
    [O: Operation, W, const CHANGED: u8] Recorded<O, W, CHANGED> =
        Self { operation: O::default(), counts: [0; 3], pushed: [0; 3], _wiring: Key::NEW }
}

/// A [`Recorded`] whose call has not been made yet.
pub struct Pending<O, W, const CHANGED: u8>(Recorded<O, W, CHANGED>, bool);

#[inline(always)]
fn narrow(count: usize) -> u32 {
    #[cold]
    fn too_many() -> u32 {
        fail("an array has more than 2^32 entries".to_owned())
    }
    u32::try_from(count).unwrap_or_else(|_| too_many())
}

impl<O: Operation, W, const CHANGED: u8> Recorded<O, W, CHANGED> {
    /// Starts the record, before the call can use up its operands.
    #[inline(always)]
    pub fn start(
        (stack, active): (&mut Stack, [bool; 2]),
        operation: O,
        a: &(impl Dense + ?Sized),
        b: &(impl Dense + ?Sized),
    ) -> Pending<O, W, CHANGED> {
        let (mut record, reads) = (Self { operation, ..Self::default() }, O::reads(active));
        record.keep(stack, 0, a, reads[0]);
        record.keep(stack, 1, b, reads[1]);
        Pending(record, reads[2])
    }

    #[inline(always)]
    fn keep(&mut self, stack: &mut Stack, i: usize, value: &(impl Dense + ?Sized), is_read: bool) {
        self.counts[i] = narrow(value.count());
        if is_read {
            let start = stack.height();
            value.list(stack);
            self.pushed[i] = narrow(stack.height() - start);
        }
    }

    #[inline(always)]
    fn pull<T: Tangent>(self, at: Point<'_>, mut seed: T, arguments: &mut impl Arguments)
    where
        W: Wiring,
    {
        let is_list = T::LAYOUT == Layout::Sequence || T::IS_DENSE && T::FLOATS.is_none();
        let is_unused = is_list && seed.__len() == 0;
        if is_unused || !T::NUMBERS || self.counts[2] == 0 {
            return;
        }
        let mut spare = Spare::default();
        let seed = spare.read(&mut seed, self.counts[2] as usize);
        if at.is_guarded && seed.iter().all(|&number| number == 0.0) {
            return;
        }
        W::lend(
            arguments,
            at.counts,
            #[inline(always)]
            |counts, da, db| self.operation.pull(Point { counts, ..at }, seed, da, db),
        );
    }
}

impl<O: Operation, W, const CHANGED: u8> Pending<O, W, CHANGED> {
    /// Ends the record.
    #[inline(always)]
    pub fn finish(self, stack: &mut Stack, y: &(impl Dense + ?Sized)) -> Recorded<O, W, CHANGED> {
        let Self(mut record, is_read) = self;
        record.keep(stack, 2, y, is_read);
        record
    }
}

/// Whether the operands at `position` and after it are active.
#[inline(always)]
pub fn active_from(flags: Flags, position: u32) -> [bool; 2] {
    [flags.is_active(position), flags.is_active(position + 1)]
}

impl<O: Operation, W: Wiring, const CHANGED: u8> Reverse for Recorded<O, W, CHANGED> {
    crate::__unlocated!();

    #[inline(always)]
    unsafe fn reverse<const PHASE: u8>(
        self,
        stack: &mut Stack,
        _: Flags,
        _: [f64; 2],
        seed: impl Tangent,
        mut arguments: impl Arguments,
    ) {
        let [a, b, y] = [self.pushed[0] as usize, self.pushed[1] as usize, self.pushed[2] as usize];
        // SAFETY: by the caller's promise the last records are those of `keep`, which are floats.
        let (a, rest) = unsafe { stack.pop_floats(a + b + y) }.split_at(a);
        let (b, y) = rest.split_at(b);
        let counts = [self.counts[0] as usize, self.counts[1] as usize];
        let at = Point { a, b, y, counts, is_guarded: PHASE == phase::GUARDED };
        match CHANGED {
            0 => self.pull(at, drain_first(&mut arguments), &mut arguments),
            1 => self.pull(at, drain_first(arguments.split().1), &mut arguments),
            _ => self.pull(at, seed, &mut arguments),
        }
    }

    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        fits::<A::First>(survey);
        fits::<<A::Rest as Arguments>::First>(survey);
        fits::<<<A::Rest as Arguments>::Rest as Arguments>::First>(survey);
    }
}

/// A place can be that of a type of the user's that derefs to the operand.
pub(super) fn fits<P: Cotangent + ?Sized>(survey: &mut Survey) {
    let is_list = P::Owned::IS_DENSE || <P::Owned as Tangent>::Element::LAYOUT == Layout::Scalar;
    // That of faer's `Scale`.
    let is_wrapped = same::<P::Owned, (f64,)>() || same::<P::Owned, (f32,)>();
    if !is_list && !is_wrapped {
        survey.number::<P>();
    }
}
