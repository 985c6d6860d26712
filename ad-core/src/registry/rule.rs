//! A rule as a value.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;

use crate::compiled::Site;

/// What a rule gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RuleKind {
    /// The derivative in forward mode.
    Forward,
    /// The derivative in reverse mode.
    Reverse,
    /// A constant result, in every mode. It wins over the other kinds.
    Inactive,
}

impl RuleKind {
    /// Reverse for forward, and forward for reverse.
    #[inline(always)]
    pub(crate) fn other(self) -> Self {
        if self == Self::Forward { Self::Reverse } else { Self::Forward }
    }
}

impl fmt::Display for RuleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            RuleKind::Forward => "forward",
            RuleKind::Reverse => "reverse",
            RuleKind::Inactive => "inactive",
        })
    }
}

/// A line of source code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The file, as `file!` gives it.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// How calls find the rules of a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// In the registry.
    Open,
    /// Through rustc, which finds this rule.
    Static,
    /// Through rustc, which finds the function that is declared here, and not this rule.
    Closed(Site),
}

/// What the macros know of a rule.
#[derive(Debug, Clone, Copy)]
pub struct Heading {
    /// See [`Rule::kind`].
    pub kind: RuleKind,
    /// See [`Rule::function`].
    pub function: &'static str,
    /// The path of the module that holds the rule.
    pub module: &'static str,
    /// See [`Rule::place`].
    pub place: Place,
    /// How calls find the function's rules.
    pub standing: Standing,
    /// The function's identity, unless it is generic or the rule is its own.
    pub key: Option<TypeId>,
}

/// The code of a rule, with its types erased.
pub(crate) struct Code {
    /// Stands for the parameters and the result, without their lifetimes.
    pub(crate) signature: TypeId,
    /// See [`Lifetimes`](super::Lifetimes).
    pub(crate) form: TypeId,
    /// Whether it takes any lifetime at every place of its parameters.
    pub(crate) is_general: bool,
    pub(crate) adapter: Box<dyn Any + Send + Sync>,
}

/// A forward rule, a reverse rule or an inactive mark for one function. Clones compare equal.
#[derive(Clone)]
pub struct Rule(Arc<(Heading, Option<Code>)>);

/// The identity of a function item.
#[inline(always)]
pub fn key_of<F>(_function: &F) -> TypeId {
    typeid::of::<F>()
}

impl Heading {
    /// An inactive mark, or a rule that only rustc finds.
    pub fn without_code(self) -> Rule {
        Rule::new(self, None)
    }
}

impl Rule {
    pub(crate) fn new(heading: Heading, code: Option<Code>) -> Self {
        Self(Arc::new((heading, code)))
    }

    pub(crate) fn heading(&self) -> &Heading {
        &self.0.0
    }

    #[inline(always)]
    pub(crate) fn code(&self) -> Option<&Code> {
        self.0.1.as_ref()
    }

    /// What it gives.
    #[inline]
    pub fn kind(&self) -> RuleKind {
        self.0.0.kind
    }

    /// The path of the function that it is for.
    pub fn function(&self) -> &'static str {
        self.heading().function
    }

    /// The crate that holds it.
    pub fn crate_name(&self) -> &'static str {
        let module = self.heading().module;
        module.split_once("::").map_or(module, |(name, _)| name)
    }

    /// Where it is written.
    pub fn place(&self) -> Place {
        self.heading().place
    }

    /// An order that does not depend on the linker's.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (self.function(), self.kind(), self.crate_name(), self.place())
    }

    /// Its place and its crate.
    pub(crate) fn origin(&self) -> String {
        format!("{} in crate `{}`", self.place(), self.crate_name())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Rule {}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} rule at {}", self.function(), self.kind(), self.origin())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
