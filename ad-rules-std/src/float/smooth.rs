//! The namesakes of `slopes`, by their textbook formulas, for higher orders.
//!
//! Only their derivatives are used: a slope's own value always comes from the careful form.

use std::f64::consts::LN_2;

use ad_core::__private::{Carry, Smooth};

use super::slopes;

macro_rules! methods {
    ($($name:ident)*) => {
        /// The methods of `f64` that slopes call.
        pub(super) trait Methods {
            $(fn $name(self) -> Self;)*
        }

        impl<C: Carry> Methods for Smooth<C> {$(
            fn $name(self) -> Self {
                Self::result::<super::$name, 1>(self.value.$name(), [self])
            }
        )*}
    };
}
methods!(round sqrt ln sin cos sinh cosh);

macro_rules! piecewise_constant {
    ($($name:ident($($x:ident),+);)*) => {$(
        pub(super) fn $name<C>($($x: Smooth<C>),+) -> f64 {
            slopes::$name($($x.value),+)
        }
    )*};
}
piecewise_constant! {
    abs(x);
    sign(x);
    max_first(x, other);
    min_first(x, other);
}
pub(super) use slopes::one_if;

macro_rules! formulas {
    ($($name:ident($($x:ident),+) => $formula:expr;)*) => {$(
        pub(super) fn $name<C: Carry>($($x: Smooth<C>),+) -> Smooth<C> {
            $formula
        }
    )*};
}
formulas! {
    unsign_zero(x) => x + 0.0;
    exp2(_x, y) => LN_2 * y;
    exp_m1(_x, y) => y + 1.0;
    atan(x) => 1.0 / (1.0 + x * x);
    atan2_first(x, other) => other / (x * x + other * other);
    tanh(_x, y) => 1.0 - y * y;
    asinh(x) => 1.0 / (1.0 + x * x).sqrt();
    acosh(x) => 1.0 / ((x - 1.0) * (x + 1.0)).sqrt();
    power(x, n) => Smooth::result::<super::powf, 2>(x.value.powf(n.value), [x, n]);
    powi(x, n) => match n.value as i32 {
        0 | 1 => n,
        2 => 2.0 * x,
        i32::MIN => n * power(x, n - 1.0),
        whole => n * Smooth::result::<super::powi, 2>(x.value.powi(whole - 1), [x, n - 1.0]),
    };
}

/// Formulas that kernels use too. After the comma is where the careful form is 0 and they are not.
macro_rules! shared_formulas {
    ($($name:ident($($x:ident),+) => $formula:expr, $is_zero:expr;)*) => {
        formulas!($($name($($x),+) => $formula;)*);

        pub(super) mod described {
            #[ad_macros::slope(only)]
            fn power(x: f64, n: f64) -> f64 {
                x.powf(n)
            }
            $(
                #[ad_macros::slope(only)]
                pub(in crate::float) fn $name($($x: f64),+) -> f64 {
                    if $is_zero { 0.0 } else { $formula }
                }
            )*
        }
    };
}
shared_formulas! {
    hypot_first(x, _other, y) => x / y, x == 0.0;
    powf_base(x, n, _y) => n * power(x, n - 1.0), n == 0.0;
    powf_exponent(x, _n, y) => y * x.ln(), x == 0.0 && _n >= 0.0 || x == f64::INFINITY && _n < 0.0;
}
