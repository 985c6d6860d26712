//! Trait objects, closures and iterators behind pointers, in fields and in results.

use std::rc::Rc;

use ad::prelude::*;

check!(captured, in_slices, maybe_unsized, opaque, closure_fields, boxed_items, extended);

#[differentiable]
trait Part {
    fn cost(&self) -> f64;
    fn scale(&mut self, by: f64);
}

#[derive(Differentiable)]
struct Beam(f64);

#[derive(Differentiable)]
struct Bolt;

#[differentiable]
impl Part for Beam {
    fn cost(&self) -> f64 {
        self.0 * self.0
    }
    fn scale(&mut self, by: f64) {
        self.0 *= by;
    }
}

#[differentiable]
impl Part for Bolt {
    fn cost(&self) -> f64 {
        2.0
    }
    fn scale(&mut self, _: f64) {}
}

#[differentiable]
fn captured(x: &[f64]) -> f64 {
    let (mut a, mut b) = (Beam(x[0]), Beam(x[1]));
    let parts: [&mut dyn Part; 2] = [&mut a, &mut b];
    parts[1].scale(x[2]);
    let part: &dyn Part = &b;
    x.iter().map(|y| y * part.cost()).sum()
}

#[differentiable]
fn total(parts: &[&dyn Part]) -> f64 {
    parts[0].cost() * parts[1].cost()
}

#[differentiable]
fn in_slices(x: &[f64]) -> f64 {
    let beam = Beam(x[0]);
    let parts: &[&dyn Part] = &[&beam, &Bolt];
    let boxes: Vec<Box<dyn Part>> = x.iter().map(|&y| Box::new(Beam(y)) as _).collect();
    total(parts) * total(&[&Bolt, &Beam(x[1])]) * boxes[2].cost()
}

#[differentiable]
fn scaled_cost<P: Part + ?Sized>(part: &mut P, by: f64) -> f64 {
    part.scale(by);
    part.cost()
}

#[differentiable]
fn maybe_unsized(x: &[f64]) -> f64 {
    let mut boxed: Box<dyn Part> = Box::new(Beam(x[0]));
    scaled_cost(boxed.as_mut(), x[1]) * scaled_cost(&mut Beam(x[2]), x[3])
}

#[differentiable]
fn beam(length: f64) -> impl Part {
    Beam(length.exp())
}

#[differentiable]
fn opaque(x: &[f64]) -> f64 {
    beam(x[0]).cost()
}

type Force = Box<dyn Fn(&[f64]) -> f64>;

#[derive(Differentiable)]
struct System<F> {
    drag: F,
    forces: Vec<Force>,
    gain: Rc<dyn Fn(f64) -> f64>,
}

#[differentiable]
impl<F: Fn(f64) -> f64> System<F> {
    fn new(drag: F, k: f64) -> Self {
        Self { drag, forces: vec![spring(k)], gain: Rc::new(move |y| y * k) }
    }

    fn net(&self, at: &[f64]) -> f64 {
        (self.gain)((self.drag)(self.forces.iter().map(|force| force(at)).sum()))
    }
}

#[differentiable]
fn spring(k: f64) -> Force {
    Box::new(move |at| k * at[0])
}

#[differentiable]
fn closure_fields(x: &[f64]) -> f64 {
    System::new(|v: f64| v * v * x[1], x[2]).net(x)
}

#[differentiable]
fn walk<'a>(x: &'a [f64], backwards: bool) -> Box<dyn Iterator<Item = f64> + 'a> {
    if backwards { Box::new(x.iter().rev().copied()) } else { Box::new((0..4).map(f64::from)) }
}

#[differentiable]
fn boxed_items(x: &[f64]) -> f64 {
    walk(x, true).zip(walk(x, false)).map(|(a, b)| a * a * b).sum()
}

#[differentiable]
trait Statistics: Iterator<Item = f64> + Sized {
    fn squares(self) -> f64 {
        self.map(|y| y * y).sum()
    }
}

#[differentiable]
impl<I: Iterator<Item = f64>> Statistics for I {}

#[differentiable]
fn extended(x: &[f64]) -> f64 {
    x.iter().map(|y| y.sin()).squares()
}
