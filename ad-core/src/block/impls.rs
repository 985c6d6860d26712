//! The methods of `Tangent` and `Differentiable` for a block.

pub use super::Block;
use super::walk::{Walk, held_at, hold, position};
use crate::evaluation::fail;
use crate::general::{Carrier, Float, Mode, Seeds, Tracked, out_of_step};
use crate::registry::session;
use crate::tape::{Slot, is_inside};
use crate::types::{Halt, Writer};
use crate::{Mismatch, RuleKind};

/// The shadow of a block.
#[derive(Clone)]
pub struct BlockShadow<M>(Floats<M>);

#[derive(Clone)]
enum Floats<M> {
    /// A handle in each lane, or one slot of the tape. A zero serves every walk.
    Whole(M),
    Each(Vec<M>),
}

impl<M> Tracked for BlockShadow<M> {}
impl<M: Mode> Carrier for BlockShadow<M> {
    type Class = <Float<M> as Carrier>::Class;
}

fn len(block: &impl Block) -> usize {
    block.dimensions().map_or(0, |lengths| lengths.iter().product())
}

fn numbers(block: &impl Block) -> Vec<f64> {
    if block.is_known_zero() {
        return vec![0.0; len(block)];
    }
    match block.to_numbers() {
        Ok(numbers) if numbers.len() == len(block) => numbers,
        Ok(_) => out_of_step(),
        Err(cause) if session::with_view(|_| ()).is_some() => fail(cause),
        Err(cause) => panic!("{cause}"),
    }
}

/// Lets `change` work on the numbers, and stores them if it did something.
fn change_numbers<B: Block, R>(block: &mut B, change: impl FnOnce(&mut [f64]) -> R) -> R {
    let old = numbers(block);
    let mut new = old.clone();
    let result = change(&mut new);
    if old.iter().zip(&new).any(|(old, new)| old.to_bits() != new.to_bits()) {
        *block = block.with_numbers(&new);
    }
    result
}

/// The one number that stands for it.
fn stand_in(block: &impl Block) -> f64 {
    match Walk::current() {
        _ if block.is_known_zero() => 0.0,
        Walk::Handles => hold(block),
        _ => 1.0,
    }
}

fn change_stand_in<B: Block, R>(block: &mut B, change: impl FnOnce(&mut f64) -> R) -> R {
    let old = stand_in(block);
    let mut new = old;
    let result = change(&mut new);
    if new == old {
    } else if new == 0.0 {
        *block = block.zeroed();
    } else if new.is_nan() {
        *block = block.with_numbers(&vec![new; len(block)]);
    } else {
        *block = held_at(position(new));
    }
    result
}

fn check_shapes<B: Block>(a: &B, b: &B) -> Result<(), Mismatch> {
    let shown = |block: &B| match block.failure() {
        Some(cause) => format!("an error ({cause})"),
        None => format!("shape {:?}", block.dimensions().unwrap_or_default()),
    };
    if a.dimensions() == b.dimensions() { Ok(()) } else { Err(Mismatch::new(shown(a), shown(b))) }
}

/// See [`Tangent`](crate::Tangent).
pub fn add<B: Block>(sum: &mut B, addend: B) {
    if sum.dimensions().is_none() || sum.is_known_zero() && !addend.is_known_zero() {
        *sum = addend;
    } else if !addend.is_known_zero() {
        *sum = sum.weighted_sum(&addend, [1.0, 1.0]);
    }
}

/// See [`Tangent`](crate::Tangent).
pub fn each<B: Block>(block: &mut B, visit: &mut dyn FnMut(&mut f64)) {
    match Walk::current() {
        Walk::Numbers => change_numbers(block, |numbers| numbers.iter_mut().for_each(visit)),
        Walk::Combine([0.0, _]) => *block = block.zeroed(),
        Walk::Combine(_) if block.is_known_zero() => {}
        Walk::Combine([factor, _]) => *block = block.weighted_sum(block, [factor, 0.0]),
        _ => change_stand_in(block, visit),
    }
}

