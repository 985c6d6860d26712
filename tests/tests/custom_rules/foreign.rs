//! Plain code, which stands for another crate's.

use std::ops::Mul;

use ad::Differentiable;

pub fn cube(x: f64) -> f64 {
    x * x * x
}

pub fn scale(values: &mut [f64], factor: f64) {
    values.iter_mut().for_each(|value| *value *= factor);
}

pub fn power(x: f64, n: i32) -> f64 {
    x.powi(n)
}

pub fn square<T: Mul<Output = T> + Copy>(x: T) -> T {
    x * x
}

pub fn noise(x: f64) -> f64 {
    x + 1.0
}

pub fn reset_first(values: &mut [f64]) {
    values[0] = 7.0;
}

pub fn is_sorted(values: &[f64]) -> bool {
    values.is_sorted()
}

pub fn unruled(x: f64) -> f64 {
    x
}

#[derive(Clone, Differentiable)]
pub struct Arrow {
    pub x: f64,
    pub y: f64,
}

impl Arrow {
    pub fn diagonal(length: f64) -> Self {
        Self { x: length, y: length }
    }
    pub fn norm_squared(&self) -> f64 {
        self.x * self.x + self.y * self.y
    }
    pub fn stretch(&mut self, factor: f64) {
        self.x *= factor;
    }
    pub fn into_area(self) -> f64 {
        self.x * self.y
    }
    pub fn angle(&self) -> f64 {
        self.y / self.x
    }
    pub fn width(&self) -> f64 {
        self.x
    }
}

#[derive(Differentiable)]
pub struct Row<const N: usize>(pub [f64; N]);

impl<const N: usize> Row<N> {
    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }
    pub fn largest(&self) -> f64 {
        self.0.iter().copied().fold(f64::MIN, f64::max)
    }
}

#[derive(Differentiable)]
pub struct Twins<T>(pub T, pub T);

impl<T: Clone> Twins<T> {
    pub fn second(&self) -> T {
        self.1.clone()
    }
}
