//! An operator that does not suit the function's result.

use ad::prelude::*;

fn main() {
    let _ = diff!(|x: f64| [x, x]).value_and_gradient(1.0);
    let _ = diff!(|x: f64| [x, x]).value_gradient_and_hessian(1.0);
    let _ = diff!(|x: f64| x).value_and_jacobian(1.0);
    let _ = diff!(|x: f64| x).prepare_sparse_jacobian(1.0);
}
