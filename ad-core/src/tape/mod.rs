//! The linear tape: a record of how each float of an evaluation depends on earlier ones.
//!
//! Swept backwards it gives reverse mode. With more [`Detail`] it also gives second derivatives,
//! derivatives that can be differentiated again, and sparsity patterns.

mod call;
mod curve;
mod given;
mod inner;
mod pattern;
mod second;
mod slot;
mod smooth;
mod step;
mod sweep;

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::call::Lodged;
pub(crate) use self::call::*;
pub use self::curve::Curve;
use self::curve::{Bend, Term};
use self::given::Given;
pub(crate) use self::given::orders_spent;
pub(crate) use self::inner::{Segment, Traced, is_inside};
pub(crate) use self::pattern::Detector;
pub(crate) use self::second::Curvature;
pub use self::slot::Slot;
pub use self::smooth::{Carry, Smooth};
use self::step::Step;
pub(crate) use self::step::{Action, refuse_second_order};
pub(crate) use self::sweep::Sweep;
use crate::evaluation::{abort, fail};
use crate::{Error, RuleKind, memory};

/// A weighted sum of two earlier nodes.
#[derive(Debug, Clone, Copy)]
struct Node {
    parents: [u32; 2],
    weights: [f64; 2],
}

impl Node {
    const LEAF: Self = Self { parents: [0; 2], weights: [0.0; 2] };

    #[inline(always)]
    fn sum(a: Slot, b: Slot) -> Self {
        Self { parents: [a.node, b.node], weights: [a.factor, b.factor] }
    }
}

/// What a recording keeps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// Only what a reverse sweep needs, so that a call of a compiled function can be one step.
    Steps,
    /// Only what a sweep in either direction needs.
    Slopes,
    /// Also a path of nodes from each argument of a hand-written rule to each of its outputs.
    Structure,
    /// Also a [`Term`] for each second derivative of an operation.
    Curvature,
}

/// The buffers of a recording, which can be used again.
pub(crate) struct LinearTape {
    /// Node 0 stands for every constant. The inputs come next.
    nodes: Vec<Node>,
    inputs: usize,
    steps: Vec<Step>,
    arguments: Vec<Slot>,
    terms: Vec<Term>,
    /// The mode of each inner derivative that is being taken, and what their sweeps will need.
    inner: Vec<RuleKind>,
    bends: Vec<Bend>,
    given: Vec<Given>,
    /// How many slopes, one inside another, are being recorded for [`Given`]s.
    spent: usize,
    /// The numbers in the steps' matrices.
    dense: usize,
    calls: Lodged,
    /// The bytes that those have recorded.
    compiled: usize,
    /// Tells this recording from every other, once that has been asked for.
    identity: Option<u64>,
    detail: Detail,
    limit: usize,
}

thread_local! {
    /// Between evaluations it owns nothing. With no destructor, it is reached with no check.
    static RECORDING: RefCell<ManuallyDrop<LinearTape>> =
        const { RefCell::new(ManuallyDrop::new(LinearTape::new(usize::MAX))) };
    /// Whether that one's order is above 1, so that an operation that is not linear needs a node.
    static CURVED: Cell<bool> = const { Cell::new(false) };
}

/// Visits the tape that is being recorded.
#[inline(always)]
fn recording<R>(visit: impl FnOnce(&mut LinearTape) -> R) -> R {
    // Unlike `with`, this is inlined in every unit of code generation.
    let visited = RECORDING.try_with(|tape| visit(&mut tape.borrow_mut()));
    visited.expect("it has no destructor")
}

#[cold]
fn too_many_nodes() -> ! {
    fail("the tape has more than 2^32 nodes".to_owned())
}

/// A number that no other recording in the process has.
pub(crate) fn recording_identity() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    recording(|tape| *tape.identity.get_or_insert_with(|| NEXT.fetch_add(1, Relaxed)))
}

impl LinearTape {
    /// A tape that may hold `limit` bytes.
    pub(crate) const fn new(limit: usize) -> Self {
        Self {
            nodes: Vec::new(),
            inputs: 0,
            steps: Vec::new(),
            arguments: Vec::new(),
            bends: Vec::new(),
            given: Vec::new(),
            spent: 0,
            terms: Vec::new(),
            inner: Vec::new(),
            identity: None,
            dense: 0,
            calls: Lodged::new(),
            compiled: 0,
            detail: Detail::Slopes,
            limit,
        }
    }

