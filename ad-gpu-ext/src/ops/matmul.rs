//! The matrix product.

use super::{Linear, operations};
use crate::array::Array;
use crate::device::Launch;
use crate::error::{Result, fail};
use crate::shape::broadcast;
use crate::wgsl::Source;

/// The side of the square that a workgroup computes.
const TILE: usize = 32;
/// The most terms of an entry that one dispatch adds, which bounds its loops.
const DEPTH: usize = 8192;

operations! {
    /// The matrix product, as in NumPy: the last two axes are a matrix, the others are broadcast,
    /// and a vector is a row on the left and a column on the right.
    fn matmul(self, other) = multiplied;
}

/// A matrix or a stack of them, and whether each is read transposed.
type Factor<'a> = (&'a Array, bool);

fn multiplied(a: &Array, b: &Array) -> Result<Linear> {
    let ([left, right], shape) = as_matrices(&a.shape, &b.shape)?;
    let Linear { value, push, pull } = of_matrices(&a.with_shape(&left), &b.with_shape(&right))?;
    let (own, factors) = (value.shape.clone(), [a.shape.clone(), b.shape.clone()]);
    Ok(Linear {
        value: value.with_shape(&shape),
        push: Box::new(move |tangents| {
            let slope = push(&[&tangents[0].with_shape(&left), &tangents[1].with_shape(&right)])?;
            Ok(slope.with_shape(&shape))
        }),
        pull: Linear::pull_each(move |j, seed| {
            Ok(pull(&seed.with_shape(&own), &[j == 0, j == 1])?[0].with_shape(&factors[j]))
        }),
    })
}

/// The shapes of the factors as matrices or stacks of them, and the shape of their product.
fn as_matrices(a: &[usize], b: &[usize]) -> Result<([Vec<usize>; 2], Vec<usize>)> {
    match (a, b) {
        // A stack that meets one matrix is a taller matrix.
        ([rows @ .., k], [depth, columns @ ..]) if b.len() <= 2 && k == depth => {
            let factors = [vec![rows.iter().product(), *k], vec![*k, columns.iter().product()]];
            Ok((factors, [rows, columns].concat()))
        }
        ([k], [stack @ .., depth, n]) if k == depth => {
            Ok(([vec![1, *k], b.to_vec()], [stack, &[*n]].concat()))
        }
        ([left @ .., m, k], [right @ .., depth, n]) if k == depth => {
            Ok(([a.to_vec(), b.to_vec()], [&broadcast(left, right)?[..], &[*m, *n]].concat()))
        }
        _ => {
            fail!(Shape, "`matmul` needs the shapes [.., m, k] and [.., k, n], not {a:?} and {b:?}")
        }
    }
}

fn of_matrices(a: &Array, b: &Array) -> Result<Linear> {
    let value = product((a, false), (b, false), false)?;
    let (forward, reverse) = ([a.clone(), b.clone()], [a.clone(), b.clone()]);
    let zero = value.zeros();
    let push = move |tangents: &[&Array]| {
        let term = |j: usize| {
            let mut factors = forward.each_ref();
            factors[j] = tangents[j];
            match tangents[j].is_zero() {
                true => Ok(zero.clone()),
                false => product((factors[0], false), (factors[1], false), true),
            }
        };
        term(0)?.plus(&term(1)?)
    };
    let pull = Linear::pull_each(move |j, seed| {
        let terms = match j {
            0 => product((seed, false), (&reverse[1], true), true),
            _ => product((&reverse[0], true), (seed, false), true),
        };
        terms?.sum_to(&reverse[j].shape)
    });
    Ok(Linear { value, push: Box::new(push), pull })
}

/// The axes of a stack, and those of its matrices.
fn axes(x: &Array) -> (&[usize], [usize; 2]) {
    let (stack, matrix) = x.shape.split_last_chunk().expect("it has been made a matrix");
    (stack, *matrix)
}

/// The array with a matrix for each place of a stack, or one for all, and the stride between them.
fn stacked(x: &Array, stack: &[usize]) -> Result<(Array, usize)> {
    let (own, matrix) = axes(x);
    let size = matrix[0] * matrix[1];
    Ok(match own.iter().product::<usize>() {
        1 => (x.clone(), 0),
        count if count == stack.iter().product() => (x.clone(), size),
        _ => (x.spread(&[stack, &matrix].concat())?, size),
    })
}

/// The rows and the columns, and their strides.
fn layout((matrix, is_transposed): Factor<'_>) -> [usize; 4] {
    let [rows, columns] = axes(matrix).1;
    if is_transposed { [columns, rows, 1, columns] } else { [rows, columns, columns, 1] }
}

/// In a derivative's product a zero wins over an infinity and a NaN.
fn product(a: Factor<'_>, b: Factor<'_>, zero_wins: bool) -> Result<Array> {
    let ([rows, depth, a_row, a_term], [_, columns, b_term, b_column]) = (layout(a), layout(b));
    let stack = broadcast(axes(a.0).0, axes(b.0).0)?;
    let mut output = [Array::new(&a.0.gpu, &[&stack[..], &[rows, columns]].concat())?];
    let ((a, a_matrix), (b, b_matrix)) = (stacked(a.0, &stack)?, stacked(b.0, &stack)?);
    let (threads, depth) = match output[0].len() {
        0 => (0, 0),
        len => (len / (rows * columns) * rows.div_ceil(TILE) * columns.div_ceil(TILE), depth),
    };
    for start in (0..depth.max(1)).step_by(DEPTH) {
        let end = depth.min(start + DEPTH);
        let mut words = vec![rows, a_row, a_term, columns, b_column, b_term];
        words.extend([start, end, zero_wins.into(), a_matrix, b_matrix]);
        let inputs = &[&a, &b];
        let launch =
            Launch { name: "matmul", words, inputs, threads, is_tiled: true, ..Launch::default() };
        launch.run(&mut output, || Ok(Source::new(include_str!("matmul.wgsl"))))?;
    }
    let [output] = output;
    Ok(output)
}
