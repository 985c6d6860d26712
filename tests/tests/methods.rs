//! A call takes the rule of the method that rustc picks, when several share a name.
#![allow(clippy::all)]

use ad::prelude::*;

mod common;

common::check!(
    like_a_floats,
    inherent_and_trait,
    two_traits,
    one_trait_twice,
    by_path,
    by_form,
    objects,
    blanket
);

#[differentiable]
trait Real: Copy {
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn abs(&self) -> Self;
}

#[differentiable]
impl Real for f64 {
    fn sin(self) -> f64 {
        2.0 * f64::sin(self)
    }
    fn cos(self) -> f64 {
        3.0 * self.cos()
    }
    fn abs(&self) -> f64 {
        5.0 * (*self).abs()
    }
}

#[differentiable]
fn wave<Scalar: Real>(x: Scalar) -> Scalar {
    Scalar::cos(x.sin().cos().abs())
}

#[differentiable]
fn like_a_floats(x: &[f64]) -> f64 {
    let first = &x[0];
    wave(x[1]) + x[0].sin() + first.cos() + first.abs() * x[1].abs() + Real::sin(x[1])
}

#[derive(Clone, Copy, Differentiable)]
struct Disc(f64);

mod area {
    #[ad::differentiable]
    pub trait Area {
        fn size(&self) -> f64;
        fn measure(&self) -> f64 {
            self.size() + 1.0
        }
    }
    #[ad::differentiable]
    impl Area for super::Disc {
        fn size(&self) -> f64 {
            3.0 * self.0 * self.0
        }
    }
}

mod rim {
    #[ad::differentiable]
    pub trait Rim {
        fn measure(&self) -> f64;
    }
    #[ad::differentiable]
    impl Rim for super::Disc {
        fn measure(&self) -> f64 {
            6.0 * self.0
        }
    }
}

#[differentiable]
impl Disc {
    fn size(&self) -> f64 {
        self.0.exp()
    }
    fn grown(&self) -> f64 {
        self.0.ln()
    }
}

#[differentiable]
fn size_by_bound(shape: &impl area::Area) -> f64 {
    shape.size()
}

#[differentiable]
fn inherent_and_trait(x: &[f64]) -> f64 {
    use area::Area;
    let disc = Disc(x[0] * x[1]);
    disc.size() * size_by_bound(&disc) + Disc::size(&disc) + disc.measure()
}

#[differentiable]
fn by_rim(disc: &Disc) -> f64 {
    use rim::Rim as _;
    disc.measure() * Disc::measure(disc)
}

#[differentiable]
fn by_bound<T: rim::Rim>(shape: &T) -> f64 {
    #[allow(unused_imports, reason = "the bound must win over it")]
    use area::Area;
    shape.measure()
}

#[differentiable]
fn two_traits(x: &[f64]) -> f64 {
    use area::Area;
    Disc(x[0]).measure() * by_rim(&Disc(x[1])) + by_bound(&Disc(x[0]))
}

#[differentiable]
trait Scale<By> {
    fn scale(&self, by: By) -> f64;
}

#[differentiable]
impl Scale<f64> for Disc {
    fn scale(&self, by: f64) -> f64 {
        self.0 * by
    }
}

#[differentiable]
impl Scale<Disc> for Disc {
    fn scale(&self, by: Disc) -> f64 {
        self.0 / by.0
    }
}

#[differentiable]
fn both<T: Scale<f64> + Scale<Disc>>(shape: &T, by: f64) -> f64 {
    shape.scale(by) * shape.scale(Disc(by + 1.0))
}

#[differentiable(general)]
fn scaled(disc: Disc) -> f64 {
    disc.scale(disc.0) + disc.scale(Disc(2.0))
}

#[differentiable]
fn one_trait_twice(x: &[f64]) -> f64 {
    let disc = Disc(x[0]);
    disc.scale(x[1]) + disc.scale(Disc(x[1])) + both(&disc, x[1]) + scaled(disc)
}

#[differentiable]
fn by_path(x: &[f64]) -> f64 {
    use area::Area as Renamed;
    let disc = Disc(x[0] * x[1]);
    let mapped: f64 = [disc].iter().map(Renamed::size).sum();
    Renamed::size(&disc) * rim::Rim::measure(&disc)
        + <Disc as area::Area>::measure(&disc)
        + <Disc as Scale<f64>>::scale(&disc, x[0])
        + Scale::scale(&disc, Disc(x[1]))
        + <f64 as Real>::cos(x[0])
        + mapped
}

#[differentiable]
trait Grow {
    fn grown(self) -> f64;
}

#[differentiable]
impl Grow for Disc {
    fn grown(self) -> f64 {
        self.0 * self.0
    }
}

#[derive(Differentiable)]
struct Countdown(f64, usize);

#[differentiable]
impl Iterator for Countdown {
    type Item = f64;
    fn next(&mut self) -> Option<f64> {
        self.1 = self.1.checked_sub(1)?;
        Some(self.0)
    }
}

#[differentiable]
impl Countdown {
    fn sum(self) -> f64 {
        self.0.sqrt()
    }
}

#[differentiable]
fn by_form(x: &[f64]) -> f64 {
    let (owned, borrowed) = (Disc(x[0]), &Disc(x[1]));
    owned.grown() * borrowed.grown() + Countdown(x[0], 3).sum()
}

#[differentiable]
impl rim::Rim for Box<dyn rim::Rim> {
    fn measure(&self) -> f64 {
        2.0 * (**self).measure()
    }
}

#[differentiable]
fn objects(x: &[f64]) -> f64 {
    use rim::Rim;
    let boxed: Box<dyn Rim> = Box::new(Disc(x[0] * x[1]));
    boxed.measure() * (*boxed).measure()
}

#[differentiable]
trait Twice: Sized {
    fn twice(self, x: f64) -> f64 {
        2.0 * x
    }
    fn value(&self, x: f64) -> f64 {
        x * x
    }
}

#[differentiable]
impl<T> Twice for T {}

#[differentiable]
fn blanket(x: &[f64]) -> f64 {
    Disc(x[0]).twice(x[1]) * Disc(x[1]).value(x[0])
}
