//! Dense Jacobians and Hessians.

use std::ops::Index;

use super::program::WIDTH;
use super::{Prepared, Program, sweeps};
use crate::arithmetic::{count, fill, read, set_all};
use crate::evaluation::abort;
use crate::tape::Detail;
use crate::{Differentiable, Error, Pointee, RuleKind, Tangent, memory};

/// A dense Jacobian or Hessian, stored row by row. `matrix[(row, column)]` is an entry.
///
/// The floats of a value are numbered as [`to_flat`](crate::arithmetic::to_flat) lists them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    entries: Vec<f64>,
}

impl Matrix {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        assert!(row < self.rows, "row {row} of a matrix with {}", self.rows);
        &self.entries[row * self.columns..][..self.columns]
    }

    /// All entries, row by row.
    pub fn as_slice(&self) -> &[f64] {
        &self.entries
    }

    /// The same, owned.
    pub fn into_vec(self) -> Vec<f64> {
        self.entries
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.row(row)[column]
    }
}

/// Where a matrix is written: a [`Matrix`], or the caller's slice.
pub(crate) trait Dense {
    /// The entries, if there can be this many.
    fn sized(&mut self, rows: usize, columns: usize) -> Result<&mut [f64], Error>;
    /// Stands for the Jacobian of an `Err`.
    fn fail(&mut self, columns: usize);
}

impl Dense for Matrix {
    #[inline]
    fn sized(&mut self, rows: usize, columns: usize) -> Result<&mut [f64], Error> {
        if (self.rows, self.columns) != (rows, columns) {
            memory::dense(&mut self.entries, rows, columns)?;
            (self.rows, self.columns) = (rows, columns);
        }
        Ok(&mut self.entries)
    }
    fn fail(&mut self, columns: usize) {
        self.entries.clear();
        (self.rows, self.columns) = (0, columns);
    }
}

impl Dense for [f64] {
    fn sized(&mut self, rows: usize, columns: usize) -> Result<&mut [f64], Error> {
        match rows.saturating_mul(columns) {
            needed if needed == self.len() => Ok(self),
            needed => Err(Error::BufferLength { needed, given: self.len() }),
        }
    }
    fn fail(&mut self, _: usize) {
        self.fill(f64::NAN);
    }
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Prepared<X, Y, P> {
    pub(super) fn jacobian(
        &mut self,
        input: &X,
        matrix: &mut (impl Dense + ?Sized),
    ) -> Result<Y, Error> {
        super::require_several::<Y>();
        let columns = self.engine.inputs;
        let rows = match self.outputs {
            Some(rows) => rows,
            None if columns <= 1 => columns,
            None => count(&self.engine.function.value(input)?.zero_tangent()),
        };
        let favoured = if rows < columns { RuleKind::Reverse } else { RuleKind::Forward };
        let value = match self.engine.or_other(favoured) {
            RuleKind::Reverse => self.by_rows(input, matrix)?,
            _ => self.by_columns(input, matrix)?,
        };
        if value.__is_failure() {
            matrix.fail(columns);
        } else if columns == 0 {
            matrix.sized(count(&value.zero_tangent()), 0)?;
        }
        Ok(value)
    }

    fn by_columns(&mut self, input: &X, matrix: &mut (impl Dense + ?Sized)) -> Result<Y, Error> {
        let Self { engine, outputs, .. } = self;
        let (columns, mut first) = (engine.inputs, None);
        let axis = |column, numbers: &mut [f64]| {
            numbers.fill(0.0);
            numbers[column] = 1.0;
        };
        engine.forward(input, columns, axis, |value, column, slopes| {
            let rows = Some(slopes.len()).filter(|_| !value.__is_failure());
            if *first.get_or_insert(rows) != rows {
                let cause = "the function gave results of two shapes for one input";
                return Err(Error::NoDerivative(cause.to_owned()));
            }
            let Some(rows) = rows else { return Ok(()) };
            *outputs = Some(rows);
            let entries = matrix.sized(rows, columns)?.iter_mut().skip(column).step_by(columns);
            entries.zip(slopes).for_each(|(entry, slope)| *entry = 0.0 + slope);
            Ok(())
        })
    }

    fn by_rows(&mut self, input: &X, matrix: &mut (impl Dense + ?Sized)) -> Result<Y, Error> {
        let Self { engine, outputs, gradient, .. } = self;
        let (columns, mut done) = (engine.inputs, 0);
        engine.reverse(input, gradient, &mut |value, gradient| {
            if value.__is_failure() {
                return None;
            }
            let (mut seed, mut rows) = (value.zero_tangent(), 0);
            seed.__each(&mut |number| {
                *number = if rows == done { 1.0 } else { 0.0 };
                rows += 1;
            });
            *outputs = Some(rows);
            let entries = matrix.sized(rows, columns).unwrap_or_else(|error| abort(error));
            if done > 0 {
                read(gradient, &mut entries[(done - 1) * columns..][..columns]);
                set_all(gradient, 0.0);
            }
            done += 1;
            (done <= rows).then_some(seed)
        })
    }

    pub(super) fn hessian(
        &mut self,
        input: &X,
        matrix: &mut (impl Dense + ?Sized),
    ) -> Result<Y, Error> {
        let Self { engine, gradient, curvature, .. } = self;
        let size = engine.inputs;
        let entries = matrix.sized(size, size)?;
        engine.recorded(input, (RuleKind::Reverse, Detail::Curvature), |value, recording| {
            if value.__is_failure() {
                set_all(gradient, f64::NAN);
                entries.fill(f64::NAN);
                return Ok(value);
            }
            fill(gradient, curvature.prepare(&mut recording.tape, recording.outputs[0]));
            for first in (0..size).step_by(WIDTH) {
                let products = curvature.products::<WIDTH>(&recording.tape, |axes| {
                    let axes = axes[first..].iter_mut().take(WIDTH);
                    axes.enumerate().for_each(|(lane, axis)| axis[lane] = 1.0);
                });
                // One triangle serves for both, so the matrix is symmetric to the last bit.
                for (row, lanes) in products.iter().enumerate().skip(first) {
                    for (column, entry) in (first..=row).zip(lanes) {
                        entries[row * size + column] = *entry;
                        entries[column * size + row] = *entry;
                    }
                }
            }
            sweeps::note_products(size);
            Ok(value)
        })
    }
}
