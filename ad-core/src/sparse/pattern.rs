//! The places of a sparse matrix's entries, in compressed rows.

use std::ops::Range;

use crate::{Error, memory};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pattern {
    pub(super) columns: usize,
    /// Where each row starts in `indices`, and then where the last one ends.
    pub(super) offsets: Vec<usize>,
    /// The column of each entry, rising in each row.
    pub(super) indices: Vec<usize>,
}

impl Default for Pattern {
    fn default() -> Self {
        Self { columns: 0, offsets: vec![0], indices: Vec::new() }
    }
}

impl Pattern {
    /// Removes all rows, and makes room for `entries`.
    pub(crate) fn start(&mut self, columns: usize, entries: usize) -> Result<(), Error> {
        self.columns = columns;
        self.offsets.truncate(1);
        self.indices.clear();
        memory::reserve(&mut self.indices, entries, "the sparsity pattern")
    }

    pub(crate) fn push_row(&mut self, columns: &[usize]) -> Result<(), Error> {
        memory::grow(&mut self.indices, columns.len(), "the sparsity pattern")?;
        self.indices.extend_from_slice(columns);
        self.offsets.push(self.indices.len());
        Ok(())
    }

    pub(super) fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(super) fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    pub(super) fn row(&self, row: usize) -> &[usize] {
        &self.indices[self.span(row)]
    }

    pub(crate) fn each_row(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.rows()).map(|row| self.row(row))
    }

    /// The row and the column of each entry.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, usize)> {
        self.each_row().enumerate().flat_map(|(i, row)| row.iter().map(move |&j| (i, j)))
    }

    pub(crate) fn transposed(&self) -> Self {
        let mut offsets = vec![0; self.columns + 1];
        self.indices.iter().for_each(|&column| offsets[column + 1] += 1);
        (0..self.columns).for_each(|column| offsets[column + 1] += offsets[column]);
        let (mut next, mut indices) = (offsets.clone(), vec![0; self.indices.len()]);
        for (row, column) in self.entries() {
            indices[next[column]] = row;
            next[column] += 1;
        }
        Self { columns: self.rows(), offsets, indices }
    }

    fn check_rows(&self, found: &Self) -> Result<(), Error> {
        let (prepared, floats) = (self.rows(), found.rows());
        if prepared == floats { Ok(()) } else { Err(Error::ResultLength { floats, prepared }) }
    }

    /// Checks that it has each entry of `found`.
    pub(super) fn covers(&self, found: &Self) -> Result<(), Error> {
        self.check_rows(found)?;
        if self == found {
            return Ok(());
        }
        match found.entries().find(|(row, column)| self.row(*row).binary_search(column).is_err()) {
            Some((row, column)) => Err(Error::OutsidePattern { row, column }),
            None => Ok(()),
        }
    }

    pub(super) fn united(&self, found: &Self) -> Result<Self, Error> {
        self.check_rows(found)?;
        let mut united = Self { columns: self.columns, ..Self::default() };
        for (own, other) in self.each_row().zip(found.each_row()) {
            let mut row = [own, other].concat();
            row.sort_unstable();
            row.dedup();
            united.push_row(&row)?;
        }
        Ok(united)
    }
}
