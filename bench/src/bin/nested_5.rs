//! Mooncake's first nesting case: 33 floats, 5 deep. It is alone here so that its build is timed.

#[path = "../nesting/wide.rs"]
mod wide;

use ad::prelude::*;
use ad_host_bench::{argument, report};
use ad_host_tests::workloads::inputs::signed;
use wide::{Wide, squared_norm};

type Nest = ((((Wide,),),),);

#[differentiable]
fn squares(nest: &Nest) -> f64 {
    let ((((wide,),),),) = nest;
    squared_norm(wide)
}

fn main() {
    let x = signed(1, 33, 1.0);
    let nest = ((((Wide::new(&x),),),),);
    let expected: Vec<f64> = x.iter().map(|x| 2.0 * x).collect();
    let seconds = argument(1, "nested_5 SECONDS");
    report(seconds, &nest, &diff!(squares), squares, ad::tangent::to_flat, &expected);
}
