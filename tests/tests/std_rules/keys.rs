//! The keys of maps, and constants whose zeros are shared.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use ad::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Differentiable)]
struct Id(i32);

#[differentiable]
fn weighted(weights: &HashMap<Id, f64>) -> f64 {
    weights[&Id(-1)] + 2.0 * weights[&Id(3)] + 3.0 * weights[&Id(256)]
}

#[test]
fn keys_need_no_ord_and_are_ordered_as_a_derived_one_would() {
    let weights = HashMap::from([(Id(256), 1.0), (Id(-1), 1.0), (Id(3), 1.0)]);
    assert_eq!(diff!(weighted).value_and_gradient(&weights).unwrap(), (6.0, vec![1.0, 2.0, 3.0]));
}

#[differentiable]
fn looked_up(table: &BTreeMap<&str, f64>, key: &str, y: f64) -> f64 {
    table.get(key).map_or(0.0, |weight| weight * y)
}

#[test]
fn constant_maps_of_one_size_keep_their_own_keys() {
    let (a, b) = (BTreeMap::from([("a", 2.0)]), BTreeMap::from([("b", 3.0)]));
    let f = diff!(|y: f64| looked_up(&a, "a", y) + looked_up(&b, "b", y));
    assert_eq!(f.value_and_jvp(1.0, &1.0).unwrap(), (5.0, 5.0));
}

static ROWS: LazyLock<Vec<Vec<f64>>> = LazyLock::new(|| vec![vec![1.0], vec![2.0, 3.0]]);

#[differentiable]
fn scaled_sum(rows: &[Vec<f64>], y: f64) -> f64 {
    rows.iter().flatten().map(|entry| entry * y).sum()
}

#[test]
fn a_constant_that_grows_in_a_loop_gets_a_new_zero() {
    let fixed = ROWS.clone();
    let f = diff!(|y: f64| {
        let (mut growing, mut sum) = (fixed.clone(), 0.0);
        for _ in 0..2 {
            sum += scaled_sum(&growing, y) + scaled_sum(&fixed, y) + scaled_sum(&ROWS, y);
            growing[0].push(10.0);
        }
        sum
    });
    assert_eq!(f.value_and_jvp(1.0, &1.0).unwrap(), (46.0, 46.0));
}
