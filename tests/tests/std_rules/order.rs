//! Sorting, selecting, searching and grouping.

use std::cmp::Ordering;

use ad::prelude::*;

use crate::weigh;

check!(sorts, own_order, searches, groups);

#[differentiable]
fn sorts(x: &[f64]) -> f64 {
    let (mut v, mut calls) = (x.to_vec(), 0.0);
    v.sort_by(|a, b| {
        calls += a * b;
        a.total_cmp(b)
    });
    let mut total = weigh(&v) + calls;
    v.sort_unstable_by(|a, b| b.partial_cmp(a).unwrap());
    total += weigh(&v);
    v.sort_by_key(|a| *a > 0.0);
    total += weigh(&v);
    v.sort_unstable_by_key(|a| (a * a * 100.0) as i64);
    total += weigh(&v);
    v.sort_by_cached_key(|a| *a < 1.0);
    let mut indices: Vec<usize> = (0..6).collect();
    indices.sort_by(|&i, &j| (i % 2).cmp(&(j % 2)).then_with(|| x[i].total_cmp(&x[j])));
    total + weigh(&v) + x[indices[1]]
}

/// Ordered by its rank alone.
#[derive(Differentiable)]
struct Ranked(i32, f64);

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Ranked {}

#[differentiable]
fn ranked(x: &[f64]) -> Vec<Ranked> {
    x.iter().map(|a| Ranked((a * 7.0) as i32, *a)).collect()
}

#[differentiable]
fn own_order(x: &[f64]) -> f64 {
    let (mut a, mut b, mut c) = (ranked(x), ranked(x), ranked(x));
    a.sort();
    b.sort_unstable();
    let middle = c.select_nth_unstable(2).1.1;
    a[1].1 * b[4].1 + middle + c.iter().min().unwrap().1 * c.iter().max().unwrap().1
}

#[differentiable]
fn searches(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let median = *v.select_nth_unstable_by(3, |a, b| a.total_cmp(b)).1;
    let small = *v.select_nth_unstable_by_key(1, |a| (a * 7.0) as i32).1;
    v.sort_by(f64::total_cmp);
    let mut seen = 0.0;
    let i = v.partition_point(|a| {
        seen += a;
        *a < 1.0
    });
    let j = v.binary_search_by(|a| a.total_cmp(&0.0)).unwrap_err();
    let k = v.binary_search_by_key(&2, |a| *a as i32).unwrap();
    let sorted = v.is_sorted_by(|a, b| a < b) && v.is_sorted_by_key(|a| a * x[0]);
    if sorted { median * small + v[i] * v[j] + v[k] * seen } else { 0.0 }
}

#[differentiable]
fn groups(x: &[f64]) -> f64 {
    let mut total: f64 = x.chunk_by(|a, b| a > b).map(weigh).sum();
    let mut v = x.to_vec();
    v.chunk_by_mut(|a, b| a > b).for_each(|run| run[0] *= x[2]);
    v.split_mut(|a| *a < 0.0).for_each(|part| part[0] *= x[3]);
    total += weigh(&v);
    total += x.split(|a| *a < 0.0).map(weigh).sum::<f64>();
    total += x.rsplit(|a| *a > 2.0).map(weigh).sum::<f64>();
    total += x.split_inclusive(|a| *a < 0.0).map(weigh).sum::<f64>();
    total += x.splitn(2, |a| *a < 0.0).map(weigh).sum::<f64>();
    total + x.rsplitn(2, |a| *a < 0.0).map(weigh).sum::<f64>()
}
