//! What a block shows to a walk over the numbers of a value or a tangent.
//!
//! The walks pass through every container, and know only numbers. So whoever starts one says here
//! what a block is to do, and no container needs to know of blocks.

use std::any::Any;
use std::cell::{Cell, RefCell};

use super::Block;
use crate::Tangent;
use crate::general::out_of_step;

// Each part is a word, since padding is copied in overlapping pieces, which stalls the processor.
#[derive(Clone, Copy, PartialEq)]
#[repr(u64)]
pub(crate) enum Walk {
    /// Each of its numbers. That is always right, and is what holds unless another is entered.
    Numbers,
    /// One number: 0 if it is zero, and otherwise 1.
    Marks {
        /// How many blocks the gradient that is being made holds.
        in_gradient: usize,
    },
    /// One number: 0 if it is zero, and otherwise a handle, which stands for it until the walk is
    /// left. The general tier moves that as it would a float's derivative.
    Handles,
    /// None. It is counted.
    Count(Tally),
    /// None. It becomes the sum of itself and its counterpart, with these weights.
    Combine([f64; 2]),
    /// None. A direction's blocks are held, and then added in turn to a value's.
    Step { size: f64, done: usize },
}

/// What a tangent holds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Tally {
    pub(crate) outside_blocks: usize,
    pub(crate) in_blocks: usize,
    pub(crate) blocks: usize,
}

trait Held: Any {
    fn add(&mut self, other: &dyn Held);
}

impl<B: Block> Held for B {
    fn add(&mut self, other: &dyn Held) {
        super::add(self, copy(other));
    }
}

fn copy<B: Block>(held: &dyn Held) -> B {
    (held as &dyn Any).downcast_ref::<B>().unwrap_or_else(|| out_of_step()).clone()
}

thread_local! {
    static WALK: Cell<Walk> = const { Cell::new(Walk::Numbers) };
    static HELD: RefCell<Vec<Box<dyn Held>>> = const { RefCell::new(Vec::new()) };
}

/// The first handle. A seed or an axis that is mistaken for one is far from it.
const FIRST_HANDLE: f64 = (1_u64 << 40) as f64;

/// Lasts while a walk is in force.
pub(crate) struct Entered {
    outer: Walk,
    /// How many blocks were held before, if this walk can hold more.
    held: Option<usize>,
}

impl Walk {
    #[inline]
    pub(crate) fn enter(self) -> Entered {
        let holds = matches!(self, Self::Handles | Self::Step { .. });
        let held = holds.then(|| HELD.with_borrow(Vec::len));
        let walk = match self {
            Self::Step { size, .. } => Self::Step { size, done: held.unwrap_or_default() },
            other => other,
        };
        Entered { outer: WALK.replace(walk), held }
    }

    #[inline]
    pub(super) fn current() -> Self {
        WALK.get()
    }

    pub(super) fn set(self) {
        WALK.set(self);
    }
}

impl Drop for Entered {
    #[inline]
    fn drop(&mut self) {
        WALK.set(self.outer);
        if let Some(held) = self.held {
            HELD.with_borrow_mut(|blocks| blocks.truncate(held));
        }
    }
}

/// Counts what a tangent holds, with no look into its blocks.
#[inline]
pub(crate) fn tally<T: Tangent>(tangent: &T) -> Tally {
    let (_walk, mut outside_blocks) = (Walk::Count(Tally::default()).enter(), 0);
    tangent.__zip(tangent, &mut |_, _| outside_blocks += 1).expect("it has its own shape");
    let Walk::Count(tally) = Walk::current() else { unreachable!("it has just been entered") };
    Tally { outside_blocks, ..tally }
}

/// Whether a scan of the gradient that is being made would miss some of its numbers.
#[inline]
pub(crate) fn hides_numbers() -> bool {
    matches!(Walk::current(), Walk::Marks { in_gradient: 1.. })
}

/// Holds a block until the walk is left, and gives its handle.
pub(super) fn hold<B: Block>(block: &B) -> f64 {
    let block = Box::new(block.clone());
    HELD.with_borrow_mut(|blocks| {
        blocks.push(block);
        FIRST_HANDLE + (blocks.len() - 1) as f64
    })
}

pub(super) fn held_at<B: Block>(position: usize) -> B {
    HELD.with_borrow(|blocks| copy(&**blocks.get(position).unwrap_or_else(|| out_of_step())))
}

pub(super) fn position(handle: f64) -> usize {
    if handle >= FIRST_HANDLE { (handle - FIRST_HANDLE) as usize } else { out_of_step() }
}

/// Adds one block to another, each of which is a handle or zero.
#[cold]
pub(crate) fn add_handles(sum: &mut f64, addend: f64) {
    if *sum == 0.0 {
        *sum = addend;
    } else if addend != 0.0 {
        HELD.with_borrow_mut(|blocks| {
            let both = blocks.get_disjoint_mut([position(*sum), position(addend)]);
            let [sum, addend] = both.unwrap_or_else(|_| out_of_step());
            Held::add(&mut **sum, &**addend);
        });
    }
}
