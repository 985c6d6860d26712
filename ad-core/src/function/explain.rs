//! Which tier runs a function, and why.

use std::fmt;

use crate::Error;
use crate::compiled::{Reached, Site};
use crate::registry::Place;

/// How reverse mode runs a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tier {
    /// By a reversed program, made at compile time.
    Compiled,
    /// By a tape of scalar operations, made at run time.
    General,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Tier::Compiled => "compiled",
            Tier::General => "general",
        })
    }
}

/// One function of an [`Explanation`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FunctionReport {
    site: Site,
    tier: Tier,
    obstacle: Option<(u32, String)>,
    rule: Option<Place>,
}

impl FunctionReport {
    /// The function's name, after its type if it is a method.
    pub fn name(&self) -> &str {
        self.site.name
    }

    /// The tier that it runs in.
    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// The first line that keeps it from the compiled tier, and the reason. A function with none
    /// still runs in the general tier if its caller does.
    pub fn obstacle(&self) -> Option<(u32, &str)> {
        self.obstacle.as_ref().map(|(line, reason)| (*line, &**reason))
    }
}

impl fmt::Display for FunctionReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Site { name, file, line, rule, .. } = self.site;
        write!(f, "{name} ({file}:{line}): {} tier, {rule}", self.tier)?;
        self.rule.iter().try_for_each(|place| write!(f, " at {place}"))?;
        match self.obstacle() {
            Some((line, reason)) => write!(f, "; line {line}: {reason}"),
            None if self.tier == Tier::General => write!(f, "; it follows its caller"),
            None => Ok(()),
        }
    }
}

/// The functions that a [`Function`](crate::Function) reaches. It prints as a line for each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Explanation {
    functions: Vec<FunctionReport>,
}

impl Explanation {
    pub(super) fn new(reached: Vec<Reached>) -> Self {
        let compiled = reached.iter().all(|function| function.obstacle.is_none());
        let tier = if compiled { Tier::Compiled } else { Tier::General };
        let mut functions = Vec::<FunctionReport>::new();
        for function in reached {
            // Instances of a generic function share a line, which shows the first obstacle.
            match functions.iter_mut().find(|seen| seen.site == function.site) {
                Some(seen) => seen.obstacle = seen.obstacle.take().or(function.obstacle),
                None => functions.push(FunctionReport {
                    site: function.site,
                    tier,
                    obstacle: function.obstacle,
                    rule: function.rule,
                }),
            }
        }
        Self { functions }
    }

    /// Whether everything runs in the compiled tier.
    pub fn is_compiled(&self) -> bool {
        self.functions.iter().all(|function| function.tier == Tier::Compiled)
    }

    /// The body of the `diff!`, then the functions in the order in which they are reached.
    pub fn functions(&self) -> &[FunctionReport] {
        &self.functions
    }

    pub(super) fn tier(&self) -> Result<Tier, Error> {
        let refused =
            |function: &&FunctionReport| function.site.must_compile && function.obstacle.is_some();
        match self.functions.iter().find(refused) {
            Some(function) => Err(Error::NotCompiled(function.clone())),
            None if self.is_compiled() => Ok(Tier::Compiled),
            None => Ok(Tier::General),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.functions.iter().try_for_each(|function| writeln!(f, "{function}"))
    }
}
