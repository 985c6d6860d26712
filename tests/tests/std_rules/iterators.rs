//! The adaptors and consumers of `Iterator`.

use std::collections::{BTreeSet, HashSet};
use std::iter;
use std::rc::Rc;
use std::sync::Arc;

use ad::prelude::*;

use crate::weigh;

check!(
    adaptors,
    selections,
    nesting,
    sources,
    stepping,
    peeking,
    folds,
    searches,
    collections,
    taken_if,
    copied_halves
);

#[differentiable]
fn adaptors(x: &[f64]) -> f64 {
    let products = x.iter().zip(x.iter().skip(1)).map(|(a, b)| a * b).enumerate().rev();
    let again = products.clone().map(|(i, a)| a * i as f64);
    let count = products.len();
    let cycled = x.iter().copied().step_by(2).cycle().take(count).fuse();
    let all: Vec<_> = again.chain(cycled).chain(x.iter().cloned()).collect();
    weigh(&all) + (0..3).map(|i| x[i] * x[i + 3]).rev().product::<f64>()
}

#[differentiable]
fn selections(x: &[f64]) -> f64 {
    let mut seen = 0.0;
    let kept: Vec<f64> =
        x.iter().copied().inspect(|a| seen += a * a).filter(|a| *a > 0.0).collect();
    let roots = x.iter().filter_map(|a| (*a > 0.0).then(|| a.sqrt())).rev();
    let middle = x.iter().copied().skip_while(|a| *a > 0.0).take_while(|a| *a > -1.0);
    let start = x.iter().map_while(|a| (*a < 2.0).then_some(a * a));
    let sums = x.iter().scan(x[0], |sum, a| {
        *sum *= a;
        Some(*sum)
    });
    let all: Vec<f64> =
        roots.chain(middle.clone()).chain(middle).chain(start).chain(sums).collect();
    weigh(&kept) * seen + weigh(&all)
}

#[differentiable]
fn nesting(x: &[f64]) -> f64 {
    let rows = vec![x[..2].to_vec(), x[2..].to_vec()];
    let outer = x[..2].iter().flat_map(|a| x.iter().map(move |b| a * b));
    let all = outer.chain(rows.into_iter().flatten().rev()).collect::<Vec<_>>();
    weigh(&all) + (0..2).flat_map(|i| [x[i], x[i] * x[5]]).sum::<f64>()
}

#[differentiable]
fn sources(x: &[f64]) -> f64 {
    let mut state = x[3];
    let stream = iter::from_fn(|| {
        state *= x[4];
        Some(state)
    });
    let powers = iter::successors(Some(x[0]), |a| Some(a * x[5])).take(3);
    let start = iter::once(x[1]).chain(iter::repeat_n(x[2], 2)).chain(powers);
    let all: Vec<f64> = start.chain(iter::repeat(x[0]).take(2)).chain(stream.take(2)).collect();
    weigh(&all) + iter::zip(x, &all).rev().map(|(a, b)| a * b).sum::<f64>()
}

#[differentiable]
fn stepping(x: &[f64]) -> f64 {
    let mut items = x.iter().chain(x);
    let a = items.next().unwrap() * items.nth(1).unwrap();
    let b = items.next_back().unwrap() * items.nth_back(1).unwrap();
    let c: f64 = items.by_ref().take(2).sum();
    weigh(&[a, b, c, *items.last().unwrap()])
}

#[differentiable]
fn peeking(x: &[f64]) -> f64 {
    let mut items = x.iter().copied().peekable();
    let mut total = items.next_if(|a| *a > 0.0).unwrap();
    *items.peek_mut().unwrap() *= x[2];
    total += items.next_if_eq(&9.0).unwrap_or(x[3]) * items.clone().rev().next().unwrap();
    while let Some(a) = items.next() {
        if let Some(b) = items.peek() {
            total += a * b;
        }
    }
    total
}

