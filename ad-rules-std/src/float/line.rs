//! Turns one line into the rule of a method of `f32` and `f64`.

/// The name of each method of a group, with its slopes as data.
pub(super) type Lines = &'static [(&'static str, &'static ad_core::__private::kernel::Function)];

/// States the derivatives of methods of `f32` and `f64`, one line for each.
///
/// A line is `name(arguments) => slopes;`, with one slope for each argument, `self` first.
/// `-> y` after the arguments names the result. An argument with a type is an integer. In a slope
/// every name is an `f64`. Every mode, every order and both tiers come from that line: for higher
/// orders it is read again, with numbers that carry derivatives and with `smooth` for `slopes`.
/// Kernels read it too, with `described`, from the list that has the group's name.
macro_rules! float_methods {
    ($group:ident: $(
        $name:ident($($argument:ident $(: $type:ty)?),+) $(-> $output:ident)?
            => $($slope:expr),+;
    )*) => {
        const $group: Lines = &[$({
            #[allow(unused_imports, reason = "not every slope has a helper")]
            use $crate::float::described as slopes;

            const N: usize = [$(stringify!($argument)),+].len();
            #[ad_macros::slope(only)]
            fn line($($argument: f64,)+ output: f64) -> [f64; N] {
                $(let $output = output;)?
                [$($slope),+]
            }
            (stringify!($name), <line as ad_core::__private::kernel::Kernel>::FUNCTION)
        }),*];
        $(float_methods!(@rule $name($($argument $(: $type)?),+) $(-> $output)? => $($slope),+);)*
    };
    (
        @rule $name:ident($($argument:ident $(: $type:ty)?),+) $(-> $output:ident)?
            => $($slope:expr),+
    ) => {
        /// The rule of the method with this name.
        #[allow(non_camel_case_types, reason = "it has the method's name")]
        pub struct $name;

        const _: () = {
            use ad_core::__private as ad;

            type Line = $name;
            const N: usize = [$(stringify!($argument)),+].len();

            impl ad::Slopes<N> for Line {
                #[inline(always)]
                #[allow(unused_variables, reason = "not every slope uses all")]
                fn slope(index: usize, [$($argument),+]: [f64; N], output: f64) -> f64 {
                    $(let $output = output;)?
                    float_methods!(@pick index, 0, $($slope,)+)
                }
                #[inline(always)]
                #[allow(unused_variables, unused_imports, reason = "not every slope uses all")]
                fn smooth<C: ad::Carry>(
                    index: usize,
                    [$($argument),+]: [ad::Smooth<C>; N],
                    output: ad::Smooth<C>,
                ) -> ad::Smooth<C> {
                    use $crate::float::smooth::{self as slopes, Methods as _};
                    $(let $output = output;)?
                    float_methods!(@pick index, 0, $(ad::Smooth::from($slope),)+)
                }
                fn curve() -> &'static ad::Curve {
                    static CURVE: ad::Curve = ad::Curve::of::<Line, N>();
                    &CURVE
                }
            }
            const _: () = assert!(
                [$(stringify!($slope)),+].len() == N,
                "a scalar rule needs one slope for each argument",
            );

            float_methods!(@method f32, $name, $($argument $(: $type)?),+);
            float_methods!(@method f64, $name, $($argument $(: $type)?),+);
        };
    };
    (@method $float:ty, $name:ident, $($argument:ident $(: $type:ty)?),+) => {
        impl ad::ScalarMethod<$float, ($(float_methods!(@type $float $(, $type)?),)+)>
            for Line
        {
            #[inline(always)]
            #[allow(deprecated, reason = "a deprecated method still has a derivative")]
            fn apply(
                ($($argument,)+): ($(float_methods!(@type $float $(, $type)?),)+),
            ) -> $float {
                <$float>::$name($($argument),+)
            }
        }

        impl<M: ad::Mode> ad::Method<Line, M, $float, ad::Float<M>>
            for ad::Name<{ ad::name_key(stringify!($name)) }>
        {
            type Form = ad::ByValue;
            type Rule = ad::ScalarRule<
                Line, M, $float, ($(float_methods!(@type $float $(, $type)?),)+)
            >;
        }
    };
    (@pick $index:ident, $at:expr, $last:expr,) => { $last };
    (@pick $index:ident, $at:expr, $first:expr, $($rest:expr,)+) => {
        if $index == $at { $first } else { float_methods!(@pick $index, $at + 1, $($rest,)+) }
    };
    (@type $float:ty) => { $float };
    (@type $float:ty, $type:ty) => { $type };
}
pub(super) use float_methods;
