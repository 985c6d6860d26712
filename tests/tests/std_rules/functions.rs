//! Std's free functions.

use std::array::from_fn;
use std::{array, convert, hint, iter, mem, slice};

use ad::prelude::*;

use crate::weigh;

check!(sources, views, comparisons, imported_from_fn);

#[differentiable]
fn sources(x: &[f64]) -> f64 {
    let (squares, copies): ([f64; 3], [f64; 2]) = (from_fn(|i| x[i] * x[i]), array::repeat(x[3]));
    let mut power = 1.0;
    let powers = iter::repeat_with(|| {
        power *= x[5];
        power
    });
    let mut all: Vec<f64> = powers.take(3).chain(iter::once_with(|| x[0] * x[4])).collect();
    all.extend(iter::chain(squares, copies).chain(iter::empty()));
    weigh(&all)
}

#[differentiable]
fn views(x: &[f64]) -> f64 {
    let mut a = convert::identity(x[0]) * hint::black_box(x[1]);
    slice::from_mut(&mut a)[0] *= x[2];
    array::from_mut(&mut a)[0] += hint::select_unpredictable(x[0] > 0.0, x[3], x[4]);
    mem::forget(x[..0].to_vec());
    weigh(slice::from_ref(&a)) * array::from_ref(&x[5])[0] * mem::size_of_val(&a) as f64
}

#[differentiable]
fn comparisons(x: &[f64]) -> f64 {
    let tests = [
        x.iter().eq(x.iter().rev()),
        x.iter().map(|a| a + 1.0).ne(x.to_vec()),
        x.iter().lt(&x[1..]),
        x.iter().ge(&x[1..]),
        x.iter().map(|a| a * a).is_sorted(),
        x.iter().partial_cmp(&x[2..]).is_some(),
    ];
    (0..6).map(|i| if tests[i] { x[i] * x[i] } else { x[i] }).sum()
}

#[differentiable]
fn imported_from_fn(x: &[f64]) -> f64 {
    let rows: [[f64; 2]; 2] = from_fn(|i| from_fn(|j| x[i].exp() * x[j + 1]));
    let entry = |i: usize| x[i] * x[3];
    let named: [f64; 3] = from_fn(entry);
    weigh(&[rows[1][0], named[2], from_fn::<f64, 2, _>(|i| x[i + 4] * x[0])[1], decay::total(x)])
}

mod decay {
    use std::iter::from_fn;

    #[ad::differentiable]
    pub fn total(x: &[f64]) -> f64 {
        let mut term = x[0];
        let terms = from_fn(|| {
            term *= x[1];
            (term.abs() > 0.2).then_some(term)
        });
        terms.sum()
    }
}
