//! The compiled tier's optimisations, and the programs to which each must not apply.
#![allow(clippy::needless_range_loop, clippy::ptr_arg, reason = "the spelling is what is tested")]

mod closures;
mod fields;
mod fusion;
mod inlined;
mod invariants;
mod lean;
mod records;
mod strips;

use ad::Function;
use ad_host_tests::check::assert_right;

/// Trips around the length of a strip, and around what a stencil holds.
const SIZES: [usize; 9] = [0, 1, 3, 4, 5, 63, 64, 65, 130];
/// The entries that an input has beyond its size.
const SPARE: usize = 12;

fn point(size: usize) -> Vec<f64> {
    (0..size + SPARE).map(|i| 0.7 + 0.2 * (1.7 * i as f64).sin()).collect()
}

fn size(len: usize) -> usize {
    len - SPARE
}

/// Entries that are in the wrong place show in this sum.
#[ad::differentiable]
fn weigh(x: &[f64]) -> f64 {
    (0..x.len()).map(|i| x[i] * (1 + i % 7) as f64).sum()
}

#[track_caller]
fn check(plain: fn(&[f64]) -> f64, f: &Function<[f64], f64>, is_compiled: bool) {
    assert_eq!(f.explain().is_compiled(), is_compiled, "{}", f.explain());
    for size in SIZES {
        println!("size {size}");
        assert_right(&point(size), plain, f, None);
    }
}

/// Declares a test of each function, in a module. They share one `diff!`, which is costly to build.
macro_rules! cases {
    ($module:ident, compiled: $is_compiled:literal; $($name:ident),*) => {
        mod $module {
            #[derive(Clone, Copy)]
            #[allow(non_camel_case_types)]
            enum Case { $($name),* }

            #[ad::differentiable]
            fn select(x: &[f64], case: usize) -> f64 {
                $(if case == Case::$name as usize { return super::$name(x); })*
                unreachable!()
            }

            fn function(case: usize) -> ad::Function<[f64], f64> {
                ad::diff!(move |x: &[f64]| select(x, case)).boxed()
            }

            $(#[test]
            fn $name() {
                crate::check(super::$name, &function(Case::$name as usize), $is_compiled);
            })*
        }
    };
}
use cases;
