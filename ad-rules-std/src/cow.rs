//! `Cow` of a value or of a slice. Its other methods are its target's.

use std::borrow::Cow;

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{checked_to_vec, cloned};

fn cloned_slice<M: Mode, T: Differentiable + Clone>(
    (values, shadows): (&[T], &[Shadow<T, M>]),
) -> Pair<Vec<T>, M> {
    (checked_to_vec(values), values.pointee_clone_shadow::<M>(shadows).into_vec())
}

macro_rules! cows {
    ($($T:ty, $D:ty => $Owned:ty, $Shadow:ty, $clone:ident;)*) => {$(
        #[rules]
        impl<'c, T: Differentiable<Shadow<M> = D> + Clone, D>
            Table<Cow<'c, $T>, CowShadow<'c, $D, $Shadow>>
        {
            fn into_owned(cow: (Cow<'c, $T>, CowShadow<'c, $D, $Shadow>)) -> ($Owned, $Shadow) {
                match cow {
                    (Cow::Owned(value), CowShadow::Owned(shadow)) => (value, shadow),
                    (value, shadow) => $clone::<M, T>((&value, &shadow)),
                }
            }

            fn to_mut<'a, 'b>(
                (value, shadow): (&'a mut Cow<'c, $T>, &'b mut CowShadow<'c, $D, $Shadow>),
            ) -> (&'a mut $Owned, &'b mut $Shadow) {
                if let Cow::Borrowed(source) = *value {
                    let (copy, d) = $clone::<M, T>((source, shadow));
                    (*value, *shadow) = (Cow::Owned(copy), CowShadow::Owned(d));
                }
                let CowShadow::Owned(shadow) = shadow else { out_of_step() };
                (value.to_mut(), shadow)
            }

            fn as_ref<'a, 'b>(
                (value, shadow): (&'a Cow<'c, $T>, &'b CowShadow<'c, $D, $Shadow>),
            ) -> (&'a $T, &'b $D) {
                (value, shadow)
            }
        }
    )*};
}
cows! {
    T, D => T, D, cloned;
    [T], [D] => Vec<T>, Vec<D>, cloned_slice;
}
