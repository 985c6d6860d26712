//! The functions of floats, on numbers that carry derivatives.

use ad_core::__private::Mode;
use ad_core::__private::dense::Dual;

use crate::float;

macro_rules! functions {
    ($($name:ident($($other:ident)?))*) => {
        /// Each does what the method of `f64` does.
        pub(crate) trait Functions: Sized {
            $(fn $name(self $(, $other: Self)?) -> Self;)*
        }

        impl<M: Mode> Functions for Dual<M> {$(
            #[inline]
            fn $name(self $(, $other: Self)?) -> Self {
                Self::of::<float::$name, _>([self $(, $other)?], self.value.$name($($other.value)?))
            }
        )*}
    };
}
functions!(sqrt() exp() ln() sin() cos() sinh() cosh() atan2(other) hypot(other));
