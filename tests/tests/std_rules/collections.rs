//! `VecDeque` and the maps.

use std::collections::{BTreeMap, HashMap, VecDeque, btree_map, hash_map};

use ad::prelude::*;

use crate::weigh;

check!(
    deque_entries,
    deque_iteration,
    ordered_map,
    hashed_map,
    deque_ends,
    ordered_entries,
    hashed_entries,
    from_iterators
);

#[differentiable]
fn deque_entries(x: &[f64]) -> f64 {
    let mut q = VecDeque::from(x.to_vec());
    q.reserve(4);
    q.push_front(x[0] * x[1]);
    q.push_back(x[2] * x[3]);
    q.insert(2, x[4]);
    q.swap(0, 3);
    q.rotate_left(2);
    q.rotate_right(1);
    *q.front_mut().unwrap() *= x[5];
    *q.back_mut().unwrap() *= x[0];
    *q.get_mut(2).unwrap() += x[1];
    q[3] *= x[2];
    let read = q.front().unwrap() * q.back().unwrap() + q.get(2).unwrap() * q[3];
    let ends = q.pop_front().unwrap() * q.pop_back().unwrap() + q.remove(1).unwrap();
    let swapped = q.swap_remove_front(2).unwrap() * q.swap_remove_back(1).unwrap();
    let mut tail = q.split_off(2);
    tail.append(&mut q);
    tail.truncate(3);
    tail.shrink_to_fit();
    read + ends + swapped + weigh(tail.make_contiguous())
}

#[differentiable]
fn deque_iteration(x: &[f64]) -> f64 {
    let mut q: VecDeque<f64> = x.iter().copied().collect();
    q.extend(&x[..2]);
    q.resize(9, x[2]);
    q.resize_with(10, || x[3] * x[4]);
    q.retain(|a| *a > -1.0);
    q.retain_mut(|a| {
        *a *= x[0];
        *a < 2.0
    });
    q.iter_mut().for_each(|a| *a += x[5]);
    q.range_mut(1..3).for_each(|a| *a *= x[1]);
    let mut total = q.range(2..).sum::<f64>() * q.drain(..2).product::<f64>();
    for a in &q {
        total += a * a;
    }
    let all = Vec::from(q.clone());
    q.clear();
    total + weigh(&all) + q.iter().sum::<f64>()
}

#[differentiable]
fn ordered_map(x: &[f64]) -> f64 {
    let mut map: BTreeMap<usize, f64> = x.iter().copied().enumerate().collect();
    let mut more = BTreeMap::from([(7, x[0] * x[1]), (8, x[2])]);
    map.append(&mut more);
    more.clear();
    map.extend([(9, x[3]), (1, x[4])]);
    *map.get_mut(&2).unwrap() *= x[5];
    *map.entry(3).and_modify(|a| *a *= x[0]).or_insert(x[1]) += x[2];
    *map.entry(10).or_default() += x[3];
    *map.entry(11).or_insert_with(|| x[4] * x[5]) *= x[0];
    map.entry(12).or_insert_with_key(|key| *key as f64 * x[1]);
    let old = map.insert(4, x[2]).unwrap() * map.remove(&5).unwrap();
    let ends = map.first_key_value().unwrap().1 * map.last_key_value().unwrap().1;
    let popped = map.pop_first().unwrap().1 * map.pop_last().unwrap().1;
    map.retain(|key, a| *key != 7 && *a < 9.0);
    map.values_mut().for_each(|a| *a *= x[3]);
    map.iter_mut().for_each(|(key, a)| *a += *key as f64 * x[5]);
    let mut total = map.get(&2).unwrap() * map[&3] + map.range(..9).next_back().unwrap().1;
    total += map.iter().map(|(key, a)| *key as f64 * a).sum::<f64>() + map.values().sum::<f64>();
    total += x[*map.keys().next().unwrap()] * x[map.clone().into_keys().next().unwrap()];
    total + old + ends + popped + weigh(&map.into_values().collect::<Vec<_>>())
}

