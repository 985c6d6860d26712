//! What steps cost, in bytes of the tape.

use ad::prelude::*;

use crate::tape_bytes;

#[differentiable]
fn window(x: &[f64], start: usize) -> f64 {
    let mut product = 1.0;
    for i in start..start + 3 {
        product *= x[i];
    }
    product
}

#[differentiable]
fn bump(x: &mut [f64], start: usize) {
    for i in start..start + 2 {
        x[i + 1] += 0.125 * x[i];
    }
}

#[differentiable(general)]
fn windows(x: &[f64]) -> f64 {
    let mut own = x.to_vec();
    for start in 0..x.len() - 2 {
        bump(&mut own, start);
    }
    (0..x.len() - 2).map(|start| window(&own, start)).sum()
}

#[test]
fn short_loops_over_a_long_vector_stay_linear() {
    let f = diff!(windows);
    let [small, large] = [100, 1000].map(|len| tape_bytes(&f, &vec![1.0; len], false));
    assert!(large <= 12 * small, "{small} and {large} bytes");
    let x: Vec<f64> = (0..100).map(|i| f64::from(i).cos()).collect();
    let (mixed, pure) =
        (f.value_and_gradient(&x).unwrap(), f.value_and_gradient_taped(&x).unwrap());
    assert_eq!(mixed.0, pure.0);
    assert!(mixed.1.iter().zip(&pure.1).all(|(a, b)| (a - b).abs() < 1e-12));
}

/// Does far more work than `x` has entries, and stores nothing for it.
#[differentiable]
fn repeated(x: &[f64], table: &[f64], row: usize) -> f64 {
    let mut total = table[row];
    for _ in 0..50 {
        for i in 0..x.len() {
            total += x[i];
        }
    }
    total
}

#[differentiable(general)]
fn many_calls(x: &[f64], table: &[f64]) -> f64 {
    (0..100).map(|row| repeated(x, table, row)).sum()
}

#[test]
fn a_kernel_stays_a_step_whatever_the_size_of_its_constants() {
    let x = [1.0; 8];
    let [small, large] = [100, 100_000].map(|len| {
        let table = vec![2.0; len];
        let f = diff!(|x: &[f64]| many_calls(x, &table));
        assert_eq!(f.value_and_gradient(x), Ok((40_200.0, vec![5000.0; 8])));
        [false, true].map(|pure| tape_bytes(&f, &x, pure))
    });
    assert_eq!(small, large);
    assert!(5 * small[0] < small[1], "{small:?}");
}
