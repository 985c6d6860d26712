//! A prepared function as a solver keeps it.

use ad::prelude::*;
use ad::{Boxed, Function, Prepared, SparseJacobian};

#[derive(Debug)]
struct Solver {
    objective: Prepared<[f64], f64>,
    constraints: SparseJacobian<[f64], [f64; 2]>,
}

fn scaled(scale: f64) -> Function<[f64], f64> {
    diff!(move |x: &[f64]| scale * x[0] * x[1]).boxed()
}

#[test]
fn it_can_be_stored_and_sent() {
    let constraints = diff!(|x: &[f64]| [x[0], x[1] * x[1]]).boxed();
    let mut solver = Solver {
        objective: scaled(2.0).prepare([0.0; 2]).unwrap().taped(),
        constraints: constraints.prepare_sparse_jacobian([0.0; 2]).unwrap(),
    };
    solver.objective.value_and_gradient([1.0, 1.0]).unwrap();
    let thread = std::thread::spawn(move || {
        let gradient = solver.objective.value_and_gradient([3.0, 5.0]).unwrap().1.clone();
        (gradient, solver.constraints.value_and_jacobian([3.0, 5.0]).unwrap().1.values().to_vec())
    });
    assert_eq!(thread.join().unwrap(), (vec![10.0, 6.0], vec![1.0, 10.0]));
}

#[test]
fn its_context_can_be_replaced_with_no_new_plan() {
    let batches = [vec![1.0, 2.0], vec![4.0], vec![1.0, 1.0, 1.0]];
    let loss_on = |i: usize| {
        let batch = &batches[i];
        diff!(move |w: f64| batch.iter().map(|x| w * w * x).sum::<f64>())
    };
    for is_taped in [false, true] {
        let prepared = loss_on(0).prepare(0.0).unwrap();
        let mut prepared = if is_taped { prepared.taped() } else { prepared };
        for (i, total) in [(1, 4.0), (2, 3.0), (0, 3.0), (1, 4.0)] {
            let function = loss_on(i);
            prepared.rebind(function.clone());
            assert_eq!(prepared.value_and_gradient(2.0), Ok((4.0 * total, &(4.0 * total))));
            assert_eq!(function.plan_counts().reverse, 0);
        }
    }
}

#[differentiable(general)]
fn uncompiled(x: &[f64]) -> f64 {
    x[0] + x[1]
}

#[test]
fn a_boxed_one_takes_any_function_of_its_signature() {
    let offset = 1.0;
    let mut prepared: Prepared<[f64], f64, Boxed<'_, _, _>> =
        diff!(|x: &[f64]| x[0] + offset).boxed().prepare([0.0; 2]).unwrap();
    assert_eq!(prepared.value_and_gradient([1.0, 2.0]), Ok((2.0, &vec![1.0, 0.0])));
    prepared.rebind(diff!(uncompiled).boxed());
    assert_eq!(prepared.value_and_gradient([1.0, 2.0]), Ok((3.0, &vec![1.0, 1.0])));
}

#[test]
fn operators_can_take_turns() {
    let mut prepared = scaled(1.0).prepare([0.0; 2]).unwrap();
    for [a, b] in [[3.0, 5.0], [f64::NAN, 1.0], [-1.0, 2.0]] {
        let results = [
            prepared.value_gradient_and_hvp([a, b], &vec![1.0, 2.0]).unwrap().2.clone(),
            prepared.value_and_gradient([a, b]).unwrap().1.clone(),
            prepared.value_and_jvps([a, b], &[vec![1.0, 0.0], vec![0.0, 1.0]]).unwrap().1,
            prepared.value_gradient_and_hessian([a, b]).unwrap().2.row(0).to_vec(),
            vec![prepared.value_and_jvp([a, b], &vec![1.0, 0.0]).unwrap().1],
        ];
        let expected = [vec![2.0, 1.0], vec![b, a], vec![b, a], vec![0.0, 1.0], vec![b]];
        assert!(a.is_nan() || results == expected, "{results:?}");
    }
}

#[test]
fn an_input_with_a_cell_or_a_map_starts_afresh() {
    use std::cell::Cell;
    use std::collections::BTreeMap;
    let f = diff!(|x: &Cell<f64>| {
        x.set(x.get() * x.get());
        x.get()
    });
    let mut prepared = f.prepare(Cell::new(0.0)).unwrap();
    for x in [3.0, 5.0] {
        assert_eq!(**prepared.value_and_gradient(Cell::new(x)).unwrap().1, 2.0 * x);
    }
    let g = diff!(|x: &BTreeMap<String, f64>| x.values().map(|own| own * own).sum::<f64>());
    let map = |key: &str| BTreeMap::from([(key.to_owned(), 3.0)]);
    let mut prepared = g.prepare(map("a")).unwrap();
    for key in ["a", "b"] {
        assert_eq!(prepared.value_and_gradient(map(key)).unwrap().1, &[6.0]);
    }
}
