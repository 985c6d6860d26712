//! Allocations whose size comes from the input, and which give an error where they would abort.

use crate::Error;

/// Makes room for exactly `more` entries of `what`.
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, more: usize, what: &str) -> Result<(), Error> {
    buffer.try_reserve_exact(more).map_err(|_| Error::TooLarge {
        what: what.to_owned(),
        bytes: buffer.len().saturating_add(more).saturating_mul(size_of::<T>()),
    })
}

/// The same, with room to spare, for a buffer that grows many times.
pub(crate) fn grow<T>(buffer: &mut Vec<T>, more: usize, what: &str) -> Result<(), Error> {
    buffer.try_reserve(more).or_else(|_| reserve(buffer, more, what))
}

#[inline]
pub(crate) fn resize<T: Clone>(
    buffer: &mut Vec<T>,
    len: usize,
    entry: T,
    what: &str,
) -> Result<(), Error> {
    if len > buffer.capacity() {
        reserve(buffer, len - buffer.len(), what)?;
    }
    buffer.resize(len, entry);
    Ok(())
}

/// Gives `entries` the length of a dense matrix.
pub(crate) fn dense(entries: &mut Vec<f64>, rows: usize, columns: usize) -> Result<(), Error> {
    resize(entries, rows.saturating_mul(columns), 0.0, "").map_err(|_| Error::TooLarge {
        what: format!("a dense matrix of {rows} rows and {columns} columns"),
        bytes: rows.saturating_mul(columns).saturating_mul(size_of::<f64>()),
    })
}
