//! Sparse Jacobians and Hessians.

use ad::prelude::*;
use ad::special::log_sum_exp;
use ad::testing::count_sweeps;
use ad::{Error, SparseMatrix};
use proptest::prelude::*;

use crate::{assert_close, message};

#[differentiable]
fn chain(x: &[f64]) -> Vec<f64> {
    let at = |i: usize| if i < x.len() { x[i] } else { 0.0 };
    (0..x.len()).map(|i| at(i.wrapping_sub(1)) - x[i] * x[i] + 3.0 * at(i + 1)).collect()
}

fn ramp(len: usize) -> Vec<f64> {
    (0..len).map(|i| 1.0 + i as f64).collect()
}

#[test]
fn a_tridiagonal_jacobian_takes_three_colours() {
    let len = 100_000;
    let mut sparse = diff!(chain).prepare_sparse_jacobian(vec![0.0; len]).unwrap();
    assert_eq!(sparse.colours(), 3);
    let (x, (result, sweeps)) =
        (ramp(len), count_sweeps(|| sparse.value_and_jacobian(ramp(len)).unwrap().1.clone()));
    assert_eq!((sweeps.forward, sweeps.reverse, result.values().len()), (3, 0, 3 * len - 2));
    assert_eq!(result.row_offsets()[..3], [0, 2, 5]);
    assert_eq!(result.column_indices()[..5], [0, 1, 0, 1, 2]);
    assert!(result.entries().all(|(i, j, entry)| entry == [1.0, -2.0 * x[i], 3.0][j + 1 - i]));
}

#[test]
fn a_dense_row_or_column_adds_one_colour() {
    let f = diff!(|x: &[f64]| {
        let mut rows: Vec<f64> = x.iter().map(|own| own * x[0]).collect();
        rows.push(x.iter().sum());
        rows
    });
    let x = ramp(1000);
    let sparse = f.prepare_sparse_jacobian(&x).unwrap();
    assert_eq!(sparse.colours(), 3);
    let entry = |i, j| sparse.matrix().get(i, j);
    assert_eq!(
        [entry(0, 0), entry(7, 0), entry(7, 7), entry(7, 8), entry(1000, 5)],
        [2.0, 8.0, 1.0, 0.0, 1.0]
    );

    let g = diff!(|x: &[f64]| x[1..].iter().map(|own| x[0] * own * own).sum::<f64>());
    let sparse = g.prepare_sparse_hessian(&x).unwrap();
    assert_eq!((sparse.colours(), sparse.matrix().values().len()), (2, 3 * 999));
    let entry = |i, j| sparse.matrix().get(i, j);
    assert_eq!([entry(0, 7), entry(7, 0), entry(7, 7)], [16.0, 16.0, 2.0]);
}

#[test]
fn what_is_linear_adds_nothing_to_a_hessian() {
    let f = diff!(|x: &[f64]| x[0].max(x[1]) + x[2].abs() + 3.0 * x[3] / 2.0 + x[0] * x[3]);
    let hessian = f.value_gradient_and_sparse_hessian(ramp(4)).unwrap().2;
    assert_eq!(Vec::from_iter(hessian.entries()), [(0, 3, 1.0), (3, 0, 1.0)]);
}

#[test]
fn an_input_that_leaves_the_pattern_is_noticed() {
    let f = diff!(|x: &[f64]| [if x[0] > 0.0 { 1e-300 * x[1] } else { x[0] }, x[0].max(x[1])]);
    let mut sparse = f.prepare_sparse_jacobian([0.0, 0.0]).unwrap();
    assert_eq!(sparse.value_and_jacobian([-1.0, 2.0]).unwrap().1.values(), [1.0, 0.0, 1.0]);
    let outside = sparse.value_and_jacobian([1.0, 2.0]).unwrap_err();
    assert_eq!(outside, Error::OutsidePattern { row: 0, column: 1 });
    sparse.widen([1.0, 2.0]).unwrap();
    let mut values = [0.0; 4];
    sparse.value_and_jacobian_into([1.0, 2.0], &mut values).unwrap();
    assert_eq!(values, [0.0, 1e-300, 0.0, 1.0]);
    assert_eq!(sparse.value_and_jacobian([-1.0, -2.0]).unwrap().1.values(), [1.0, 0.0, 1.0, 0.0]);

    let g = diff!(|x: &[f64]| x[1].powi(x[0] as i32));
    let mut sparse = g.prepare_sparse_hessian([1.0, 3.0]).unwrap();
    assert!(message(sparse.value_gradient_and_hessian([2.0, 3.0])).contains("row 1, column 1"));
    sparse.widen([2.0, 3.0]).unwrap();
    assert_eq!(sparse.value_gradient_and_hessian([3.0, 3.0]).unwrap().2.values(), [18.0]);
}

#[test]
fn a_result_of_another_length_is_noticed() {
    let f = diff!(|x: f64| vec![x; x as usize]);
    let mut sparse = f.prepare_sparse_jacobian(2.0).unwrap();
    assert_eq!(message(sparse.value_and_jacobian(3.0)), "result: 3 floats, prepared with 2");
}

#[test]
fn a_hand_written_rule_is_a_dense_block() {
    let f = diff!(|x: &[f64]| x.chunks(2).map(log_sum_exp).chain([x[0]]).collect::<Vec<_>>());
    let jacobian = f.value_and_sparse_jacobian([1.0, 1.0, 0.0, 3.0_f64.ln()]).unwrap().1;
    assert_eq!(jacobian.column_indices(), [0, 1, 2, 3, 0]);
    assert_close(jacobian.values(), &[0.5, 0.5, 0.25, 0.75, 1.0], 1e-15);
}

#[differentiable]
fn monomials(x: &[f64], #[ad(skip)] terms: &[Vec<usize>]) -> Vec<f64> {
    terms.iter().map(|term| term.iter().map(|&i| x[i]).product()).collect()
}

/// The derivative of a monomial by each of `by` in turn.
fn partial(x: &[f64], term: &[usize], by: &[usize]) -> f64 {
    let Some((first, rest)) = by.split_first() else { return term.iter().map(|&i| x[i]).product() };
    let without = |at: usize| partial(x, &[&term[..at], &term[at + 1..]].concat(), rest);
    (0..term.len()).filter(|&at| term[at] == *first).map(without).sum()
}

fn agrees(matrix: &SparseMatrix, expected: impl Fn(usize, usize) -> f64) -> bool {
    let mut places = (0..matrix.rows()).flat_map(|i| (0..matrix.columns()).map(move |j| (i, j)));
    places.all(|(i, j)| matrix.get(i, j) == expected(i, j))
        && matrix.values().iter().all(|&entry| entry != 0.0)
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_pattern_is_recovered(
        terms in prop::collection::vec(
            prop::collection::vec(prop_oneof![0..2_usize, 0..14_usize], 0..7), 0..14),
    ) {
        let x = ramp(14);
        let jacobian = diff!(|x: &[f64]| monomials(x, &terms)).value_and_sparse_jacobian(&x)?.1;
        prop_assert!(agrees(&jacobian, |i, j| partial(&x, &terms[i], &[j])));
        let sum = diff!(|x: &[f64]| monomials(x, &terms).iter().sum::<f64>());
        let hessian = sum.value_gradient_and_sparse_hessian(&x)?.2;
        prop_assert!(agrees(&hessian, |i, j| terms.iter().map(|t| partial(&x, t, &[i, j])).sum()));
    }
}
