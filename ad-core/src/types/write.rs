//! The walk that changes a value's floats.

use std::any::type_name;

use crate::{Differentiable, Pointee, Tangent};

/// Changes a float, or ends the walk there.
pub type Writer<'a> = dyn FnMut(&mut f64) -> Result<(), Halt> + 'a;

/// Where a walk ended early.
#[derive(Debug, Default)]
pub struct Halt {
    /// Fields and indices, such as `.layers[1]`.
    pub(crate) path: String,
    /// Why what is there cannot be changed. It is `None` if the [`Writer`] ended the walk.
    pub(crate) cause: Option<String>,
}

impl Halt {
    /// Records that the place lies under `step`, which is `.field` or `[index]`.
    #[cold]
    #[must_use]
    pub fn under(mut self, step: &str) -> Self {
        self.path.insert_str(0, step);
        self
    }
}

/// The walk of a value that cannot be changed, which is an error if it holds a float.
pub(crate) fn refuse<T: Pointee + ?Sized>(value: &T, reason: &str) -> Result<(), Halt> {
    let mut has_floats = false;
    value.pointee_zero_tangent().__each(&mut |_| has_floats = true);
    if !has_floats {
        return Ok(());
    }
    Err(Halt { path: String::new(), cause: Some(format!("`{}` {reason}", type_name::<T>())) })
}

pub(crate) fn entries<'a, T: Differentiable + 'a>(
    entries: impl IntoIterator<Item = &'a mut T>,
    visit: &mut Writer<'_>,
) -> Result<(), Halt> {
    let mut entries = entries.into_iter().enumerate();
    entries.try_for_each(|(i, entry)| {
        entry.__write(visit).map_err(|halt| halt.under(&format!("[{i}]")))
    })
}
