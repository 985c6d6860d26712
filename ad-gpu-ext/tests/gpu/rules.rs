//! Each operation: `test_rule!`, and its value and derivatives beside plain `f64` code.

use std::ops::{Add, Div, Mul, Rem, Sub};

use ad::prelude::*;
use ad::testing::{Failure, Tested, test_rule};
use ad_gpu_ext::{Gpu, GpuArray, kernel, method};

use crate::support::*;
use crate::{Test, tests};

type Arrays = [GpuArray; 3];
type Numbers = [Vec<f64>; 3];
type Shapes = &'static [&'static [usize]];

struct Case {
    name: &'static str,
    range: [f64; 2],
    /// For `test_rule!`, and for the comparison. No size is a multiple of a workgroup's.
    shapes: [Shapes; 2],
    rule: fn(Arrays) -> Result<Tested, Failure>,
    reference: fn(&Numbers) -> Vec<f64>,
}

macro_rules! cases {
    (|$a:ident, $b:ident, $c:ident| $(
        $name:ident: $range:expr, $shapes:expr, $call:expr, $reference:expr;
    )*) => {
        #[differentiable(compiled)]
        fn apply(name: &str, inputs: Arrays) -> GpuArray {
            let [$a, $b, $c] = inputs;
            $(if name == stringify!($name) {
                return $call;
            })*
            unreachable!()
        }

        #[allow(unused_variables, reason = "most take fewer than three arrays")]
        const CASES: &[Case] = &[$(Case {
            name: stringify!($name),
            range: $range,
            shapes: $shapes,
            rule: |[$a, $b, $c]| test_rule!($call, tolerance = TOLERANCE),
            reference: |[$a, $b, $c]| $reference,
        }),*];
    };
}

const WIDE: [f64; 2] = [-2.9, 3.3];
const POSITIVE: [f64; 2] = [0.3, 3.3];
const UNIT: [f64; 2] = [-0.9, 0.9];

const ONE: [Shapes; 2] = [&[&[2]], &[&[7, 37]]];
/// These broadcast to `[3, 7, 13]`.
const TWO: [Shapes; 2] = [&[&[2], &[]], &[&[3, 1, 13], &[7, 1]]];
const THREE: [Shapes; 2] = [&[&[2], &[], &[1]], &[&[3, 1, 13], &[7, 1], &[]]];
const CUBE: [Shapes; 2] = [&[&[1, 3, 2]], &[&[2, 131, 3]]];

fn each(a: &[f64], f: fn(f64) -> f64) -> Vec<f64> {
    a.iter().copied().map(f).collect()
}

fn both(a: &[f64], b: &[f64], f: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    (0..3 * 7 * 13).map(|i| f(a[i / 91 * 13 + i % 13], b[i / 13 % 7])).collect()
}

/// Makes a new middle axis for a cube, from each line along the old one.
fn lines(a: &[f64], f: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let line = |i: usize| {
        f(&a[i / 3 * 393 + i % 3..].iter().step_by(3).take(131).copied().collect::<Vec<_>>())
    };
    let all: Vec<_> = (0..6).map(line).collect();
    let len = all[0].len();
    (0..6 * len).map(|i| all[i / (3 * len) * 3 + i % 3][i / 3 % len]).collect()
}

fn total(a: &[f64]) -> f64 {
    a.iter().sum()
}

fn most(a: &[f64]) -> f64 {
    a.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

fn log_softmax(a: &[f64]) -> Vec<f64> {
    let log_sum = total(&each(a, f64::exp)).ln();
    a.iter().map(|a| a - log_sum).collect()
}

fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    (0..33 * 5).map(|i| (0..19).map(|k| a[i / 5 * 19 + k] * b[k * 5 + i % 5]).sum()).collect()
}

#[kernel(gain = 2.0)]
fn wave(x: f32, gain: f32) -> f32 {
    gain * x.sin()
}

#[kernel]
fn blend(a: f32, b: f32, c: f32) -> f32 {
    a * b + c * c
}

/// The fourth array goes to the named parameter, though that is not the last.
#[kernel(shift = 0.0)]
fn shifted(a: f32, shift: f32, b: f32, c: f32) -> f32 {
    blend(a + shift, b, c)
}

