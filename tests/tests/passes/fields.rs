//! The items of a struct's fields, which are read again if they lie side by side.

use std::collections::VecDeque;

use ad::prelude::*;

use crate::records::least_limit;
use crate::{SIZES, point};

#[derive(Differentiable)]
struct Fields {
    a: Vec<f64>,
    b: Box<[f64]>,
}

#[derive(Differentiable)]
struct Queues {
    a: VecDeque<f64>,
}

#[differentiable]
fn dot(fields: &Fields) -> f64 {
    let windows: f64 = fields.a.windows(2).map(|w| w[0] * w[1]).sum();
    windows + fields.a.iter().zip(fields.b.iter().rev()).map(|(a, b)| a * b).sum::<f64>()
}

#[differentiable]
fn squares(queues: &Queues) -> f64 {
    queues.a.iter().map(|a| a * a).sum()
}

fn fields(n: usize) -> Fields {
    Fields { a: point(n)[..n].into(), b: point(n)[3..n + 3].into() }
}

#[test]
fn a_dot_of_two_fields_is_right_and_stores_no_entry() {
    let f = diff!(dot);
    assert!(f.explain().is_compiled(), "{}", f.explain());
    for n in SIZES {
        let input = fields(n);
        let (value, gradient) = f.value_and_gradient(&input).unwrap();
        assert_eq!(value.to_bits(), dot(&input).to_bits());
        for i in 0..n {
            let at = |i: usize| input.a.get(i).unwrap_or(&0.0);
            let slope = at(i.wrapping_sub(1)) + at(i + 1) + input.b[n - 1 - i];
            assert!((gradient.a[i] - slope).abs() < 1e-14);
            assert_eq!(gradient.b[i], input.a[n - 1 - i]);
        }
    }
    let [short, long] = [10, 1000].map(|n| {
        least_limit(&|limit| f.clone().with_tape_limit(limit).value_and_gradient(fields(n)).is_ok())
    });
    assert_eq!(short, long);
}

#[test]
fn a_queue_that_wraps_around_is_right() {
    let f = diff!(squares);
    for n in SIZES {
        let mut a = VecDeque::from(point(n));
        a.push_front(2.0);
        let input = Queues { a };
        let gradient = f.value_and_gradient(&input).unwrap().1;
        assert!(input.a.iter().map(|a| 2.0 * a).eq(gradient.a.iter().copied()));
    }
}
