//! A plain method that rustc picks does not take the rule of a namesake.
use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Disc(f64);

mod annotated {
    #[ad::differentiable]
    pub trait Area {
        fn area(&self) -> f64;
    }
    #[ad::differentiable]
    impl Area for super::Disc {
        fn area(&self) -> f64 {
            self.0
        }
    }
}

#[differentiable]
impl Disc {
    fn rim(&self) -> f64 {
        self.0
    }
}

trait Plain: Sized {
    fn area(&self) -> f64 {
        1.0
    }
    fn rim(self) -> f64 {
        1.0
    }
    fn abs(&self) -> f64 {
        1.0
    }
    fn reverse(&mut self) {}
}
impl Plain for Disc {}
impl Plain for f64 {}
impl Plain for Vec<f64> {}

#[derive(Differentiable)]
struct Ring<T>(T);

#[differentiable]
impl<T> std::ops::Deref for Ring<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Ring<T> {
    fn exp(&self) -> f64 {
        1.0
    }
}

#[differentiable]
fn annotated_trait_is_not_in_scope(x: Disc) -> f64 {
    x.area()
}

#[differentiable]
fn by_path(x: Disc) -> f64 {
    <Disc as Plain>::rim(x)
}

#[differentiable]
fn by_value_first(x: Disc) -> f64 {
    x.rim()
}

#[differentiable]
fn by_reference_first(x: &f64) -> f64 {
    x.abs()
}

#[differentiable]
fn before_the_slice(x: &mut Vec<f64>) {
    x.reverse();
}

#[differentiable]
fn before_the_target(x: &Ring<f64>) -> f64 {
    x.exp()
}

fn main() {}
