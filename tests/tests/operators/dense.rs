//! Jacobians, pullbacks, and results that are `Result`s.

use ad::prelude::*;
use ad::testing::count_sweeps;

use crate::{assert_close, message};

#[differentiable]
fn products(x: &[f64], rows: usize) -> Vec<f64> {
    (0..rows).map(|i| x[i % x.len()] * x[(i + 1) % x.len()]).collect()
}

fn products_jacobian(x: &[f64], rows: usize) -> Vec<f64> {
    let mut entries = vec![0.0; rows * x.len()];
    for (i, row) in entries.chunks_mut(x.len()).enumerate() {
        let (a, b) = (i % x.len(), (i + 1) % x.len());
        row[a] += x[b];
        row[b] += x[a];
    }
    entries
}

#[test]
fn a_jacobian_takes_the_mode_that_its_shape_favours() {
    let x: Vec<_> = (1..=20).map(f64::from).collect();
    for (rows, expected) in [(3, [0, 3]), (20, [20, 0]), (50, [20, 0])] {
        let f = diff!(|x: &[f64]| products(x, rows));
        let ((value, jacobian), sweeps) = count_sweeps(|| f.value_and_jacobian(&x).unwrap());
        assert_eq!([sweeps.forward, sweeps.reverse], expected);
        assert_eq!((value, jacobian.rows(), jacobian.columns()), (products(&x, rows), rows, 20));
        assert_eq!(jacobian.as_slice(), products_jacobian(&x, rows));
        assert_eq!((jacobian[(2, 3)], jacobian.row(2)[2]), (3.0, 4.0));

        let mut entries = vec![f64::NAN; rows * 20];
        f.prepare(&x).unwrap().taped().value_and_jacobian_into(&x, &mut entries).unwrap();
        assert_eq!(entries, jacobian.into_vec());
    }
}

#[test]
fn a_prepared_jacobian_follows_a_result_that_changes_its_length() {
    let f = diff!(|x: &[f64]| products(x, x[0] as usize));
    let mut prepared = f.prepare([0.0; 3]).unwrap();
    for rows in [1, 5, 0, 2] {
        let x = [rows as f64, 2.0, 3.0];
        let jacobian = prepared.value_and_jacobian(x).unwrap().1;
        assert_eq!(
            (jacobian.rows(), jacobian.as_slice()),
            (rows, &products_jacobian(&x, rows)[..])
        );
    }
}

#[differentiable(rrule = doubled_reverse, opaque)]
fn doubled(x: f64) -> f64 {
    2.0 * x
}

fn doubled_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (doubled(x), |dy, dx| *dx.unwrap() += 2.0 * dy)
}

#[test]
fn a_jacobian_takes_the_mode_that_has_its_rules() {
    let f = diff!(|x: f64| [doubled(x), x * doubled(x)]);
    assert_eq!(f.value_and_jacobian(3.0).unwrap().1.as_slice(), [2.0, 12.0]);
    assert_eq!(f.value_and_sparse_jacobian(3.0).unwrap().1.values(), [2.0, 12.0]);
}

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Polar {
    radius: f32,
    name: String,
    angle: f64,
}

#[test]
fn floats_are_numbered_as_they_are_declared() {
    let f = diff!(|p: &Polar| (f64::from(p.radius) * p.angle, 7, Some(p.radius * p.radius)));
    let point = Polar { radius: 2.0, name: String::new(), angle: 0.5 };
    assert_eq!(f.value_and_jacobian(&point).unwrap().1.as_slice(), [0.5, 2.0, 4.0, 0.0]);
}

#[test]
fn a_pullback_serves_many_seeds_and_outlives_its_function() {
    let (value, mut pullback) = {
        let (x, rows) = (vec![2.0, 3.0, 4.0], 2);
        let f = diff!(|x: &[f64]| products(&[doubled(x[0]), x[1], x[2]], rows));
        f.value_and_pullback(&x).unwrap()
    };
    assert_eq!(value, [12.0, 12.0]);
    for _ in 0..2 {
        assert_eq!(pullback.pull(&vec![1.0, 0.0]).unwrap(), &[6.0, 4.0, 0.0]);
        let mut gradient = [f64::NAN; 3];
        pullback.pull_into(&vec![1.0, -1.0], &mut gradient).unwrap();
        assert_eq!(gradient, [6.0, 0.0, -3.0]);
    }
    assert_eq!(message(pullback.pull(&vec![1.0])), "result: 2, but the seed has 1");
}

