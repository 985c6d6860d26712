//! Reverse mode through a linear tape.

use std::cell::RefCell;

use super::{Float, Mode, product_or_zero};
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

/// The buffers of taped reverse mode, which can be used again.
#[derive(Debug, Default)]
pub struct LinearTape {
    nodes: Vec<Node>,
    adjoints: Vec<f64>,
    inputs: u32,
}

thread_local! {
    static RECORDING: RefCell<LinearTape> = const {
        RefCell::new(LinearTape { nodes: Vec::new(), adjoints: Vec::new(), inputs: 0 })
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
        self.inputs = 0;
        RECORDING.with_borrow_mut(|tape| std::mem::swap(tape, self));
        let _swapped = Swapped(self);
        evaluate()
    }

    /// The derivative of `output` with respect to each input.
    pub(crate) fn sweep(&mut self, output: Slot) -> &[f64] {
        let first = 1 + self.inputs as usize;
        self.adjoints.clear();
        self.adjoints.resize(first + self.nodes.len(), 0.0);
        let adjoints = &mut self.adjoints[..];
        adjoints[output.node as usize] += output.factor;
        for (i, node) in self.nodes.iter().enumerate().rev() {
            let adjoint = adjoints[first + i];
            for (parent, weight) in node.parents.into_iter().zip(node.weights) {
                adjoints[parent as usize] += product_or_zero(adjoint, weight);
            }
        }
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

impl Slot {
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
