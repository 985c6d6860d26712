//! Gather and scatter-add, each of which is the other's transpose.
//!
//! The indices come from the host, which checks and sorts them. So a sum needs no atomics, and has
//! the same bits in every run.

use std::rc::Rc;

use super::{Linear, operations};
use crate::array::Array;
use crate::device::Launch;
use crate::error::{Result, fail};
use crate::shape::{around, resized};
use crate::wgsl::Source;

/// The most rows that one thread adds.
const RUN: u32 = 256;

operations! {
    /// The array whose position `i` along an axis is this one's `indices[i]`.
    fn gather(self; axis: usize, indices: &[usize]) = gathered;
    /// Zeros with `len` positions along an axis, to whose `indices[i]` this array's `i` is added.
    fn scatter_add(self; axis: usize, indices: &[usize], len: usize) = scattered;
}

/// Positions along an axis of length `len`.
#[derive(Clone)]
struct Indices {
    axis: usize,
    len: usize,
    list: Rc<[u32]>,
}

fn gathered(x: &Array, axis: usize, indices: &[usize]) -> Result<Linear> {
    let forward = Indices::new(x, axis, indices, around(&x.shape, axis)?[1])?;
    let reverse = forward.clone();
    Linear::of_linear(x, move |x| forward.gather(x), move |seed| reverse.scatter(seed))
}

fn scattered(x: &Array, axis: usize, indices: &[usize], len: usize) -> Result<Linear> {
    if around(&x.shape, axis)?[1] != indices.len() {
        fail!(
            Shape,
            "there are {} indices for axis {axis} of the shape {:?}",
            indices.len(),
            x.shape
        );
    }
    let forward = Indices::new(x, axis, indices, len)?;
    let reverse = forward.clone();
    Linear::of_linear(x, move |x| forward.scatter(x), move |seed| reverse.gather(seed))
}

impl Indices {
    fn new(x: &Array, axis: usize, indices: &[usize], len: usize) -> Result<Self> {
        if let Some((i, index)) = indices.iter().enumerate().find(|(_, index)| **index >= len) {
            fail!(
                Index,
                "index {index}, at position {i}, is out of range for an axis of length {len}"
            );
        }
        Array::filled(&x.gpu, &[len.max(indices.len())], 0.0)?;
        Ok(Self { axis, len, list: indices.iter().map(|&index| index as u32).collect() })
    }

    fn gather(&self, x: &Array) -> Result<Array> {
        let starts: Vec<_> = (0..=self.list.len() as u32).collect();
        self.add_runs(x, &self.list, &starts)
    }

    fn scatter(&self, x: &Array) -> Result<Array> {
        let mut starts = vec![0; self.len + 1];
        self.list.iter().for_each(|&index| starts[index as usize + 1] += 1);
        (0..self.len).for_each(|i| starts[i + 1] += starts[i]);
        let (mut order, mut next) = (vec![0; self.list.len()], starts.clone());
        for (position, &index) in (0..).zip(&*self.list) {
            order[next[index as usize] as usize] = position;
            next[index as usize] += 1;
        }
        let mut x = x.clone();
        // A long run is added in pieces, and the next pass adds those.
        while starts.windows(2).any(|run| run[1] - run[0] > RUN) {
            let (mut pieces, mut firsts) = (Vec::new(), vec![0]);
            for run in starts.windows(2) {
                pieces.extend((run[0]..run[1]).step_by(RUN as usize));
                firsts.push(pieces.len() as u32);
            }
            pieces.push(order.len() as u32);
            x = self.add_runs(&x, &order, &pieces)?;
            (order, starts) = ((0..pieces.len() as u32 - 1).collect(), firsts);
        }
        self.add_runs(&x, &order, &starts)
    }

    /// Position `i` of the result is the sum of those in `order[starts[i]..starts[i + 1]]`.
    fn add_runs(&self, x: &Array, order: &[u32], starts: &[u32]) -> Result<Array> {
        let ([_, len, inner], runs) = (around(&x.shape, self.axis)?, starts.len() - 1);
        let upload = |words: &[u32]| Array::from_words(&x.gpu, &[words.len()], words);
        let (words, inputs) = (vec![len, runs, inner], &[x, &upload(order)?, &upload(starts)?]);
        let launch = Launch { name: "add runs", words, inputs, ..Launch::default() };
        launch.make(&resized(&x.shape, self.axis, runs), || Ok(Source::new(ADD_RUNS)))
    }
}

const ADD_RUNS: &str = "fn run(i: u32) {
    let inner = word(2u);
    let outer = i / inner / word(1u);
    let own = i / inner % word(1u);
    var sum = 0.0;
    for (var k = raw2(own); k < raw2(own + 1u); k++) {
        sum += in0((outer * word(0u) + raw1(k)) * inner + i % inner);
    }
    put0(i, sum);
}
";
