//! An operation in the compiled tier. What its pullback reads goes on the stack.
#![allow(unsafe_code)]

use super::places::{Spare, drain_first};
use super::{Dense, First, Operation, Point, Sink, Wiring};
use crate::Tangent;
use crate::compiled::{Arguments, Cotangent, Flags, Reverse, Stack, Survey, phase};
use crate::erased::same;
use crate::evaluation::fail;
use crate::rules::Key;
use crate::tangent::Layout;

/// The value of `CHANGED` for a call that returns its result.
pub const RETURNS: u8 = 2;

/// A copy of this many floats costs less than a look elsewhere.
const MOST_COPIED: usize = 16;

/// What a call saves. `CHANGED` is the position of the argument that the result replaces.
pub struct Recorded<O, W = First, const CHANGED: u8 = RETURNS> {
    operation: O,
    /// For each operand and the result, the count of its floats, and of the words that it pushed.
    counts: [u32; 3],
    pushed: [u32; 3],
    /// Whether an operand pushed only its address, since it lasts until the sweep.
    is_lent: [bool; 2],
    _wiring: Key<W>,
}

crate::compiled::phantom_record! {
    [O: Operation, W, const CHANGED: u8] Recorded<O, W, CHANGED> = Self {
        operation: O::default(),
        counts: [0; 3],
        pushed: [0; 3],
        is_lent: [false; 2],
        _wiring: Key::NEW,
    }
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
        (stack, flags): (&mut Stack, Flags),
        operation: O,
        a: &(impl Dense + ?Sized),
        b: &(impl Dense + ?Sized),
    ) -> Pending<O, W, CHANGED>
    where
        W: Wiring,
    {
        let reads = O::reads([0, 1].map(|i| flags.is_active(W::POSITION + i)));
        let mut record = Self { operation, ..Self::default() };
        record.keep_operand((stack, flags), 0, a, reads[0]);
        record.keep_operand((stack, flags), 1, b, reads[1]);
        Pending(record, reads[2])
    }

    #[inline(always)]
    fn keep_operand(
        &mut self,
        (stack, flags): (&mut Stack, Flags),
        i: usize,
        value: &(impl Dense + ?Sized),
        is_read: bool,
    ) where
        W: Wiring,
    {
        let lent = value.borrowed_floats().filter(|floats| {
            is_read && floats.len() > MOST_COPIED && flags.is_stable(W::POSITION + i as u32)
        });
        self.keep(stack, i, value, is_read && lent.is_none());
        if let Some(floats) = lent {
            stack.one(f64::from_bits(floats.as_ptr().expose_provenance() as u64));
            (self.pushed[i], self.is_lent[i]) = (1, true);
        }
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
        let [a, b] = [(0, a), (1, b)].map(|(i, pushed)| match self.is_lent[i] {
            true => {
                let floats = std::ptr::with_exposed_provenance(pushed[0].to_bits() as usize);
                // SAFETY: the caller promises that what it called stable is alive and unchanged.
                unsafe { std::slice::from_raw_parts(floats, counts[i]) }
            }
            false => pushed,
        });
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
