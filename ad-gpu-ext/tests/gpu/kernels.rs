//! Kernels on the device, beside the same functions and their derivatives on the CPU.

use ad::prelude::*;
use ad_gpu_ext::{ErrorKind, Gpu, GpuArray, Input, Method, kernel, method};

use crate::support::*;
use crate::{Test, tests};

const WEIGHTS: [f32; 3] = [0.5, -1.25, 2.0];
const TURNS: usize = 5;

#[kernel]
fn rotate((x, y): (f32, f32), angle: f32) -> (f32, f32) {
    let (sin, cos) = angle.sin_cos();
    (cos * x - sin * y, sin * x + cos * y)
}

#[kernel]
fn control([x, y]: [f32; 2]) -> [f32; 3] {
    if x > 2.5 && y != 0.0 {
        return [x * y, -1.0, std::f32::consts::PI];
    }
    let (mut point, mut sums) = ((x, y), [0.0; 3]);
    for i in (0..=TURNS).rev().step_by(2) {
        point = rotate(point, 0.3 * i as f32);
        if point.0 < -2.0 {
            continue;
        }
        for (k, weight) in [(0, WEIGHTS[0]), (1, WEIGHTS[1]), (2, WEIGHTS[2])] {
            sums[(k + i) % sums.len()] += weight * point.0 * point.1;
            if point < (0.0, 0.0) || sums[k] > 4.0 {
                break;
            }
        }
    }
    let chosen = match (x as i32, y > 0.0) {
        (-1 | 1, true) => x * stop_gradient(y),
        (..=-2, _) => f32::exp(x),
        (n, _) => y * n as f32,
    };
    (sums[0], sums[1]) = (sums[1], sums[0]);
    sums[2] -= chosen;
    sums
}

#[kernel]
fn integers([x, y]: [f32; 2]) -> [f32; 3] {
    let (a, b) = ((x * 100.0) as i32, (y * 3.0) as i32 * 2 + 1);
    let signed = a / b + a % b * 3 - a.rem_euclid(b) + a.div_euclid(b) + (a >> 2) + a.midpoint(b);
    let mixed = (a as u32).wrapping_mul(0x9e37_79b1) >> 20 ^ !(b as u32) << 28 >> 28;
    let saturated = (x * 1e10) as i32 / 65_536 + ((y * 1e10) as u32 / 65_536) as i32;
    [
        (signed + (-b).abs().clamp(2, 5)) as f32,
        mixed as f32,
        saturated as f32 + x * u32::min(3, 4) as f32,
    ]
}

#[kernel]
fn powers([x, y]: [f32; 2]) -> [f32; 6] {
    [x.powf(y), x.powi(3), x.powi(-2), x.powi(0), x.hypot(y), x.abs()]
}

#[kernel]
fn remainders([x, y]: [f32; 2]) -> [f32; 8] {
    let rounded = [x.round(), x.round_ties_even()];
    let ends = [x.max(y), x.min(y)];
    [
        x % y,
        x.rem_euclid(y),
        x.div_euclid(y),
        rounded[0],
        rounded[1],
        x.copysign(y),
        ends[0],
        ends[1],
    ]
}

#[kernel]
fn domains([x, y]: [f32; 2]) -> [f32; 16] {
    [
        x.sqrt(),
        x.ln(),
        x.ln_1p(),
        x.exp(),
        x.exp_m1(),
        x.sin(),
        x.cos(),
        x.tanh(),
        x.sinh(),
        x.asin(),
        x.atan2(y),
        x.acosh(),
        x.atanh(),
        x.asinh(),
        x.cbrt(),
        x.log2().floor(),
    ]
}

#[kernel]
fn others([x, y]: [f32; 2]) -> [f32; 6] {
    let tests = x.is_nan() as u32 + (y.is_finite() & x.is_sign_negative()) as u32;
    [
        x.mul_add(y, x),
        x.midpoint(y),
        x.to_degrees(),
        y.to_radians(),
        (x * x + 2.0).log(y * y + 2.0),
        tests as f32,
    ]
}

/// On the CPU: the value, and the Jacobian's rows.
type Cpu = fn([f32; 2]) -> (Vec<f32>, Vec<f64>);

macro_rules! pair {
    ($kernel:ident) => {{
        let cpu: Cpu = |point| {
            let (value, jacobian) = diff!($kernel).value_and_jacobian(point).unwrap();
            (value.to_vec(), jacobian.into_vec())
        };
        (method!($kernel), cpu)
    }};
}

fn pairs() -> [(Method, Cpu); 6] {
    [
        pair!(control),
        pair!(integers),
        pair!(others),
        pair!(powers),
        pair!(remainders),
        pair!(domains),
    ]
}

fn mapped(
    method: &Method,
) -> ad::Function<GpuArray, GpuArray, impl ad::Program<GpuArray, GpuArray>> {
    diff!(move |x: &GpuArray| x.apply(method))
}

