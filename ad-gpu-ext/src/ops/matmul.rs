//! The matrix product.

use super::{Linear, operations};
use crate::array::Array;
use crate::device::Launch;
use crate::error::{Result, fail};
use crate::wgsl::Source;

/// The side of the square that a workgroup computes.
const TILE: usize = 32;
/// The most terms of an entry that one dispatch adds, which bounds its loops.
const DEPTH: usize = 8192;

operations! {
    /// The product of two matrices.
    fn matmul(self, other) = multiplied;
}

/// A matrix, and whether it is read transposed.
type Factor<'a> = (&'a Array, bool);

fn multiplied(a: &Array, b: &Array) -> Result<Linear> {
    if !matches!((&a.shape[..], &b.shape[..]), ([_, columns], [rows, _]) if columns == rows) {
        fail!(
            Shape,
            "`matmul` needs the shapes [m, k] and [k, n], not {:?} and {:?}",
            a.shape,
            b.shape
        );
    }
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
    let pull = Linear::pull_each(move |j, seed| match j {
        0 => product((seed, false), (&reverse[1], true), true),
        _ => product((&reverse[0], true), (seed, false), true),
    });
    Ok(Linear { value, push: Box::new(push), pull })
}

/// The rows and the columns, and their strides.
fn layout((matrix, is_transposed): Factor<'_>) -> [usize; 4] {
    let (rows, columns) = (matrix.shape[0], matrix.shape[1]);
    if is_transposed { [columns, rows, 1, columns] } else { [rows, columns, columns, 1] }
}

/// In a derivative's product a zero wins over an infinity and a NaN.
fn product(a: Factor<'_>, b: Factor<'_>, zero_wins: bool) -> Result<Array> {
    let ([rows, depth, a_row, a_term], [_, columns, b_term, b_column]) = (layout(a), layout(b));
    let mut output = [Array::new(&a.0.gpu, &[rows, columns])?];
    let (threads, depth) = match output[0].len() {
        0 => (0, 0),
        _ => (rows.div_ceil(TILE) * columns.div_ceil(TILE), depth),
    };
    for start in (0..depth.max(1)).step_by(DEPTH) {
        let end = depth.min(start + DEPTH);
        let words =
            vec![rows, a_row, a_term, columns, b_column, b_term, start, end, zero_wins.into()];
        let inputs = &[a.0, b.0];
        let launch =
            Launch { name: "matmul", words, inputs, threads, is_tiled: true, ..Launch::default() };
        launch.run(&mut output, || Ok(Source::new(include_str!("matmul.wgsl"))))?;
    }
    let [output] = output;
    Ok(output)
}
