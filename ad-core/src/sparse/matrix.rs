//! The result of a sparse operator.

use super::Pattern;

/// A Jacobian or a Hessian in compressed rows. An entry of the pattern may hold a zero.
///
/// The floats of a value are numbered as [`to_flat`](crate::arithmetic::to_flat) lists them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SparseMatrix {
    pub(super) pattern: Pattern,
    pub(super) values: Vec<f64>,
}

impl SparseMatrix {
    pub(super) fn zero(pattern: Pattern) -> Self {
        Self { values: vec![0.0; pattern.indices.len()], pattern }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.pattern.rows()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.pattern.columns
    }

    /// Where each row starts among the entries, and then the number of entries.
    pub fn row_offsets(&self) -> &[usize] {
        &self.pattern.offsets
    }

    /// The column of each entry. They rise along a row.
    pub fn column_indices(&self) -> &[usize] {
        &self.pattern.indices
    }

    /// The value of each entry.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The row, the column and the value of each entry.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.pattern.entries().zip(&self.values).map(|((row, column), &value)| (row, column, value))
    }

    /// The value at a place, which is zero outside the pattern.
    ///
    /// # Panics
    /// If the place is outside the matrix.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let (rows, columns) = (self.rows(), self.columns());
        assert!(row < rows && column < columns, "({row}, {column}) of {rows} by {columns}");
        let found = self.pattern.row(row).binary_search(&column);
        found.map_or(0.0, |at| self.values[self.pattern.span(row)][at])
    }
}
