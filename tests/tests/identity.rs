//! An annotated item works under any name, from any crate, with only its own name imported.

use ad::differentiable as with_derivative;

mod common;

common::check!(renamed, by_module, by_glob, in_variables, own_impl, objects, std_names);

#[with_derivative]
fn renamed(x: &[f64]) -> f64 {
    use library::{Area as Extent, Disc as Lid, energy as work, solve};
    type Cover = Lid;
    let lid = Cover::new(x[0]) + Lid { radius: x[1] };
    lid.cost(x[1]) * Extent::area(&lid) + work(x) * solve(x[0], x[1])
}

#[with_derivative]
fn by_module(x: &[f64]) -> f64 {
    use library as other;
    let row = other::Row(x.to_vec(), 1.0);
    other::Area::area(&other::Disc::new(row[0])) * other::energy(x) * other::solve(row[1], 2.0)
}

mod glob {
    use library::*;

    #[ad::differentiable]
    pub fn by_glob(x: &[f64]) -> f64 {
        Disc::new(x[0]).volume(x[1]) * shine(&Finish::Gloss(x[0]), |rate| rate * x[1]).unwrap()
    }
}
use glob::by_glob;

#[with_derivative]
fn in_variables(x: &[f64]) -> f64 {
    let (work, make) = (library::energy, library::Disc::new);
    work(x) * make(x[0]).radius
}

#[derive(Clone, Copy, ad::Differentiable)]
struct Square(f64);

#[with_derivative]
impl library::Area for Square {
    fn area(&self) -> f64 {
        self.0 * self.0
    }
}

#[with_derivative]
impl library::Solid for Square {}

#[with_derivative]
fn own_impl(x: &[f64]) -> f64 {
    use library::Area as _;
    Square(x[0]).cost(x[1])
}

#[with_derivative(dyn)]
trait Heavy: library::Solid {
    fn mass(&self) -> f64 {
        self.volume(2.0).sqrt()
    }
}

#[with_derivative]
impl Heavy for Square {}

#[with_derivative]
fn objects(x: &[f64]) -> f64 {
    let solid: Box<dyn library::Solid + Send> = Box::new(library::Disc::new(x[0]));
    let heavy: &dyn Heavy = &Square(x[1]);
    solid.volume(x[1]) * solid.area() + heavy.mass() * heavy.cost(x[0])
}

use std::ops::Mul as Times;

#[with_derivative]
impl Times for Square {
    type Output = f64;
    fn mul(self, other: Self) -> f64 {
        self.0.sin() * other.0
    }
}

#[with_derivative]
trait Product {
    fn price(&self) -> f64;
}

#[with_derivative]
impl Product for Square {
    fn price(&self) -> f64 {
        self.0.exp()
    }
}

#[with_derivative]
trait Combine {
    fn add(self, other: Self) -> f64;
}

#[with_derivative]
impl Combine for Square {
    fn add(self, other: Self) -> f64 {
        self.0 / other.0
    }
}

#[with_derivative]
fn std_names(x: &[f64]) -> f64 {
    let (a, b) = (Square(x[0]), Square(x[1]));
    a * b + a.price() * a.add(b)
}

#[test]
fn a_library_takes_its_own_derivatives() {
    let slope = library::slope(0.5).unwrap();
    assert!((slope - (2.0 * 0.5_f64.cos() + 5.0)).abs() < 1e-14, "{slope}");
}
