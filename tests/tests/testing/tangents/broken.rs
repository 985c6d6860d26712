//! A pair of floats whose impls are written by hand, with one fault that the thread chooses.
#![allow(unsafe_code, reason = "`Tangent` is an unsafe trait")]

use std::cell::Cell;

use ad::__private::{Float, Halt, Layout, Mode, Seeds, Writer, unboxed};
use ad::{Differentiable, Mismatch, NoTangent, Tangent};

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    ZeroIsNot,
    MissesANumber,
    NumbersSwapped,
    ReadsSwapped,
    AdditionOverwrites,
    CloneLoses,
    EqualityIgnores,
    ResetKeeps,
    StepsSwapped,
    StepMisses,
}

thread_local! {
    static FAULT: Cell<Fault> = const { Cell::new(Fault::None) };
}

fn has(fault: Fault) -> bool {
    FAULT.get() == fault
}

/// The positions that a walk visits.
fn order(misses: Fault, swaps: Fault) -> &'static [usize] {
    match FAULT.get() {
        Fault::None => &[0, 1],
        fault if fault == misses => &[0],
        fault if fault == swaps => &[1, 0],
        _ => &[0, 1],
    }
}

#[derive(Clone)]
pub struct Broken([f64; 2]);

impl Broken {
    pub fn new(fault: Fault) -> Self {
        FAULT.set(fault);
        Self([10.0, 20.0])
    }
}

#[derive(Debug)]
pub struct BrokenTangent([f64; 2]);

impl Clone for BrokenTangent {
    fn clone(&self) -> Self {
        Self([self.0[0], if has(Fault::CloneLoses) { 0.0 } else { self.0[1] }])
    }
}

impl PartialEq for BrokenTangent {
    fn eq(&self, other: &Self) -> bool {
        self.0[0] == other.0[0] && (has(Fault::EqualityIgnores) || self.0[1] == other.0[1])
    }
}

// SAFETY: it owns two numbers.
unsafe impl Tangent for BrokenTangent {
    type Element = NoTangent;
    const LAYOUT: Layout = Layout::Composite;

    unboxed!();
    fn __zero() -> Self {
        Self([0.0; 2])
    }
    fn __add(&mut self, other: Self) {
        if has(Fault::AdditionOverwrites) {
            self.0[1] = 0.0;
        }
        self.0.__add(other.0);
    }
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        let order = order(Fault::MissesANumber, Fault::NumbersSwapped);
        order.iter().for_each(|&i| visit(&mut self.0[i]));
    }
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
        let order = order(Fault::MissesANumber, Fault::NumbersSwapped);
        order.iter().try_for_each(|&i| self.0[i].__zip(&other.0[i], visit))
    }
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
        self.0.__zip_mut(&other.0, visit);
    }
}

impl Differentiable for Broken {
    type Tangent = BrokenTangent;
    type Shadow<M: Mode> = [Float<M>; 2];
    type Lite = ();

    fn zero_tangent(&self) -> BrokenTangent {
        BrokenTangent([0.0, f64::from(has(Fault::ZeroIsNot))])
    }
    fn __reset(&self, tangent: &mut BrokenTangent) -> Result<(), Mismatch> {
        if has(Fault::ResetKeeps) { Ok(()) } else { self.0.__reset(&mut tangent.0) }
    }
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> [Float<M>; 2] {
        self.0.__shadow(seeds)
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &[Float<M>; 2]) -> [Float<M>; 2] {
        *shadow
    }
    fn __read<M: Mode>(&self, shadow: &[Float<M>; 2], visit: &mut impl FnMut(f64, M)) {
        let order = order(Fault::None, Fault::ReadsSwapped);
        order.iter().for_each(|&i| visit(self.0[i], shadow[i].0));
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        let order = order(Fault::StepMisses, Fault::StepsSwapped);
        order.iter().try_for_each(|&i| visit(&mut self.0[i]))
    }
    fn __fixed_shape() -> bool {
        true
    }
}
