//! Mooncake's second nesting case: 33 + 5 floats, 9 deep. It is alone so that its build is timed.

#[path = "../nesting/wide.rs"]
mod wide;

use ad::prelude::*;
use ad_host_bench::{argument, report};
use ad_host_tests::workloads::inputs::signed;
use wide::{Wide, squared_norm};

type Inner = (((((Wide,),),),),);
type Nest = (((Inner, f64, f64, f64, f64, f64),),);

#[differentiable]
fn squares(nest: &Nest) -> f64 {
    let (((inner, a, b, c, d, e),),) = nest;
    let (((((wide,),),),),) = inner;
    squared_norm(wide) + a * a + b * b + c * c + d * d + e * e
}

fn main() {
    let x = signed(1, 38, 1.0);
    let inner = (((((Wide::new(&x),),),),),);
    let nest = (((inner, x[33], x[34], x[35], x[36], x[37]),),);
    let expected: Vec<f64> = x.iter().map(|x| 2.0 * x).collect();
    let seconds = argument(1, "nested_9 SECONDS");
    report(seconds, &nest, &diff!(squares), squares, ad::tangent::to_flat, &expected);
}
