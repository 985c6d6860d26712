//! `Cell` and `RefCell`.

use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use ad::prelude::*;

check!(
    cell_methods,
    ref_cell_methods,
    through_references,
    in_closures,
    shared_nodes,
    in_fields,
    counters,
    constant_tables,
    memoised,
    collected,
    in_boxed_closure,
    in_conditions
);

#[differentiable]
fn cell_methods(x: &[f64]) -> f64 {
    let (a, mut b) = (Cell::new(0.0), Cell::new(x[1]));
    a.set(x[0] * x[0]);
    a.update(|y| y * x[2]);
    let old = b.replace(a.get().sin());
    a.swap(&b);
    *b.get_mut() *= x[3];
    let taken = a.take();
    old * taken + a.get() + b.clone().into_inner()
}

#[differentiable]
fn ref_cell_methods(x: &[f64]) -> f64 {
    let a = RefCell::new(Vec::new());
    a.borrow_mut().push(x[0] * x[1]);
    a.try_borrow_mut().unwrap().push(x[2]);
    let mut guard = a.borrow_mut();
    guard[0] *= guard[1];
    assert!(a.try_borrow().is_err());
    drop(guard);
    let mut b = RefCell::new(vec![x[3]]);
    let old = b.replace_with(|old| vec![old[0].exp(), x[1]]);
    a.swap(&b);
    b.get_mut()[1] *= old[0];
    let (first, second) = (a.borrow(), a.try_borrow().unwrap());
    let sum: f64 = first.iter().sum();
    sum * second[0] + b.replace(vec![x[0]])[1] * b.take()[0] + b.into_inner().len() as f64
}

#[differentiable]
fn add_to(total: &Cell<f64>, y: f64) {
    total.set(total.get() * 2.0 + y);
}

#[differentiable]
fn through_references(x: &[f64]) -> f64 {
    let (a, b) = (Cell::new(1.0), Cell::new(2.0));
    for &y in x {
        let chosen = if y > 1.0 { &a } else { &b };
        add_to(chosen, y * y);
    }
    let grid = vec![Cell::new(1.0); 3];
    for cell in &grid {
        cell.set(a.get() * cell.get());
    }
    grid[1].get() * b.get()
}

#[differentiable]
fn each(x: &[f64], visit: impl Fn(f64)) {
    for &y in x {
        visit(y);
    }
}

#[differentiable]
fn in_closures(x: &[f64]) -> f64 {
    let (last, seen) = (Cell::new(1.0_f64), RefCell::new(vec![0.5]));
    each(x, |y| last.set(last.get().sin() + y));
    let record = |y: f64| seen.borrow_mut().push(y * last.get());
    record(x[0]);
    record(x[1]);
    let product: f64 = seen.borrow().iter().product();
    product
}

#[derive(Differentiable)]
struct Node {
    level: f64,
    next: Option<Rc<RefCell<Node>>>,
}

#[differentiable]
fn pour(node: &Rc<RefCell<Node>>, amount: f64) {
    node.borrow_mut().level += amount;
    let level = node.borrow().level;
    if let Some(next) = &node.borrow().next {
        pour(next, level * amount);
    }
}

#[differentiable]
fn shared_nodes(x: &[f64]) -> f64 {
    let sink = Rc::new(RefCell::new(Node { level: 0.0, next: None }));
    let left = Rc::new(RefCell::new(Node { level: 1.0, next: Some(Rc::clone(&sink)) }));
    let right = Rc::new(RefCell::new(Node { level: x[2], next: Some(sink.clone()) }));
    pour(&left, x[0]);
    pour(&right, x[1] * x[3]);
    sink.borrow().level
}

#[derive(Differentiable)]
struct Smoother {
    gain: f64,
    history: RefCell<Vec<f64>>,
    calls: Cell<usize>,
}

#[differentiable]
impl Smoother {
    fn new(gain: f64) -> Self {
        Self { gain, history: RefCell::default(), calls: Cell::new(0) }
    }

    fn history(&self) -> Ref<'_, Vec<f64>> {
        self.history.borrow()
    }

    fn feed(&self, y: f64) -> f64 {
        self.calls.set(self.calls.get() + 1);
        let before = self.history().last().copied().unwrap_or(0.0);
        self.history.borrow_mut().push(before * self.gain + y);
        before
    }
}

#[differentiable]
fn in_fields(x: &[f64]) -> f64 {
    let (given, literal) = (
        Smoother::new(x[3]),
        Smoother { gain: 0.5, history: RefCell::new(Vec::new()), calls: Cell::new(0) },
    );
    let mut sum = 0.0;
    for &y in x {
        sum += given.feed(y) * literal.feed(y * y);
    }
    sum * given.calls.get() as f64
}

fn note(log: &RefCell<Vec<usize>>, step: usize) {
    log.borrow_mut().push(step);
}

