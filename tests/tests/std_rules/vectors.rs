//! `Vec`.

use ad::prelude::*;

use crate::weigh;

check!(entries, growth, thinning, extracted);

#[differentiable]
fn entries(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v.reserve(4);
    v.reserve_exact(8);
    let last = v.pop().unwrap();
    v.insert(1, last * x[0]);
    let (a, b) = (v.remove(2), v.swap_remove(0));
    let mut tail = v.split_off(2);
    tail.push(a * b);
    tail.append(&mut v);
    tail.shrink_to(8);
    tail.shrink_to_fit();
    tail.as_mut_slice()[0] *= x[2];
    let popped = tail.pop_if(|v| *v > 0.0).unwrap_or(0.0);
    weigh(tail.as_slice()) * popped + weigh(&vec![[x[0], x[1]]; 2].into_flattened())
}

#[differentiable]
fn growth(x: &[f64]) -> f64 {
    let mut v = vec![x[0]];
    v.resize(3, x[1]);
    v.resize_with(5, || x[2] * x[3]);
    v.extend(&x[4..]);
    v.extend(x.iter().map(|a| a * a));
    v.extend([1.0, 2.0]);
    v.extend_from_within(1..4);
    v.extend_from_slice(x);
    v.truncate(20);
    let drained: f64 = v.drain(2..5).product();
    let spliced: Vec<f64> = v.splice(..2, [x[5], x[4], x[3]]).collect();
    let mut copy = Vec::from_iter(x.iter().map(|a| a * a));
    v.push(copy[1]);
    copy.clear();
    copy.clone_from(&v);
    weigh(&copy) + drained * weigh(&spliced)
}

#[differentiable]
fn thinning(x: &[f64]) -> f64 {
    let (mut v, mut seen) = (x.to_vec(), 0.0);
    v.retain(|a| {
        seen += a * a;
        *a > -1.0
    });
    v.retain_mut(|a| {
        *a *= x[0];
        *a < 2.0
    });
    v.insert(0, v[0]);
    v.dedup();
    let mut w = x.to_vec();
    w.dedup_by_key(|a| *a > 1.0);
    v.dedup_by(|a, b| {
        *b += *a;
        *a > 1.0
    });
    weigh(&v) * seen + weigh(&w)
}

#[differentiable]
fn extracted(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v.try_reserve(2).unwrap();
    *v.push_mut(x[0]) *= x[1];
    *v.insert_mut(2, x[2]) *= x[3];
    let first = v.extract_if(.., |a| *a > 2.0).next().unwrap();
    let negative: Vec<f64> = v.extract_if(2..6, |a| *a < 0.0).collect();
    first * weigh(&negative) + weigh(&v)
}