#[test]
fn each_operator_writes_to_the_callers_buffer() {
    let (f, g) = (diff!(|x: &[f64]| x[0] * x[0] * x[1]), diff!(|x: &[f64]| products(x, 1)));
    let (x, axes) = ([3.0, 5.0], [vec![1.0, 0.0], vec![0.0, 1.0]]);
    let (mut typed, mut flat, mut matrix) = (vec![9.0; 2], [9.0; 2], [9.0; 4]);
    assert_eq!(f.value_and_gradient_into(x, &mut typed), Ok(45.0));
    assert_eq!(typed, [30.0, 9.0]);
    assert_eq!(f.value_gradient_and_hvp_into(x, &axes[0], &mut flat[..], &mut typed), Ok(45.0));
    assert_eq!((flat, &typed[..]), ([30.0, 9.0], &[10.0, 6.0][..]));
    f.value_gradient_and_hessian_into(x, &mut typed, &mut matrix).unwrap();
    assert_eq!((matrix, &typed[..]), ([10.0, 6.0, 6.0, 0.0], &[30.0, 9.0][..]));
    g.value_and_vjp_into(x, &vec![2.0], &mut typed).unwrap();
    assert_eq!(typed, [10.0, 6.0]);
    g.value_and_jvp_into(x, &axes[1], &mut flat[..1]).unwrap();
    assert_eq!(flat[0], 3.0);
    g.value_and_jvps_into(x, &axes, &mut flat).unwrap();
    assert_eq!(flat, [5.0, 3.0]);
    g.value_and_jacobian_into(x, &mut matrix[..2]).unwrap();
    assert_eq!(matrix[..2], [5.0, 3.0]);
}

#[test]
fn a_direction_may_be_flat() {
    let (f, flat) = (diff!(|x: f64, y: [f64; 1]| x * x * y[0]), vec![1.0, 2.0]);
    assert_eq!(f.value_and_jvp((3.0, [5.0]), &flat[..]), Ok((45.0, 48.0)));
    assert_eq!(f.value_gradient_and_hvp((3.0, [5.0]), &flat[..]).unwrap().2, (22.0, [6.0]));
    assert_eq!(
        message(f.value_and_jvp((3.0, [5.0]), &flat[1..])),
        "input: 2, but the direction has 1"
    );
}

#[differentiable]
fn checked_log(x: &[f64]) -> Result<f64, String> {
    if x[0] <= 0.0 { Err(format!("{} is not positive", x[0])) } else { Ok(x[0].ln() * x[1]) }
}

#[test]
fn a_result_has_the_derivatives_of_its_value() {
    let f = diff!(checked_log);
    assert_eq!(f.value_and_gradient([1.0, 3.0]), Ok((Ok(0.0), vec![3.0, 0.0])));
    assert_eq!(f.value_and_gradient_taped([1.0, 3.0]), Ok((Ok(0.0), vec![3.0, 0.0])));
    let hessian = f.value_gradient_and_hessian([1.0, 3.0]).unwrap().2;
    assert_close(hessian.as_slice(), &[-3.0, 1.0, 1.0, 0.0], 1e-15);
}

#[test]
fn an_err_is_kept_and_has_no_derivative() {
    let (f, x, failure) = (diff!(checked_log), [-1.0, 3.0], Err("-1 is not positive".to_owned()));
    let is_nan = |numbers: &[f64]| !numbers.is_empty() && numbers.iter().all(|own| own.is_nan());
    for (value, gradient) in
        [f.value_and_gradient(x).unwrap(), f.value_and_gradient_taped(x).unwrap()]
    {
        assert!(value == failure && is_nan(&gradient));
    }
    let (value, gradient, product) = f.value_gradient_and_hvp(x, &vec![1.0, 0.0]).unwrap();
    assert!(value == failure && is_nan(&gradient) && is_nan(&product));
    assert!(is_nan(f.value_gradient_and_hessian(x).unwrap().2.as_slice()));
    assert!(is_nan(f.value_and_pullback(x).unwrap().1.pull(&Ok(1.0)).unwrap()));

    let (g, mut buffer) = (diff!(|x: &[f64]| checked_log(x).map(|y| [y, y])), [0.0; 4]);
    assert!(g.value_and_jacobian_into(x, &mut buffer).unwrap().is_err() && is_nan(&buffer));
    assert_eq!(g.value_and_jacobian(x).unwrap().1.rows(), 0);
    buffer = [0.0; 4];
    let value = g.value_and_jvp_into(x, &vec![1.0, 0.0], &mut buffer[..2]).unwrap();
    assert!(value.is_err() && is_nan(&buffer[..2]));
    let mut sparse = g.prepare_sparse_jacobian([1.0, 1.0]).unwrap();
    assert!(is_nan(sparse.value_and_jacobian(x).unwrap().1.values()));
    assert!(message(g.prepare_sparse_jacobian(x)).contains("returns an `Err`"));
}

#[test]
fn empty_inputs_work() {
    let (f, g) = (diff!(|_: &[f64]| 7.5), diff!(|_: &[f64]| [2.0, 3.0]));
    let empty: [f64; 0] = [];
    assert_eq!(f.value_gradient_and_hvp(empty, &vec![]), Ok((7.5, vec![], vec![])));
    assert_eq!(f.value_gradient_and_hessian(empty).unwrap().2.rows(), 0);
    assert_eq!(f.value_gradient_and_sparse_hessian(empty).unwrap().2.rows(), 0);
    let (dense, sparse) =
        (g.value_and_jacobian(empty).unwrap().1, g.value_and_sparse_jacobian(empty).unwrap().1);
    assert_eq!([dense.rows(), dense.columns(), sparse.rows(), sparse.columns()], [2, 0, 2, 0]);
    assert_eq!(g.value_and_pullback(empty).unwrap().1.pull(&[1.0, 1.0]), Ok(&vec![]));
}