/// With no slopes, the values are held to a relative tolerance however small they are.
fn compare(gpu: &Gpu, (method, cpu): &(Method, Cpu), points: &[[f32; 2]], with_slopes: bool) {
    let (f, x) = (mapped(method), gpu.upload(points.as_flattened(), &[points.len(), 2]));
    let value = x.apply(method);
    let width = value.shape()[1];
    let (along, seed) = ([0.75, -1.5], spread(width, [0.5, 1.5], 0));
    let everywhere =
        |row: &[f64]| upload(gpu, &row.repeat(points.len()), &[points.len(), row.len()]);
    let slopes = numbers(&f.value_and_jvp(&x, &everywhere(&along)).unwrap().1);
    let gradients = numbers(&f.value_and_vjp(&x, &everywhere(&seed)).unwrap().1);
    for (i, (&point, found)) in points.iter().zip(numbers(&value).chunks(width)).enumerate() {
        let ((expected, jacobian), what) = (cpu(point), format!("{method:?} of {point:?}"));
        let expected: Vec<_> = expected.into_iter().map(f64::from).collect();
        assert_within(&what, found, &expected, if with_slopes { 2e-5 } else { 1e-30 });
        if with_slopes {
            let rows: Vec<_> = jacobian.chunks(2).map(|row| dot(row, &along)).collect();
            assert_within(&format!("slope of {what}"), &slopes[i * width..][..width], &rows, 1e-4);
            let column = |j: usize| jacobian.chunks(2).zip(&seed).map(|(row, s)| row[j] * s).sum();
            assert_close(
                &format!("gradient of {what}"),
                &gradients[2 * i..][..2],
                &[column(0), column(1)],
            );
        }
    }
}

pub fn all() -> Vec<Test> {
    tests![
        agree_with_the_cpu,
        kinks_and_negative_bases,
        values_at_the_ends_of_domains,
        slopes_where_a_square_leaves_the_range,
        what_would_panic_is_an_error,
        a_long_loop_is_right_or_an_error,
        a_map_is_one_dispatch_each_way,
    ]
}

pub fn shaders_are_valid(gpu: &Gpu) {
    let x = array(gpu, &[3, 2], [0.0, 1.0], 0);
    for method in pairs().map(|pair| pair.0).iter().chain(&[method!(risky), method!(count)]) {
        let value = mapped(method).value_and_jvp(&x, &x).unwrap().0;
        assert_eq!(mapped(method).value_and_vjp(&x, &value).unwrap().1.error(), None);
    }
}

fn agree_with_the_cpu(gpu: &Gpu) {
    let (x, y) = (spread(301, [-3.0, 3.0], 0), spread(301 * 7, [-3.0, 3.0], 1));
    let points: Vec<_> = (0..301).map(|i| [x[i] as f32, y[7 * i] as f32]).collect();
    let [control, integers, others, _, remainders, _] = pairs();
    [control, integers, others, remainders]
        .iter()
        .for_each(|pair| compare(gpu, pair, &points, true));
}

fn kinks_and_negative_bases(gpu: &Gpu) {
    let [.., powers, remainders, _] = pairs();
    compare(gpu, &powers, &[[1.5, 2.5], [2.0, 0.0], [0.3, -3.0]], true);
    compare(gpu, &remainders, &[[2.0, 2.0], [0.0, 3.0], [-2.5, 1.0], [3.5, -2.0]], true);

    // The exponent is constant here, since its slope at a negative base is NaN.
    let method = &powers.0;
    let slopes = |x: f32, y: f32| {
        let (point, direction) = (gpu.upload(&[x, y], &[2]), gpu.upload(&[1.0, 0.0], &[2]));
        numbers(&mapped(method).value_and_jvp(&point, &direction).unwrap().1)
    };
    assert_close(
        "at -3",
        &slopes(-3.0, 3.0),
        &[27.0, 27.0, 2.0 / 27.0, 0.0, -0.5_f64.sqrt(), -1.0],
    );
    assert_eq!(slopes(0.0, 0.0), [0.0, 0.0, f64::NEG_INFINITY, 0.0, 0.0, 0.0]);
    assert_eq!(slopes(0.0, 2.0)[0], 0.0);
}

fn values_at_the_ends_of_domains(gpu: &Gpu) {
    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    let ends =
        [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, -3.0, 8.0, 1e-6, -1e-6, 1.0001, 80.0, 100.0, 1e10, -3e30];
    let ends = [&ends[..], &[infinity, -infinity, nan]].concat();
    let with = |&x: &f32| [0.0, 3.0, -2.0, 0.7, infinity, nan].map(|y| [x, y]);
    let points: Vec<_> = ends.iter().flat_map(with).collect();
    pairs()[3..].iter().for_each(|pair| compare(gpu, pair, &points, false));
}

#[kernel]
fn scales([x, y]: [f32; 2]) -> [f32; 10] {
    [
        x.atan2(y),
        y.atan2(x),
        x.asinh(),
        (x + 2.0).acosh(),
        x.hypot(y),
        x.powf(-0.5),
        x / y,
        y / x,
        x % y,
        y % x,
    ]
}