    /// Records what `evaluate` does with the first `inputs` slots of [`Slot::inputs`].
    pub(crate) fn record<R>(
        &mut self,
        (inputs, detail): (usize, Detail),
        evaluate: impl FnOnce() -> Result<R, Error>,
    ) -> Result<R, Error> {
        /// Gives an enclosing evaluation its tape back, after a panic too.
        struct Swapped<'a>(&'a mut LinearTape);
        impl Drop for Swapped<'_> {
            fn drop(&mut self) {
                self.0.swap_with_recording();
            }
        }
        self.nodes.truncate(self.first());
        self.steps.clear();
        self.arguments.clear();
        self.bends.clear();
        self.given.clear();
        self.terms.clear();
        (self.inputs, self.dense, self.detail, self.identity) = (inputs, 0, detail, None);
        self.compiled = 0;
        if detail == Detail::Steps {
            self.calls.get().get_or_insert_default().start(self.limit);
        }
        memory::resize(&mut self.nodes, 1 + inputs, Node::LEAF, "the tape")?;
        self.swap_with_recording();
        let swapped = Swapped(self);
        let result = evaluate()?;
        drop(swapped);
        self.room().map(|_| result)
    }

    fn swap_with_recording(&mut self) {
        CURVED.set(self.order() > 1);
        recording(|tape| std::mem::swap(tape, self));
    }

    /// The first node after the inputs.
    fn first(&self) -> usize {
        1 + self.inputs
    }

    /// The bytes that are left under the limit.
    fn room(&self) -> Result<usize, Error> {
        let used = size_of_val(&self.nodes[..])
            + size_of_val(&self.steps[..])
            + size_of_val(&self.arguments[..])
            + size_of_val(&self.bends[..])
            + size_of_val(&self.given[..])
            + size_of_val(&self.terms[..])
            + self.dense * size_of::<f64>()
            + self.compiled;
        self.limit.checked_sub(used).ok_or(Error::TapeLimit(self.limit))
    }

    /// Adds to one of the buffers, and ends the evaluation if there is no room.
    #[inline(always)]
    fn append<T>(&mut self, buffer: impl Fn(&mut Self) -> &mut Vec<T>, entry: T) {
        // With one way to the push, the entry goes there from registers.
        while buffer(self).len() >= buffer(self).capacity() {
            self.grow(&buffer);
        }
        buffer(self).push(entry);
    }

    /// One of the buffers, with room for `more` entries.
    fn reserve<T>(
        &mut self,
        buffer: impl Fn(&mut Self) -> &mut Vec<T>,
        more: usize,
    ) -> &mut Vec<T> {
        memory::grow(buffer(self), more, "the tape").unwrap_or_else(|error| abort(error));
        buffer(self)
    }

    #[cold]
    #[inline(never)]
    fn grow<T>(&mut self, buffer: &impl Fn(&mut Self) -> &mut Vec<T>) {
        let room = self.room().unwrap_or_else(|error| abort(error)) / size_of::<T>();
        let more = buffer(self).len().max(16).min(room).max(1);
        memory::reserve(buffer(self), more, "the tape").unwrap_or_else(|error| abort(error));
    }

    /// A new node for the sum of two slots.
    #[inline(always)]
    fn join(&mut self, a: Slot, b: Slot) -> Slot {
        let Ok(node) = u32::try_from(self.nodes.len()) else { too_many_nodes() };
        self.append(|tape| &mut tape.nodes, Node::sum(a, b));
        Slot { node, factor: 1.0 }
    }

    /// Whether each node from `start` on leads to one of `outputs`, whatever the weights.
    fn mark_live(&self, start: usize, outputs: impl Iterator<Item = Slot>, live: &mut Vec<bool>) {
        live.clear();
        live.resize(self.nodes.len() - start, false);
        let mark = |live: &mut [bool], node: u32| {
            (node as usize).checked_sub(start).into_iter().for_each(|i| live[i] = true);
        };
        outputs.for_each(|output| mark(live, output.node));
        for (i, node) in self.nodes[start..].iter().enumerate().rev() {
            if live[i] {
                node.parents.into_iter().for_each(|parent| mark(live, parent));
            }
        }
    }
}
