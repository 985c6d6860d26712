//! `dyn Error`, which any error can become.
//!
//! Its shadow is that of a trait object. So an error may hold active values, and no plain call,
//! such as a downcast, can take a float out of one.

use std::error::Error;

use super::Pair;
use crate::compiled::NotCompiled;
use crate::general::{AnyShadow, Flat, Mode, Reach, Seeds};
use crate::rules::{FloatFree, FromRule, NoRule};
use crate::{Differentiable, Pointee};

macro_rules! errors {
    ($([$($auto:tt)*])*) => {$(
        impl FloatFree for dyn Error $($auto)* + '_ {}

        impl<'a> Pointee for dyn Error $($auto)* + 'a {
            type Shadow<M: Mode> = dyn AnyShadow + 'a;
            crate::types::without_tangent!();
            fn pointee_shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Box<Self::Shadow<M>> {
                Box::new(Flat)
            }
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
