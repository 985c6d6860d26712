//! Closures, function pointers and trait objects.

use std::collections::HashMap;
use std::rc::Rc;

use ad::prelude::*;

check!(
    returned_with_state,
    composed,
    called_once,
    boxed,
    pointer_table,
    in_fields,
    recursive_visitor,
    shared,
    in_map,
    with_output_buffer,
    behind_alias,
    optional,
    returned_pointers,
    in_array,
    mutating_method
);

#[differentiable]
fn running(start: f64) -> impl FnMut(f64) -> f64 {
    let mut total = start;
    move |y| {
        total = total * 0.5 + y;
        total
    }
}

#[differentiable]
fn returned_with_state(x: &[f64]) -> f64 {
    let mut next = running(x[0]);
    next(x[1]) * next(x[2])
}

#[differentiable]
fn compose(f: impl Fn(f64) -> f64, g: impl Fn(f64) -> f64) -> impl Fn(f64) -> f64 {
    move |y| g(f(y))
}

#[differentiable]
fn composed(x: &[f64]) -> f64 {
    let both = compose(|y| y * x[0], f64::sin);
    both(x[1]) + compose(&both, &both)(x[2])
}

#[differentiable]
fn deferred(values: Vec<f64>) -> Box<dyn FnOnce(f64) -> Vec<f64>> {
    Box::new(move |y| {
        let mut values = values;
        values.push(y * values[0]);
        values
    })
}

#[differentiable]
fn called_once(x: &[f64]) -> f64 {
    deferred(x.to_vec())(x[1])[4]
}

#[differentiable]
fn shape(kind: usize, k: f64) -> Box<dyn Fn(f64) -> f64> {
    match kind {
        0 => Box::new(move |y| k * y),
        1 => Box::new(f64::tanh),
        _ => Box::new(move |y| (k * y).exp()),
    }
}

#[differentiable]
fn boxed(x: &[f64]) -> f64 {
    (0..3).map(|kind| shape(kind, x[kind])).fold(x[3], |y, f| f(y))
}

#[differentiable]
fn cube(y: f64) -> f64 {
    y * y * y
}

#[differentiable]
fn pointer_table(x: &[f64]) -> f64 {
    let table: [fn(f64) -> f64; 3] = [cube, f64::cos, |y| y * y];
    let chosen = if x[0] > 0.0 { cube } else { f64::exp };
    table.iter().zip(x).map(|(f, &y)| f(y)).sum::<f64>() * chosen(x[3])
}

#[derive(Differentiable)]
struct Problem<'a> {
    rate: &'a dyn Fn(f64, f64) -> f64,
    observer: Option<Box<dyn FnMut(f64) -> f64 + 'a>>,
    link: fn(f64) -> f64,
}

#[differentiable]
fn in_fields(x: &[f64]) -> f64 {
    let mut seen = x[2];
    let mut problem = Problem {
        rate: &|t, y| x[0] * t - y * x[1],
        observer: Some(Box::new(move |y| {
            seen *= y;
            seen
        })),
        link: cube,
    };
    let mut y = (problem.rate)(0.5, x[3]);
    if let Some(observer) = &mut problem.observer {
        y += observer(y);
    }
    (problem.link)(y)
}

#[differentiable]
fn visit(x: &[f64], f: &mut dyn FnMut(usize, f64)) {
    if let [first, rest @ ..] = x {
        f(rest.len(), *first);
        visit(rest, f);
    }
}

#[differentiable]
fn recursive_visitor(x: &[f64]) -> f64 {
    let mut total = 1.0;
    visit(x, &mut |i, y| total *= y + i as f64);
    total
}

#[differentiable]
fn shared(x: &[f64]) -> f64 {
    let k = x[0];
    let shared: Rc<dyn Fn(f64) -> f64> = Rc::new(move |y| k * y.sin());
    let again = shared.clone();
    shared(x[1]) * again(x[2])
}

#[differentiable]
fn in_map(x: &[f64]) -> f64 {
    let mut table: HashMap<&str, Box<dyn Fn(f64) -> f64>> = HashMap::new();
    let k = x[0];
    table.insert("scale", Box::new(move |y| k * y));
    table["scale"](x[1])
}

#[differentiable]
fn step<F>(f: &mut F, y: &[f64]) -> f64
where
    F: FnMut(&[f64], &mut [f64]),
{
    let mut slope = vec![0.0; y.len()];
    f(y, &mut slope);
    slope[0] * slope[1]
}

#[differentiable]
fn with_output_buffer(x: &[f64]) -> f64 {
    let mut calls = 0;
    let mut rate = |y: &[f64], out: &mut [f64]| {
        calls += 1;
        out[0] = y[1] * x[0];
        out[1] = -y[0].sin();
    };
    let y = step(&mut rate, &x[2..]) + step(&mut rate, x);
    y * calls as f64
}

type Field<'a> = Box<dyn Fn(f64) -> f64 + 'a>;

#[differentiable]
fn behind_alias(x: &[f64]) -> f64 {
    let mut stages: Vec<Field<'_>> = Vec::new();
    for k in x {
        stages.push(Box::new(move |y| (y * k).sin()));
    }
    let mut y = 1.0;
    for stage in &stages {
        y = stage(y);
    }
    y
}

#[differentiable]
fn maybe(y: f64, f: Option<&dyn Fn(f64) -> f64>) -> f64 {
    match f {
        Some(f) => f(y),
        None => y,
    }
}

#[differentiable]
fn optional(x: &[f64]) -> f64 {
    maybe(x[0], Some(&|y| y * x[1])) * maybe(x[2], None)
}

#[differentiable]
fn apply(f: fn(f64) -> f64, y: f64) -> f64 {
    f(y)
}

#[differentiable]
fn pick(i: usize) -> fn(f64) -> f64 {
    match i {
        0 => f64::sin,
        1 => cube,
        _ => |y| y * y,
    }
}

#[differentiable]
fn returned_pointers(x: &[f64]) -> f64 {
    apply(cube, x[0]) + apply(|y| y.exp(), x[1]) + pick(2)(x[2]) * pick(0)(x[3])
}

#[differentiable]
fn scaled(k: f64) -> impl Fn(f64) -> f64 {
    let g = move |y: f64| k * y;
    g
}

#[differentiable]
fn in_array(x: &[f64]) -> f64 {
    let all = [scaled(x[0]), scaled(x[2])];
    all[0](x[1]) * all.iter().map(|f| f(2.0)).sum::<f64>()
}

#[derive(Differentiable)]
struct Total(f64);

#[differentiable]
impl Total {
    fn grow(&mut self, y: f64) -> f64 {
        self.0 *= y;
        self.0
    }
}

#[differentiable]
fn twice(mut f: impl FnMut(usize) -> f64) -> f64 {
    f(1) + f(2)
}

#[differentiable]
fn at_ends(f: &impl Fn(f64) -> f64, a: f64, b: f64) -> f64 {
    f(b) - f(a)
}

#[differentiable]
fn mutating_method(x: &[f64]) -> f64 {
    let mut total = Total(x[0]);
    twice(|i| total.grow(x[i]) * 2.0) * total.0 * at_ends(&f64::exp, x[1], x[3])
        + at_ends(&|u| at_ends(&|v| (u * v).sin(), x[0], u), x[1], x[2])
}
