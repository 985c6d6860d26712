//! The types and functions that random programs use.

use std::ops::{Add, AddAssign, Index, IndexMut, Mul};

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
pub struct Body {
    pub mass: f64,
    pub pos: [f64; 3],
}

/// Two rows of three cells.
#[derive(Clone, Differentiable)]
pub struct Grid {
    pub cells: Vec<f64>,
    pub columns: usize,
}

#[derive(Clone, Copy, Differentiable)]
pub enum Shape {
    Dot,
    Line(f64),
    Rect { width: f64, height: f64 },
    Maybe(Option<(f64, f64)>),
}

#[differentiable]
impl Body {
    pub fn moment(&self) -> f64 {
        self.mass * self.pos[0] + self.pos[1] * self.pos[2]
    }

    pub fn kick(&mut self, by: f64) -> f64 {
        self.pos[1] += (self.mass * by).sin();
        self.mass = (self.mass + self.pos[2]).cos();
        self.pos[1]
    }

    pub fn coords(&self) -> &[f64] {
        &self.pos
    }

    pub fn coords_mut(&mut self) -> &mut [f64] {
        &mut self.pos
    }
}

#[differentiable]
impl Add for Body {
    type Output = Body;
    fn add(self, other: Body) -> Body {
        let pos = [self.pos[0] + other.pos[1], self.pos[1] * other.pos[2].cos(), other.pos[0]];
        Body { mass: 0.5 * (self.mass + other.mass), pos }
    }
}

#[differentiable]
impl AddAssign<f64> for Body {
    fn add_assign(&mut self, other: f64) {
        self.mass += (other * self.pos[0]).sin();
    }
}

#[differentiable]
impl Grid {
    pub fn new(x: &[f64], corner: f64) -> Grid {
        let mut cells = x.to_vec();
        cells[0] = corner;
        Grid { cells, columns: 3 }
    }

    pub fn row(&self, i: usize) -> &[f64] {
        &self.cells[i * self.columns..(i + 1) * self.columns]
    }

    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.cells[i * self.columns..(i + 1) * self.columns]
    }

    pub fn at(&self, i: usize) -> &f64 {
        &self.cells[i]
    }

    pub fn at_mut(&mut self, i: usize) -> &mut f64 {
        &mut self.cells[i]
    }
}

#[differentiable]
impl Index<(usize, usize)> for Grid {
    type Output = f64;
    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.cells[i * self.columns + j]
    }
}

#[differentiable]
impl IndexMut<(usize, usize)> for Grid {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        &mut self.cells[i * self.columns + j]
    }
}

#[differentiable]
pub trait Energy {
    fn energy(&self) -> f64;
    fn heat(&mut self, by: f64);

    fn damped(&self, by: f64) -> f64 {
        self.energy() * by.cos()
    }
}

#[differentiable]
impl Energy for Body {
    fn energy(&self) -> f64 {
        self.moment().sin()
    }

    fn heat(&mut self, by: f64) {
        self.mass = (self.mass * by).sin();
    }
}

#[differentiable]
impl Energy for Grid {
    fn energy(&self) -> f64 {
        self.cells[1] * self.cells[4].sin()
    }

    fn heat(&mut self, by: f64) {
        self.cells[4] += (by * self.cells[1]).cos();
    }
}

#[differentiable]
pub fn reheat<E: Energy>(system: &mut E, by: f64) -> f64 {
    let before = system.energy();
    system.heat(by);
    before * system.damped(by)
}

#[differentiable]
pub fn multiply_add<T: Copy + Add<Output = T> + Mul<Output = T>>(a: T, b: T) -> T {
    a * b + a
}

#[differentiable]
pub fn either<T>(first: bool, a: T, b: T) -> T {
    if first { a } else { b }
}

#[differentiable]
pub fn area(shape: &Shape) -> f64 {
    match shape {
        Shape::Dot | Shape::Maybe(None) => 0.25,
        Shape::Line(length) => length.sin(),
        Shape::Rect { width: a, height: b } | Shape::Maybe(Some((a, b))) => a * b.cos(),
    }
}

/// Each position has its own weight, so that entries in the wrong order show.
#[differentiable]
pub fn total(values: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..values.len() {
        sum += values[i] / (i + 2) as f64;
    }
    sum
}

#[differentiable]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| 0.5 * a * b.sin()).sum()
}

#[differentiable]
pub fn mix_into(out: &mut [f64], from: &[f64], by: f64) {
    for i in 0..out.len().min(from.len()) {
        out[i] = (out[i] * by + from[i]).sin();
    }
}

#[differentiable]
pub fn bump(value: &mut f64, by: f64) -> f64 {
    let old = *value;
    *value = (old * by).cos();
    old
}

#[differentiable]
pub fn larger<'a>(a: &'a f64, b: &'a f64) -> &'a f64 {
    if *a > *b { a } else { b }
}

#[differentiable]
pub fn root(value: f64) -> Option<f64> {
    if value > -0.5 { Some((value + 1.0).sqrt()) } else { None }
}

#[differentiable]
pub fn checked(value: f64) -> Result<f64, f64> {
    if value < 1.0 { Ok(value.sin()) } else { Err(value.ln()) }
}

#[differentiable]
pub fn twice(f: impl Fn(f64) -> f64, start: f64) -> f64 {
    f(f(start).sin())
}

#[differentiable]
pub fn repeat(mut f: impl FnMut(f64) -> f64, start: f64) -> f64 {
    let mut value = start;
    for _ in 0..2 {
        value = f(value).sin();
    }
    value
}
