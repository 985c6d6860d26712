//! What is refused at run time, because only then does it show.

use ad::prelude::*;

#[derive(Differentiable)]
struct Fading(f64);

impl Clone for Fading {
    fn clone(&self) -> Self {
        Self(0.5 * self.0)
    }
}

#[test]
fn a_clone_that_changes_floats_is_refused_in_both_tiers() {
    let f = diff!(|x: f64| Fading(x).clone().0);
    assert!(f.explain().is_compiled());
    for result in [f.value_and_gradient(1.0), f.value_and_gradient_taped(1.0)] {
        assert!(result.unwrap_err().to_string().contains("changed its floats"));
    }
}

#[differentiable]
trait Gain {
    fn gain(&self) -> f64;
}

#[derive(Differentiable)]
struct Hidden(f64);

#[differentiable]
impl Gain for Hidden {
    fn gain(&self) -> f64 {
        self.0
    }
}

impl Hidden {
    fn gain(&self) -> f64 {
        3.0 * self.0
    }
}

#[test]
fn a_plain_method_that_hides_a_traits_is_refused() {
    let error = diff!(|x: f64| Hidden(x).gain()).value_and_gradient(1.0).unwrap_err();
    assert!(error.to_string().contains("Hidden::gain` has no derivative rule"), "{error}");
}

#[derive(Differentiable)]
struct Square(f64);

#[differentiable]
impl Gain for Square {
    fn gain(&self) -> f64 {
        self.0 * self.0
    }
}

#[differentiable]
fn amplify(stage: &dyn Gain, x: f64) -> f64 {
    stage.gain() * x
}

#[test]
fn a_constant_trait_object_needs_no_derivative() {
    let stage: Box<dyn Gain> = Box::new(Square(3.0));
    let f = diff!(|x: f64| amplify(&*stage, x));
    assert_eq!(f.value_and_gradient(2.0), Ok((18.0, 9.0)));
    assert_eq!(f.value_and_jvp(2.0, &1.0), Ok((18.0, 9.0)));
}
