//! What an optimiser does with the tangents of a derived type.

use ad::prelude::*;
use ad::tangent::*;

use crate::message;

#[derive(Clone, Debug, PartialEq, Differentiable)]
enum Shape {
    Ball(f32),
    Slab { sides: Vec<f64> },
}

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Body {
    mass: f64,
    #[ad(skip)]
    price: f64,
    shapes: Vec<Shape>,
}

fn body() -> Body {
    Body { mass: 1.0, price: 9.0, shapes: vec![Shape::Ball(2.0), Shape::Slab { sides: vec![3.0] }] }
}

fn tangent(numbers: [f64; 3]) -> BodyTangent {
    let mut tangent = body().zero_tangent();
    copy_from_flat(&mut tangent, &numbers).unwrap();
    tangent
}

#[test]
fn tangents_form_a_vector_space() {
    let (mut a, b) = (tangent([1.0, 2.0, 2.0]), tangent([4.0, 0.5, -1.0]));
    assert_eq!((count(&a), norm(&a), dot(&a, &b)), (3, 3.0, Ok(3.0)));
    add_scaled(&mut a, &b, 2.0).unwrap();
    scale(&mut a, -1.0);
    let mut flat = [7.0; 3];
    copy_to_flat(&a, &mut flat).unwrap();
    assert_eq!(flat, [-9.0, -3.0, 0.0]);
    set_zero(&mut a);
    assert_eq!(a, body().zero_tangent());
}

#[test]
fn a_norm_stays_in_range() {
    for size in [2.0_f64.powi(600), 2.0_f64.powi(-600), 0.0, f64::INFINITY] {
        assert_eq!(norm(&[3.0 * size, 4.0 * size]), 5.0 * size);
    }
    assert!(norm(&[f64::NAN, 1.0]).is_nan());
}

#[test]
fn a_value_can_be_stepped_and_set() {
    let mut body = body();
    step(&mut body, &tangent([1.0, 2.0, 3.0]), 0.5).unwrap();
    assert_eq!(floats(&body), Ok(vec![1.5, 3.0, 4.5]));
    set_floats(&mut body, &[1.0, 2.0, 3.0]).unwrap();
    assert_eq!(body, self::body());
    assert_eq!(
        message(set_floats(&mut body, &[0.0])),
        "the tangent has 3 numbers, but the slice has 1"
    );
}

#[test]
fn shapes_that_differ_are_named_and_change_nothing() {
    let (mut a, mut b) = (tangent([1.0; 3]), tangent([1.0; 3]));
    b.shapes[1] = ShapeTangent::Ball(1.0);
    let expected = "shapes[1]: Slab, but the other has Ball";
    assert_eq!([message(dot(&a, &b)), message(add_scaled(&mut a, &b, 1.0))], [expected; 2]);
    assert_eq!(a, tangent([1.0; 3]));
}
