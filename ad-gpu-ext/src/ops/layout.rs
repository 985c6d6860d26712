//! Operations that only move numbers.

use std::ops::Range;

use super::{Linear, operations};
use crate::array::{Array, Data};
use crate::device::Launch;
use crate::error::{Result, fail};
use crate::shape::{Walk, around, resized, strides};
use crate::wgsl::Source;

operations! {
    /// The same numbers in another shape. Nothing is copied.
    fn reshape(self; shape: &[usize]) = reshaped;
    /// The array with its axes in reverse order.
    fn transpose(self) = |x: &Array| permuted(x, &(0..x.shape.len()).rev().collect::<Vec<_>>());
    /// The array whose axis `i` is this one's `axes[i]`.
    fn permute(self; axes: &[usize]) = permuted;
    /// A range of the positions along an axis.
    fn slice(self; axis: usize, range: Range<usize>) = sliced;
    /// This array and then `other` along an axis. The other axes must be equal.
    fn concatenate(self, other; axis: usize) = joined;
    /// A copy that shares no buffer, made by the device's copy engine.
    fn duplicate(self) = |x| Linear::of_linear(x, duplicated, |seed| Ok(seed.clone()));
}

fn reshaped(x: &Array, shape: &[usize]) -> Result<Linear> {
    let (old, new) = (x.shape.clone(), Array::filled(&x.gpu, shape, 0.0)?);
    if new.len() != x.len() {
        fail!(Shape, "the shape {old:?} holds {} numbers, and {shape:?} {}", x.len(), new.len());
    }
    Linear::of_linear(x, move |x| Ok(x.with_shape(&new.shape)), move |d| Ok(d.with_shape(&old)))
}

fn duplicated(x: &Array) -> Result<Array> {
    let Some(from) = x.storage() else { return Ok(x.clone()) };
    let copy = Array { checks: x.checks.clone(), ..Array::new(&x.gpu, &x.shape)? };
    copy.storage().inspect(|to| x.gpu.copy(from, to, x.len()));
    Ok(copy)
}

fn permuted(x: &Array, axes: &[usize]) -> Result<Linear> {
    let mut inverse: Vec<_> = (0..axes.len()).collect();
    inverse.sort_by_key(|&i| axes[i]);
    if !inverse.iter().map(|&i| axes[i]).eq(0..x.shape.len()) {
        fail!(Index, "{axes:?} does not list each axis of the shape {:?} once", x.shape);
    }
    let by = |axes: Vec<usize>| {
        move |x: &Array| {
            let pick = |from: &[usize]| axes.iter().map(|&axis| from[axis]).collect::<Vec<_>>();
            x.view(&pick(&x.shape), (0, pick(&strides(&x.shape, axes.len()))))
        }
    };
    Linear::of_linear(x, by(axes.to_vec()), by(inverse))
}

fn sliced(x: &Array, axis: usize, range: Range<usize>) -> Result<Linear> {
    let ([_, len, _], shape, start) = (around(&x.shape, axis)?, x.shape.clone(), range.start);
    if range.start > range.end || range.end > len {
        fail!(Index, "the range {range:?} is out of range for axis {axis} of the shape {shape:?}");
    }
    let padded = move |seed: &Array| {
        let mut whole = [Array::cleared(&seed.gpu, &shape)?];
        seed.put(&mut whole, axis, start).map(|()| whole[0].clone())
    };
    Linear::of_linear(x, move |x| x.part(axis, range.clone()), padded)
}

fn joined(a: &Array, b: &Array, axis: usize) -> Result<Linear> {
    let (first, second) = (around(&a.shape, axis)?[1], around(&b.shape, axis)?[1]);
    if resized(&a.shape, axis, second) != b.shape {
        let (a, b) = (&a.shape, &b.shape);
        fail!(Shape, "the shapes {a:?} and {b:?} cannot be concatenated along axis {axis}");
    }
    let len = first.saturating_add(second);
    let join = move |parts: &[&Array]| {
        let mut whole = [Array::new(&parts[0].gpu, &resized(&parts[0].shape, axis, len))?];
        parts[0].put(&mut whole, axis, 0)?;
        parts[1].put(&mut whole, axis, first).map(|()| whole[0].clone())
    };
    let pull = Linear::pull_each(move |j, seed| seed.part(axis, [0..first, first..len][j].clone()));
    Ok(Linear { value: join(&[a, b])?, push: Box::new(join), pull })
}

/// An offset and strides.
type Positions = (usize, Vec<usize>);

/// Where the positions of an array lie that start at `start` along an axis.
fn from(shape: &[usize], axis: usize, start: usize) -> Positions {
    let strides = strides(shape, shape.len());
    (start * strides[axis], strides)
}

impl Array {
    /// This array, broadcast to a shape.
    pub(crate) fn spread(&self, shape: &[usize]) -> Result<Self> {
        self.view(shape, (0, strides(&self.shape, shape.len())))
    }

    fn part(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        self.view(&resized(&self.shape, axis, range.len()), from(&self.shape, axis, range.start))
    }

    /// A new array, from the numbers at some positions.
    fn view(&self, shape: &[usize], source: Positions) -> Result<Self> {
        if let Data::Filled(_) = self.data {
            return Ok(self.with_shape(shape));
        }
        let mut output = [Self::new(&self.gpu, shape)?];
        self.copy(shape, [source, (0, strides(shape, shape.len()))], &mut output)?;
        Ok(output[0].clone())
    }

    /// Writes this array into a new one, from `start` on along an axis.
    fn put(&self, whole: &mut [Self; 1], axis: usize, start: usize) -> Result<()> {
        let positions = [from(&self.shape, axis, 0), from(&whole[0].shape, axis, start)];
        self.copy(&self.shape, positions, whole)
    }

    fn copy(&self, shape: &[usize], [from, to]: [Positions; 2], output: &mut [Self]) -> Result<()> {
        let walk = Walk::new(shape, &[from.1, to.1]);
        let (variant, mut words) = (vec![walk.rank()], walk.words());
        let (first, second, threads) = (words.len(), words.len() + 1, shape.iter().product());
        words.extend([from.0, to.0]);
        let launch =
            Launch { name: "copy", variant, words, inputs: &[self], threads, ..Launch::default() };
        launch.run(output, || {
            let step = format!("out0[word({second}u) + at1] = raw0(word({first}u) + at0);");
            Ok(Source::new(format!("fn run(i: u32) {{\n{}    {step}\n}}\n", walk.text())))
        })
    }
}
