//! `step` and `test_tangent`, on std's types, on derived ones and on broken ones.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::num::{Saturating, Wrapping};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use ad::tangent::{copy_from_flat, step, to_flat};
use ad::testing::{FailureKind, test_tangent};
use ad::{Differentiable, Error, NoTangent};

use self::broken::{Broken, Fault};
use crate::assert_fails;

mod broken;

#[derive(Debug, Clone, PartialEq, Differentiable)]
enum Shape {
    Point,
    Circle(f32),
    Polygon {
        corners: Vec<[f64; 2]>,
        #[ad(skip)]
        weight: f64,
        label: String,
    },
}

fn triangle() -> Shape {
    let corners = vec![[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]];
    Shape::Polygon { corners, weight: 7.0, label: "triangle".into() }
}

#[derive(Debug, Clone, PartialEq, Differentiable)]
struct Score(f64);

impl Eq for Score {}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.total_cmp(&other.0)
    }
}

/// Steps along ones.
fn step_by_one<T: Differentiable>(value: &mut T) -> Result<(), Error> {
    let mut ones = value.zero_tangent();
    let count = to_flat(&ones).len();
    copy_from_flat(&mut ones, &vec![1.0; count])?;
    step(value, &ones, 1.0)
}

#[test]
fn the_types_of_std_and_derived_ones_keep_the_laws() {
    macro_rules! each {
        ($($value:expr),* $(,)?) => {$(
            test_tangent(&$value).unwrap();
            step_by_one(&mut $value).unwrap();
        )*};
    }
    let entries = || (0..20_u8).map(|key| (key, f64::from(key)));
    each! {
        1.5_f64, 1.5_f32, 3_usize, String::from("text"), (), 0..3,
        vec![vec![1.0, 2.0], vec![], vec![3.0]], [1.0_f32, 2.0], (1.0, 2_u8, [3.0, 4.0]),
        [Some(1.0), None], [Ok(1.0), Err((2.0, 3.0))], Err::<f64, u8>(1),
        [ControlFlow::Continue(1.0), ControlFlow::Break([2.0, 3.0])],
        Box::new((1.0, 2.0)), Box::<[f64]>::from([1.0, 2.0]), Rc::new(1.0),
        Arc::<[f64]>::from([1.0, 2.0]), Cell::new(1.0), RefCell::new(vec![1.0, 2.0]),
        Cow::<[f64]>::Borrowed(&[1.0, 2.0]), Cow::<f64>::Owned(1.0),
        VecDeque::from([1.0, 2.0]), BTreeMap::from_iter(entries()),
        HashMap::<_, _>::from_iter(entries()),
        Reverse(1.0), Wrapping(1.0), Saturating(1.0), 1.0_f64..2.0, 1.0_f32..=2.0,
        [Shape::Point, Shape::Circle(1.0), triangle()], (f64::INFINITY, f64::NAN),
        ("text", &1, 2.0),
    }
    test_tangent(&[1.0, 2.0][..]).unwrap();
    test_tangent("text").unwrap();
    test_tangent(&(1.0, &2.0)).unwrap();
    test_tangent(&BinaryHeap::from([Score(1.0), Score(2.0)])).unwrap();
}

#[test]
fn a_step_moves_floats_and_nothing_else() {
    let mut shape = triangle();
    let corners = [[2.0, 0.0], [0.0, 0.0], [0.0, -4.0]];
    let mut direction = shape.zero_tangent();
    copy_from_flat(&mut direction, corners.as_flattened()).unwrap();
    step(&mut shape, &direction, 0.5).unwrap();
    let corners = vec![[1.0, 1.0], [2.0, 3.0], [4.0, 3.0]];
    assert_eq!(shape, Shape::Polygon { corners, weight: 7.0, label: "triangle".into() });

    let mut values = [1.0, 2.0, 3.0];
    step(&mut values[1..], &vec![1.0, 0.0], f64::INFINITY).unwrap();
    step(&mut (&mut values[0], 1), &(3.0, NoTangent), -1.0).unwrap();
    assert_eq!(values, [-2.0, f64::INFINITY, 3.0]);
}

#[test]
fn a_step_that_cannot_be_made_changes_nothing() {
    let mut values = vec![1.0, 2.0];
    let error = step(&mut values, &vec![1.0], 1.0).unwrap_err();
    assert_eq!(error.to_string(), "input: 2, but the direction has 1");

    let shared = Rc::new(2.0);
    let mut pair = (1.0, vec![Rc::clone(&shared)]);
    let error = step_by_one(&mut pair).unwrap_err().to_string();
    assert!(error.starts_with("cannot step value.1[0]: `") && error.contains("shares"), "{error}");
    assert_eq!((values, pair), (vec![1.0, 2.0], (1.0, vec![shared])));

    let (heap, cell) = (BinaryHeap::from([Score(1.0)]), RefCell::new(1.0));
    for outcome in
        [step_by_one(&mut &1.0), step_by_one(&mut { heap }), step_by_one(&mut cell.borrow())]
    {
        assert!(matches!(outcome, Err(Error::CannotStep { .. })), "{outcome:?}");
    }
}

#[test]
fn a_broken_tangent_is_caught() {
    test_tangent(&Broken::new(Fault::None)).unwrap();
    for (fault, phrase) in [
        (Fault::ZeroIsNot, "the zero's numbers must be zero"),
        (Fault::MissesANumber, "a number for each float"),
        (Fault::NumbersSwapped, "in the order of its fields"),
        (Fault::ReadsSwapped, "in the order of their seeds"),
        (Fault::AdditionOverwrites, "addition must go number by number"),
        (Fault::CloneLoses, "a clone must be equal"),
        (Fault::EqualityIgnores, "must not be equal"),
        (Fault::ResetKeeps, "a reset must give the zero"),
        (Fault::StepsSwapped, "a step must move each float by its own number"),
        (Fault::StepMisses, "it offers 1 floats for 2"),
    ] {
        assert_fails(test_tangent(&Broken::new(fault)), FailureKind::Tangent, &["Broken", phrase]);
    }
}
