//! Methods of every type, and of the floats where one line cannot say it.

use ad_core::__private::*;
use ad_macros::rules;

use crate::float;
use crate::pair::{Unit, checked_clone, cloned};
use crate::pullbacks::SinCos;

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Clone, D> Table<T, D> {
    fn clone((value, shadow): (&T, &D)) -> (T, D) {
        cloned::<M, T>((value, shadow))
    }
    #[forward]
    fn clone(value: &T) -> (T, Copied) {
        (checked_clone(value), Copied)
    }

    fn to_owned(source: (&T, &D)) -> (T, D) {
        cloned::<M, T>(source)
    }

    #[forward]
    fn to_owned(value: &T) -> (T, Copied) {
        (checked_clone(value), Copied)
    }
    fn clone_from((value, shadow): (&mut T, &mut D), (source, d): (&T, &D)) -> Unit {
        *shadow = source.__clone_shadow::<M>(d);
        value.clone_from(source);
        (Originals::new([source]).check([&*value]), ())
    }
}

// The conversion of a constant needs no rule.
#[rules]
impl<T: Differentiable<Shadow<M> = D>, D: Carrier<Class = Shared>> Table<T, D> {
    fn into<U: FromRule<T, M>>(source: (T, D)) -> Pair<U, M> {
        U::general((source,))
    }
    #[forward]
    fn into<U: FromRule<T, M>>(source: T) -> (U, U::Saved) {
        U::forward(stack, flags, (source,))
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D>, D: Carrier<Class = Shared>> Table<[T], [D]> {
    fn into<'a, U: FromRule<&'a [T], M>>(source: (&'a [T], &'a [D])) -> Pair<U, M> {
        U::general((source,))
    }
    #[forward]
    fn into<'a, U: FromRule<&'a [T], M>>(source: &'a [T]) -> (U, U::Saved) {
        U::forward(stack, flags, (source,))
    }
}

macro_rules! sin_cos {
    ($($float:ty),*) => {$(
        #[rules]
        impl Table<$float, Float<M>> {
            fn sin_cos((x, d): ($float, Float<M>)) -> (($float, $float), (Float<M>, Float<M>)) {
                let (sin, cos) = x.sin_cos();
                let dsin = M::chain::<float::sin, 1>([x.widen()], sin.widen(), [d.0]);
                let dcos = M::chain::<float::cos, 1>([x.widen()], cos.widen(), [d.0]);
                ((sin, cos), (Float(dsin), Float(dcos)))
            }
            #[forward]
            fn sin_cos(x: $float) -> (($float, $float), SinCos) {
                let (sin, cos) = x.sin_cos();
                ((sin, cos), SinCos { sin: sin.widen(), cos: cos.widen() })
            }
        }
    )*};
}
sin_cos!(f32, f64);
