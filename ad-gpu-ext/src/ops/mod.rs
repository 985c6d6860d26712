//! The operations on arrays, one file a family.
//!
//! An operation gives its value together with both derivatives, as a [`Linear`]. The macro
//! [`operations!`] makes the public method and its two rules from that.

mod elementwise;
mod index;
mod layout;
mod map;
mod matmul;
mod operators;
mod reduce;
mod transfer;

use crate::GpuArray;
use crate::array::Array;
use crate::error::Result;

/// A cotangent to add to, or `None` for a constant.
pub(crate) type Place<'a> = Option<&'a mut GpuArray>;
type Push = Box<dyn Fn(&[&Array]) -> Result<Array>>;
type Pull = Box<dyn Fn(&Array, &[bool]) -> Result<Vec<Array>>>;

/// An operation at one point.
pub(crate) struct Linear {
    pub(crate) value: Array,
    /// From a tangent for each argument to the value's.
    pub(crate) push: Push,
    /// From the value's cotangent to those of the arguments that are wanted.
    pub(crate) pull: Pull,
}

impl Linear {
    pub(crate) fn unary(
        value: Array,
        push: impl Fn(&Array) -> Result<Array> + 'static,
        pull: impl Fn(&Array) -> Result<Array> + 'static,
    ) -> Self {
        Self {
            value,
            push: Box::new(move |tangents| push(tangents[0])),
            pull: Box::new(move |seed, _| Ok(vec![pull(seed)?])),
        }
    }

    /// One that is linear in its argument, and so is its own pushforward.
    fn of_linear(
        x: &Array,
        apply: impl Fn(&Array) -> Result<Array> + 'static,
        transposed: impl Fn(&Array) -> Result<Array> + 'static,
    ) -> Result<Self> {
        Ok(Self::unary(apply(x)?, apply, transposed))
    }

    /// `each` gives the cotangent of the argument at a position.
    fn pull_each(each: impl Fn(usize, &Array) -> Result<Array> + 'static) -> Pull {
        Box::new(move |seed, wanted| {
            (0..wanted.len()).filter(|&j| wanted[j]).map(|j| each(j, seed)).collect()
        })
    }

    pub(crate) fn result(&self) -> GpuArray {
        GpuArray::of(Ok(self.value.clone()))
    }

    pub(crate) fn pushed(&self, tangents: &[&GpuArray]) -> GpuArray {
        let tangents: Vec<_> = tangents.iter().map(|tangent| required(tangent.get())).collect();
        tangents.iter().for_each(|tangent| required(tangent.gpu.same_as(&self.value.gpu)));
        GpuArray::of(Ok(required((self.push)(&tangents))))
    }
}

/// Inside a rule, an error ends the evaluation, whose entry point reports it.
pub(crate) fn required<T>(outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|error| ad::rules::refuse(error))
}

/// Adds to each cotangent that is not a constant's.
pub(crate) fn pull_into(pull: &Pull, seed: &GpuArray, places: &mut [Place<'_>]) {
    let wanted: Vec<_> = places.iter().map(Option::is_some).collect();
    let terms = required(pull(required(seed.get()), &wanted));
    for (place, term) in places.iter_mut().flatten().zip(terms) {
        required(place.get().and_then(|own| own.gpu.same_as(&term.gpu)));
        ad::tangent::add(*place, GpuArray::of(Ok(term)));
    }
}

/// A line is `fn name(self, other arrays; constants) = operation;`. The operation takes the same
/// arguments, with each array as an [`Array`].
macro_rules! operations {
    ($(
        $(#[$doc:meta])*
        fn $name:ident(self $(, $array:ident)* $(; $($constant:ident: $type:ty),+)?) = $linear:expr;
    )*) => {
        #[ad::differentiable]
        impl $crate::GpuArray {$(
            $(#[$doc])*
            #[must_use]
            #[differentiable(frule = $name::forward, rrule = $name::reverse, opaque)]
            pub fn $name(
                &self $(, $array: &$crate::GpuArray)* $($(, #[ad(skip)] $constant: $type)+)?
            ) -> $crate::GpuArray {
                let linear = $name::linear(self $(, $array)* $($(, $constant)+)?);
                $crate::GpuArray::of(linear.map(|linear| linear.value))
            }
        )*}

        $(mod $name {
            #![allow(clippy::type_complexity, reason = "a rule has a tangent for each array")]
            use super::*;
            use $crate::GpuArray;
            use $crate::ops::{Linear, Place, pull_into, required};

            pub(super) fn linear(
                own: &GpuArray $(, $array: &GpuArray)* $($(, $constant: $type)+)?
            ) -> $crate::error::Result<Linear> {
                let (own, operation) = (own.get()?, $linear);
                own.gpu.alive()?;
                $(own.gpu.same_as(&$array.get()?.gpu)?;)*
                operation(own $(, $array.get()?)* $($(, $constant)+)?)
            }

            pub(super) fn forward(
                own: &GpuArray $(, $array: &GpuArray)* $($(, $constant: $type)+)?
            ) -> (
                GpuArray,
                impl Fn(&GpuArray $(, &operations!(@array $array))*) -> GpuArray + use<>,
            ) {
                let linear = required(linear(own $(, $array)* $($(, $constant)+)?));
                (linear.result(), move |own $(, $array)*| linear.pushed(&[own $(, $array)*]))
            }

            pub(super) fn reverse(
                own: &GpuArray $(, $array: &GpuArray)* $($(, $constant: $type)+)?
            ) -> (
                GpuArray,
                impl Fn(GpuArray, Place<'_> $(, Option<&mut operations!(@array $array)>)*) + use<>,
            ) {
                let linear = required(linear(own $(, $array)* $($(, $constant)+)?));
                // The value is not kept, so that its buffer can be used again.
                let (value, pull) = (linear.result(), linear.pull);
                (value, move |seed, own $(, $array)*| {
                    pull_into(&pull, &seed, &mut [own $(, $array)*]);
                })
            }
        })*
    };
    (@array $name:ident) => { $crate::GpuArray };
}
pub(crate) use operations;