cases! { |a, b, c|
    add: WIDE, TWO, Add::add(&a, &b), both(a, b, |a, b| a + b);
    sub: WIDE, TWO, Sub::sub(&a, &b), both(a, b, |a, b| a - b);
    mul: WIDE, TWO, Mul::mul(&a, &b), both(a, b, |a, b| a * b);
    div: POSITIVE, TWO, Div::div(&a, &b), both(a, b, |a, b| a / b);
    rem: WIDE, TWO, Rem::rem(&a, &b), both(a, b, |a, b| a % b);
    floor: WIDE, ONE, a.floor(), each(a, f64::floor);
    ceil: WIDE, ONE, a.ceil(), each(a, f64::ceil);
    round: WIDE, ONE, a.round(), each(a, f64::round);
    trunc: WIDE, ONE, a.trunc(), each(a, f64::trunc);
    fract: WIDE, ONE, a.fract(), each(a, f64::fract);
    abs: WIDE, ONE, a.abs(), each(a, f64::abs);
    signum: WIDE, ONE, a.signum(), each(a, f64::signum);
    maximum: WIDE, TWO, a.maximum(&b), both(a, b, f64::max);
    minimum: WIDE, TWO, a.minimum(&b), both(a, b, f64::min);
    recip: POSITIVE, ONE, a.recip(), each(a, f64::recip);
    sqrt: POSITIVE, ONE, a.sqrt(), each(a, f64::sqrt);
    cbrt: WIDE, ONE, a.cbrt(), each(a, f64::cbrt);
    hypot: WIDE, TWO, a.hypot(&b), both(a, b, f64::hypot);
    powi: WIDE, ONE, a.powi(3), each(a, |a| a * a * a);
    powf: POSITIVE, TWO, a.powf(&b), both(a, b, f64::powf);
    exp: WIDE, ONE, a.exp(), each(a, f64::exp);
    exp2: WIDE, ONE, a.exp2(), each(a, f64::exp2);
    exp_m1: WIDE, ONE, a.exp_m1(), each(a, f64::exp_m1);
    ln: POSITIVE, ONE, a.ln(), each(a, f64::ln);
    ln_1p: UNIT, ONE, a.ln_1p(), each(a, f64::ln_1p);
    log2: POSITIVE, ONE, a.log2(), each(a, f64::log2);
    log10: POSITIVE, ONE, a.log10(), each(a, f64::log10);
    sin: WIDE, ONE, a.sin(), each(a, f64::sin);
    cos: WIDE, ONE, a.cos(), each(a, f64::cos);
    tan: UNIT, ONE, a.tan(), each(a, f64::tan);
    asin: UNIT, ONE, a.asin(), each(a, f64::asin);
    acos: UNIT, ONE, a.acos(), each(a, f64::acos);
    atan: WIDE, ONE, a.atan(), each(a, f64::atan);
    atan2: WIDE, TWO, a.atan2(&b), both(a, b, f64::atan2);
    sinh: WIDE, ONE, a.sinh(), each(a, f64::sinh);
    cosh: WIDE, ONE, a.cosh(), each(a, f64::cosh);
    tanh: WIDE, ONE, a.tanh(), each(a, f64::tanh);
    asinh: WIDE, ONE, a.asinh(), each(a, f64::asinh);
    acosh: [1.2, 4.0], ONE, a.acosh(), each(a, f64::acosh);
    atanh: UNIT, ONE, a.atanh(), each(a, f64::atanh);
    select: POSITIVE, THREE, c.select(&a, &b), both(a, b, |a, _| a);
    sum: WIDE, CUBE, a.sum(), vec![total(a)];
    mean: WIDE, CUBE, a.mean(), vec![total(a) / 786.0];
    max: WIDE, CUBE, a.max(), vec![most(a)];
    sum_axis: WIDE, CUBE, a.sum_axis(1), lines(a, |a| vec![total(a)]);
    mean_axis: WIDE, CUBE, a.mean_axis(1), lines(a, |a| vec![total(a) / 131.0]);
    max_axis: WIDE, CUBE, a.max_axis(1), lines(a, |a| vec![most(a)]);
    log_softmax: WIDE, CUBE, a.log_softmax(1), lines(a, log_softmax);
    matmul: WIDE, [&[&[1, 2], &[2, 2]], &[&[33, 19], &[19, 5]]], a.matmul(&b), product(a, b);
    transpose: WIDE, [&[&[2, 3]], ONE[1]], a.transpose(),
        (0..259).map(|i| a[i % 7 * 37 + i / 7]).collect();
    permute: WIDE, CUBE, a.permute(&[2, 0, 1]),
        (0..786).map(|i| a[i % 262 * 3 + i / 262]).collect();
    reshape: WIDE, [&[&[6]], &[&[2, 3]]], a.reshape(&[3, 1, 2]), a.clone();
    duplicate: WIDE, ONE, a.duplicate(), a.clone();
    slice: WIDE, CUBE, a.slice(1, 1..3), lines(a, |a| a[1..3].to_vec());
    concatenate: WIDE, [&[&[2, 1], &[2, 2]], &[&[7, 37], &[7, 2]]], a.concatenate(&b, 1),
        a.chunks(37).zip(b.chunks(2)).flat_map(|(a, b)| [a, b].concat()).collect();
    gather: WIDE, CUBE, a.gather(1, &[2, 0, 2]), lines(a, |a| vec![a[2], a[0], a[2]]);
    scatter_add: WIDE, [&[&[3]], &[&[3, 97]]], a.scatter_add(0, &[2, 0, 2], 4),
        (0..388).map(|i| [a[97 + i % 97], 0.0, a[i % 97] + a[194 + i % 97], 0.0][i / 97]).collect();
}