#[differentiable]
fn folds(x: &[f64]) -> f64 {
    let mut seen = 0.0;
    let stopped = x.iter().try_for_each(|a| {
        seen += a * a;
        if *a > 2.0 { Err(a * x[0]) } else { Ok(()) }
    });
    weigh(&[
        x.iter().fold(0.0, |sum, a| sum * 0.5 + a),
        x.iter().rfold(x[0], |sum, a| sum * 0.5 + a),
        x.iter().copied().reduce(|a, b| a * 0.3 + b).unwrap(),
        x.iter().try_fold(1.0, |product, a| Some(product * a)).unwrap(),
        x.iter().try_rfold(x[1], |sum, a| (*a < 2.0).then_some(sum + a)).unwrap_or(x[2]),
        stopped.unwrap_err() + seen,
    ])
}

#[differentiable]
fn searches(x: &[f64]) -> f64 {
    let mut seen = 0.0;
    let any = x.iter().any(|a| {
        seen += a * a;
        *a > 2.0
    });
    let all = x.iter().all(|a| *a < 3.0);
    let sorted = x.iter().is_sorted_by(|a, b| a < b) || x.iter().is_sorted_by_key(|a| a * a);
    let count = x.iter().filter(|a| **a > 0.0).count();
    weigh(&[
        if any && all && !sorted { seen } else { 0.0 },
        x[count] * x[x.iter().position(|a| *a < 0.0).unwrap()],
        x[x.iter().rposition(|a| *a > 1.0).unwrap()],
        x.iter().find(|a| **a < 0.0).unwrap() * x.iter().rfind(|a| **a < 0.0).unwrap(),
        x.iter().find_map(|a| (*a > 2.0).then_some(a * a)).unwrap(),
        x.iter().copied().min_by(|a, b| a.total_cmp(b)).unwrap(),
        x.iter().copied().max_by(f64::total_cmp).unwrap(),
        *x.iter().min_by_key(|a| (a.abs() * 7.0) as i32).unwrap(),
        *x.iter().max_by_key(|a| **a < 0.0).unwrap(),
    ])
}

#[differentiable]
fn collections(x: &[f64]) -> f64 {
    let boxed: Box<[f64]> = x.iter().map(|a| a * a).collect();
    let counted: Rc<[f64]> = x.iter().copied().collect();
    let shared: Arc<[f64]> = x.iter().copied().rev().collect();
    let (sines, cosines): (Vec<f64>, Vec<f64>) = x.iter().map(|a| a.sin_cos()).unzip();
    let (high, low): (Vec<f64>, Vec<f64>) = x.iter().copied().partition(|a| *a > 0.0);
    let some: Option<Vec<f64>> = x.iter().map(|a| (*a < 3.0).then_some(a * x[0])).collect();
    let failed: Result<Vec<f64>, f64> =
        x.iter().map(|a| if *a > 0.0 { Ok(*a) } else { Err(*a) }).collect();
    let signs: String = x.iter().map(|a| if *a > 0.0 { '+' } else { '-' }).collect();
    let floors: BTreeSet<i32> = x.iter().map(|a| *a as i32).collect();
    let kinds: HashSet<bool> = x.iter().map(|a| *a > 0.0).collect();
    let count = (signs.len() + floors.len() + kinds.len()) as f64;
    let lists = weigh(&boxed) + weigh(&sines) * weigh(&cosines) + weigh(&high) * weigh(&low);
    lists + counted[0] * shared[0] + weigh(&some.unwrap()) + failed.unwrap_err() * count
}

#[differentiable]
fn taken_if(x: &[f64]) -> f64 {
    let mut items = x.iter().copied().peekable();
    let first = items.next_if_map(|a| if a > 0.0 { Ok(a * a) } else { Err(a) }).unwrap();
    let none = items.next_if_map(|a| if a > 0.0 { Ok(a) } else { Err(a * x[2]) }).unwrap_or(x[3]);
    let second = items.next_if_map_mut(|a| Some(*a * x[4])).unwrap();
    first * none + second * items.sum::<f64>()
}

#[differentiable]
fn copied_halves(x: &[f64]) -> f64 {
    let (above, below): (Vec<f64>, Vec<f64>) = x.iter().partition(|a| **a > 0.0);
    let results = x.iter().map(|&a| if a > 0.5 { Ok(a * a) } else { Err(a) });
    weigh(&above) * weigh(&below) + results.flatten().sum::<f64>()
}
