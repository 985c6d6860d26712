//! Sums, means, maxima and log-softmax. No thread takes more than a short run of numbers, so a
//! long axis needs several passes. That bounds both the loops and the rounding error.

use ad::kernel::Kernel;

use super::elementwise::kernels::select;
use super::{Linear, map, operations};
use crate::array::Array;
use crate::device::Launch;
use crate::error::Result;
use crate::shape::{around, resized};
use crate::wgsl::Source;

const RUN: usize = 128;

operations! {
    /// The sum of all numbers, as a scalar.
    fn sum(self) = |x| whole(x, total);
    /// The sums along an axis, which the result does not have.
    fn sum_axis(self; axis: usize) = |x, axis| along(x, axis, total);
    /// The mean of all numbers. That of none is NaN.
    fn mean(self) = |x| whole(x, average);
    /// The means along an axis, which the result does not have.
    fn mean_axis(self; axis: usize) = |x, axis| along(x, axis, average);
    /// The largest number: NaN if there is one, and -∞ of none. The derivative follows the first.
    fn max(self) = |x| whole(x, largest);
    /// The same along an axis, which the result does not have.
    fn max_axis(self; axis: usize) = |x, axis| along(x, axis, largest);
    /// Each number minus the logarithm of the sum of the exponentials along an axis.
    fn log_softmax(self; axis: usize) = normalise;
}

/// Reduces the middle axis of three to length 1.
type Reduction = fn(&Array) -> Result<Linear>;

fn whole(x: &Array, reduction: Reduction) -> Result<Linear> {
    reshaped(x, [1, x.len(), 1], Vec::new(), reduction)
}

fn along(x: &Array, axis: usize, reduction: Reduction) -> Result<Linear> {
    let (view, mut shape) = (around(&x.shape, axis)?, x.shape.clone());
    shape.remove(axis);
    reshaped(x, view, shape, reduction)
}

fn reshaped(
    x: &Array,
    view: [usize; 3],
    shape: Vec<usize>,
    reduction: Reduction,
) -> Result<Linear> {
    let (Linear { value, push, pull }, whole) = (reduction(&x.with_shape(&view))?, x.shape.clone());
    Ok(Linear::unary(
        value.with_shape(&shape),
        move |tangent| Ok(push(&[&tangent.with_shape(&view)])?.with_shape(&shape)),
        move |seed| {
            Ok(pull(&seed.with_shape(&[view[0], 1, view[2]]), &[true])?[0].with_shape(&whole))
        },
    ))
}

fn total(x: &Array) -> Result<Linear> {
    let shape = x.shape.clone();
    Linear::of_linear(x, |x| fold(Fold::Sum, &[x]), move |seed| seed.spread(&shape))
}

fn average(x: &Array) -> Result<Linear> {
    let (shape, count) = (x.shape.clone(), x.scalar(x.shape[1] as f32));
    let share = move |x: &Array| map::value(share::FUNCTION, &[x, &count]);
    let (of_sum, of_seed) = (share.clone(), share);
    Linear::of_linear(
        x,
        move |x| of_sum(&fold(Fold::Sum, &[x])?),
        move |d| of_seed(d)?.spread(&shape),
    )
}

fn largest(x: &Array) -> Result<Linear> {
    let value = fold(Fold::Max, &[x])?;
    let (x, most) = (x.clone(), value.clone());
    // Zeros, but for the entries of `from` where the first of the largest is.
    let keep = move |from: &Array| {
        let first = fold(Fold::FirstEqual, &[&x, &most])?;
        let (words, inputs) = (x.shape[1..].to_vec(), &[&first]);
        let mask = Launch { name: "max mask", words, inputs, ..Launch::default() };
        let mask = mask.make(&x.shape, || Ok(Source::new(MASK)))?;
        map::value(select::FUNCTION, &[&mask, from, &x.scalar(0.0)])
    };
    let of_tangent = keep.clone();
    Ok(Linear::unary(value, move |tangent| fold(Fold::Sum, &[&of_tangent(tangent)?]), keep))
}

const MASK: &str = "fn run(i: u32) {
    let row = i / word(1u);
    put0(i, f32(row % word(0u) == raw0(row / word(0u) * word(1u) + i % word(1u))));
}
";

