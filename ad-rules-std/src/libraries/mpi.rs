//! All-reduce and broadcast. A reverse sweep gives the gradient of the sum of all ranks' results.

use std::mem::ManuallyDrop;

use ad_core::__private::libraries::mpi::exchange;
use ad_core::__private::*;
use ad_macros::rules;
use mpi::collective::{CommunicatorCollectives, Root, SystemOperation};
use mpi::datatype::{Buffer, BufferMut};
use mpi::raw::AsRaw;
use mpi::topology::{AsCommunicator, Communicator, Process, SimpleCommunicator};

use crate::pair::Unit;

/// A communicator of a pullback's own, since the user's may be gone before the sweep.
struct Channel(ManuallyDrop<Option<SimpleCommunicator>>);

impl Channel {
    fn new(ranks: &impl Communicator) -> Self {
        Self(ManuallyDrop::new(Some(ranks.duplicate())))
    }

    fn sum(&self, numbers: &mut [f64]) {
        self.0.iter().for_each(|ranks| sum(ranks, numbers));
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        // A `Pullback` may outlast MPI itself, and freeing would then abort.
        if !mpi::environment::is_finalized() {
            self.0.take();
        }
    }
}

/// Replaces each number with its sum over the ranks.
fn sum(ranks: &impl Communicator, numbers: &mut [f64]) {
    ranks.all_reduce_into(&numbers.to_vec()[..], numbers, SystemOperation::sum());
}

fn floats<M: Mode, T: Pointee + ?Sized>(value: &T, shadow: &T::Shadow<M>) -> (Vec<f64>, Vec<M>) {
    let mut pairs = Vec::new();
    value.pointee_read::<M>(shadow, &mut |float, d| pairs.push((float, d)));
    pairs.into_iter().unzip()
}

fn reseed<M: Mode, T: Pointee + ?Sized>(value: &T, shadow: &mut T::Shadow<M>, floats: Vec<M>) {
    let mut floats = floats.into_iter();
    value.pointee_reseed::<M>(shadow, &mut || floats.next().unwrap_or(M::ZERO));
}

/// Leaves each float's derivative only on the first rank whose float is the result.
fn keep_extremes<M: Mode>(ranks: &impl Communicator, own: &[f64], results: &[f64], d: &mut [M]) {
    let claim =
        |(own, result): (&f64, &f64)| if own == result { ranks.rank() } else { ranks.size() };
    let claims: Vec<_> = own.iter().zip(results).map(claim).collect();
    let mut owners = claims.clone();
    ranks.all_reduce_into(&claims[..], &mut owners[..], SystemOperation::min());
    d.iter_mut().zip(owners).filter(|own| own.1 != ranks.rank()).for_each(|own| *own.0 = M::ZERO);
}

#[rules]
impl<C: Communicator, D> Table<C, D> {
    fn all_reduce_into<S: Buffer + Pointee + ?Sized, R: BufferMut + Pointee + ?Sized, O>(
        (ranks, _): (&C, &D),
        (source, dsource): (&S, &S::Shadow<M>),
        (target, dtarget): (&mut R, &mut R::Shadow<M>),
        (operation, _): (O, impl Sized),
    ) -> Unit
    where
        O: mpi::collective::Operation,
    {
        let is = |known: SystemOperation| known.as_raw() == operation.as_raw();
        let (is_sum, is_extreme) =
            (is(SystemOperation::sum()), is(SystemOperation::max()) || is(SystemOperation::min()));
        let (own, mut shadows) = floats::<M, S>(source, dsource);
        if !(is_sum || is_extreme || own.is_empty()) {
            ad_core::refuse("`all_reduce_into` has a derivative only for `sum`, `max` and `min`");
        }
        ranks.all_reduce_into(source, target, operation);
        if is_extreme && !own.is_empty() {
            keep_extremes(ranks, &own, &floats::<M, R>(target, dtarget).0, &mut shadows);
        }
        exchange(
            &mut shadows,
            |tangent| sum(ranks, tangent),
            || {
                let channel = Channel::new(ranks);
                move |cotangent: &mut [f64]| channel.sum(cotangent)
            },
        );
        (reseed::<M, R>(target, dtarget, shadows), ())
    }
}

#[rules]
impl<'p, D> Table<Process<'p>, D> {
    fn broadcast_into<B: BufferMut + Pointee + ?Sized>(
        (root, _): (&Process<'p>, &D),
        (buffer, shadow): (&mut B, &mut B::Shadow<M>),
    ) -> Unit {
        let (ranks, mut shadows) = (root.as_communicator(), floats::<M, B>(buffer, shadow).1);
        if ranks.rank() != root.root_rank() {
            shadows.fill(M::ZERO);
        }
        root.broadcast_into(buffer);
        exchange(
            &mut shadows,
            |tangent| root.broadcast_into(tangent),
            || {
                let channel = Channel::new(ranks);
                move |cotangent: &mut [f64]| channel.sum(cotangent)
            },
        );
        (reseed::<M, B>(buffer, shadow, shadows), ())
    }
}
