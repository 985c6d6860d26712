//! The whole rule set: its listing and its check.

use std::collections::HashSet;
use std::fmt;

use super::linked::REGISTRY;
use super::{Fault, Rule, RuleKind, Standing, View};
use crate::Error;
use crate::compiled::Survey;

/// The rules that are in force, by function. It prints as a line for each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing(Vec<Rule>);

impl Listing {
    /// The rules, in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Rule> {
        self.0.iter()
    }
}

impl<'a> IntoIterator for &'a Listing {
    type Item = &'a Rule;
    type IntoIter = std::slice::Iter<'a, Rule>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|rule| writeln!(f, "{rule}"))
    }
}

/// Lists the hand-written rules and inactive marks that this thread sees, each with its crate,
/// file and line.
pub fn rules() -> Listing {
    let mut rules: Vec<_> = View::current().all().cloned().collect();
    rules.sort_by_cached_key(Rule::rank);
    Listing(rules)
}

/// Checks every rule and every open function of the program.
///
/// # Errors
/// [`Error::Rules`], with all of the faults. A missing rule is one only if both modes lack it.
pub fn check() -> Result<(), Error> {
    let view = View::current();
    let [forward, reverse] = [RuleKind::Forward, RuleKind::Reverse].map(|mode| {
        let mut survey = Survey::new(view.clone(), mode);
        REGISTRY.probes.values().for_each(|probe| probe(&mut survey));
        survey.into_parts().1.faults
    });
    let (mut faults, mut seen) = (Fault::of_both_modes(&forward, &reverse), HashSet::new());
    for rule in view.all() {
        match (rule.heading().standing, rule.heading().key) {
            (Standing::Closed(site), _) => faults.push(Fault::closed(rule, site.place())),
            (_, Some(key)) if rule.kind() != RuleKind::Inactive => {
                let rivals = view.rules(key, rule.kind());
                if rivals.len() > 1 && seen.insert((key, rule.kind())) {
                    faults.push(Fault::duplicate(rivals));
                }
            }
            _ => {}
        }
    }
    Fault::verdict(faults)
}