#[differentiable]
fn counters(x: &[f64]) -> f64 {
    let (calls, log) = (Cell::new(0_usize), RefCell::new(Vec::new()));
    let f = |y: f64| {
        calls.set(calls.get() + 1);
        log.borrow_mut().push(y as usize);
        note(&log, calls.get());
        y * calls.get() as f64
    };
    f(x[0]) * f(x[2]) * log.borrow()[3] as f64
}

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[differentiable]
fn constant_tables(x: &[f64]) -> f64 {
    let (table, scale) = (RefCell::new(vec![1.0, 2.0, 3.0, 4.0]), Cell::new(1.0));
    let mut sum = 0.0;
    for i in 0..4 {
        sum += dot(&table.borrow(), x) * scale.get() + table.borrow()[i] * x[i];
        table.borrow_mut()[i] *= 3.0;
        scale.set(scale.get() + 1.0);
    }
    sum
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, ad::Error>, reason: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_captured_cell_refuses_a_derivative() {
    let (cell, list, model) = (Cell::new(0.0), RefCell::new(0.0), Smoother::new(0.5));
    let reason = "reached from a constant";
    let set = diff!(|y: f64| {
        cell.set(y);
        cell.get()
    });
    assert_refused(set.value_and_gradient(0.0), reason);
    let borrowed = diff!(|y: f64| {
        *list.borrow_mut() += y;
        *list.borrow()
    });
    assert_refused(borrowed.value_and_gradient(0.0), reason);
    assert_refused(diff!(|y: f64| model.feed(y) + model.feed(y)).value_and_jvp(0.0, &1.0), reason);
}

#[test]
fn a_captured_cell_can_be_given_constants() {
    let model = Smoother::new(0.5);
    let f = diff!(|y: f64| model.feed(stop_gradient(y) + 0.0 * y.floor()) + model.feed(1.0) * y);
    assert_eq!(f.value_and_jvp(3.0, &1.0).unwrap(), (9.0, 3.0));
}

#[derive(Differentiable)]
struct Cached {
    scale: f64,
    #[ad(skip)]
    last: Cell<f64>,
}

#[test]
fn a_skipped_cell_refuses_a_derivative() {
    let f = diff!(|cached: &Cached| {
        cached.last.set(cached.scale);
        cached.last.get()
    });
    let cached = Cached { scale: 2.0, last: Cell::new(0.0) };
    assert_refused(f.value_and_gradient(&cached), "reached from a constant");
}

struct Underived<'a> {
    total: &'a Cell<f64>,
    steps: usize,
}

#[test]
fn a_cell_in_an_underived_type_refuses_a_derivative() {
    let total = Cell::new(0.0);
    let f = diff!(|y: f64| {
        let mut holder = Underived { total: &total, steps: 0 };
        holder.steps += 1;
        holder.total.replace(y);
        holder.total.get()
    });
    assert_refused(f.value_and_gradient(0.0), "reached from a constant");
}

fn stash(cell: &RefCell<f64>, y: f64) -> bool {
    cell.replace(y) > 0.0
}

#[test]
fn a_write_by_a_query_is_refused() {
    let f = diff!(|y: f64| {
        let cell = RefCell::new(1.0);
        let was_positive = stash(&cell, y);
        if was_positive { cell.into_inner() } else { y }
    });
    assert_refused(f.value_and_gradient(2.0), "changed by code with no derivative");
}

#[test]
fn a_cell_in_the_input_has_a_gradient() {
    let f = diff!(|cell: &Cell<f64>| {
        let before = cell.replace(3.0);
        before * before * cell.get()
    });
    assert!(!f.explain().is_compiled());
    assert_eq!(f.value_and_gradient(&Cell::new(2.0)).unwrap(), (12.0, Box::new(12.0)));
}

#[differentiable]
fn memoised(x: &[f64]) -> f64 {
    let memo = RefCell::new(HashMap::new());
    let f = |n: usize| -> f64 {
        if let Some(&v) = memo.borrow().get(&n) {
            return v;
        }
        let v: f64 = x[n].sin() * x[0];
        memo.borrow_mut().insert(n, v);
        v
    };
    f(1) * f(1) + f(2)
}

#[differentiable]
fn collected(x: &[f64]) -> f64 {
    let nodes: Vec<_> = (0..3).map(|i| Rc::new(RefCell::new(i as f64))).collect();
    let edges = [(nodes[0].clone(), nodes[1].clone()), (nodes[1].clone(), nodes[2].clone())];
    for (a, b) in &edges {
        let v = *a.borrow();
        *b.borrow_mut() += (v + x[0]) * x[1];
    }
    nodes.iter().map(|n| *n.borrow()).sum::<f64>() / nodes.len() as f64
}

#[differentiable]
fn in_boxed_closure(x: &[f64]) -> f64 {
    let total = Rc::new(Cell::new(0.0));
    let t = Rc::clone(&total);
    let add: Box<dyn Fn(f64)> = Box::new(move |y| t.set(t.get() + y * y));
    for &y in x {
        add(y);
    }
    total.get()
}

#[differentiable]
fn in_conditions(x: &[f64]) -> f64 {
    let node = RefCell::new((String::from("tank"), x[0]));
    assert_eq!(node.borrow().0, "tank");
    while node.borrow().1 < 10.0 {
        node.borrow_mut().1 *= x[2];
    }
    node.into_inner().1
}

#[test]
fn a_constant_cell_is_not_read_again_by_the_compiled_tier() {
    let (table, scale) = (RefCell::new(vec![1.0, 2.0]), Cell::new(1.0));
    let f = diff!(|x: &[f64]| {
        let mut sum = 0.0;
        for i in 0..2 {
            sum += dot(&table.borrow(), x) + table.borrow()[i] * x[i] * scale.get();
            table.borrow_mut()[i] *= 3.0;
            scale.set(scale.get() + 1.0);
        }
        sum
    });
    assert_eq!(f.value_and_gradient(&[1.0, 1.0]).unwrap(), (13.0, vec![5.0, 8.0]));
}

fn two_handles() -> (Rc<Cell<f64>>, Rc<Cell<f64>>) {
    let cell = Rc::new(Cell::new(0.0));
    (cell.clone(), cell)
}

#[test]
fn a_cell_that_plain_code_shared_refuses_a_derivative() {
    let f = diff!(|y: f64| {
        let handles = two_handles();
        handles.0.set(y);
        handles.1.get()
    });
    assert_refused(f.value_and_gradient(0.0), "reached from a constant");
}