impl Case {
    fn inputs(&self, gpu: &Gpu, size: usize, seed: usize) -> Arrays {
        let shape = |j: usize| self.shapes[size].get(j).copied().unwrap_or(&[0]);
        [0, 1, 2].map(|j| array(gpu, shape(j), self.range, seed + j))
    }

    fn check(&self, gpu: &Gpu) {
        let tested =
            (self.rule)(self.inputs(gpu, 0, 0)).unwrap_or_else(|failure| panic!("{failure}"));
        assert!(tested.forward && tested.reverse && tested.compiled);

        let (inputs, direction) = (self.inputs(gpu, 1, 0), self.inputs(gpu, 1, 3));
        let [point, along] = [&inputs, &direction].map(|arrays| arrays.each_ref().map(numbers));
        let slope_along = |along: &dyn Fn(usize, usize) -> f64| -> Vec<f64> {
            let [ahead, behind] = [1e-8, -1e-8].map(|step| {
                let moved = |j: usize| {
                    (0..point[j].len()).map(|i| point[j][i] + step * along(j, i)).collect()
                };
                (self.reference)(&[0, 1, 2].map(moved))
            });
            ahead.iter().zip(behind).map(|(ahead, behind)| (ahead - behind) / 2e-8).collect()
        };
        let f = function(self.name);
        let (value, slope) = f.value_and_jvp(&inputs, &direction).unwrap();
        assert_close("value", &numbers(&value), &(self.reference)(&point));
        assert_close("slope", &numbers(&slope), &slope_along(&|j, i| along[j][i]));

        let seed = array(gpu, value.shape(), UNIT, 7);
        let (compiled, taped) =
            (f.value_and_vjp(&inputs, &seed), f.value_and_vjp_taped(&inputs, &seed));
        let (compiled, taped, seed) = (compiled.unwrap().1, taped.unwrap().1, numbers(&seed));
        for j in 0..3 {
            let entry = |i| dot(&seed, &slope_along(&|a, b| f64::from((a, b) == (j, i))));
            let expected: Vec<_> = (0..point[j].len()).map(entry).collect();
            assert_close("compiled gradient", &numbers(&compiled[j]), &expected);
            assert_close("taped gradient", &numbers(&taped[j]), &expected);
        }
    }
}

fn function(name: &'static str) -> ad::Function<Arrays, GpuArray> {
    diff!(move |inputs: Arrays| apply(name, inputs)).boxed()
}

pub fn all() -> Vec<Test> {
    let mut all: Vec<Test> = tests![
        rules_of_maps_and_transfers,
        products_of_vectors_and_stacks,
        comparisons_give_masks,
        every_form_of_operator,
        long_axes_lose_nothing,
        zero_wins_in_the_chain_rule,
    ];
    let test = |case: &'static Case| {
        (format!("rules::{}", case.name), Box::new(|gpu: &_| case.check(gpu)) as _)
    };
    all.extend(CASES.iter().map(test));
    all
}

pub fn shaders_are_valid(gpu: &Gpu) {
    for case in CASES {
        let (f, inputs) = (function(case.name), case.inputs(gpu, 1, 0));
        let value = f.value_and_jvp(&inputs, &inputs).unwrap().0;
        let gradient = f.value_and_vjp(&inputs, &value).unwrap().1;
        assert_eq!(gradient[0].error(), None);
    }
    let a = array(gpu, &[3], WIDE, 0);
    assert!(masks(&a, &a).iter().all(|mask| mask.error().is_none()));
    diff!(|a: &GpuArray| a.clamp(a, a)).value_and_vjp(&a, &a).unwrap();
    assert!(gpu.counters().pipelines > 3 * 40);
}

