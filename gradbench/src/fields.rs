//! Reads the fields of a JSON object, with errors that name the field.

use serde::Deserialize;
use serde_json::Value;

use crate::Result;

/// Returns the message as an error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+).into());
        }
    };
}
pub(crate) use ensure;

/// A field's name may be a path, such as `data.points`.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a Value);

impl<'a> Fields<'a> {
    fn find(self, name: &str) -> Option<&'a Value> {
        name.split('.').try_fold(self.0, |value, key| value.get(key))
    }

    pub fn value(self, name: &str) -> Result<&'a Value> {
        self.find(name).ok_or_else(|| format!("missing field `{name}`").into())
    }

    pub fn get<T: Deserialize<'a>>(self, name: &str) -> Result<T> {
        T::deserialize(self.value(name)?).map_err(|error| format!("`{name}`: {error}").into())
    }

    pub fn optional<T: Deserialize<'a>>(self, name: &str) -> Result<Option<T>> {
        self.find(name).map(|_| self.get(name)).transpose()
    }

    /// An integer that is at least `least`, and so small that a product of two cannot overflow.
    pub fn size(self, name: &str, least: usize) -> Result<usize> {
        let size = self.get::<u32>(name)? as usize;
        ensure!(size >= least, "`{name}` is {size}, but must be at least {least}");
        Ok(size)
    }

    /// An array of `length` entries.
    pub fn list<T: Deserialize<'a>>(self, name: &str, length: usize) -> Result<Vec<T>> {
        let list: Vec<T> = self.get(name)?;
        ensure!(list.len() == length, "`{name}` has length {}, expected {length}", list.len());
        Ok(list)
    }

    pub fn array<const N: usize>(self, name: &str) -> Result<[f64; N]> {
        Ok(self.list::<f64>(name, N)?[..].try_into()?)
    }

    /// The length of an array that must have at least `least` entries.
    pub fn length(self, name: &str, least: usize) -> Result<usize> {
        let array = self.value(name)?.as_array().ok_or(format!("`{name}` is not an array"))?;
        let length = array.len();
        ensure!(length >= least, "`{name}` has length {length}, expected at least {least}");
        Ok(length)
    }

    /// The length of a matrix's first row, which must not be empty.
    pub fn width(self, name: &str) -> Result<usize> {
        self.length(name, 1)?;
        let row = self.value(name)?[0].as_array().filter(|row| !row.is_empty());
        Ok(row.ok_or(format!("`{name}[0]` must be an array of at least one number"))?.len())
    }

    pub fn matrix(self, name: &str, rows: usize, columns: usize) -> Result<Vec<Vec<f64>>> {
        let matrix: Vec<Vec<f64>> = self.list(name, rows)?;
        for (i, length) in matrix.iter().map(Vec::len).enumerate() {
            ensure!(length == columns, "`{name}[{i}]` has length {length}, expected {columns}");
        }
        Ok(matrix)
    }
}