fn slopes_where_a_square_leaves_the_range(gpu: &Gpu) {
    let (method, cpu) = pair!(scales);
    let along_x = gpu.upload(&[1.0, 0.0], &[2]);
    for x in [1e-22, 1e-10, 1e10, 1e22, 1e30] {
        let point = [x, 0.7 * x];
        let slopes = mapped(&method).value_and_jvp(gpu.upload(&point, &[2]), &along_x).unwrap().1;
        let expected: Vec<_> = cpu(point).1.into_iter().step_by(2).collect();
        assert_within(&format!("slopes at {point:?}"), &numbers(&slopes), &expected, 1e-37);
    }
    let (base, exponent) = (gpu.full(f32::INFINITY, &[]), gpu.full(-1.0, &[]));
    let slope = diff!(|n: &GpuArray| base.powf(n)).value_and_jvp(&exponent, &exponent).unwrap().1;
    assert_eq!(slope.item(), Ok(0.0));
}

#[kernel]
fn risky([which, x]: [f32; 2]) -> f32 {
    let n = x as i32;
    match which as u32 {
        0 => WEIGHTS[x as usize],
        1 => (n * n * n) as f32,
        2 => (10 / n) as f32,
        3 => (x as u32 - 3) as f32,
        4 => 1.0_f32.clamp(x, 5.0),
        _ => (1 << n) as f32,
    }
}

fn what_would_panic_is_an_error(gpu: &Gpu) {
    let run = |which, x| gpu.upload(&[which, x], &[2]).apply(&method!(risky));
    for (which, fine, bad, words) in [
        (0.0, 2.0, 3.0, "in `risky`, an index is out of range"),
        (1.0, -1290.0, 1291.0, "overflows"),
        (2.0, 3.0, 0.0, "divided by zero"),
        (3.0, 3.0, 2.0, "overflows"),
        (4.0, 2.0, 6.0, "`clamp`"),
        (5.0, 30.0, 32.0, "overflows"),
    ] {
        // Only what comes from the failed dispatch is spoilt, however much later it is read.
        let (spoilt, sound) = (run(which, bad).exp().sum(), run(which, fine));
        assert_eq!(sound.item(), Ok(risky([which, fine])));
        assert_fails(&spoilt, ErrorKind::Kernel, words);
        assert_fails(&(spoilt + sound), ErrorKind::Kernel, words);
    }
    let method = method!(risky);
    let f = diff!(|x: &GpuArray| x.apply(&method).item().unwrap());
    let error = f.value_and_gradient(gpu.upload(&[0.0, 9.0], &[2])).unwrap_err();
    assert!(error.to_string().contains("an index is out of range"), "{error}");
}

#[kernel]
fn count([outer, inner]: [f32; 2]) -> f32 {
    let mut sum = 0.0;
    for _ in 0..outer as u32 {
        for _ in 0..inner as u32 {
            sum += 1.0;
        }
    }
    sum
}

fn a_long_loop_is_right_or_an_error(gpu: &Gpu) {
    let run = |outer, inner| gpu.upload(&[outer, inner], &[2]).apply(&method!(count)).item();
    assert_eq!(run(100.0, 300.0), Ok(30_000.0));
    for (outer, inner) in [(1.0, 200_000.0), (1000.0, 1000.0)] {
        match run(outer, inner) {
            Ok(sum) => assert_eq!(sum, outer * inner),
            Err(error) => assert!(error.to_string().contains("ended a loop early"), "{error}"),
        }
    }
}

#[kernel(gain = 1.0, phase = 0.5)]
fn wave(x: f32, gain: f32, phase: f32) -> f32 {
    gain * (x + phase).exp().cos().sin()
}

fn a_map_is_one_dispatch_each_way(_: &Gpu) {
    let (gpu, time) = (Gpu::new().unwrap(), Input::new("time", 0.25));
    let (point, method) = (spread(100, [-1.0, 1.0], 0), method!(wave, phase = &time));
    let (x, seed) = (upload(&gpu, &point, &[100]), gpu.full(1.0, &[100]));
    let plain = |gain, phase| -> Vec<_> {
        point.iter().map(|&x| f64::from(wave(x as f32, gain, phase))).collect()
    };
    let (value, _) = mapped(&method).value_and_vjp(&x, &seed).unwrap();
    assert_eq!(gpu.counters().dispatches, 2);
    assert_close("default", &numbers(&value), &plain(1.0, 0.25));

    time.set(0.75);
    assert_close("input", &numbers(&x.apply(&method)), &plain(1.0, 0.75));
    assert_close("set", &numbers(&x.apply(&method!(wave, gain = 3.0))), &plain(3.0, 0.5));

    // A shared parameter adds one sum.
    let (f, before) = (diff!(|gain: &GpuArray| x.apply2(gain, &method)), gpu.counters().dispatches);
    let gradient = f.value_and_vjp(gpu.full(2.0, &[]), &seed).unwrap().1;
    assert_eq!(gpu.counters().dispatches - before, 3);
    assert_close("shared", &numbers(&gradient), &[plain(1.0, 0.75).iter().sum()]);
}
