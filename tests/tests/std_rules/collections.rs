//! `VecDeque` and the maps.

use std::collections::{BTreeMap, HashMap, VecDeque};

use ad::prelude::*;

use crate::weigh;

check!(deque_entries, deque_iteration, ordered_map, hashed_map);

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
