//! `BinaryHeap`, `Reverse` and the choices that `Ord` makes.

use std::cmp::{self, Ordering, Reverse};
use std::collections::BinaryHeap;

use ad::prelude::*;

use crate::weigh;

check!(shortest_paths, ties, whole_heaps, constant_entries, choices, own_method_wins);

#[derive(Differentiable, Clone, Copy, PartialEq)]
struct Cost(f64);

impl Eq for Cost {}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[differentiable]
impl Ord for Cost {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

/// Orders a type by one field, so that unequal values tie.
macro_rules! ordered_by_rank {
    ($($type:ident),*) => {$(
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.rank == other.rank
            }
        }
        impl Eq for $type {}
        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
        #[differentiable]
        impl Ord for $type {
            fn cmp(&self, other: &Self) -> Ordering {
                self.rank.cmp(&other.rank)
            }
        }
    )*};
}
ordered_by_rank!(Event, Blend, Forgotten);

#[derive(Differentiable)]
struct Event {
    rank: usize,
    size: f64,
}

#[differentiable]
fn shortest_paths(x: &[f64]) -> f64 {
    let edges = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4)];
    let mut distance = vec![f64::INFINITY; 5];
    let mut heap = BinaryHeap::new();
    heap.push(Reverse((Cost(0.0), 0_usize)));
    while let Some(Reverse((Cost(cost), node))) = heap.pop() {
        if cost < distance[node] {
            distance[node] = cost;
            for (i, &(from, to)) in edges.iter().enumerate() {
                if from == node {
                    heap.push(Reverse((Cost(cost + x[i] * x[i]), to)));
                }
            }
        }
    }
    weigh(&distance)
}

#[differentiable]
fn event(x: &[f64], i: usize) -> Event {
    Event { rank: i * i % 5, size: x[i % 6] * (1.0 + 0.01 * i as f64) }
}

#[differentiable]
fn ties(x: &[f64]) -> f64 {
    let (mut heap, mut sizes) = (BinaryHeap::with_capacity(4), Vec::new());
    for i in 0..90 {
        heap.push(event(x, i));
        if i % 4 == 3 {
            sizes.push(heap.pop().unwrap().size * heap.peek().unwrap().size);
        }
        if i % 9 == 8 {
            heap.extend((0..i / 9).map(|j| event(x, i + j)));
            let mut other: BinaryHeap<Event> = (0..i % 7).map(|j| event(x, 2 * j)).collect();
            heap.append(&mut other);
        }
    }
    while let Some(next) = heap.pop() {
        sizes.push(next.size);
    }
    weigh(&sizes)
}

#[derive(Differentiable)]
struct Queue {
    events: BinaryHeap<Event>,
}

#[differentiable]
fn whole_heaps(x: &[f64]) -> f64 {
    let events: Vec<Event> = (0..20).map(|i| event(x, i)).collect();
    let mut queue = Queue { events: BinaryHeap::from(events) };
    queue.events.retain(|event| event.size > -1.0);
    queue.events.reserve(3);
    queue.events.shrink_to_fit();
    let mut sizes: Vec<f64> = queue.events.iter().map(|event| event.size).collect();
    sizes.push(queue.events.as_slice()[3].size);
    for event in &queue.events {
        sizes.push(event.size);
    }
    sizes.extend(queue.events.into_sorted_vec().iter().map(|event| event.size));
    let mut costs = BinaryHeap::from([Cost(x[0]), Cost(x[1]), Cost(x[2]), Cost(x[3])]);
    sizes.push(costs.clone().into_vec()[1].0 * Vec::from(costs.clone())[2].0);
    sizes.extend(costs.clone().into_iter().map(|cost| cost.0));
    sizes.extend(costs.drain().map(|cost| cost.0));
    sizes.push(BinaryHeap::from_iter(x.iter().map(|&a| Cost(a))).pop().unwrap().0);
    costs.push(Cost(x[4]));
    costs.clear();
    costs.push(Cost(x[5]));
    weigh(&sizes) * costs.pop().unwrap().0
}

#[differentiable]
fn constant_entries(x: &[f64]) -> f64 {
    let mut heap: BinaryHeap<usize> = BinaryHeap::new();
    for a in x {
        heap.push(a.abs().floor() as usize + heap.len());
    }
    heap.extend(x.iter().position(|a| *a > 2.0));
    *heap.peek_mut().unwrap() = 1;
    let mut order: Vec<usize> = (0..6).collect();
    order.sort_by_key(|&i| Reverse(Cost(x[i])));
    x[heap.pop().unwrap()] * x[*heap.peek().unwrap()] * x[order[1]]
}

#[differentiable]
fn choices(x: &[f64]) -> f64 {
    let (a, b, c) = (Cost(x[0]), Cost(x[1]), Cost(x[2]));
    weigh(&[
        a.max(b).0,
        a.min(b).0,
        c.clamp(b, a).0,
        event(x, 1).max(event(x, 4)).size,
        event(x, 1).min(event(x, 4)).size,
        cmp::max(event(x, 2), event(x, 3)).size,
        cmp::min(Reverse(a), Reverse(c)).0.0,
        cmp::max_by(x[3], x[4], |a, b| a.total_cmp(b)),
        cmp::min_by(x[3], x[4], |a, b| a.total_cmp(b)),
        cmp::max_by_key(x[5], x[1], |a| Cost(a.abs())),
        cmp::min_by_key(x[5], x[1], |a| Cost(a.abs())),
    ])
}

#[derive(Differentiable)]
struct Blend {
    rank: usize,
    size: f64,
}

#[differentiable]
impl Blend {
    fn max(self, other: Self) -> Self {
        Self { rank: self.rank, size: self.size * other.size }
    }
}

#[differentiable]
fn own_method_wins(x: &[f64]) -> f64 {
    Blend { rank: 0, size: x[0] }.max(Blend { rank: 1, size: x[1] }).size
}

#[derive(Differentiable)]
struct Forgotten {
    rank: usize,
    size: f64,
}

impl Forgotten {
    fn max(self, other: Self) -> Self {
        Self { rank: self.rank, size: self.size * other.size }
    }
}

#[test]
fn a_plain_method_is_not_given_the_rule_of_ord() {
    let f = diff!(|size: f64| Forgotten { rank: 0, size }.max(Forgotten { rank: 1, size }).size);
    assert!(f.value_and_gradient(2.0).unwrap_err().to_string().contains("has no derivative rule"));
}