/// See [`Tangent`](crate::Tangent).
pub fn zip<B: Block>(a: &B, b: &B, visit: &mut dyn FnMut(f64, f64)) -> Result<(), Mismatch> {
    check_shapes(a, b)?;
    match Walk::current() {
        Walk::Numbers if std::ptr::eq(a, b) => numbers(a).into_iter().for_each(|a| visit(a, a)),
        Walk::Numbers => numbers(a).into_iter().zip(numbers(b)).for_each(|(a, b)| visit(a, b)),
        Walk::Count(mut tally) => {
            (tally.blocks, tally.in_blocks) = (tally.blocks + 1, tally.in_blocks + len(a));
            Walk::Count(tally).set();
        }
        Walk::Step { .. } => _ = hold(a),
        _ => visit(stand_in(a), stand_in(b)),
    }
    Ok(())
}

/// See [`Tangent`](crate::Tangent).
pub fn zip_mut<B: Block>(block: &mut B, other: &B, visit: &mut dyn FnMut(&mut f64, f64)) {
    match Walk::current() {
        Walk::Numbers => change_numbers(block, |own| {
            own.iter_mut().zip(numbers(other)).for_each(|(own, other)| visit(own, other));
        }),
        Walk::Combine([0.0, 1.0]) => *block = other.clone(),
        Walk::Combine(weights) => *block = block.weighted_sum(other, weights),
        _ => change_stand_in(block, |own| visit(own, stand_in(other))),
    }
}

/// See [`Differentiable`](crate::Differentiable).
pub fn reset<B: Block>(value: &B, tangent: &mut B) -> Result<(), Mismatch> {
    check_shapes(value, tangent).map(|()| *tangent = value.zeroed())
}

/// An inner derivative works on single floats.
fn refuse_inner_derivative<B>() {
    if is_inside(RuleKind::Forward) || is_inside(RuleKind::Reverse) {
        let name = std::any::type_name::<B>();
        fail(format!("a `diff!` inside differentiated code cannot use a `{name}`"));
    }
}

/// See [`Differentiable`](crate::Differentiable).
pub fn shadow<B: Block, M: Mode>(block: &B, seeds: &mut impl Seeds<M>) -> BlockShadow<M> {
    BlockShadow(match Walk::current() {
        _ if seeds.all_zero() => Floats::Whole(M::ZERO),
        Walk::Numbers => Floats::Each((0..len(block)).map(|_| seeds.next()).collect()),
        _ => {
            refuse_inner_derivative::<B>();
            let float = seeds.next();
            Floats::Whole(Slot::of(float).map_or(float, |slot| slot.for_block().to()))
        }
    })
}

/// See [`Differentiable`](crate::Differentiable).
pub fn read<B: Block, M: Mode>(block: &B, shadow: &BlockShadow<M>, visit: &mut dyn FnMut(f64, M)) {
    match (Walk::current(), &shadow.0) {
        (Walk::Numbers, Floats::Each(floats)) if floats.len() == len(block) => {
            numbers(block).into_iter().zip(floats).for_each(|(value, &float)| visit(value, float));
        }
        (Walk::Numbers, Floats::Whole(zero)) if zero.is_zero() => {
            numbers(block).into_iter().for_each(|value| visit(value, M::ZERO));
        }
        (Walk::Handles, &Floats::Whole(float)) => {
            refuse_inner_derivative::<B>();
            visit(f64::from_bits(block.version()), float);
        }
        _ => out_of_step(),
    }
}

/// See [`Differentiable`](crate::Differentiable).
pub fn write<B: Block>(block: &mut B, visit: &mut Writer<'_>) -> Result<(), Halt> {
    match Walk::current() {
        Walk::Numbers => change_numbers(block, |numbers| {
            let mut numbers = numbers.iter_mut().enumerate();
            numbers
                .try_for_each(|(i, own)| visit(own).map_err(|halt| halt.under(&format!("[{i}]"))))
        }),
        Walk::Step { size, done } => {
            let direction = held_at::<B>(done);
            if size != 0.0 && !direction.is_known_zero() {
                *block = block.weighted_sum(&direction, [1.0, size]);
            }
            Walk::Step { size, done: done + 1 }.set();
            Ok(())
        }
        _ => change_stand_in(block, visit),
    }
}

/// See [`Differentiable`](crate::Differentiable).
pub fn shape(block: &impl Block, shape: &mut Vec<usize>) {
    let lengths = block.dimensions().unwrap_or_default();
    // A shadow that is kept for a shape serves only the walk that it was made in.
    shape.extend([usize::from(Walk::current() == Walk::Numbers), lengths.len()]);
    shape.extend(lengths);
}