fn normalise(x: &Array, axis: usize) -> Result<Linear> {
    let (view, short) = (around(&x.shape, axis)?, resized(&x.shape, axis, 1));
    let folded = move |how, x: &Array| Ok(fold(how, &[&x.with_shape(&view)])?.with_shape(&short));
    let most = folded(Fold::Max, x)?;
    let sum = folded(Fold::Sum, &map::value(shifted_exp::FUNCTION, &[x, &most])?)?;
    let y = map::value(shifted_log::FUNCTION, &[x, &most, &sum])?;
    let (for_push, for_pull) = ((y.clone(), folded.clone()), (y.clone(), folded));
    let push = move |tangent: &Array| {
        let (y, folded) = &for_push;
        let mean = folded(Fold::Sum, &map::value(weighed::FUNCTION, &[y, tangent])?)?;
        tangent.weighted_sum(&mean, [1.0, -1.0])
    };
    let pull = move |seed: &Array| {
        let (y, folded) = &for_pull;
        map::value(less_weighed::FUNCTION, &[seed, y, &folded(Fold::Sum, seed)?])
    };
    Ok(Linear::unary(y, push, pull))
}

#[ad::kernel]
fn share(sum: f32, count: f32) -> f32 {
    if count == 0.0 { f32::NAN } else { sum / count }
}

#[ad::kernel]
fn shifted_exp(x: f32, most: f32) -> f32 {
    (x - most).exp()
}

#[ad::kernel]
fn shifted_log(x: f32, most: f32, sum: f32) -> f32 {
    let shifted = x - most;
    // A driver may reorder a plain sum, and `most` would then swamp the logarithm.
    shifted.min(0.0) - sum.ln()
}

#[ad::kernel]
fn weighed(log_weight: f32, x: f32) -> f32 {
    super::elementwise::kernels::times(log_weight.exp(), x)
}

#[ad::kernel]
fn less_weighed(from: f32, log_weight: f32, x: f32) -> f32 {
    from - weighed(log_weight, x)
}

#[derive(Clone, Copy)]
enum Fold {
    Sum,
    Max,
    /// The first position at which one array has the number of a second, as bits.
    FirstEqual,
    /// Its later passes.
    Least,
}

impl Fold {
    /// The start, the step at the position `k` or `at`, and the result's bits.
    fn text(self) -> [&'static str; 3] {
        match self {
            Self::Sum => ["0.0", "best += in0(at);", "bitcast<u32>(best)"],
            Self::Max => [
                "neg_f32(infinity())",
                "let x = in0(at); if is_nan(x) | (!is_nan(best) & (x > best)) { best = x; }",
                "bitcast<u32>(best)",
            ],
            Self::FirstEqual => [
                "0xffffffffu",
                "let x = in0(at); let y = in1(outer * inner + column);
        if is_nan(x) | (!is_nan(y) & (x == y)) { best = min(best, k); }",
                "best",
            ],
            Self::Least => ["0xffffffffu", "best = min(best, raw0(at));", "best"],
        }
    }
}

/// Reduces the middle axis of three to length 1.
fn fold(how: Fold, inputs: &[&Array]) -> Result<Array> {
    let [outer, len, inner] = inputs[0].shape[..] else {
        unreachable!("it is a view of three axes")
    };
    let parts = len.div_ceil(RUN).max(1);
    let (variant, words) = (vec![how as usize], vec![len, parts, inner]);
    let launch = Launch { name: "fold", variant, words, inputs, ..Launch::default() };
    let [start, step, bits] = how.text();
    // Neighbouring threads read neighbouring numbers.
    let folded = launch.make(&[outer, parts, inner], || {
        Ok(Source::new(format!(
            "fn run(i: u32) {{
    let inner = word(2u);
    let column = i % inner;
    let outer = i / inner / word(1u);
    var best = {start};
    for (var k = i / inner % word(1u); k < word(0u); k += word(1u)) {{
        let at = (outer * word(0u) + k) * inner + column;
        {step}
    }}
    out0[i] = {bits};
}}
"
        )))
    })?;
    match how {
        _ if parts == 1 => Ok(folded),
        Fold::FirstEqual => fold(Fold::Least, &[&folded]),
        _ => fold(how, &[&folded]),
    }
}

impl Array {
    /// Sums over the axes along which `shape` was broadcast to this array's.
    pub(crate) fn sum_to(&self, shape: &[usize]) -> Result<Self> {
        let (mut sum, added) = (self.clone(), self.shape.len() - shape.len());
        let is_summed = |&axis: &usize| axis < added || shape[axis - added] == 1;
        let axes: Vec<_> = (0..self.shape.len()).collect();
        for run in
            axes.chunk_by(|a, b| is_summed(a) == is_summed(b)).filter(|run| is_summed(&run[0]))
        {
            let (mut left, range) = (sum.shape.clone(), run[0]..run[0] + run.len());
            let parts = [&left[..range.start], &left[range.clone()], &left[range.end..]];
            let view = parts.map(|lengths| lengths.iter().product::<usize>());
            if view[1] != 1 {
                left[range].fill(1);
                sum = fold(Fold::Sum, &[&sum.with_shape(&view)])?.with_shape(&left);
            }
        }
        Ok(sum.with_shape(shape))
    }
}
