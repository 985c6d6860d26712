//! Arithmetic on shapes, and the shader text that follows strides.

use std::fmt::Write;

use crate::error::{Result, fail};

pub(crate) fn broadcast(a: &[usize], b: &[usize]) -> Result<Vec<usize>> {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let mut shape = long.to_vec();
    for (len, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        if *len == 1 {
            *len = other;
        } else if other != 1 && other != *len {
            fail!(Shape, "the shapes {a:?} and {b:?} do not broadcast: {len} meets {other}");
        }
    }
    Ok(shape)
}

/// The strides of an array that is read as one of `rank` axes. An axis that is repeated has 0.
pub(crate) fn strides(shape: &[usize], rank: usize) -> Vec<usize> {
    let (mut strides, mut size) = (vec![0; rank], 1);
    for (stride, &len) in strides.iter_mut().rev().zip(shape.iter().rev()) {
        *stride = if len == 1 { 0 } else { size };
        size *= len;
    }
    strides
}

/// The sizes before an axis, along it and after it.
pub(crate) fn around(shape: &[usize], axis: usize) -> Result<[usize; 3]> {
    let Some(&len) = shape.get(axis) else {
        fail!(Index, "the shape {shape:?} has no axis {axis}")
    };
    Ok([shape[..axis].iter().product(), len, shape[axis + 1..].iter().product()])
}

/// The same shape, with another length along one axis.
pub(crate) fn resized(shape: &[usize], axis: usize, len: usize) -> Vec<usize> {
    let mut shape = shape.to_vec();
    shape[axis] = len;
    shape
}

/// How a thread finds its position in each of several arrays.
pub(crate) struct Walk {
    lengths: Vec<usize>,
    strides: Vec<Vec<usize>>,
}

impl Walk {
    /// Neighbouring axes become one where each array allows it, since each costs a division.
    pub(crate) fn new(shape: &[usize], all: &[Vec<usize>]) -> Self {
        let mut walk = Self { lengths: Vec::new(), strides: vec![Vec::new(); all.len()] };
        for (axis, &len) in shape.iter().enumerate().rev().filter(|(_, len)| **len != 1) {
            let continues = |inner: usize| {
                let mut pairs = walk.strides.iter().zip(all);
                pairs.all(|(own, given)| own[own.len() - 1] * inner == given[axis])
            };
            if walk.lengths.last().is_some_and(|&inner| continues(inner)) {
                *walk.lengths.last_mut().expect("it has one") *= len;
            } else {
                walk.lengths.push(len);
                walk.strides.iter_mut().zip(all).for_each(|(own, given)| own.push(given[axis]));
            }
        }
        walk
    }

    pub(crate) fn rank(&self) -> usize {
        self.lengths.len()
    }

    /// The launch's first words.
    pub(crate) fn words(&self) -> Vec<usize> {
        self.lengths.iter().chain(self.strides.iter().flatten()).copied().collect()
    }

    /// Declares `at{j}` for each array, from the thread's `i`.
    pub(crate) fn text(&self) -> String {
        let (mut text, rank) = (String::from("    var rest = i;\n"), self.rank());
        for axis in 0..rank {
            _ = match axis + 1 == rank {
                true => writeln!(text, "    let c{axis} = rest;"),
                false => {
                    let len = format!("word({axis}u)");
                    writeln!(text, "    let c{axis} = rest % {len}; rest /= {len};")
                }
            };
        }
        for j in 0..self.strides.len() {
            let term = |axis| format!(" + c{axis} * word({}u)", (j + 1) * rank + axis);
            _ = writeln!(text, "    let at{j} = 0u{};", (0..rank).map(term).collect::<String>());
        }
        text
    }
}
