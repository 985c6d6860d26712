//! Changes to the rule set at run time.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::sync::Arc;

use super::linked::REGISTRY;
use super::view::{Layer, change_process, change_scopes};
use super::{Fault, Rule, RuleKind, Standing, View, key_of};
use crate::Error;

/// Adds, replaces and removes the rules of open functions, and of the free functions that those
/// call.
///
/// A change takes effect with the next evaluation that starts, in prepared functions too.
#[derive(Debug)]
#[must_use = "a scope ends when it is dropped"]
pub struct RuleSet {
    scope: Option<u64>,
    /// A scope belongs to its thread.
    thread: PhantomData<*const ()>,
}

impl RuleSet {
    /// The rules of every thread. Changes to them last.
    pub fn process() -> Self {
        Self { scope: None, thread: PhantomData }
    }

    /// Changes that only this thread sees, until the scope is dropped. They hide those of the
    /// process and of earlier scopes.
    pub fn scope() -> Self {
        let id = change_scopes(|scopes, id| {
            scopes.push((id, Arc::default()));
            id
        });
        Self { scope: Some(id), thread: PhantomData }
    }

    /// Adds a rule.
    ///
    /// # Errors
    /// If the function has a rule of this kind already, or is closed.
    pub fn add(&self, rule: Rule) -> Result<(), Error> {
        let (key, kind) = slot(&rule)?;
        self.change(key, kind, Some(rule.clone()), |old| match old {
            [] => Ok(()),
            old => Err(Fault::duplicate(&[old, &[rule]].concat())),
        })
    }

    /// Puts a rule in place of any of its kind that the function has, linked ones too.
    ///
    /// # Errors
    /// If the function is closed.
    pub fn replace(&self, rule: Rule) -> Result<(), Error> {
        let (key, kind) = slot(&rule)?;
        self.change(key, kind, Some(rule), |_| Ok(()))
    }

    /// Removes the rule of one kind from `function`, which is given by its name.
    ///
    /// # Errors
    /// If it has none in the registry, or the rule is found at compile time.
    pub fn remove<F>(&self, function: F, kind: RuleKind) -> Result<(), Error> {
        self.change(key_of(&function), kind, None, |old| match old.first() {
            None => Err(Fault::missing(type_name::<F>(), kind, None)),
            Some(rule) if rule.heading().standing == Standing::Static => Err(Fault::fixed(rule)),
            Some(_) => Ok(()),
        })
    }

    /// Makes a change if `allow` accepts the rules that it would displace.
    fn change(
        &self,
        key: TypeId,
        kind: RuleKind,
        new: Option<Rule>,
        allow: impl FnOnce(&[Rule]) -> Result<(), Fault>,
    ) -> Result<(), Error> {
        // It is dropped outside the lock, since a rule may own values with destructors.
        let _displaced = match self.scope {
            Some(id) => {
                allow(View::live(id).rules(key, kind))?;
                change_scopes(|scopes, _| {
                    let (_, layer) = scopes.iter_mut().find(|scope| scope.0 == id)?;
                    Arc::make_mut(layer).insert((key, kind), new)
                })
            }
            None => change_process(|layer: &mut Layer| {
                let changed = layer.get(&(key, kind)).map(Option::as_slice);
                allow(changed.unwrap_or_else(|| REGISTRY.rules(key, kind)))?;
                Ok::<_, Fault>(layer.insert((key, kind), new))
            })?,
        };
        Ok(())
    }
}

/// Where a rule goes, if it can take effect.
fn slot(rule: &Rule) -> Result<(TypeId, RuleKind), Fault> {
    match (rule.heading().standing, rule.heading().key) {
        (Standing::Open, Some(key)) => Ok((key, rule.kind())),
        (Standing::Closed(site), _) => Err(Fault::closed(rule, site.place())),
        _ => Err(Fault::fixed(rule)),
    }
}

impl Drop for RuleSet {
    fn drop(&mut self) {
        if let Some(id) = self.scope {
            change_scopes(|scopes, _| scopes.extract_if(.., |scope| scope.0 == id).next());
        }
    }
}
