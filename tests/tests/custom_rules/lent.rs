//! A float that a function changes through a skipped parameter becomes constant.

use ad::prelude::*;

use crate::{assert_gradient, assert_modes, assert_refused};

#[differentiable]
fn ordinary(a: f64, #[ad(skip)] scratch: &mut [f64]) -> f64 {
    scratch[0] = 7.0;
    if a > 0.0 {
        return a;
    }
    -a
}

#[differentiable(open)]
fn open(a: f64, #[ad(skip)] scratch: &mut [f64; 2]) -> f64 {
    scratch[0] = 7.0;
    a
}

#[differentiable(frule = forward, rrule = reverse)]
fn ruled(a: f64, #[ad(skip)] scratch: &mut [f64]) -> f64 {
    ordinary(a, scratch)
}

fn forward(a: f64, scratch: &mut [f64]) -> (f64, impl Fn(f64) -> f64) {
    (ruled(a, scratch), |da| da)
}

fn reverse(a: f64, scratch: &mut [f64]) -> (f64, impl Fn(f64, Option<&mut f64>) + 'static) {
    (ruled(a, scratch), |dy, da| *da.unwrap() += dy)
}

#[inactive]
fn inactive(#[ad(skip)] scratch: &mut [f64]) -> f64 {
    scratch[0] = 7.0;
    0.0
}

#[differentiable]
fn optional(a: f64, #[ad(skip)] out: Option<&mut f64>) -> f64 {
    if let Some(out) = out {
        *out = 7.0;
    }
    a
}

#[inactive]
fn optional_inactive(out: Option<&mut f64>) -> f64 {
    optional(0.0, out)
}

#[differentiable]
trait Work {
    fn work(&self, a: f64, #[ad(skip)] scratch: &mut [f64]) -> f64;
}

#[derive(Differentiable)]
struct Worker;

#[differentiable]
impl Work for Worker {
    fn work(&self, a: f64, #[ad(skip)] scratch: &mut [f64]) -> f64 {
        scratch[0] = 7.0;
        a
    }
}

#[test]
fn what_changes_becomes_constant_and_the_rest_does_not() {
    macro_rules! check {
        ($a:ident, $w:ident: $($call:expr),*) => {$(
            let f = diff!(|x: &[f64]| {
                let ($a, mut $w) = (x[2], [x[0], x[1]]);
                $call * $w[0] * $w[1]
            });
            assert_modes(&f, &[1.0, 2.0, 3.0], &[0.0, 21.0, 14.0], &[0.0, 21.0, 14.0]);
        )*};
    }
    check! { a, w:
        ordinary(a, &mut w),
        open(a, &mut w),
        ruled(a, &mut w),
        a + inactive(&mut w),
        optional(optional(a, None), Some(&mut w[0])),
        a + optional_inactive(Some(&mut w[0])),
        Worker.work(a, &mut w),
        (&Worker as &dyn Work).work(a, &mut w)
    }
}

#[differentiable]
fn logged(a: f64, #[ad(skip)] log: &mut Vec<f64>) -> f64 {
    log.push(7.0);
    a
}

#[test]
fn a_constant_may_grow_and_an_active_value_may_not() {
    let f = diff!(|x: &[f64]| {
        let mut log = Vec::new();
        let a = logged(x[0], &mut log);
        log.push(x[1]);
        a * log[0] + log[1]
    });
    assert_modes(&f, &[1.0, 2.0], &[7.0, 1.0], &[7.0, 1.0]);
    let active = diff!(|x: &[f64]| logged(x[0], &mut x.to_vec()));
    assert_refused(&active, &[1.0], "changed the shape");
}

#[test]
fn a_value_with_no_floats_stays_in_the_compiled_tier() {
    struct Counter(u32);
    #[differentiable]
    fn counted(a: f64, #[ad(skip)] counter: &mut Counter, #[ad(skip)] calls: &mut usize) -> f64 {
        counter.0 += 1;
        *calls += 1;
        a * f64::from(counter.0)
    }
    let f = diff!(|x: &[f64]| {
        let (mut counter, mut calls) = (Counter(1), 0);
        counted(x[0], &mut counter, &mut calls) + counted(x[0], &mut counter, &mut calls)
    });
    assert_gradient(&f, &[1.0], &[5.0]);
}

#[test]
fn a_generator_may_be_lent_in_any_form() {
    trait Draw {
        fn draw(&mut self) -> f64;
    }
    #[derive(Differentiable)]
    struct Counter(u32);
    impl Draw for Counter {
        fn draw(&mut self) -> f64 {
            self.0 += 1;
            f64::from(self.0)
        }
    }
    #[differentiable]
    fn noisy(x: f64, #[ad(skip)] a: &mut dyn Draw, #[ad(skip)] b: &mut impl Draw) -> f64 {
        x * a.draw() * b.draw()
    }
    let f = diff!(|x: &[f64]| noisy(x[0], &mut Counter(1), &mut Counter(2)));
    assert_modes(&f, &[1.0], &[6.0], &[6.0]);
}

#[test]
fn a_loan_that_cannot_be_watched_is_refused() {
    #[differentiable]
    fn nested(a: f64, #[ad(skip)] out: [&mut f64; 1]) -> f64 {
        *out[0] = 7.0;
        a
    }
    #[differentiable]
    fn generic<T: AsMut<[f64]>>(a: f64, #[ad(skip)] mut out: T) -> f64 {
        out.as_mut()[0] = 7.0;
        a
    }
    let f = diff!(|x: &[f64]| {
        let mut w = x[0];
        nested(x[0], [&mut w]) * w
    });
    assert_refused(&f, &[1.0], "`nested` treats an argument as constant");
    let f = diff!(|x: &[f64]| {
        let mut w = [x[0]];
        generic(x[0], &mut w) * w[0]
    });
    assert_refused(&f, &[1.0], "`generic` treats an argument as constant");
}

#[test]
fn a_loan_behind_an_alias_is_refused() {
    type Out<'a> = &'a mut f64;
    #[differentiable]
    fn aliased(a: f64, #[ad(skip)] out: Out) -> f64 {
        *out = 7.0;
        a
    }
    let f = diff!(|x: &[f64]| {
        let mut w = x[0];
        aliased(x[0], &mut w) * w
    });
    assert_refused(&f, &[1.0], "`aliased` treats an argument as constant");
}
