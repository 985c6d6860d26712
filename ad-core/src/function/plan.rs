//! What a survey found for one mode, which is kept until a rule that it relied on changes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Explanation, Tier};
use crate::Error;
use crate::compiled::Survey;
use crate::custom::{EmptyShelf, Shelf};
use crate::registry::{Answers, Edge, Fault, FaultKind, RuleKind, View, Walk, session};

/// How many times a function has been surveyed for each mode. It is surveyed before its first
/// evaluation, and again after a change to a rule that it reaches in that mode.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanCounts {
    /// For forward mode.
    pub forward: u64,
    /// For reverse mode.
    pub reverse: u64,
}

pub(super) struct Plan {
    pub(super) explanation: Explanation,
    pub(super) faults: Vec<Fault>,
    /// The tier, or why nothing can run.
    tier: Result<Tier, Error>,
    mode: RuleKind,
    answers: Answers,
    edges: Vec<Edge>,
    /// Whether it runs no hand-written rule, and the survey saw all that it calls.
    is_closed: bool,
    /// Whether it is known to take a derivative inside.
    nests: AtomicBool,
}

impl Plan {
    fn new(view: View, mode: RuleKind, probe: impl FnOnce(&mut Survey)) -> Self {
        let mut survey = Survey::new(view, mode);
        probe(&mut survey);
        let nests = AtomicBool::new(survey.has_nesting);
        let (reached, Walk { view, answers, edges, faults, has_rules, .. }) = survey.into_parts();
        let explanation = Explanation::new(reached, (mode == RuleKind::Reverse).then_some(&view));
        let tier = Fault::verdict(faults.clone()).and_then(|()| match mode {
            RuleKind::Reverse => explanation.tier(),
            _ => Ok(Tier::General),
        });
        let is_closed = !has_rules && tier == Ok(Tier::Compiled);
        Self { explanation, faults, tier, mode, answers, edges, is_closed, nests }
    }
}

/// A plan, with a rule set for which it holds.
#[derive(Clone)]
pub(crate) struct Pinned {
    pub(super) plan: Arc<Plan>,
    view: View,
}

impl Pinned {
    /// Whether the next evaluation can use it.
    #[inline]
    pub(super) fn is_current(&self) -> bool {
        self.plan.is_closed || self.view.is_current()
    }

    #[inline]
    pub(super) fn tier(&self) -> Result<Tier, Error> {
        self.plan.tier.clone()
    }

    /// Checks the rules, whatever the tier.
    #[inline]
    pub(super) fn verdict(&self) -> Result<(), Error> {
        Fault::verdict(self.plan.faults.clone())
    }

    #[inline]
    pub(super) fn lacks_rule(&self) -> bool {
        self.plan.faults.iter().any(|fault| fault.kind() == FaultKind::Missing)
    }

    pub(super) fn nests(&self) -> bool {
        self.plan.nests.load(Relaxed)
    }

    pub(super) fn note_nesting(&self) {
        self.plan.nests.store(true, Relaxed);
    }

    /// Runs one evaluation in `tier`, all of which sees this rule set.
    #[inline]
    pub(super) fn run<R>(
        &self,
        tier: Tier,
        shelf: &mut EmptyShelf,
        evaluate: impl FnOnce() -> R,
    ) -> R {
        if self.plan.is_closed && tier == Tier::Compiled {
            return evaluate();
        }
        shelf.lend(|shelf| self.run_on(shelf, evaluate))
    }

    /// Runs a part of an evaluation, whose rules keep what they save on `shelf`.
    #[inline]
    pub(super) fn run_on<R>(&self, shelf: &Shelf, evaluate: impl FnOnce() -> R) -> R {
        session::run((&self.view, self.plan.mode, &self.plan.answers), shelf, evaluate)
    }
}

/// The last plan for one mode, and the number that have been made.
#[derive(Default)]
pub(super) struct Cache(Mutex<(Option<Pinned>, u64)>);

impl Cache {
    /// The plan for the rule set of the moment. `probe` reports the function.
    pub(super) fn get(&self, mode: RuleKind, probe: impl FnOnce(&mut Survey)) -> Pinned {
        let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let view = match &cache.0 {
            Some(pinned) if pinned.view.is_current() => return pinned.clone(),
            _ => View::current(),
        };
        let old = cache.0.take();
        let holds = |old: &&Pinned| old.plan.edges.iter().all(|edge| edge.holds(&view, mode));
        let plan = old.as_ref().filter(holds).map(|old| Arc::clone(&old.plan));
        let plan = plan.unwrap_or_else(|| {
            cache.1 += 1;
            Arc::new(Plan::new(view.clone(), mode, probe))
        });
        let pinned = cache.0.insert(Pinned { plan, view }).clone();
        // The old plan may own the last of a rule, whose destructor is the user's code.
        drop(cache);
        pinned
    }

    pub(super) fn count(&self) -> u64 {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).1
    }
}
