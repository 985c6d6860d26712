//! Prints how Hessian-vector products and sparse Jacobians grow with the size of the input.

use std::hint::black_box;

use ad::prelude::*;
use ad_host_tests::timing::least_microseconds;
use ad_host_tests::workloads::inputs::signed;
use ad_host_tests::workloads::reductions::rosenbrock;

/// The residuals of Bratu's equation, whose Jacobian is tridiagonal.
#[differentiable]
fn bratu(u: &[f64]) -> Vec<f64> {
    let at = |i: usize| if i < u.len() { u[i] } else { 0.0 };
    (0..u.len()).map(|i| at(i.wrapping_sub(1)) - 2.0 * u[i] + at(i + 1) + u[i].exp()).collect()
}

fn main() {
    println!("Rosenbrock     taped gradient µs   product µs   ratio");
    for size in [10, 1_000, 100_000, 3_000_000] {
        let (x, direction) = (signed(1, size, 1.0), signed(2, size, 1.0));
        let f = diff!(rosenbrock);
        let (mut taped, mut second) = (f.prepare(&x).unwrap().taped(), f.prepare(&x).unwrap());
        let [gradient, product] = least_microseconds([
            &mut || _ = black_box(taped.value_and_gradient(black_box(&x)).unwrap()),
            &mut || {
                _ = black_box(second.value_gradient_and_hvp(black_box(&x), &direction).unwrap())
            },
        ]);
        println!("{size:>10} {gradient:>21.2} {product:>12.2} {:>7.2}", product / gradient);
    }

    println!("\nBratu        colours   plain µs   preparation µs   Jacobian µs");
    for size in [10_000, 100_000, 1_000_000] {
        let (u, f) = (signed(1, size, 1.0), diff!(bratu));
        let mut sparse = f.prepare_sparse_jacobian(&u).unwrap();
        let [plain, preparation, jacobian] = least_microseconds([
            &mut || _ = black_box(bratu(black_box(&u))),
            &mut || _ = black_box(f.prepare_sparse_jacobian(black_box(&u)).unwrap()),
            &mut || _ = black_box(sparse.value_and_jacobian(black_box(&u)).unwrap()),
        ]);
        let colours = sparse.colours();
        println!("{size:>10} {colours:>9} {plain:>10.0} {preparation:>16.0} {jacobian:>13.0}");
    }
}
