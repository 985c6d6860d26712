//! A type whose numbers are costly to reach, which no sweep may look at.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hasher};

use ad::prelude::*;
use ad::tangent::{add, add_scaled, count, scale, step, to_flat};
use ad::testing::{test_rule, test_tangent};

thread_local! {
    static LOOKS: Cell<usize> = const { Cell::new(0) };
}

#[derive(Debug, Clone, PartialEq)]
struct Far(Option<([usize; 1], Vec<f64>)>);

impl Far {
    fn new(numbers: impl IntoIterator<Item = f64>) -> Self {
        let numbers = Vec::from_iter(numbers);
        Self(Some(([numbers.len()], numbers)))
    }

    fn numbers(&self) -> &[f64] {
        self.0.as_ref().map_or(&[], |own| &own.1)
    }

    fn zip(&self, other: &Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self::new(self.numbers().iter().zip(other.numbers()).map(|(&a, &b)| f(a, b)))
    }
}

impl ad::Block for Far {
    fn shapeless_zero() -> Self {
        Self(None)
    }
    fn dimensions(&self) -> Option<&[usize]> {
        self.0.as_ref().map(|own| &own.0[..])
    }
    fn zeroed(&self) -> Self {
        self.zip(self, |_, _| 0.0)
    }
    fn is_known_zero(&self) -> bool {
        self.numbers().iter().all(|&number| number == 0.0)
    }
    fn version(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.numbers().iter().for_each(|number| hasher.write_u64(number.to_bits()));
        hasher.finish()
    }
    fn weighted_sum(&self, other: &Self, [own, others]: [f64; 2]) -> Self {
        self.zip(other, |a, b| own * a + others * b)
    }
    fn to_numbers(&self) -> Result<Vec<f64>, String> {
        LOOKS.set(LOOKS.get() + 1);
        Ok(self.numbers().to_vec())
    }
    fn with_numbers(&self, numbers: &[f64]) -> Self {
        Self::new(numbers.iter().copied())
    }
}

ad::block_type!(Far);

#[differentiable(frule = times_forward, rrule = times_reverse, opaque)]
fn times(a: &Far, b: &Far) -> Far {
    a.zip(b, |a, b| a * b)
}

fn times_forward(a: &Far, b: &Far) -> (Far, impl Fn(&Far, &Far) -> Far) {
    (times(a, b), |da, db| times(da, b).zip(&times(a, db), |a, b| a + b))
}

type Place<'a> = Option<&'a mut Far>;

fn times_reverse(a: &Far, b: &Far) -> (Far, impl Fn(Far, Place<'_>, Place<'_>) + use<>) {
    let others = [b.clone(), a.clone()];
    (times(a, b), move |seed, da, db| {
        for (place, other) in [da, db].into_iter().zip(&others) {
            place.into_iter().for_each(|place| add(place, times(&seed, other)));
        }
    })
}

type Input = (f64, Far, f64);

/// The input is also a result, and is used twice, so its cotangent has three terms.
#[differentiable(compiled)]
fn spread(input: &Input) -> (Far, f64, Far) {
    (times(&input.1, &input.1), input.0 * input.2, input.1.clone())
}

#[test]
fn no_sweep_and_no_step_looks_at_the_numbers() {
    let (f, mut input) = (diff!(spread), (2.0, Far::new([3.0, 4.0]), 5.0));
    let seed = (Far::new([1.0, 10.0]), 1.0, Far::new([0.5, 0.25]));
    let mut gradient = (5.0, Far::new([6.5, 80.25]), 2.0);
    assert_eq!(f.value_and_vjp(&input, &seed).unwrap().1, gradient);
    assert_eq!(f.value_and_vjp_taped(&input, &seed).unwrap().1, gradient);
    assert_eq!(f.value_and_pullback(&input).unwrap().1.pull(&seed), Ok(&gradient));
    let mut written = input.zero_tangent();
    f.value_and_vjp_into(&input, &seed, &mut written).unwrap();
    assert_eq!(written, gradient);

    let slopes = f.value_and_jvps(&input, &[input.clone(), (1.0, Far::new([0.0; 2]), 0.0)]);
    let slopes = slopes.unwrap().1;
    assert_eq!(slopes[0], (Far::new([18.0, 32.0]), 20.0, input.1.clone()));
    assert_eq!(slopes[1], (Far::new([0.0; 2]), 5.0, Far::new([0.0; 2])));

    scale(&mut gradient, 4.0);
    add_scaled(&mut gradient, &written, -2.0).unwrap();
    step(&mut input, &gradient, 0.5).unwrap();
    assert_eq!((input, count(&gradient)), ((7.0, Far::new([9.5, 84.25]), 7.0), 4));
    assert_eq!(LOOKS.get(), 0);
}

#[test]
fn whatever_needs_single_numbers_gets_them() {
    let (f, input) = (diff!(spread), (2.0, Far::new([3.0, 4.0]), 5.0));
    let jacobian = f.value_and_jacobian(&input).unwrap().1;
    assert_eq!((jacobian.rows(), jacobian.row(1)), (5, &[0.0, 0.0, 8.0, 0.0][..]));
    let slope = f.value_and_jvp(&input, &[1.0, 0.0, 1.0, 0.0][..]).unwrap().1;
    assert_eq!(to_flat(&slope), [0.0, 8.0, 5.0, 0.0, 1.0]);
    let by_rows = diff!(|input: &Input| times(&input.1, &input.1)).value_and_jacobian(&input);
    assert_eq!(by_rows.unwrap().1.as_slice(), [0.0, 6.0, 0.0, 0.0, 0.0, 0.0, 8.0, 0.0]);
    let hessian = diff!(|input: &Input| input.0 * input.2).value_gradient_and_hessian(&input);
    assert_eq!(hessian.unwrap().2.row(0), [0.0, 0.0, 0.0, 1.0]);
    test_rule!(times(&input.1, &Far::new([0.5, -2.0]))).unwrap();
    test_tangent(&input).unwrap();

    let error = step(&mut (&input.1,), &(input.1.clone(),), 1.0).unwrap_err();
    assert!(matches!(error, ad::Error::CannotStep { .. }), "{error}");
}
