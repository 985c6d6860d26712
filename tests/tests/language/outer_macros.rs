//! The `macro_rules!` of the file, which are expanded where they name an active value.

use ad::prelude::*;

check!(builds, hygienic, writes, nearest);

#[derive(Differentiable)]
struct Spring {
    stiffness: f64,
    loads: Vec<f64>,
}

macro_rules! spring {
    ($stiffness:expr $(, $load:expr)*) => {
        Spring { stiffness: square!($stiffness), loads: vec![$($load),*] }
    };
}
macro_rules! square {
    ($value:expr) => {{
        let y = $value;
        y * y * gain()
    }};
}
macro_rules! add {
    ($total:ident, $value:expr) => {
        $total += $value
    };
}

fn gain() -> f64 {
    1.5
}

#[differentiable]
fn builds(x: &[f64]) -> f64 {
    let stiffness = x[0] + x[1];
    let spring = spring!(stiffness, x[2], 2.0 * x[3]);
    spring.stiffness * spring.loads[0] * spring.loads[1]
}

#[differentiable]
fn hygienic(x: &[f64]) -> f64 {
    let (y, gain) = (x[0], x[1]);
    square!(y + gain) * y
}

#[differentiable]
fn writes(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for y in x {
        add!(total, y * total + y);
    }
    total
}

#[differentiable]
fn nearest(x: &[f64]) -> f64 {
    macro_rules! scale {
        ($value:expr) => {
            $value * 2.0
        };
    }
    square!(scale!(x[0]))
}

#[test]
fn a_closure_can_call_one() {
    assert_eq!(diff!(|y: f64| square!(y)).value_and_gradient(2.0).unwrap(), (6.0, 6.0));
}
