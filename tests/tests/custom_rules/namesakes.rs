//! A rule from outside serves its own method, and no other of that name.

use ad::prelude::*;

use self::plain::{Disc, DiscTangent, Ring, RingTangent, Shape, Wide};
use crate::{assert_gradient, assert_modes, assert_refused};

/// Each method of `Shape` and of `Wide` is `10 r`, and each of its namesakes `r²`.
mod plain {
    #[derive(Clone, Copy, ad::Differentiable)]
    pub struct Disc(pub f64);

    #[derive(ad::Differentiable)]
    pub struct Ring<const N: usize>(pub f64);

    pub trait Shape {
        fn radius(&self) -> f64;
        fn area(&self) -> f64 {
            10.0 * self.radius()
        }
        fn mass(&self) -> f64 {
            10.0 * self.radius()
        }
        fn size(&self) -> f64 {
            10.0 * self.radius()
        }
        fn tag(&self) -> f64 {
            10.0 * self.radius()
        }
    }

    pub trait Wide {
        fn width<const N: usize>(&self, _: [u8; N]) -> f64;
    }

    pub trait Other {
        fn mass(&self) -> f64;
        fn tag(&self) -> f64;
        fn width<const N: usize>(&self, _: [u8; N]) -> f64;
    }

    impl Shape for Disc {
        fn radius(&self) -> f64 {
            self.0
        }
    }

    impl<const N: usize> Shape for Ring<N> {
        fn radius(&self) -> f64 {
            self.0
        }
    }

    impl Wide for Disc {
        fn width<const N: usize>(&self, _: [u8; N]) -> f64 {
            10.0 * self.0
        }
    }

    impl Other for Disc {
        fn mass(&self) -> f64 {
            self.0 * self.0
        }
        fn tag(&self) -> f64 {
            self.0 * self.0
        }
        fn width<const N: usize>(&self, _: [u8; N]) -> f64 {
            self.0 * self.0
        }
    }

    impl Disc {
        pub fn area(&self) -> f64 {
            self.0 * self.0
        }
        pub fn size(&self) -> f64 {
            self.0 * self.0
        }
    }

    impl<const N: usize> Ring<N> {
        pub fn area(&self) -> f64 {
            self.0 * self.0
        }
    }
}

macro_rules! linear {
    ([$($generics:tt)*] $Type:ty, $Tangent:ty, $($path:tt)*) => {
        const _: () = {
            #[frule($($path)*)]
            fn forward<$($generics)*>(own: &$Type) -> (f64, impl Fn(&$Tangent) -> f64) {
                (10.0 * own.0, |d| 10.0 * d.0)
            }
            #[rrule($($path)*)]
            fn reverse<$($generics)*>(own: &$Type) -> (f64, impl Fn(f64, Option<&mut $Tangent>)) {
                (10.0 * own.0, |dy, d| d.unwrap().0 += 10.0 * dy)
            }
        };
    };
}
linear!([] Disc, DiscTangent, <Disc as Shape>::area);
linear!([] Disc, DiscTangent, <Disc as Shape>::mass);
linear!([const N: usize] Ring<N>, RingTangent, <Ring<N> as Shape>::area);
linear!([const N: usize] Ring<N>, RingTangent, <Ring<N> as Shape>::mass);

#[frule(<Disc as Wide>::width)]
fn width_forward<const N: usize>(
    disc: &Disc,
    #[ad(skip)] marks: [u8; N],
) -> (f64, impl Fn(&DiscTangent) -> f64) {
    (Wide::width(disc, marks), |d| 10.0 * d.0)
}

#[rrule(<Disc as Wide>::width)]
fn width_reverse<const N: usize>(
    disc: &Disc,
    #[ad(skip)] marks: [u8; N],
) -> (f64, impl Fn(f64, Option<&mut DiscTangent>)) {
    (Wide::width(disc, marks), |dy, d| d.unwrap().0 += 10.0 * dy)
}

