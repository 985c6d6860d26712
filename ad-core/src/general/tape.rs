//! Reverse mode through a linear tape.

use std::cell::RefCell;
use std::ops::Range;

use super::{Float, Mode, product_or_zero};
use crate::custom::TapeStep;
use crate::evaluation::fail;

/// A multiple of a node of the tape. Keeping the factor here means that a function of one
/// argument records nothing.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    /// Zero for a constant; the inputs come next, then the recorded nodes.
    node: u32,
    factor: f64,
}

/// A weighted sum of two earlier nodes.
#[derive(Debug, Clone, Copy)]
struct Node {
    parents: [u32; 2],
    weights: [f64; 2],
}

/// A call whose pullback is run as a whole. Its outputs are nodes with no parents.
struct Opaque {
    /// Among the tape's `arguments`.
    inputs: Range<usize>,
    /// Among its `nodes`.
    outputs: Range<usize>,
    step: TapeStep,
}

/// The buffers of taped reverse mode, which can be used again.
#[derive(Default)]
pub struct LinearTape {
    nodes: Vec<Node>,
    opaque: Vec<Opaque>,
    arguments: Vec<Slot>,
    adjoints: Vec<f64>,
    inputs: u32,
}

thread_local! {
    static RECORDING: RefCell<LinearTape> = const {
        RefCell::new(LinearTape { nodes: Vec::new(), opaque: Vec::new(), arguments: Vec::new(), adjoints: Vec::new(), inputs: 0 })
    };
}

impl LinearTape {
    /// Records what `evaluate` does. It must make its inputs, with [`Slot::input`], first.
    pub(crate) fn record<R>(&mut self, evaluate: impl FnOnce() -> R) -> R {
        /// Gives an enclosing evaluation its tape back, after a panic too.
        struct Swapped<'a>(&'a mut LinearTape);
        impl Drop for Swapped<'_> {
            fn drop(&mut self) {
                RECORDING.with_borrow_mut(|tape| std::mem::swap(tape, self.0));
            }
        }
        self.nodes.clear();
        self.opaque.clear();
        self.arguments.clear();
        self.inputs = 0;
        RECORDING.with_borrow_mut(|tape| std::mem::swap(tape, self));
        let _swapped = Swapped(self);
        evaluate()
    }

    /// The cotangent of each input, given those of some outputs.
    pub(crate) fn sweep(&mut self, seeds: impl Iterator<Item = (Slot, f64)>) -> &[f64] {
        let first = 1 + self.inputs as usize;
        self.adjoints.clear();
        self.adjoints.resize(first + self.nodes.len(), 0.0);
        let adjoints = &mut self.adjoints[..];
        seeds.for_each(|(slot, seed)| slot.add(seed, adjoints));
        let (mut end, mut cotangents) = (self.nodes.len(), Vec::new());
        for Opaque { inputs, outputs, step } in self.opaque.drain(..).rev() {
            propagate(&self.nodes[outputs.end..end], first + outputs.end, adjoints);
            cotangents.clear();
            step.pull(&adjoints[first..][outputs.clone()], &mut cotangents);
            for (slot, &cotangent) in self.arguments[inputs].iter().zip(&cotangents) {
                slot.add(cotangent, adjoints);
            }
            end = outputs.start;
        }
        propagate(&self.nodes[..end], first, adjoints);
        &adjoints[1..first]
    }

    #[inline]
    fn last_slot(&self) -> Slot {
        match u32::try_from(self.inputs as usize + self.nodes.len()) {
            Ok(node) if node < u32::MAX => Slot { node, factor: 1.0 },
            _ => fail("the tape has more than 2^32 nodes".to_owned()),
        }
    }
}

/// Sweeps back over `nodes`, whose adjoints start at `first`.
fn propagate(nodes: &[Node], first: usize, adjoints: &mut [f64]) {
    for (i, node) in nodes.iter().enumerate().rev() {
        let adjoint = adjoints[first + i];
        for (parent, weight) in node.parents.into_iter().zip(node.weights) {
            adjoints[parent as usize] += product_or_zero(adjoint, weight);
        }
    }
}

impl Slot {
    fn add(self, cotangent: f64, adjoints: &mut [f64]) {
        adjoints[self.node as usize] += product_or_zero(cotangent, self.factor);
    }

    /// Records a call that has a pullback of its own, and gives its `count` outputs.
    pub(crate) fn opaque(
        inputs: impl Iterator<Item = Self>,
        count: usize,
        step: TapeStep,
    ) -> impl Iterator<Item = Self> {
        let last = RECORDING.with_borrow_mut(|tape| {
            let starts = (tape.arguments.len(), tape.nodes.len());
            tape.arguments.extend(inputs);
            tape.nodes.resize(starts.1 + count, Node { parents: [0; 2], weights: [0.0; 2] });
            let (inputs, outputs) = (starts.0..tape.arguments.len(), starts.1..tape.nodes.len());
            tape.opaque.push(Opaque { inputs, outputs, step });
            tape.last_slot().node
        });
        (last + 1 - count as u32..=last).map(|node| Self { node, factor: 1.0 })
    }

    /// A new input of the tape that is being recorded.
    pub(crate) fn input() -> Self {
        RECORDING.with_borrow_mut(|tape| {
            tape.inputs += 1;
            tape.last_slot()
        })
    }

    #[inline]
    fn record_sum(self, other: Self) -> Self {
        RECORDING.with_borrow_mut(|tape| {
            tape.nodes.push(Node {
                parents: [self.node, other.node],
                weights: [self.factor, other.factor],
            });
            tape.last_slot()
        })
    }
}

impl Mode for Slot {
    const ZERO: Self = Self { node: 0, factor: 0.0 };
    const ZERO_REF: &'static Float<Self> = &Float(Self::ZERO);

    super::dynamic::listed_as!(Taped);
    #[inline(always)]
    fn is_zero(self) -> bool {
        self.node == 0
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        if other.is_zero() {
            self
        } else if self.is_zero() {
            other
        } else if self.node == other.node {
            Self { factor: self.factor + other.factor, ..self }
        } else {
            self.record_sum(other)
        }
    }
    #[inline(always)]
    fn times(self, slope: f64) -> Self {
        Self { factor: product_or_zero(self.factor, slope), ..self }
    }
}
