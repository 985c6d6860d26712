//! `Box`, `Rc` and `Arc`.

use std::rc::Rc;
use std::sync::Arc;

use ad::prelude::*;

use crate::weigh;

check!(boxes, counted, atomic);

#[differentiable]
fn boxes(x: &[f64]) -> f64 {
    let mut boxed = Box::new(x.to_vec());
    boxed.as_mut().push(x[0] * x[1]);
    weigh(boxed.as_ref())
}

#[differentiable]
fn counted(x: &[f64]) -> f64 {
    let mut a = Rc::new(x[0] * x[1]);
    let b = Rc::clone(&a);
    assert!(Rc::ptr_eq(&a, &b));
    let owners = Rc::strong_count(&b) + Rc::weak_count(&b);
    *Rc::make_mut(&mut a) *= x[owners];
    *Rc::get_mut(&mut a).unwrap() += x[3];
    let copy = Rc::unwrap_or_clone(b.clone());
    let read = *a.as_ref();
    weigh(&[read, copy, Rc::try_unwrap(a).unwrap(), Rc::into_inner(b).unwrap()])
}

#[differentiable]
fn atomic(x: &[f64]) -> f64 {
    let mut a = Arc::new(x[0] * x[1]);
    let b = Arc::clone(&a);
    *Arc::make_mut(&mut a) *= x[2];
    *Arc::get_mut(&mut a).unwrap() += x[3];
    let copy = Arc::unwrap_or_clone(b.clone());
    let read = *a.as_ref();
    weigh(&[read, copy, Arc::try_unwrap(a).unwrap(), Arc::into_inner(b).unwrap()])
}
