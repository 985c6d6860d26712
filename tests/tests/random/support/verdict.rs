//! Compares the modes of one program with each other, and with finite differences.

use std::time::Duration;
use std::{process, thread};

/// The entries of an input.
pub const INPUTS: usize = 6;
/// The entries of a kernel's input.
const LONG: usize = 480;
/// Several points take several paths, and show what a prepared function keeps between calls.
const POINTS: [[f64; INPUTS]; 3] = [
    [0.7131, -1.2873, 1.0947, 0.4219, 1.5561, -0.9337],
    [-0.6173, 0.8329, -0.2741, 1.3907, -1.1483, 0.3571],
    [1.2269, 0.1913, -0.8713, -0.5387, 0.6691, 1.4423],
];
/// Tolerances, as shares of the gradient's largest entry or of 1.
const BETWEEN_MODES: f64 = 1e-10;
const BETWEEN_SINGLES: f64 = 1e-4;
const BETWEEN_STEPS: f64 = 5e-8;
const AGAINST_DIFFERENCES: f64 = 5e-7;

type Plain = fn(&[f64]) -> f64;
type Outcome = Result<(f64, Vec<f64>), ad::Error>;

/// Prints the tier and the number of points that finite differences could judge, or panics.
pub fn report(plain: Plain, f: &ad::Function<[f64], f64, impl ad::Program<[f64], f64>>) {
    exit_if_stuck();
    let mut prepared = f.prepare(&POINTS[0][..]).unwrap();
    // A pullback runs the `diff!` in the general tier, so the program itself can be a step.
    let mut pulled = |x: &[f64]| {
        let (value, mut pullback) = f.value_and_pullback(x)?;
        pullback.pull(&-3.0)?;
        Ok((value, pullback.pull(&1.0)?.clone()))
    };
    let smooth = compare(
        plain,
        &mut [
            ("the tape", &mut |x| f.value_and_gradient_taped(x)),
            ("reverse mode", &mut |x| f.value_and_gradient(x)),
            ("prepared", &mut |x| prepared.value_and_gradient(x).map(|(y, g)| (y, g.clone()))),
            ("a pullback", &mut pulled),
            ("forward mode, all axes", &mut |x| f.value_and_jvps(x, &axes())),
            ("forward mode", &mut |x| axis_by_axis(&|axis| f.value_and_jvp(x, axis))),
        ],
    );
    println!("{} {smooth} {}", f.explain().is_compiled(), POINTS.len());
}

/// Checks a copy of a program that is kept in the general tier, and prints whether it has steps.
pub fn report_mixed(plain: Plain, f: &ad::Function<[f64], f64, impl ad::Program<[f64], f64>>) {
    let mut prepared = f.prepare(&POINTS[0][..]).unwrap();
    compare(
        plain,
        &mut [
            ("the tape", &mut |x| f.value_and_gradient_taped(x)),
            ("steps", &mut |x| prepared.value_and_gradient(x).map(|(y, g)| (y, g.clone()))),
        ],
    );
    println!("{}", f.explain().to_string().contains("one step of its caller's tape"));
}

/// How a kernel's input moves with one entry of a point.
fn direction(axis: usize) -> Vec<f64> {
    (0..LONG).map(|i| ((i * i + 7 * i) * (2 * axis + 3) % 101) as f64 / 2000.0 - 0.025).collect()
}

/// A kernel's input, whose entries lie between 0.5 and 0.9.
pub fn lengthened(point: &[f64]) -> Vec<f64> {
    let mut long = vec![0.7; LONG];
    for (axis, x) in point.iter().enumerate() {
        long.iter_mut().zip(direction(axis)).for_each(|(entry, slope)| *entry += slope * x);
    }
    long
}

