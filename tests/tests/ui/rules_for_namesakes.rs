//! A rule that a method of the same name would take.
use ad::prelude::*;

#[derive(Differentiable)]
struct Disc(f64);

trait Shape {
    fn mass(&self) -> f64;
    fn area(&self) -> f64;
    fn tag(&self) -> f64;
}

impl Shape for Disc {
    fn mass(&self) -> f64 {
        self.0
    }
    fn area(&self) -> f64 {
        self.0
    }
    fn tag(&self) -> f64 {
        1.0
    }
}

#[frule(<Disc as Shape>::mass)]
fn mass(disc: &Disc) -> (f64, impl Fn(&DiscTangent) -> f64) {
    (disc.0, |d| d.0)
}

mod elsewhere {
    use super::Disc;

    trait Other {
        fn mass(&self) -> f64;
    }

    impl Other for Disc {
        fn mass(&self) -> f64 {
            self.0 * self.0
        }
    }

    #[ad::differentiable]
    fn with_another_trait_in_scope(x: f64) -> f64 {
        Disc(x).mass()
    }
}

#[frule(Disc::area)]
fn without_its_trait(disc: &Disc) -> (f64, impl Fn(&DiscTangent) -> f64) {
    (disc.0, |d| d.0)
}

ad::rules::inactive!(impl Disc { fn tag(&self) -> f64; });

fn main() {}
