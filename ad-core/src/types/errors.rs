//! `dyn Error`, which any error can become.
//!
//! Its shadow is that of a trait object. So an error may hold active values, and no plain call,
//! such as a downcast, can take a float out of one.

use std::error::Error;

use super::Pair;
use crate::compiled::NotCompiled;
use crate::general::{AnyShadow, Flat, Mode, Reach, Seeds, out_of_step};
use crate::rules::{FloatFree, FromRule, NoRule};
use crate::{Differentiable, Mismatch, NoTangent, Pointee};

macro_rules! errors {
    ($([$($auto:tt)*])*) => {$(
        impl FloatFree for dyn Error $($auto)* + '_ {}

        impl<'a> Pointee for dyn Error $($auto)* + 'a {
            type Tangent = NoTangent;
            type Shadow<M: Mode> = dyn AnyShadow + 'a;
            type Lite = ();
            fn pointee_zero_tangent(&self) -> NoTangent {
                NoTangent
            }
            fn pointee_reset(&self, _: &mut NoTangent) -> Result<(), Mismatch> {
                Ok(())
            }
            fn pointee_shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Box<Self::Shadow<M>> {
                Box::new(Flat)
            }
            fn pointee_clone_shadow<M: Mode>(&self, _: &Self::Shadow<M>) -> Box<Self::Shadow<M>> {
                out_of_step()
            }
            fn pointee_read<M: Mode>(&self, _: &Self::Shadow<M>, _: &mut impl FnMut(f64, M)) {}
            fn pointee_zero_ref<M: Mode>(&self) -> &Self::Shadow<M> {
                &Flat
            }
        }

        // `Reach` marks the derived types, and so keeps this apart from the identity.
        #[diagnostic::do_not_recommend]
        impl<'a, M: Mode, E> FromRule<E, M> for Box<dyn Error $($auto)* + 'a>
        where
            E: Differentiable + Reach,
            Self: From<E>,
        {
            type Saved = NotCompiled<NoRule>;
            fn general(((error, _),): (Pair<E, M>,)) -> Pair<Self, M> {
                (error.into(), Box::new(Flat))
            }
        }
    )*};
}
errors!([] [+ Send] [+ Send + Sync]);
