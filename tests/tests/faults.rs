//! Panics, NaN, infinity and threads: in the compiled tier, on the tape and in forward mode.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Barrier;
use std::thread;

use ad::prelude::*;
use ad::{Function, Program};

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static LIVE_TOKENS: Cell<isize> = const { Cell::new(0) };
    /// How many calls of `fuse` succeed before one panics.
    static FUSE: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Counting;

// SAFETY: it passes each call to the system's allocator, and its counter never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Counts itself. It owns memory, so that Valgrind too sees a leak or a second drop.
struct Token(#[allow(dead_code)] Box<u8>);

fn token() -> Token {
    LIVE_TOKENS.set(LIVE_TOKENS.get() + 1);
    Token(Box::new(0))
}

impl Drop for Token {
    fn drop(&mut self) {
        LIVE_TOKENS.set(LIVE_TOKENS.get() - 1);
    }
}

struct Blown;

/// Gives 1, or panics. It bypasses the panic hook, whose captured output would count as a leak.
fn fuse() -> f64 {
    let left = FUSE.get();
    FUSE.set(left.and_then(|left| left.checked_sub(1)));
    if left == Some(0) {
        resume_unwind(Box::new(Blown));
    }
    1.0
}

#[derive(Differentiable)]
struct Parcel {
    values: Vec<f64>,
    #[ad(skip)]
    _token: Token,
}

const POINT: [f64; 3] = [0.5, -1.5, 2.0];

// Each of the next functions is the sum of the cubes.

#[differentiable]
fn in_a_loop(x: &[f64]) -> f64 {
    let mut parcel = Parcel { values: x.to_vec(), _token: token() };
    let mut sum = 0.0;
    for (i, &a) in x.iter().enumerate() {
        let _token = token();
        let scratch = vec![a; 2 + i];
        parcel.values[i] *= scratch[0] * fuse();
        sum += parcel.values[i] * scratch[1] * fuse();
    }
    sum
}

#[differentiable]
fn square(mut parcel: Parcel, squares: &mut Vec<f64>) -> Parcel {
    squares.push(parcel.values[0] * parcel.values[0] * fuse());
    parcel.values[0] *= fuse();
    parcel
}

#[differentiable]
fn in_a_callee(x: &[f64]) -> f64 {
    let mut squares = Vec::new();
    let mut sum = 0.0;
    for i in 0..x.len() {
        let parcel = square(Parcel { values: vec![x[i]; 1], _token: token() }, &mut squares);
        sum += parcel.values[0] * squares[i];
    }
    sum
}

#[differentiable]
fn in_a_chain(x: &[f64]) -> f64 {
    let parcels: Vec<Parcel> =
        x.iter().map(|&a| Parcel { values: vec![a * a * fuse(); 2], _token: token() }).collect();
    parcels.iter().zip(x).map(|(parcel, a)| parcel.values[1] * a * fuse()).sum()
}

#[differentiable]
fn in_a_chain_that_owns_its_items(x: &[f64]) -> f64 {
    let parcels = x.iter().map(|&a| Parcel { values: vec![a * fuse(); 2], _token: token() });
    let parcels: Vec<Parcel> = parcels.collect();
    let kept = parcels.into_iter().rev().filter(|_| fuse() > 0.0);
    kept.flat_map(|parcel| parcel.values).step_by(2).fold(0.0, |sum, a| sum + a * a * a * fuse())
}

#[differentiable]
fn visit(x: &[f64], mut visitor: impl FnMut(f64)) {
    for &a in x {
        visitor(a * fuse());
    }
}

#[differentiable]
fn in_a_closure(x: &[f64]) -> f64 {
    let parcel = Parcel { values: vec![1.0; 2], _token: token() };
    let cube = move |a: f64| {
        let whole = &parcel;
        a * a * a * whole.values[0] * fuse()
    };
    let mut cubes = Vec::new();
    visit(x, |a| {
        let _token = token();
        cubes.push(cube(a));
    });
    cubes.iter().sum()
}

type Outcome = (f64, Vec<f64>);
type Mode<'a> = (&'static str, Box<dyn FnMut(&[f64]) -> Outcome + 'a>);

/// Every way to take a gradient of three entries.
fn modes(f: &Function<[f64], f64, impl Program<[f64], f64>>) -> Vec<Mode<'_>> {
    let axes = || [vec![1.0, 0.0, 0.0], vec![0.0, 1.0, 0.0], vec![0.0, 0.0, 1.0]];
    let mut prepared = f.prepare(&POINT[..]).unwrap();
    let prepared = move |x: &[f64]| {
        let (value, gradient) = prepared.value_and_gradient(x).unwrap();
        (value, gradient.clone())
    };
    let axis_by_axis = move |x: &[f64]| {
        let pairs = axes().map(|axis| f.value_and_jvp(x, &axis).unwrap());
        (pairs[0].0, pairs.iter().map(|pair| pair.1).collect())
    };
    vec![
        ("reverse mode", Box::new(|x| f.value_and_gradient(x).unwrap())),
        ("prepared", Box::new(prepared)),
        ("the tape", Box::new(|x| f.value_and_gradient_taped(x).unwrap())),
        ("forward mode", Box::new(axis_by_axis)),
        ("forward mode, all axes", Box::new(move |x| f.value_and_jvps(x, &axes()).unwrap())),
    ]
}

