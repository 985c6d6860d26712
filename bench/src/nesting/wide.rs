//! A tuple of 33 floats. Plain tuples have their traits only up to 12 entries, so it is a struct.

use ad::prelude::*;

macro_rules! wide {
    ($($index:tt $float:ident)*) => {
        #[derive(Differentiable)]
        pub struct Wide($($float),*);

        impl Wide {
            pub fn new(entries: &[f64]) -> Self {
                Self($(entries[$index]),*)
            }
        }

        #[differentiable]
        pub fn squared_norm(wide: &Wide) -> f64 {
            0.0 $(+ wide.$index * wide.$index)*
        }
    };
}

wide! {
    0 f64 1 f64 2 f64 3 f64 4 f64 5 f64 6 f64 7 f64 8 f64 9 f64 10 f64 11 f64 12 f64 13 f64
    14 f64 15 f64 16 f64 17 f64 18 f64 19 f64 20 f64 21 f64 22 f64 23 f64 24 f64 25 f64 26 f64
    27 f64 28 f64 29 f64 30 f64 31 f64 32 f64
}