/// Like [`report`], where `plain` is `f` of a [`lengthened`] point.
pub fn report_kernel(
    plain: Plain,
    f: &ad::Function<[f64], f64, impl ad::Program<[f64], f64>>,
    is_single: bool,
) {
    exit_if_stuck();
    let directions: Vec<_> = (0..INPUTS).map(direction).collect();
    let shortened = |(value, gradient): (f64, Vec<f64>)| {
        let along = |own: &Vec<f64>| own.iter().zip(&gradient).map(|(a, b)| a * b).sum();
        (value, directions.iter().map(along).collect())
    };
    let pulled = |x: &[f64]| {
        let (value, mut pullback) = f.value_and_pullback(x)?;
        Ok((value, pullback.pull(&1.0)?.clone()))
    };
    let smooth = compare_within(
        if is_single { BETWEEN_SINGLES } else { BETWEEN_MODES },
        plain,
        &mut [
            ("the tape", &mut |x| f.value_and_gradient_taped(lengthened(x)).map(shortened)),
            ("reverse mode", &mut |x| f.value_and_gradient(lengthened(x)).map(shortened)),
            ("a pullback", &mut |x| pulled(&lengthened(x)).map(shortened)),
        ],
    );
    println!("{} {smooth} {}", f.explain().is_compiled(), POINTS.len());
}

fn exit_if_stuck() {
    thread::spawn(|| {
        thread::sleep(Duration::from_secs(60));
        eprintln!("the program did not end");
        process::exit(1);
    });
}

fn axes() -> Vec<Vec<f64>> {
    (0..INPUTS).map(|i| (0..INPUTS).map(|j| f64::from(i == j)).collect()).collect()
}

type Along<'a> = &'a dyn Fn(&Vec<f64>) -> Result<(f64, f64), ad::Error>;

fn axis_by_axis(along: Along<'_>) -> Outcome {
    let pairs = axes().iter().map(along).collect::<Result<Vec<_>, _>>()?;
    Ok((pairs[0].0, pairs.iter().map(|pair| pair.1).collect()))
}

type Mode<'a> = (&'a str, &'a mut dyn FnMut(&[f64]) -> Outcome);

/// Asserts that all is in agreement, and counts the points at which `plain` is smooth.
pub fn compare(plain: Plain, modes: &mut [Mode<'_>]) -> usize {
    compare_within(BETWEEN_MODES, plain, modes)
}

fn compare_within(between_modes: f64, plain: Plain, modes: &mut [Mode<'_>]) -> usize {
    let mut smooth = 0;
    for point in &POINTS {
        let want = plain(point);
        let (coarse, fine) = (differences(plain, point, 2e-4), differences(plain, point, 3e-5));
        // A jump or a kink near the point affects the two steps differently.
        let trusted = agree(&coarse, &fine, BETWEEN_STEPS);
        smooth += usize::from(trusted);
        let mut first = None;
        for (mode, run) in &mut *modes {
            let (value, got) = run(point).unwrap_or_else(|error| panic!("{mode}: {error}"));
            assert!(
                value.to_bits() == want.to_bits(),
                "{mode}: at {point:?} the value is {value:?}, against {want:?}"
            );
            assert!(
                !trusted || agree(&got, &fine, AGAINST_DIFFERENCES),
                "{mode}: at {point:?} gives {got:?}, against {fine:?} from finite differences"
            );
            let (other, gradient) = first.get_or_insert((*mode, got.clone()));
            assert!(
                agree(&got, gradient, between_modes),
                "{mode}: at {point:?} gives {got:?}, against {gradient:?} from {other}"
            );
        }
    }
    smooth
}

fn agree(got: &[f64], want: &[f64], tolerance: f64) -> bool {
    let scale = want.iter().fold(1.0, |scale: f64, entry| scale.max(entry.abs()));
    let near = |(got, want): (&f64, &f64)| (got - want).abs() <= tolerance * scale;
    scale.is_finite() && got.len() == want.len() && got.iter().zip(want).all(near)
}

/// Central differences, extrapolated to cancel the error of second order.
fn differences(plain: Plain, point: &[f64; INPUTS], step: f64) -> [f64; INPUTS] {
    std::array::from_fn(|i| {
        let moved_by = |h: f64| {
            let mut moved = *point;
            moved[i] += h;
            plain(&moved)
        };
        let central = |h: f64| (moved_by(h) - moved_by(-h)) / (2.0 * h);
        (4.0 * central(step / 2.0) - central(step)) / 3.0
    })
}