fn rules_of_maps_and_transfers(gpu: &Gpu) {
    let [a, b, c] = [0, 1, 2].map(|seed| array(gpu, &[2], WIDE, seed));
    let (wave, blend, shifted) = (method!(wave), method!(blend), method!(shifted));
    let (low, high, scalar) = (gpu.full(-1.0, &[]), gpu.full(2.0, &[]), array(gpu, &[], WIDE, 0));
    let x = array(gpu, &[3], WIDE, 0);
    for outcome in [
        test_rule!(
            a.apply(
                #[ad(skip)]
                &wave
            ),
            tolerance = TOLERANCE
        ),
        test_rule!(
            a.apply2(
                &scalar,
                #[ad(skip)]
                &wave
            ),
            tolerance = TOLERANCE
        ),
        test_rule!(
            a.apply3(
                &b,
                &c,
                #[ad(skip)]
                &blend
            ),
            tolerance = TOLERANCE
        ),
        test_rule!(
            a.apply4(
                &b,
                &c,
                &scalar,
                #[ad(skip)]
                &shifted
            ),
            tolerance = TOLERANCE
        ),
        test_rule!(x.clamp(&low, &high), tolerance = TOLERANCE),
        test_rule!(gpu.upload(&[1.5, -2.0][..], &[2, 1]), tolerance = TOLERANCE),
        test_rule!(gpu.full(1.5, &[2]), tolerance = TOLERANCE),
        test_rule!(a.download(), tolerance = TOLERANCE),
        test_rule!(scalar.item(), tolerance = TOLERANCE),
    ] {
        let tested = outcome.unwrap_or_else(|failure| panic!("{failure}"));
        assert!(tested.forward && tested.reverse && tested.compiled);
    }
    let [a, b, c, d] = [1.0, 2.0, 3.0, 4.0].map(|number| gpu.full(number, &[]));
    assert_eq!(a.apply4(&b, &c, &d, &shifted).item(), Ok(19.0));
    ad::testing::test_tangent(&x).unwrap_or_else(|failure| panic!("{failure}"));
}

/// Each is compared with a sum of broadcast products, whose operations are tested above.
fn products_of_vectors_and_stacks(gpu: &Gpu) {
    #[differentiable]
    fn by_sums([a, b, _]: &Arrays, #[ad(skip)] views: [&[usize]; 3]) -> GpuArray {
        let terms = a.reshape(views[0]) * b.reshape(views[1]);
        terms.sum_axis(views[0].len() - 2).reshape(views[2])
    }
    let table: [[&[usize]; 5]; 8] = [
        [&[5], &[5], &[5, 1], &[5, 1], &[]],
        [&[3, 5], &[5], &[3, 5, 1], &[5, 1], &[3]],
        [&[5], &[2, 5, 3], &[1, 5, 1], &[2, 5, 3], &[2, 3]],
        [&[2, 3, 5], &[5, 4], &[2, 3, 5, 1], &[5, 4], &[2, 3, 4]],
        [&[3, 5], &[2, 5, 4], &[1, 3, 5, 1], &[2, 1, 5, 4], &[2, 3, 4]],
        [&[3, 33, 5], &[3, 5, 35], &[3, 33, 5, 1], &[3, 1, 5, 35], &[3, 33, 35]],
        [&[2, 1, 4, 5], &[3, 5, 2], &[2, 1, 4, 5, 1], &[3, 1, 5, 2], &[2, 3, 4, 2]],
        [&[3, 5], &[0, 5, 4], &[1, 3, 5, 1], &[0, 1, 5, 4], &[0, 3, 4]],
    ];
    for [a, b, left, right, shape] in table {
        let [point, direction] = [0, 3].map(|seed| {
            [(a, 0), (b, 1), (shape, 2)].map(|(own, j)| array(gpu, own, UNIT, seed + j))
        });
        let all = |f: ad::Function<Arrays, GpuArray>| {
            let (value, slope) = f.value_and_jvp(&point, &direction).unwrap();
            let [da, db, _] = f.value_and_vjp(&point, &direction[2]).unwrap().1;
            [value, slope, da, db]
        };
        let views = [left, right, shape];
        let expected = all(diff!(move |x: &Arrays| by_sums(x, views)).boxed());
        for (found, expected) in all(function("matmul")).iter().zip(&expected) {
            assert_eq!(found.shape(), expected.shape());
            assert_close(&format!("{a:?} by {b:?}"), &numbers(found), &numbers(expected));
        }
    }
}

fn masks(a: &GpuArray, b: &GpuArray) -> [GpuArray; 6] {
    [a.less(b), a.less_equal(b), a.greater(b), a.greater_equal(b), a.equal(b), a.not_equal(b)]
}

