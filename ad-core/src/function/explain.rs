//! Which tier runs a function, and why.

use std::fmt;

use crate::Error;
use crate::compiled::{Entrance, Reached, Site};
use crate::mixed::verdict;
use crate::registry::{Place, View};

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

/// How a function comes to its tier. Of several that hold for one, the last is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Only compiled code calls it.
    Compiled,
    /// The general tier calls it, with types that the survey does not have.
    Unknown,
    /// The general tier calls it, as one step of the tape.
    Step,
    General,
}

/// The role of each function. A recording can have steps if their rule set is given.
fn roles(reached: &[Reached], steps: Option<&View>) -> Vec<Role> {
    let mut roles = vec![Role::Compiled; reached.len()];
    let is_compiled = reached.iter().all(|function| function.obstacle.is_none());
    let mut pending = if is_compiled { Vec::new() } else { vec![0] };
    while let Some(index) = pending.pop() {
        if roles[index] == Role::Compiled {
            roles[index] = match (reached[index].entrance, steps) {
                (Entrance::Step(test), Some(view)) if verdict(test, view).0 => Role::Step,
                (Entrance::Unknown, Some(_)) => Role::Unknown,
                _ => Role::General,
            };
            if roles[index] != Role::Step {
                pending.extend(&reached[index].callees);
            }
        }
    }
    roles
}

/// One function of an [`Explanation`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FunctionReport {
    site: Site,
    role: Role,
    obstacle: Option<(u32, String)>,
    rule: Option<Place>,
}

impl FunctionReport {
    /// The function's name, after its type if it is a method.
    pub fn name(&self) -> &str {
        self.site.name
    }

    /// Where its derivative comes from, in words.
    pub(crate) fn source(&self) -> &'static str {
        self.site.rule
    }

    /// The tier that it runs in: the general one, if it runs in both.
    pub fn tier(&self) -> Tier {
        match self.role {
            Role::Compiled | Role::Step => Tier::Compiled,
            Role::Unknown | Role::General => Tier::General,
        }
    }

    /// The first line that keeps it from the compiled tier, and the reason. A function with none
    /// still runs in the general tier if its caller does, unless it is a step of that one's tape.
    pub fn obstacle(&self) -> Option<(u32, &str)> {
        self.obstacle.as_ref().map(|(line, reason)| (*line, &**reason))
    }
}

impl fmt::Display for FunctionReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Site { name, file, line, rule, .. } = self.site;
        write!(f, "{name} ({file}:{line}): {} tier, {rule}", self.tier())?;
        self.rule.iter().try_for_each(|place| write!(f, " at {place}"))?;
        match self.obstacle() {
            Some((line, reason)) => write!(f, "; line {line}: {reason}"),
            None => f.write_str(match self.role {
                Role::Compiled => "",
                Role::Unknown => "; it is one step of the tape if it is compiled and has loops",
                Role::Step => "; it is one step of its caller's tape",
                Role::General => "; it follows its caller",
            }),
        }
    }
}

/// The functions that a [`Function`](crate::Function) reaches. It prints as a line for each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Explanation {
    functions: Vec<FunctionReport>,
}

impl Explanation {
    pub(super) fn new(reached: Vec<Reached>, steps: Option<&View>) -> Self {
        let mut functions = Vec::<FunctionReport>::new();
        for (role, function) in roles(&reached, steps).into_iter().zip(reached) {
            // Instances of a generic function share a line, which shows the first obstacle.
            match functions.iter_mut().find(|seen| seen.site == function.site) {
                Some(seen) => {
                    seen.obstacle = seen.obstacle.take().or(function.obstacle);
                    seen.role = seen.role.max(role);
                }
                None => functions.push(FunctionReport {
                    site: function.site,
                    role,
                    obstacle: function.obstacle,
                    rule: function.rule,
                }),
            }
        }
        Self { functions }
    }

    /// Whether everything runs in the compiled tier.
    pub fn is_compiled(&self) -> bool {
        self.functions.iter().all(|function| function.tier() == Tier::Compiled)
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