#[differentiable]
fn hashed_map(x: &[f64]) -> f64 {
    let mut map: HashMap<usize, f64> = x.iter().copied().enumerate().collect();
    let mut named = HashMap::from([("a", x[0] * x[1]), ("b", x[2])]);
    let by_name = named["a"] * named.get("b").unwrap();
    named.clear();
    map.reserve(9);
    map.extend([(9, x[3]), (1, x[4])]);
    *map.get_mut(&2).unwrap() *= x[5];
    *map.entry(3).and_modify(|a| *a *= x[0]).or_insert(x[1]) += x[2];
    *map.entry(10).or_default() += x[3];
    *map.entry(11).or_insert_with(|| x[4] * x[5]) *= x[0];
    map.entry(12).or_insert_with_key(|key| *key as f64 * x[1]);
    let old = map.insert(4, x[2]).unwrap() * map.remove(&5).unwrap();
    map.retain(|key, a| *key != 9 && *a < 9.0);
    map.values_mut().for_each(|a| *a *= x[3]);
    map.iter_mut().for_each(|(key, a)| *a += *key as f64 * x[5]);

    // Nothing below may depend on the order of iteration.
    let mut slots = vec![0.0; 13];
    for (key, a) in map.iter() {
        slots[*key] = *a;
    }
    let keys = x[*map.keys().min().unwrap()] * x[map.clone().into_keys().min().unwrap()];
    let largest = map.values().copied().fold(f64::MIN, f64::max);
    by_name + old + weigh(&slots) + keys + largest * map.into_values().fold(f64::MAX, f64::min)
}

#[differentiable]
fn deque_ends(x: &[f64]) -> f64 {
    let mut q = VecDeque::with_capacity(8);
    q.try_reserve(8).unwrap();
    *q.push_back_mut(x[0]) *= x[2];
    *q.push_front_mut(x[1]) *= x[5];
    *q.insert_mut(1, x[3]) *= x[0];
    q.push_front(x[4]);
    let below = q.partition_point(|a| *a < x[3]);
    let at = q.binary_search_by(|a| a.total_cmp(&x[5])).unwrap_err();
    let whole = q.binary_search_by_key(&2, |a| *a as i32).unwrap();
    let (front, back) = q.as_mut_slices();
    let halves = weigh(front) * weigh(back);
    let ends = q.pop_front_if(|a| *a < 0.0).unwrap() * q.pop_back_if(|a| *a < 0.0).unwrap_or(x[1]);
    halves + ends + x[below] * x[at] * x[whole] + q.into_iter().sum::<f64>()
}

#[differentiable]
fn ordered_entries(x: &[f64]) -> f64 {
    let mut map = BTreeMap::new();
    for (i, &a) in x.iter().enumerate() {
        match map.entry(i % 4) {
            btree_map::Entry::Vacant(entry) => *entry.insert(a) *= x[0],
            btree_map::Entry::Occupied(mut entry) => {
                let old = entry.insert(a * *entry.key() as f64);
                *entry.get_mut() += old * entry.get();
                *entry.into_mut() *= x[1];
            }
        }
    }
    map.range_mut(1..).rev().for_each(|(key, a)| *a += *key as f64 * x[2]);
    *map.entry(7).insert_entry(x[3]).into_mut() *= x[4];
    let read = map.get_key_value(&2).unwrap().1 * x[5];
    let first = map.first_entry().unwrap().remove() * map.last_entry().unwrap().remove_entry().1;
    let tail = map.split_off(&2).remove_entry(&3).unwrap().1;
    weigh(&[read, first, tail, map[&1]])
}

#[differentiable]
fn hashed_entries(x: &[f64]) -> f64 {
    let mut map: HashMap<usize, f64> = x.iter().copied().enumerate().collect();
    let mut slots = vec![0.0; 9];
    if let hash_map::Entry::Occupied(entry) = map.entry(1) {
        slots[7] = entry.remove();
    }
    if let hash_map::Entry::Vacant(entry) = map.entry(6) {
        *entry.insert_entry(x[0]).get_mut() *= x[1];
    }
    if let hash_map::Entry::Vacant(entry) = map.entry(8) {
        slots[entry.into_key()] = x[2];
    }
    if let [Some(a), Some(b)] = map.get_disjoint_mut([&2, &3]) {
        *a *= *b;
    }
    map.shrink_to_fit();
    for (key, a) in map.drain() {
        slots[key] = a;
    }
    weigh(&slots)
}

#[differentiable]
fn from_iterators(x: &[f64]) -> f64 {
    let ordered = BTreeMap::from_iter((0..6).map(|i| (i, x[i] * x[0])));
    let hashed: HashMap<usize, f64> = HashMap::from_iter(x.iter().copied().enumerate());
    ordered[&1] * hashed[&3] * VecDeque::from_iter(x.iter().copied())[2]
}