fn comparisons_give_masks(gpu: &Gpu) {
    let (a, b) = (gpu.upload(&[0.0, 1.0, 2.0, f32::NAN], &[4]), gpu.full(1.0, &[]));
    let expected =
        [[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 1, 1, 0], [0, 1, 0, 0], [1, 0, 1, 1]];
    assert_eq!(masks(&a, &b).map(|mask| numbers(&mask)), expected.map(|own| own.map(f64::from)));

    // The logarithm of what is not chosen is NaN, or has an infinite slope.
    let f = diff!(|x: &GpuArray| x.greater(&b).select(&x.ln(), &(x * 3.0)).sum());
    let x = gpu.upload(&[-1.0, 0.0, 4.0], &[3]);
    assert_close("gradient", &numbers(&f.value_and_vjp(&x, &b).unwrap().1), &[3.0, 3.0, 0.25]);
}

fn every_form_of_operator(gpu: &Gpu) {
    #[differentiable(compiled)]
    fn f(x: &GpuArray, s: f32) -> f32 {
        let mut y = (x * x + x) / (s + x.clone()) - (2.0 * x) * s;
        y += -x;
        y *= s;
        y -= -(x.clone() / 4.0) - x.clone();
        y.sum().item().unwrap()
    }
    fn plain(x: f64, s: f64) -> f64 {
        ((x * x + x) / (s + x) - 2.0 * x * s - x) * s + 1.25 * x
    }
    let (point, s) = (spread(3, POSITIVE, 0), 1.5);
    let slope = |dx: f64, ds: f64, x: f64| (plain(x + dx, s + ds) - plain(x - dx, s - ds)) / 2e-6;
    let mut expected: Vec<_> = point.iter().map(|&x| slope(1e-6, 0.0, x)).collect();
    expected.push(point.iter().map(|&x| slope(0.0, 1e-6, x)).sum());

    let (f, input) = (diff!(|p: &(GpuArray, f32)| f(&p.0, p.1)), (upload(gpu, &point, &[3]), 1.5));
    for outcome in [f.value_and_gradient(&input), f.value_and_gradient_taped(&input)] {
        assert_close("gradient", &ad::tangent::to_flat(&outcome.unwrap().1), &expected);
    }
    let slope = f.value_and_jvp(&input, &(gpu.full(1.0, &[3]), 1.0)).unwrap().1;
    assert_close("slope", &[slope.into()], &[total(&expected)]);
}

/// A serial loop over any of these would be ended early by some drivers.
fn long_axes_lose_nothing(gpu: &Gpu) {
    const LEN: usize = 200_003;
    let ones = gpu.upload(&vec![1.0; LEN], &[1, LEN]);
    assert_eq!(ones.sum().item(), Ok(LEN as f32));
    assert_eq!(ones.matmul(&ones.reshape(&[LEN, 1])).item(), Ok(LEN as f32));
    let indices: Vec<_> = (0..LEN).map(|i| if i == 7 { 0 } else { 2 }).collect();
    assert_eq!(numbers(&ones.scatter_add(1, &indices, 3)), [1.0, 0.0, LEN as f64 - 1.0]);

    // All tie, and the first has the whole derivative.
    let gradient =
        diff!(|x: &GpuArray| x.max()).value_and_vjp(&ones, &gpu.full(1.0, &[])).unwrap().1;
    assert_eq!((numbers(&gradient)[0], gradient.sum().item()), (1.0, Ok(1.0)));
    assert!(gpu.upload(&[1.0, f32::NAN, 2.0], &[3]).max().item().unwrap().is_nan());
}

fn zero_wins_in_the_chain_rule(gpu: &Gpu) {
    let (x, wall) =
        (gpu.upload(&[0.0, 4.0], &[1, 2]), gpu.upload(&[f32::INFINITY, 1.0, 2.0, 3.0], &[2, 2]));
    let seed = gpu.upload(&[0.0, 1.0], &[1, 2]);
    let gradient = diff!(|x: &GpuArray| x.sqrt()).value_and_vjp(&x, &seed).unwrap().1;
    assert_close("sqrt", &numbers(&gradient), &[0.0, 0.25]);
    let gradient = diff!(|x: &GpuArray| x.matmul(&wall)).value_and_vjp(&x, &seed).unwrap().1;
    assert_eq!(numbers(&gradient), [1.0, 3.0]);
    // Here the product of zero and infinity is formed on the host.
    let f = diff!(|x: &GpuArray| 0.0 * (x.sum().item().unwrap() - 4.0).sqrt());
    assert_eq!(numbers(&f.value_and_gradient(&x).unwrap().1), [0.0, 0.0]);
}
