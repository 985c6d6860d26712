//! `f32` and `f64`.

use crate::general::{Float, Mode, Seeds};
use crate::types::{Halt, Writer};
use crate::{Differentiable, Mismatch};

macro_rules! float {
    ($($float:ty),*) => {$(
        impl Differentiable for $float {
            type Tangent = $float;
            type Shadow<M: Mode> = Float<M>;
            type Lite = $float;
            #[inline(always)]
            fn zero_tangent(&self) -> $float {
                0.0
            }
            #[inline(always)]
            fn __reset(&self, tangent: &mut $float) -> Result<(), Mismatch> {
                *tangent = 0.0;
                Ok(())
            }
            #[inline(always)]
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Float<M> {
                Float(seeds.next())
            }
            #[inline(always)]
            fn __clone_shadow<M: Mode>(&self, shadow: &Float<M>) -> Float<M> {
                *shadow
            }
            #[inline(always)]
            fn __read<M: Mode>(&self, shadow: &Float<M>, visit: &mut impl FnMut(f64, M)) {
                visit(f64::from(*self), shadow.0);
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                let mut wide = f64::from(*self);
                visit(&mut wide)?;
                *self = wide as $float;
                Ok(())
            }
            #[inline(always)]
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                if in_derived {
                    *digest = digest.rotate_left(7).wrapping_add(self.to_bits().into());
                }
            }
            #[inline(always)]
            fn __fixed_shape() -> bool {
                true
            }
            #[inline(always)]
            fn __lite(&self) -> $float {
                *self
            }
            #[inline(always)]
            fn __zero_ref<M: Mode>(&self) -> &Float<M> {
                M::ZERO_REF
            }
        }
    )*};
}
float!(f32, f64);