/// Exact for the small binary fractions that these tests use.
fn cubes(x: &[f64]) -> Outcome {
    (x.iter().map(|a| a * a * a).sum(), x.iter().map(|a| 3.0 * a * a).collect())
}

/// Panics at each call of `fuse` in turn, and takes a gradient elsewhere after each panic.
fn panic_everywhere(mode: &str, run: &mut dyn FnMut(&[f64]) -> Outcome) {
    for calls in 0.. {
        FUSE.set(Some(calls));
        let result = catch_unwind(AssertUnwindSafe(|| run(&POINT)));
        FUSE.set(None);
        assert_eq!(LIVE_TOKENS.get(), 0, "{mode}, call {calls}: values made less values dropped");
        match result {
            Err(payload) => assert!(payload.is::<Blown>(), "{mode}, call {calls}: another panic"),
            Ok(outcome) => {
                assert_eq!(outcome, cubes(&POINT), "{mode}");
                return assert!(calls >= 6, "{mode}: only {calls} panics came through");
            }
        }
        let elsewhere = [1.0, calls as f64, -0.25];
        assert_eq!(run(&elsewhere), cubes(&elsewhere), "{mode}, after a panic at call {calls}");
    }
}

fn assert_survives_panics(f: &Function<[f64], f64, impl Program<[f64], f64>>) {
    let round =
        || modes(f).into_iter().for_each(|(mode, mut run)| panic_everywhere(mode, &mut run));
    // The first round makes what the function and the thread keep.
    round();
    let before = LIVE_BYTES.get();
    round();
    assert_eq!(LIVE_BYTES.get() - before, 0, "bytes leaked");
}

macro_rules! compiled {
    ($function:path) => {{
        let f = diff!($function);
        assert!(f.explain().is_compiled(), "{}", f.explain());
        f
    }};
}

#[test]
fn a_panic_in_a_loop_passes_through() {
    assert_survives_panics(&compiled!(in_a_loop));
}

#[test]
fn a_panic_in_a_callee_passes_through() {
    assert_survives_panics(&compiled!(in_a_callee));
}

#[test]
fn a_panic_in_a_chain_passes_through() {
    assert_survives_panics(&compiled!(in_a_chain));
    assert_survives_panics(&compiled!(in_a_chain_that_owns_its_items));
}

#[test]
fn a_panic_in_a_closure_passes_through() {
    assert_survives_panics(&compiled!(in_a_closure));
}

#[differentiable]
fn checks_its_input(x: &[f64]) -> f64 {
    let square = x[0] * x[0];
    assert!(x[1] < 10.0, "{} is too large", x[1]);
    square * x[x[2] as usize]
}

