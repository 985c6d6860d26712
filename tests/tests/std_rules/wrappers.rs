//! `Cow`, `ControlFlow`, ranges of floats, and the conversions among std's types.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use ad::prelude::*;

use crate::weigh;

check!(cows, flows, ranges, conversions);

#[differentiable]
fn squared_if(x: &[f64], square: bool) -> Cow<'_, [f64]> {
    if square { Cow::Owned(x.iter().map(|a| a * a).collect()) } else { Cow::Borrowed(x) }
}

#[differentiable]
fn cows(x: &[f64]) -> f64 {
    let (owned, mut lent) = (squared_if(x, true), squared_if(x, false));
    let mut total = weigh(&owned) * lent[1] + lent.iter().sum::<f64>() * weigh(lent.as_ref());
    total += weigh(&lent.clone().into_owned()) + weigh(&Vec::from(owned.clone()));
    lent.to_mut()[0] *= x[2];
    lent.to_mut().push(x[3]);
    if let Cow::Owned(values) = lent {
        total += weigh(&values);
    }
    let (from_slice, from_vec): (Cow<'_, [f64]>, Cow<'_, [f64]>) = (x.into(), x.to_vec().into());
    let mut one = Cow::Borrowed(&x[4]);
    *one.to_mut() *= from_slice[5] * from_vec[0];
    total + *one * one.into_owned() + owned.len() as f64
}

#[differentiable]
fn add_below(total: f64, a: f64) -> ControlFlow<f64, f64> {
    if a > 2.0 { ControlFlow::Break(total * a) } else { ControlFlow::Continue(total + a.sin()) }
}

#[differentiable]
fn twice(a: f64, b: f64) -> ControlFlow<f64, f64> {
    let first = add_below(0.5, a)?;
    ControlFlow::Continue(add_below(first, b)? * a)
}

#[differentiable]
fn flows(x: &[f64]) -> f64 {
    let folded = match x.iter().try_fold(0.0, |total, &a| add_below(total, a)) {
        ControlFlow::Break(total) => total,
        ControlFlow::Continue(total) => -total,
    };
    let found = x.iter().try_for_each(|&a| {
        if a < -1.0 { ControlFlow::Break(a * a) } else { ControlFlow::Continue(()) }
    });
    assert!(found.is_break());
    weigh(&[
        folded,
        found.break_value().unwrap(),
        twice(x[0], x[1]).map_continue(|a| a * x[3]).continue_value().unwrap(),
        twice(x[0], x[2]).map_break(|a| a * x[5]).break_value().unwrap(),
    ])
}

#[derive(Differentiable)]
struct Window {
    open: Range<f64>,
    closed: RangeInclusive<f64>,
}

#[differentiable]
fn ranges(x: &[f64]) -> f64 {
    let window = Window { open: Range { start: x[1], end: x[0] }, closed: 0.5..=2.5 };
    let Range { start, end } = window.open.clone();
    let mut total = start * end * (window.open.end - window.open.start);
    for a in x {
        if window.open.contains(&(0.9 * a)) || (x[4]..x[1]).contains(&(0.9 * a)) {
            total += a * window.closed.start() / window.closed.end();
        }
    }
    total * window.closed.into_inner().1 + RangeInclusive::new(x[2], x[3]).end()
}

#[test]
fn the_tangent_of_a_range_has_its_ends() {
    let f = diff!(|w: &Window| w.open.start * w.closed.end() + w.open.end * w.closed.start());
    let (_, gradient) =
        f.value_and_gradient(&Window { open: 1.0..2.0, closed: 3.0..=4.0 }).unwrap();
    assert_eq!((gradient.open, gradient.closed), ((4.0, 3.0), (2.0, 1.0)));
}

#[differentiable]
fn conversions(x: &[f64]) -> f64 {
    let boxed: Box<[f64]> = x[1..].into();
    let counted: Rc<[f64]> = Rc::from(x.to_vec());
    let atomic: Arc<[f64]> = Arc::from([x[2], x[0]]);
    let shared: Rc<[f64]> = boxed.clone().into();
    let (option, single): (Option<f64>, Box<f64>) = (x[3].into(), x[4].into());
    let pair: (f64, f64) = [x[0], x[5]].into();
    let triple: [f64; 3] = (x[1], pair.1, pair.0).into();
    let deque = VecDeque::from(triple);
    let mut total = weigh(&counted) * weigh(&atomic) + weigh(&shared) + weigh(&Vec::from(&triple));
    for a in &boxed {
        total += a * option.unwrap() * *single;
    }
    total + weigh(&Vec::from(deque)) * weigh(&Vec::from(boxed))
}