#[rrule(Disc::size)]
fn size_reverse(disc: &Disc) -> (f64, impl Fn(f64, Option<&mut DiscTangent>)) {
    let radius = disc.0;
    (disc.size(), move |dy, d| d.unwrap().0 += 2.0 * radius * dy)
}

ad::rules::inactive!(impl Shape for Disc { fn tag(&self) -> f64; });

#[test]
fn a_rule_serves_the_method_of_its_trait() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let disc = Disc(x[0]);
        let by_path = <Disc as Shape>::area(&disc) + Disc::mass(&disc);
        by_path + disc.mass() + disc.tag() + Ring::<2>(x[0]).mass()
    }
    assert_gradient(&diff!(f), &[3.0], &[40.0]);
}

#[test]
fn an_inherent_method_does_not_take_the_rule_of_a_trait() {
    let cause = "area` has no derivative rule";
    assert_refused(&diff!(|x: &[f64]| Disc(x[0]).area()), &[3.0], cause);
    assert_refused(&diff!(|x: &[f64]| Disc::area(&Disc(x[0]))), &[3.0], cause);
    assert_refused(&diff!(|x: &[f64]| Ring::<2>(x[0]).area()), &[3.0], cause);
    let as_value = diff!(|x: &[f64]| [Disc(x[0])].iter().map(Disc::area).sum::<f64>());
    assert_refused(&as_value, &[3.0], "Disc::area`");
}

#[test]
fn a_method_of_a_trait_takes_no_other_rule_or_mark() {
    let cause = "has no derivative rule";
    assert_refused(&diff!(|x: &[f64]| <Disc as plain::Other>::mass(&Disc(x[0]))), &[3.0], cause);
    assert_refused(&diff!(|x: &[f64]| <Disc as plain::Other>::tag(&Disc(x[0]))), &[3.0], cause);
    let size = diff!(|x: &[f64]| <Disc as Shape>::size(&Disc(x[0])));
    assert!(size.value_and_gradient([3.0]).unwrap_err().to_string().contains(cause));
}

#[test]
fn a_generic_method_is_called_by_the_path_of_its_rule() {
    let f = diff!(|x: &[f64]| <Disc as Wide>::width::<1>(&Disc(x[0]), [0]));
    assert_modes(&f, &[3.0], &[10.0], &[10.0]);
    let other = diff!(|x: &[f64]| <Disc as plain::Other>::width::<1>(&Disc(x[0]), [0]));
    assert_refused(&other, &[3.0], "write its path as the rule does");
    assert_refused(&diff!(|x: &[f64]| Disc(x[0]).width([0])), &[3.0], "a call by its path");
}

#[test]
fn an_open_operator_takes_a_rule_from_outside() {
    #[derive(Differentiable)]
    struct Length(f64);
    #[differentiable]
    impl std::ops::Mul<f64> for Length {
        type Output = f64;
        #[differentiable(open)]
        fn mul(self, factor: f64) -> f64 {
            self.0 * factor
        }
    }
    #[frule(<Length as std::ops::Mul<f64>>::mul)]
    fn forward(length: Length, factor: f64) -> (f64, impl Fn(LengthTangent, f64) -> f64) {
        (length * factor, |d, _| 100.0 * d.0)
    }
    assert_modes(&diff!(|x: &[f64]| Length(x[0]) * 2.0), &[3.0], &[2.0], &[100.0]);
}

#[test]
fn a_rule_can_be_named_through_self() {
    #[derive(Differentiable)]
    struct Step(f64);
    #[differentiable]
    impl Step {
        #[differentiable(frule = Self::forward)]
        fn rounded(&self) -> f64 {
            self.0.round()
        }
    }
    impl Step {
        fn forward(&self) -> (f64, impl Fn(&StepTangent) -> f64) {
            (self.rounded(), |d| d.0)
        }
    }
    assert_modes(&diff!(|x: &[f64]| Step(x[0]).rounded()), &[3.2], &[0.0], &[1.0]);
}
