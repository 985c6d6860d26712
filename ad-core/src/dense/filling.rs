//! An array whose entries come from a closure, in the compiled tier.
#![allow(unsafe_code)]

use super::places::entry_at;
use crate::Tangent;
use crate::compiled::{
    Arguments, Callback, Cotangent, Flags, Loan, Offer, Reverse, Stack, Survey, nowhere,
};

/// The calls of a closure that gave this many entries, in order. It is the argument at `POSITION`,
/// and has `ARITY` parameters, which hold no floats.
#[derive(Clone, Copy, Default)]
pub struct Filling<const POSITION: usize, const ARITY: usize>(usize);

impl<const POSITION: usize, const ARITY: usize> Filling<POSITION, ARITY> {
    /// Makes the next call.
    #[inline(always)]
    pub fn call<T>(&mut self, stack: &mut Stack, closure: impl FnOnce() -> T) -> T {
        self.0 += 1;
        let _offer = Offer::new(stack);
        closure()
    }
}

type Second<A> = <<A as Arguments>::Rest as Arguments>::First;
type Third<A> = Second<<A as Arguments>::Rest>;

impl<const POSITION: usize, const ARITY: usize> Reverse for Filling<POSITION, ARITY> {
    crate::__unlocated!();

    #[inline(always)]
    unsafe fn reverse<const PHASE: u8>(
        self,
        stack: &mut Stack,
        _: Flags,
        _: [f64; 2],
        mut seed: impl Tangent,
        mut arguments: impl Arguments,
    ) {
        let (first, rest) = arguments.split();
        let (second, rest) = rest.split();
        let callback = Callback::of(match POSITION {
            0 => first.and_then(Cotangent::whole),
            1 => second.and_then(Cotangent::whole),
            _ => rest.split().0.and_then(Cotangent::whole),
        });
        for position in (0..self.0).rev() {
            let entry = Loan::new(entry_at(Some(&mut seed), self.0, position));
            let loans = &mut [entry, Loan::new(nowhere()), Loan::new(nowhere())];
            // SAFETY: the caller lends the closure's halves for this call, and by its promise the
            // last records are those of the calls that have not been undone.
            unsafe { callback.call(stack, &mut loans[..=ARITY]) }
        }
    }

    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        match POSITION {
            0 => survey.argument::<Callback, A::First>(),
            1 => survey.argument::<Callback, Second<A>>(),
            _ => survey.argument::<Callback, Third<A>>(),
        }
    }
}
