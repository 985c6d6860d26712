//! The registry's part in a survey: it answers each open call, and records an edge for it.

use std::any::{TypeId, type_name};

use super::linked::REGISTRY;
use super::{ByType, Code, Fault, Inferred, Place, Rule, RuleKind, View};
use crate::Differentiable;
use crate::compiled::{Site, Survey};
use crate::custom::List;

/// A function whose rules the registry may have, with the types that a call gives and expects.
#[derive(Clone, Copy)]
pub struct Target {
    pub(super) key: TypeId,
    pub(super) name: &'static str,
    signature: TypeId,
    form: TypeId,
    /// Stands for all of those.
    call: TypeId,
    changes_floats: bool,
}

impl Target {
    /// The function item `F`, with the parameters `A` and the result `Y`. `Form` binds the
    /// lifetimes of its declaration as [`Lifetimes`](super::Lifetimes) does, or is [`Inferred`].
    pub fn of<Form, F, A: List, Y: Differentiable>() -> Self {
        Self {
            key: typeid::of::<F>(),
            name: type_name::<F>(),
            signature: typeid::of::<(A, Y)>(),
            form: typeid::of::<Form>(),
            call: typeid::of::<(Form, F, A, Y)>(),
            changes_floats: A::changes_floats(),
        }
    }

    /// The same, from the function itself.
    pub fn new<Form, A: List, Y: Differentiable, F>(_function: &F) -> Self {
        Self::of::<Form, F, A, Y>()
    }

    /// Whether the code takes the call's types, with any lifetimes that they may have.
    fn fits(&self, code: &Code) -> bool {
        let is_inferred = self.form == TypeId::of::<Inferred>();
        code.signature == self.signature
            && if is_inferred { code.is_general } else { code.form == self.form }
    }

    /// The one rule among `rules`, if there is one, for the call or the declaration at `place`.
    pub(super) fn choose<'r>(
        &self,
        rules: &'r [Rule],
        place: Option<Place>,
    ) -> Result<Option<&'r Rule>, Vec<Fault>> {
        let is_misfit = |rule: &&Rule| {
            rule.kind() != RuleKind::Inactive && !rule.code().is_some_and(|code| self.fits(code))
        };
        let misfits = rules.iter().filter(is_misfit).map(|rule| Fault::signature(rule, place));
        let faults: Vec<_> =
            misfits.chain((rules.len() > 1).then(|| Fault::duplicate(rules))).collect();
        if faults.is_empty() { Ok(rules.first()) } else { Err(faults) }
    }
}

/// What a function has of its own.
#[derive(Clone, Copy)]
pub struct Own {
    /// A forward rule.
    pub forward: bool,
    /// A reverse rule.
    pub reverse: bool,
    /// A body that is differentiated, or no need of a derivative.
    pub body: bool,
    /// Whether the registry's rule comes before its own.
    pub open: bool,
}

/// Where a derivative comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// The function's body.
    Body,
    /// A hand-written rule.
    Rule,
    /// Nowhere: the function is inactive, or there is a fault.
    Nothing,
}

/// What a lookup found, even if that was nothing. What relied on it is stale once that changes.
#[derive(Debug)]
pub(crate) struct Edge {
    key: TypeId,
    rules: Vec<Rule>,
}

impl Edge {
    pub(crate) fn holds(&self, view: &View, mode: RuleKind) -> bool {
        view.answer(self.key, mode) == self.rules
    }
}

/// The rule of each call, if it has one. Each has been found to fit the call's types.
pub(crate) type Answers = ByType<TypeId, Option<Rule>>;

/// What a survey has learnt from the registry, for one mode.
#[derive(Debug)]
pub(crate) struct Walk {
    pub(crate) view: View,
    mode: RuleKind,
    pub(crate) answers: Answers,
    pub(crate) edges: Vec<Edge>,
    pub(crate) faults: Vec<Fault>,
    /// Whether an evaluation may run a hand-written rule or ask the registry.
    pub(crate) has_rules: bool,
}

impl Walk {
    pub(crate) fn new(view: View, mode: RuleKind) -> Self {
        let (answers, edges, faults) = Default::default();
        Self { view, mode, answers, edges, faults, has_rules: false }
    }

    /// Reports the rules that were written for a function that cannot use them.
    pub(crate) fn reach(&mut self, site: Site) {
        let in_vain = REGISTRY.in_vain(site).iter();
        self.faults.extend(in_vain.map(|rule| Fault::closed(rule, site.place())));
    }

    /// `Err` if the answer is a fault.
    fn look_up(&mut self, target: &Target, place: Place) -> Result<Option<Rule>, ()> {
        let rules = self.view.answer(target.key, self.mode);
        let chosen = target.choose(rules, Some(place)).map(Option::<&Rule>::cloned);
        let answer = chosen.as_ref().ok().cloned().flatten();
        if self.answers.insert(target.call, answer).is_none() {
            self.edges.push(Edge { key: target.key, rules: rules.to_vec() });
        }
        chosen.map_err(|faults| self.faults.extend(faults))
    }
}

impl Survey {
    /// Reaches a function that has rules of its own, or may have some in the registry. Only for
    /// [`Choice::Body`] is it left to the caller to list it.
    pub fn ruled(&mut self, site: Site, own: Own, target: Option<Target>) -> Choice {
        let Some(walk) = &mut self.walk else {
            self.leaf(site);
            return Choice::Nothing;
        };
        walk.has_rules = true;
        let (mode, place) = (walk.mode, site.place());
        let has_own = if mode == RuleKind::Forward { own.forward } else { own.reverse };
        let target = target.filter(|_| own.open || !has_own);
        let found = target.map_or(Ok(None), |target| walk.look_up(&target, place));
        let (choice, rule) = match &found {
            Ok(Some(rule)) if rule.kind() == RuleKind::Inactive => (Choice::Nothing, "inactive"),
            Ok(Some(_)) => (Choice::Rule, "from a rule"),
            Ok(None) if has_own => (Choice::Rule, "from its own rule"),
            Ok(None) if own.body => return Choice::Body,
            Ok(None) => {
                let name = target.map_or(site.name, |target| target.name);
                walk.faults.push(Fault::missing(name, mode, Some(place)));
                (Choice::Nothing, "no rule")
            }
            Err(()) => (Choice::Nothing, "faulty rules"),
        };
        let is_watched = rule == "inactive" && target.is_some_and(|target| target.changes_floats);
        self.function::<()>(Site { rule, ..site }, |survey| {
            survey.set_rule(found.ok().flatten().map(|rule| rule.place()));
            survey.require(!is_watched, "an inactive function is given a `&mut` to floats");
        });
        choice
    }
}
