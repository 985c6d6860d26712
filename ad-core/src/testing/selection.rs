//! Whether a call takes its derivative from a rule.

use super::{Failure, FailureKind};
use crate::{Error, Explanation, Fault, FaultKind};

/// What `test_rule!` found to test. A mode that uses the body, or has nothing, is left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tested {
    /// Whether forward mode has a rule.
    pub forward: bool,
    /// Whether reverse mode has one.
    pub reverse: bool,
    /// Whether that ran in the compiled tier, as well as in the general one.
    pub compiled: bool,
}

/// The functions that one mode reaches, and the faults of their rules.
pub(super) type Surveyed = (Explanation, Vec<Fault>);

/// What a mode has in place of a rule for `callee`, if it has no rule.
pub(super) fn lack(callee: &str, surveyed: &Surveyed) -> Result<Option<String>, Failure> {
    let (explanation, faults) = surveyed;
    if faults.iter().any(|fault| fault.kind() != FaultKind::Missing) {
        return Err(Error::Rules(faults.clone()).into());
    }
    // The first is the test's own function. The callee is next, unless a `Deref` impl leads to it.
    let reached = &explanation.functions()[1..];
    let named = reached.iter().find(|function| function.name().rsplit("::").next() == Some(callee));
    Ok(match named.or(reached.first()).map(|function| function.source()) {
        // The rules of std are not listed.
        None | Some("from a rule" | "from its own rule") => None,
        Some("inactive") => Some("the function is inactive".to_owned()),
        Some("no rule") => Some(Error::Rules(faults.clone()).to_string()),
        Some(source) => Some(format!("the derivative comes {source}")),
    })
}

/// The modes that have a rule, given what each [lacks](lack).
pub(super) fn tested(lacks: [Option<String>; 2], is_compiled: bool) -> Result<Tested, Failure> {
    if let [Some(forward), Some(reverse)] = &lacks {
        let failure = Failure::new(FailureKind::NoRule, "no rule is selected");
        return Err(failure.with("forward mode", forward).with("reverse mode", reverse));
    }
    let [forward, reverse] = lacks.map(|lack| lack.is_none());
    Ok(Tested { forward, reverse, compiled: reverse && is_compiled })
}
