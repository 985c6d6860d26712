//! The methods of `Ord` that return an operand, for a type whose `impl Ord` has the attribute.

use ad_core::__private::*;
use ad_macros::rules;

macro_rules! choices {
    ($($name:ident($($other:ident),*);)*) => {$(
        #[rules]
        impl<T: OrdRule<{ name_key(stringify!($name)) }, false>, D> Table<T, D> {
            fn $name(own: (T, D), $($other: (T, D)),*) -> (T, D) {
                T::verify();
                let chosen = ByValueOnly(own.0, own.1).$name($(ByValueOnly($other.0, $other.1)),*);
                (chosen.0, chosen.1)
            }
        }
    )*};
}
choices! {
    max(other);
    min(other);
    clamp(low, high);
}
