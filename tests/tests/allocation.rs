//! After one call, a prepared gradient allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ad::prelude::*;
use ad::{Function, Pointee, Program};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[allow(unsafe_code)]
// SAFETY: each call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<R>(work: impl FnOnce() -> R) -> usize {
    let before = ALLOCATIONS.get();
    std::hint::black_box(work());
    ALLOCATIONS.get() - before
}

/// Checks the tier that the function gets, and the tape.
#[track_caller]
fn check<X: Pointee + ?Sized>(f: Function<X, f64, impl Program<X, f64>>, input: &X) {
    assert_eq!(allocations(|| f.value(input)), 0, "the plain function");
    let mut buffer = f.value_and_gradient(input).unwrap().1;
    let both = [f.prepare(input).unwrap(), f.prepare(input).unwrap().taped()];
    for (tier, mut prepared) in ["chosen", "taped"].into_iter().zip(both) {
        prepared.value_and_gradient(input).unwrap();
        assert_eq!(allocations(|| prepared.value_and_gradient(input).unwrap().0), 0, "{tier}");
        let count = allocations(|| prepared.value_and_gradient_into(input, &mut buffer).unwrap());
        assert_eq!(count, 0, "{tier}, into a buffer");
    }
}

#[test]
fn the_counter_counts() {
    assert_eq!(allocations(|| vec![1.0; 3]), 1);
}

#[test]
fn scalars_arrays_and_slices() {
    check(diff!(|x: f64| x * x), &3.0);
    check(diff!(|x: [f64; 2], y: f64| x[0] * x[1] / y), &([1.0, 2.0], 3.0));
    check(diff!(|x: &[f64], y: f64| x[0] * y), &(&[1.0, 2.0][..], 3.0));
    check(diff!(ad_host_tests::workloads::reductions::rosenbrock), &[0.5; 300][..]);
}

#[derive(Differentiable)]
struct Layer {
    weights: Vec<[f64; 2]>,
    bias: Option<f64>,
}

#[differentiable]
impl Layer {
    fn apply(&self, sample: &[f64]) -> f64 {
        let terms = self.weights.iter().zip(sample).map(|(w, x)| (w[0] * x + w[1]).tanh());
        terms.sum::<f64>() + self.bias.unwrap_or(0.0)
    }
}

#[test]
fn derived_inputs_with_constant_data() {
    let layers = [Some(1.0), None].map(|bias| Layer { weights: vec![[0.1, 0.2]; 3], bias });
    let samples = vec![vec![1.0, 2.0, 3.0], vec![4.0, 5.0]];
    let loss = diff!(|layers: &[Layer]| {
        let mut total = 0.0;
        for sample in &samples {
            total += layers[0].apply(sample) * layers[1].apply(sample);
        }
        total
    });
    check(loss, &layers[..]);
}

#[differentiable]
trait Potential {
    fn energy(&self, x: f64) -> f64;
}

#[derive(Differentiable)]
struct Well(f64);

#[differentiable]
impl Potential for Well {
    fn energy(&self, x: f64) -> f64 {
        self.0 * x * x
    }
}

#[differentiable]
fn twice(potential: &dyn Potential, mapping: fn(f64) -> f64, x: f64) -> f64 {
    potential.energy(mapping(potential.energy(x)))
}

#[test]
fn trait_objects_and_function_pointers() {
    check(diff!(|x: &[f64]| twice(&Well(x[0]), |y| y.sin(), x[1])), &[1.0, 2.0][..]);
}

#[differentiable]
fn relax(from: &[f64], to: &mut [f64]) {
    for i in 1..from.len() {
        to[i] = from[i - 1] * from[i];
    }
}

#[differentiable(general)]
fn above_kernels(x: &[f64]) -> f64 {
    let mut next = [0.0; 3];
    relax(x, &mut next);
    relax(&x[1..], &mut next[1..]);
    ad_host_tests::workloads::reductions::rosenbrock(&next)
}

#[test]
fn compiled_steps_of_the_tape() {
    check(diff!(above_kernels), &[1.0, 2.0, 3.0][..]);
}

#[test]
fn scalar_rules() {
    check(diff!(|x: &[f64]| ad::special::softplus(x[0]) * ad::special::erf(x[1])), &[1.0, 2.0][..]);
}