#[test]
fn a_panic_keeps_its_message() {
    for (mode, mut run) in modes(&compiled!(checks_its_input)) {
        let mut message = |x: [f64; 3]| {
            let payload = catch_unwind(AssertUnwindSafe(|| run(&x))).unwrap_err();
            *payload.downcast::<String>().unwrap()
        };
        assert_eq!(message([1.0, 11.0, 0.0]), "11 is too large", "{mode}");
        let out_of_bounds = "index out of bounds: the len is 3 but the index is 7";
        assert_eq!(message([1.0, 2.0, 7.0]), out_of_bounds, "{mode}");
        assert_eq!(run(&[3.0, 2.0, 1.0]), (18.0, vec![12.0, 9.0, 0.0]), "{mode}");
    }
}

const SPECIAL: [f64; 7] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, f64::MAX, -1.5];

fn special_points() -> impl Iterator<Item = [f64; 3]> {
    SPECIAL.into_iter().flat_map(|a| SPECIAL.map(|b| [a, b, 0.5]))
}

fn same(a: f64, b: f64) -> bool {
    a == b || (a.is_nan() && b.is_nan())
}

#[differentiable]
fn separable(x: &[f64]) -> f64 {
    let mut sum = x[0] * x[1];
    for a in &x[2..] {
        sum += a * a;
    }
    sum
}

#[test]
fn nan_and_infinity_reach_only_the_slopes_that_depend_on_them() {
    for (mode, mut run) in modes(&compiled!(separable)) {
        for x in special_points() {
            let (value, gradient) = run(&x);
            assert!(same(value, separable(&x)), "{mode} at {x:?}: {value}");
            let right = gradient.iter().zip([x[1], x[0], 1.0]).all(|(&got, want)| same(got, want));
            assert!(right, "{mode} at {x:?}: {gradient:?}");
        }
    }
}

/// Only the last term depends on `x[2]`.
#[differentiable]
fn many_methods(x: &[f64]) -> f64 {
    let (a, b) = (x[0], x[1]);
    let mut sum = a.sqrt() + a.ln() + a.powf(b) + a.powi(-2) + a / b + a % b + a.hypot(b);
    sum += a.atan2(b) + a.exp() + a.tan() + a.asin() + a.tanh() + a.abs() + a.cbrt();
    if a < b {
        sum = a.max(b) + a.min(b) + a.clamp(-1.0, 1.0);
    }
    for _ in 0..(a as usize).min(2) {
        sum *= b;
    }
    sum + 3.0 * x[2]
}

#[test]
fn no_float_makes_a_method_panic() {
    for (mode, mut run) in modes(&compiled!(many_methods)) {
        for x in special_points() {
            let (value, gradient) = run(&x);
            assert!(same(value, many_methods(&x)), "{mode} at {x:?}: {value}");
            assert_eq!(gradient[2], 3.0, "{mode} at {x:?}");
        }
    }
}

const THREADS: usize = 8;

/// Makes the threads' evaluations overlap, however they are scheduled.
fn meet(barrier: &Barrier) -> f64 {
    barrier.wait();
    1.0
}

#[test]
fn threads_do_not_interfere() {
    let barrier = &Barrier::new(THREADS);
    let f = diff!(|x: &[f64]| {
        let mut sum = 0.0;
        for i in 0..x.len() {
            sum += x[i] * x[i] * meet(barrier) * x[i];
        }
        sum + in_a_callee(x) - in_a_loop(x)
    });
    let work = |thread: usize| {
        let mut modes = modes(&f);
        // So that different modes overlap too. Each thread still meets the others equally often.
        modes.rotate_left(thread % 5);
        let mut wrong = Vec::new();
        for (round, (mode, run)) in modes.iter_mut().enumerate() {
            let x = [thread as f64, round as f64, 0.5];
            // A failure here would leave the others waiting, so it is reported at the end.
            if run(&x) != cubes(&x) {
                wrong.push(*mode);
            }
        }
        wrong
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|i| scope.spawn(move || work(i))).collect();
        for thread in threads {
            assert_eq!(thread.join().unwrap(), [""; 0]);
        }
    });
    assert!(f.explain().is_compiled(), "{}", f.explain());
}

#[test]
fn a_panic_stays_on_its_thread() {
    let f = compiled!(in_a_callee);
    thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| assert_survives_panics(&f));
        }
    });
}
