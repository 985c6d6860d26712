//! Arrays that a sweep moves and adds as wholes, because their numbers are costly to reach.

mod impls;
mod walk;

use std::fmt;

pub use self::impls::*;
pub(crate) use self::walk::{Tally, Walk, add_handles, hides_numbers, tally};

/// An array of floats that is its own tangent, and whose numbers may live in other memory.
///
/// Implement this, name the type in [`block_type!`](crate::block_type), and give each operation its
/// rules. Gradients, pullbacks and directional derivatives then never look at the numbers, in
/// either tier. Nor do `count`, `set_zero`, `add`, `add_scaled`, `scale` and `step`. Whatever needs
/// them one by one does: flat slices, `dot`, `norm`, Jacobians and the test tools.
///
/// A clone should be cheap. The rules must let a zero win over an infinity and a NaN themselves.
pub trait Block: Clone + fmt::Debug + PartialEq + 'static {
    /// A zero that stands for one of any shape. It is only ever replaced, or added to nothing.
    fn shapeless_zero() -> Self;
    /// The length of each axis, or `None` for that zero.
    fn dimensions(&self) -> Option<&[usize]>;
    /// Zeros in this shape. It is called for each argument of each rule, so it should be cheap.
    #[must_use]
    fn zeroed(&self) -> Self;
    /// Whether all numbers are known to be zero without a look at them, as those of `zeroed` are.
    fn is_known_zero(&self) -> bool;
    /// A number that clones share, and that two blocks with different numbers do not.
    fn version(&self) -> u64;
    /// `weights[0] * self + weights[1] * other`, for two of one shape. A term whose weight is zero
    /// is left out.
    #[must_use]
    fn weighted_sum(&self, other: &Self, weights: [f64; 2]) -> Self;
    /// The numbers, or why they cannot be had. That ends an evaluation with an error, and outside
    /// one it is a panic.
    #[allow(clippy::missing_errors_doc, reason = "the summary says it")]
    fn to_numbers(&self) -> Result<Vec<f64>, String>;
    /// One of this shape that holds `numbers`.
    #[must_use]
    fn with_numbers(&self, numbers: &[f64]) -> Self;
    /// Why it has no numbers, if that is known without a look at them. Where it does not fit, the
    /// error gives this in the place of its shape.
    fn failure(&self) -> Option<String> {
        None
    }
}

/// Makes a type that implements [`Block`] differentiable, with itself as its tangent.
#[macro_export]
macro_rules! block_type {
    ($type:ty) => {
        const _: () = {
            use ::core::result::Result;
            use $crate::__private::{self as __ad, Mismatch, Mode, block};

            // SAFETY: a block is `'static`.
            unsafe impl __ad::Tangent for $type {
                type Element = __ad::NoTangent;
                const LAYOUT: __ad::Layout = __ad::Layout::Composite;
                __ad::unboxed!();
                fn __zero() -> Self {
                    <Self as block::Block>::shapeless_zero()
                }
                fn __add(&mut self, other: Self) {
                    block::add(self, other);
                }
                fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
                    block::each(self, visit);
                }
                fn __zip(
                    &self,
                    other: &Self,
                    visit: &mut impl FnMut(f64, f64),
                ) -> Result<(), Mismatch> {
                    block::zip(self, other, visit)
                }
                fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
                    block::zip_mut(self, other, visit);
                }
            }

            impl __ad::Differentiable for $type {
                type Tangent = Self;
                type Shadow<M: Mode> = block::BlockShadow<M>;
                type Lite = ();
                fn zero_tangent(&self) -> Self {
                    block::Block::zeroed(self)
                }
                fn __reset(&self, tangent: &mut Self) -> Result<(), Mismatch> {
                    block::reset(self, tangent)
                }
                fn __shadow<M: Mode>(&self, seeds: &mut impl __ad::Seeds<M>) -> Self::Shadow<M> {
                    block::shadow(self, seeds)
                }
                fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                    ::core::clone::Clone::clone(shadow)
                }
                fn __read<M: Mode>(&self, own: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                    block::read(self, own, visit);
                }
                fn __write(&mut self, visit: &mut __ad::Writer<'_>) -> Result<(), __ad::Halt> {
                    block::write(self, visit)
                }
                fn __shape(&self, shape: &mut ::std::vec::Vec<usize>) {
                    block::shape(self, shape);
                }
                fn __digest(&self, in_derived: bool, digest: &mut u64) {
                    if in_derived {
                        *digest = digest.rotate_left(7).wrapping_add(block::Block::version(self));
                    }
                }
                fn __fixed_shape() -> bool {
                    false
                }
            }

            impl __ad::Reach for $type {
                type Target = Self;
                fn __reach(&self) -> &Self {
                    self
                }
            }
        };
    };
}
