//! What a test tool can find.

use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};

use crate::Error;

/// What is wrong, in a [`Failure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// No mode takes its derivative from a rule.
    NoRule,
    /// The value, or an argument that is changed, is not the plain function's.
    Value,
    /// A derivative disagrees with finite differences.
    Derivative,
    /// The answer depends on other calls.
    Stale,
    /// A pullback does not add to its cotangents.
    Overwrite,
    /// Holding an argument constant changes the derivative of another.
    Constant,
    /// A tangent type breaks a law.
    Tangent,
    /// An evaluation gave an error, or panicked.
    Evaluation,
    /// Nothing can be concluded at this input, as at a kink or outside the domain.
    Untestable,
}

/// The first fault that a test tool found. `Debug` prints it as `Display` does, for `unwrap`.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure {
    kind: FailureKind,
    headline: String,
    details: Vec<(String, String)>,
}

impl Failure {
    pub(super) fn new(kind: FailureKind, headline: impl Display) -> Self {
        Self { kind, headline: headline.to_string(), details: Vec::new() }
    }

    /// Adds a line, which is cut short if it shows a large value.
    pub(super) fn with(mut self, label: impl Display, detail: impl Display) -> Self {
        const LONGEST: usize = 400;
        let mut detail = detail.to_string();
        if let Some((end, _)) = detail.char_indices().nth(LONGEST) {
            detail.replace_range(end.., "…");
        }
        self.details.push((label.to_string(), detail));
        self
    }

    /// Says what was being done.
    pub(super) fn during(mut self, activity: impl Display) -> Self {
        self.headline = format!("{activity}: {}", self.headline);
        self
    }

    /// What is wrong.
    pub fn kind(&self) -> FailureKind {
        self.kind
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::CannotStep { .. } => FailureKind::Untestable,
            _ => FailureKind::Evaluation,
        };
        Self::new(kind, error)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline)?;
        self.details.iter().try_for_each(|(label, detail)| write!(f, "\n  {label}: {detail}"))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

/// Turns a panic into a failure.
pub(super) fn caught<T>(run: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::new(FailureKind::Evaluation, "it panicked").with("message", text))
    })
}
