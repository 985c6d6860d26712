//! What the check of the rule set can find.

use std::fmt;

use super::{Place, Rule, RuleKind};
use crate::Error;

/// What is wrong, in a [`Fault`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FaultKind {
    /// A function has two rules for one mode.
    Duplicate,
    /// A rule has another signature than its function.
    Signature,
    /// A rule is for a closed function, so it could not take effect.
    Closed,
    /// A function has neither a rule nor a body for a mode.
    Missing,
}

/// One thing that is wrong with the rule set. It prints as a sentence that says what to do.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    function: &'static str,
    kind: FaultKind,
    places: Vec<Place>,
    /// The kind of rule that is missing, unless both are.
    wanted: Option<RuleKind>,
    text: String,
}

impl Fault {
    fn new(kind: FaultKind, function: &'static str, places: Vec<Place>, text: String) -> Self {
        Self { function, kind, places, wanted: None, text }
    }

    /// What is wrong.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The function whose rules are at fault.
    pub fn function(&self) -> &str {
        self.function
    }

    /// The rules, the call or the function that the fault involves.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub(crate) fn duplicate(rules: &[Rule]) -> Self {
        let (function, kind) = (rules[0].function(), rules[0].kind());
        let origins = rules.iter().map(Rule::origin).collect::<Vec<_>>().join(" and at ");
        let text = format!(
            "`{function}` has {} {kind} rules, at {origins}; keep one, or choose one with \
             `RuleSet::replace`",
            rules.len()
        );
        Self::new(FaultKind::Duplicate, function, rules.iter().map(Rule::place).collect(), text)
    }

    pub(crate) fn signature(rule: &Rule, user: Option<Place>) -> Self {
        let text = format!(
            "the {} rule at {} does not match the signature of `{}`{}; give the same parameters \
             `#[ad(skip)]` in both, and write out each reference and lifetime in the types of both",
            rule.kind(),
            rule.origin(),
            rule.function(),
            user.map(|place| format!(" at {place}")).unwrap_or_default(),
        );
        let places = [rule.place()].into_iter().chain(user).collect();
        Self::new(FaultKind::Signature, rule.function(), places, text)
    }

    pub(crate) fn closed(rule: &Rule, declared: Place) -> Self {
        let text = format!(
            "the {} rule at {} cannot take effect, because `{}` at {declared} is closed; give \
             that function `#[differentiable(open)]`, or remove the rule",
            rule.kind(),
            rule.origin(),
            rule.function(),
        );
        Self::new(FaultKind::Closed, rule.function(), vec![rule.place(), declared], text)
    }

    pub(crate) fn fixed(rule: &Rule) -> Self {
        let text = format!(
            "the {} rule of `{}` at {} is found at compile time, so it cannot be changed",
            rule.kind(),
            rule.function(),
            rule.origin(),
        );
        Self::new(FaultKind::Closed, rule.function(), vec![rule.place()], text)
    }

    pub(crate) fn missing(function: &'static str, wanted: RuleKind, place: Option<Place>) -> Self {
        let places = place.into_iter().collect();
        Self { wanted: Some(wanted), ..Self::new(FaultKind::Missing, function, places, "".into()) }
    }

    /// The faults that either mode has. A missing rule counts only if both lack it, since a
    /// function may be meant for one mode.
    pub(crate) fn of_both_modes(forward: &[Self], reverse: &[Self]) -> Vec<Self> {
        let modeless = |fault: &Self| Self { wanted: None, ..fault.clone() };
        let is_missing = |fault: &Self| fault.kind == FaultKind::Missing;
        let [forward, reverse] = [forward, reverse]
            .map(|faults| faults.iter().map(modeless).collect::<std::collections::BTreeSet<_>>());
        let one_sided = forward.symmetric_difference(&reverse).filter(|fault| !is_missing(fault));
        forward.intersection(&reverse).chain(one_sided).cloned().collect()
    }

    /// One error for all of `faults`, if there are any.
    pub(crate) fn verdict(mut faults: Vec<Self>) -> Result<(), Error> {
        faults.sort();
        faults.dedup();
        if faults.is_empty() { Ok(()) } else { Err(Error::Rules(faults)) }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Error::Rules(vec![fault])
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind != FaultKind::Missing {
            return f.write_str(&self.text);
        }
        let (kind, attribute) = match self.wanted {
            Some(RuleKind::Forward) => ("forward ", "`#[frule]`"),
            Some(RuleKind::Reverse) => ("reverse ", "`#[rrule]`"),
            Some(RuleKind::Inactive) => ("inactive ", "`inactive!`"),
            None => ("", "`#[frule]` or `#[rrule]`"),
        };
        write!(f, "`{}`", self.function)?;
        self.places.iter().try_for_each(|place| write!(f, " at {place}"))?;
        write!(
            f,
            " has no {kind}rule; write one with {attribute}, or if a crate has one, link it with \
             `use the_extension as _;`"
        )
    }
}
