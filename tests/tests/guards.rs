//! What is refused at run time, because only then does it show.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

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

macro_rules! refused_clones {
    ($($name:ident: $function:expr;)*) => {$(
        #[test]
        fn $name() {
            let f = $function;
            for result in [f.value_and_gradient(1.0), f.value_and_gradient_taped(1.0)] {
                assert!(result.unwrap_err().to_string().contains("changed its floats"));
            }
        }
    )*};
}

refused_clones! {
    a_changing_clone_in_vec_macro: diff!(|x: f64| vec![Fading(x); 2][0].0);
    a_changing_clone_in_a_box: diff!(|x: f64| Box::new(Fading(x)).clone().0);
    a_changing_clone_in_a_result: diff!(|x: f64| Ok::<_, ()>(Fading(x)).clone().unwrap().0);
    a_changing_clone_in_concat: diff!(|x: f64| [vec![Fading(x)]].concat()[0].0);
    a_changing_clone_in_from: diff!(|x: f64| Vec::from(&[Fading(x)][..])[0].0);
    a_changing_clone_in_repeat: diff!(|x: f64| std::iter::repeat(Fading(x)).next().unwrap().0);
    a_changing_clone_in_fill: diff!(|x: f64| {
        let mut all = [Fading(x), Fading(x)];
        all.fill(Fading(x));
        all[0].0
    });
    a_changing_clone_in_resize: diff!(|x: f64| {
        let mut all = vec![Fading(x)];
        all.resize(3, Fading(x));
        all[1].0
    });
    a_changing_clone_in_extend_from_slice: diff!(|x: f64| {
        let mut all = vec![Fading(x)];
        all.extend_from_slice(&[Fading(x)]);
        all[1].0
    });
    a_changing_clone_in_extend_from_within: diff!(|x: f64| {
        let mut all = vec![Fading(x)];
        all.extend_from_within(..);
        all[1].0
    });
    a_changing_clone_in_clone_from: diff!(|x: f64| {
        let mut copy = Fading(x);
        copy.clone_from(&Fading(x));
        copy.0
    });
    a_changing_clone_in_clone_from_slice: diff!(|x: f64| {
        let mut all = [Fading(x)];
        all.clone_from_slice(&[Fading(x)]);
        all[0].0
    });
    a_changing_clone_in_a_deque: diff!(|x: f64| {
        let mut all = VecDeque::new();
        all.push_back(Fading(x));
        all.clone()[0].0
    });
    a_changing_clone_in_a_map: diff!(|x: f64| {
        let mut all = BTreeMap::new();
        all.insert(1_u8, Fading(x));
        all.clone()[&1].0
    });
    a_changing_clone_in_make_mut: diff!(|x: f64| {
        let first = Rc::new(Fading(x));
        let mut second = Rc::clone(&first);
        Rc::make_mut(&mut second).0 + first.0
    });
    a_changing_clone_in_unwrap_or_clone: diff!(|x: f64| {
        let first = Rc::new(Fading(x));
        Rc::unwrap_or_clone(Rc::clone(&first)).0 + first.0
    });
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

#[differentiable]
fn by_bound(stage: &impl Gain) -> f64 {
    stage.gain()
}

#[test]
fn a_hidden_method_can_still_be_reached_by_its_trait() {
    let f = diff!(|x: f64| by_bound(&Hidden(x)) + Gain::gain(&Hidden(x)));
    assert_eq!(f.value_and_gradient(1.0), Ok((2.0, 2.0)));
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

mod plain {
    pub trait Approximate {
        fn sin(self) -> f64;
    }

    impl Approximate for f64 {
        fn sin(self) -> f64 {
            self
        }
    }
}

#[differentiable]
impl Square {
    fn area(&self) -> f64 {
        self.0 * self.0
    }
}

#[test]
fn a_path_to_a_plain_traits_method_does_not_take_a_namesakes_rule() {
    let sin = diff!(|x: f64| <f64 as plain::Approximate>::sin(x));
    for result in [sin.value_and_gradient(1.0), sin.value_and_jvp(1.0, &1.0)] {
        assert!(result.unwrap_err().to_string().contains("has no derivative rule"));
    }
}

#[test]
fn a_path_to_an_annotated_method_takes_its_rule() {
    #[differentiable]
    trait Local<T> {
        fn cube(&self) -> f64;
    }
    #[differentiable]
    impl Local<f64> for Square {
        fn cube(&self) -> f64 {
            self.0.powi(3)
        }
    }
    let f = diff!(|x: f64| {
        let square = Square(x);
        <Square as Gain>::gain(&square)
            + Square::gain(&square)
            + Square::area(&square)
            + <Square as Local<f64>>::cube(&square)
    });
    assert_eq!(f.value_and_gradient(2.0).unwrap(), (20.0, 24.0));
}
