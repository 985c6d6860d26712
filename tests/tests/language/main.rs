//! Rust's own syntax and its cells, checked against finite differences in every mode.

// The functions spell out the syntax that they test, where shorter code would not use it.
#![allow(clippy::all)]

/// No two entries are near each other or near a threshold that a test uses.
const POINT: [f64; 4] = [1.3, -0.7, 2.1, 0.45];

/// Declares a test for each of these `#[differentiable]` functions of four numbers.
macro_rules! check {
    ($($name:ident),* $(,)?) => {
        mod is_right {
            $(#[test]
            fn $name() {
                let f = ad::diff!(super::$name).boxed();
                ad_host_tests::check::assert_right(&crate::POINT, super::$name, &f, None);
            })*
        }
    };
}

mod boxed_slices;
mod captures;
mod cells;
mod closures;
mod constants;
mod conversions;
mod expressions;
mod formulas;
mod generic_code;
mod items;
mod labels;
mod macros;
mod nested;
mod objects;
mod outer_macros;
mod own_methods;
mod paths;
mod patterns;
mod ranges;
mod underived;

ad_host_tests::corpus! {
    refcell: "../../corpus/idioms/refcell.rs",
    local_macro: "../../corpus/traps/local_macro.rs",
    outer_macro: "../../corpus/traps/outer_macro.rs",
    macro_writes: "../../corpus/traps/macro_writes.rs",
    through_cell: "../../corpus/traps/through_cell.rs",
}
