//! The mode that records on the tape.

use super::{CURVED, Node, RECORDING, recording};
use crate::general::{Erased, Float, Mode, listed_as, product_or_zero};
use crate::rules::Slopes;

/// A multiple of a node of the tape. Keeping the factor here means that a function of one
/// argument records nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot {
    pub(super) node: u32,
    pub(super) factor: f64,
}

/// The factor of a block's slot. It is a NaN, so a handle that is taken for a number is noticed.
const BLOCK: u64 = f64::NAN.to_bits() | 0xb10c;

impl Slot {
    /// The same node, as that of a block, whose adjoint is a handle.
    pub(crate) fn for_block(self) -> Self {
        if self.is_zero() { self } else { Self { factor: f64::from_bits(BLOCK), ..self } }
    }

    /// Adds what a cotangent of this slot gives to the adjoint of its node.
    #[inline(always)]
    pub(super) fn accumulate(self, adjoint: &mut f64, cotangent: f64) {
        if self.factor.to_bits() == BLOCK {
            crate::block::add_handles(adjoint, cotangent);
        } else {
            *adjoint += product_or_zero(cotangent, self.factor);
        }
    }

    /// Gives the slots of a recording's inputs, in order.
    pub(crate) fn inputs() -> impl FnMut() -> Self {
        let mut node = 0;
        move || {
            node += 1;
            Self { node, factor: 1.0 }
        }
    }

    /// `float` as a slot, if `M` is this mode.
    #[inline(always)]
    pub(crate) fn of<M: Mode>(float: M) -> Option<Self> {
        match M::erase::<f64>(Float(float)) {
            Erased::Taped(Float(slot)) => Some(slot),
            _ => None,
        }
    }

    /// The reverse of that.
    #[inline(always)]
    pub(crate) fn to<M: Mode>(self) -> M {
        M::recover::<f64>(Erased::Taped(Float(self))).0
    }

    /// With no call on the usual way, the caller's floats stay in their registers.
    #[inline]
    fn record_sum(self, other: Self) -> Self {
        let node = RECORDING.try_with(|tape| {
            let nodes = &mut tape.try_borrow_mut().ok()?.nodes;
            let node = u32::try_from(nodes.len()).ok()?;
            (nodes.len() < nodes.capacity()).then(|| nodes.push(Node::sum(self, other)))?;
            Some(node)
        });
        let node = node.ok().flatten().unwrap_or_else(|| self.grow_and_record_sum(other));
        Self { node, factor: 1.0 }
    }

    #[cold]
    #[inline(never)]
    fn grow_and_record_sum(self, other: Self) -> u32 {
        recording(move |tape| tape.join(self, other).node)
    }
}

impl Mode for Slot {
    const ZERO: Self = Self { node: 0, factor: 0.0 };
    const ZERO_REF: &'static Float<Self> = &Float(Self::ZERO);
    const IS_TAPED: bool = true;

    listed_as!(Taped);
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
    #[inline(always)]
    fn chain<R: Slopes<N>, const N: usize>(
        inputs: [f64; N],
        output: f64,
        slots: [Self; N],
    ) -> Self {
        if !R::is_linear(|i| !slots[i].is_zero()) && CURVED.get() {
            return (R::curve().record)(&{ inputs }, output, &{ slots });
        }
        // With a closure or a fold here, this is often left as a call.
        let mut sum = Self::ZERO;
        #[allow(clippy::needless_range_loop, reason = "so is an adaptor")]
        for i in 0..N {
            let slot = &slots[i];
            if R::UNIT {
                sum = sum.plus(Self { factor: slot.factor * R::slope(i, inputs, output), ..*slot });
            } else if R::CHEAP || !slot.is_zero() {
                sum = sum.plus(slot.times(R::slope(i, inputs, output)));
            }
        }
        sum
    }
}
