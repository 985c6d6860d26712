//! ndarray's products and reductions in every layout, and arrays as inputs.

use ad::prelude::*;
use ndarray::{Array1, Array2, ArrayView2, Axis, ShapeBuilder, array, s};

use crate::{PRODUCTS, entry};

/// One matrix by rows, by columns, and with gaps and a negative stride.
fn layouts(rows: usize, columns: usize) -> [Array2<f64>; 3] {
    let make = |shape: ndarray::Shape<_>| Array2::from_shape_fn(shape, |(i, j)| entry(i, j));
    [
        make((rows, columns).set_f(false)),
        make((rows, columns).f()),
        make((2 * rows, 3 * columns).set_f(false)).slice_move(s![..;-2, ..;3]),
    ]
}

#[test]
fn the_products_pass_test_rule() {
    for (rows, depth, columns) in PRODUCTS {
        let v = Array1::from_shape_fn(2 * depth, |i| entry(i, 2)).slice_move(s![..;2]);
        let (lefts, rights) = (layouts(rows, depth), layouts(depth, columns));
        for (a, b) in lefts.iter().zip(rights.iter().cycle().skip(1)) {
            // The test copies its arguments, and the copy of a box keeps the gaps.
            let (a, v) = (Box::new(a.clone()), Box::new(v.clone()));
            let (b, w) = (b.clone(), Array1::from_shape_fn(depth, |i| entry(3, i)));
            assert_rule!(a.dot(&b));
            assert_rule!(a.dot(&w));
            assert_rule!(v.dot(&b));
            assert_rule!(v.dot(&w));
        }
    }
}

#[differentiable]
fn weighted(a: ArrayView2<f64>) -> f64 {
    let mut total = a.sum_axis(Axis(0))[1];
    for i in 0..a.nrows() {
        for j in 0..a.ncols() {
            total += (10 * i + j) as f64 * a[[i, j]];
        }
    }
    total
}

#[test]
fn a_gradient_has_the_shape_of_its_input_whatever_the_strides() {
    let expected = array![[0.0, 2.0, 2.0], [10.0, 12.0, 12.0]];
    let (of_view, of_array) = (diff!(weighted), diff!(|a: &Array2<f64>| weighted(a.view())));
    let inputs = layouts(2, 3);
    for a in &inputs {
        assert_eq!(of_view.value_and_gradient(a.view()).unwrap().1, expected);
        assert_eq!(of_view.value_and_gradient_taped(a.view()).unwrap().1, expected);
        assert_eq!(of_array.value_and_gradient(a).unwrap().1, expected);
        let direction = layouts(2, 3)[1].clone();
        let slope = of_array.value_and_jvp(a, &direction).unwrap().1;
        assert!((slope - (&expected * &direction).sum()).abs() < 1e-12);
    }
    let error = of_array.value_and_jvp(&inputs[0], &Array2::zeros((3, 2))).unwrap_err().to_string();
    assert!(error.contains("[2, 3]") && error.contains("[3, 2]"), "{error}");
}

#[derive(Differentiable)]
struct Layer {
    weights: Array2<f32>,
    bias: Array1<f32>,
    unused: Array2<f32>,
}

#[test]
fn arrays_are_fields_and_data() {
    let data = array![[1.0_f32, 2.0], [3.0, 4.0]];
    let f = diff!(|layer: &Layer| (data.dot(&layer.weights) + &layer.bias).sum());
    let layer = Layer {
        weights: Array2::ones((2, 3)),
        bias: Array1::ones(3),
        unused: Array2::ones((4, 2)),
    };
    let (value, gradient) = f.value_and_gradient(&layer).unwrap();
    assert_eq!((value, gradient.weights), (36.0, array![[4.0, 4.0, 4.0], [6.0, 6.0, 6.0]]));
    assert_eq!((gradient.bias, gradient.unused), (array![2.0, 2.0, 2.0], Array2::zeros((4, 2))));
    assert!(f.explain().is_compiled(), "{}", f.explain());
}

/// The sweep reads a large operand where it is, unless that changes or is gone by then.
#[differentiable]
fn reused(a: &Array2<f64>, data: &Array2<f64>) -> f64 {
    let mut own = a * data;
    let first = a.dot(&own).dot(data);
    own *= a;
    own.fill(1.0);
    (first * own).sum()
}

#[test]
fn a_large_operand_is_not_lost() {
    let [a, data] = [0, 1].map(|k| Array2::from_shape_fn((5, 5), |(i, j)| entry(i, j + k)));
    crate::assert_gradient(&diff!(move |a: &Array2<f64>| reused(a, &data)).boxed(), &a);
}
