//! What can go wrong.

use std::fmt;
use std::sync::Arc;

/// Why an array has no numbers, or a device or a tree could not be made. Its text names the cause.
#[derive(Debug, Clone, PartialEq, Eq, ad::Differentiable)]
#[ad(constant)]
pub struct Error {
    kind: ErrorKind,
    message: Arc<str>,
}

/// The kind of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No adapter was found, or it gave no device.
    NoAdapter,
    /// The device was lost, or has failed.
    Lost,
    /// Arrays of two devices met.
    Devices,
    /// A size is past what the device can do.
    Limit,
    /// Shapes do not fit.
    Shape,
    /// An index or an axis is out of range.
    Index,
    /// A kernel does not fit its use, or did what would be a panic in Rust.
    Kernel,
    /// A tree's probabilities are wrong.
    Probability,
    /// A name is unknown or ambiguous.
    Name,
}

impl Error {
    /// Its kind.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Returns an error of a kind, with a formatted message.
macro_rules! fail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)*)))
    };
}
pub(crate) use fail;
