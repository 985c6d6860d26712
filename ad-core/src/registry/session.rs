//! What rules can reach while an evaluation runs: one rule set, and room for their pullbacks.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ptr::NonNull;

use super::linked::REGISTRY;
use super::{Answers, Fault, Rule, RuleKind, Target, View};
use crate::compiled::Survey;
use crate::custom::{List, Shelf};
use crate::evaluation::abort;
use crate::{Differentiable, tape};

pub(crate) struct Session<'a> {
    view: &'a View,
    pub(crate) mode: RuleKind,
    answers: &'a Answers,
    pub(crate) shelf: &'a Shelf,
    /// The open functions that the survey did not reach, and that have been checked since.
    checked_late: RefCell<Option<HashSet<TypeId>>>,
}

thread_local! {
    static RUNNING: Cell<Option<NonNull<Session<'static>>>> = const { Cell::new(None) };
}

/// Runs an evaluation, from its forward sweep to the end of its reverse sweep.
#[inline]
pub(crate) fn run<R>(
    (view, mode, answers): (&View, RuleKind, &Answers),
    shelf: &Shelf,
    evaluate: impl FnOnce() -> R,
) -> R {
    struct Restore(Option<NonNull<Session<'static>>>);
    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            RUNNING.set(self.0);
        }
    }
    let session = Session { view, mode, answers, shelf, checked_late: RefCell::new(None) };
    let _outer = Restore(RUNNING.replace(Some(NonNull::from(&session).cast())));
    evaluate()
}

/// Visits the innermost evaluation that is running on this thread.
#[inline(always)]
pub(crate) fn with<R>(visit: impl FnOnce(&Session<'_>) -> R) -> R {
    let session = RUNNING.get().expect("a rule runs only in an evaluation that has surveyed it");
    // SAFETY: `run` keeps the session alive while it is set, and the borrow ends with `visit`.
    visit(unsafe { session.as_ref() })
}

/// Visits its rule set, if there is such an evaluation.
#[inline]
pub(crate) fn with_view<R>(visit: impl FnOnce(&View) -> R) -> Option<R> {
    RUNNING.get().is_some().then(|| with(|session| visit(session.view)))
}

impl<'a> Session<'a> {
    /// The rule of the function item `F`, which is inactive or of this evaluation's mode. Its code
    /// takes an `A` and gives a `Y`.
    #[inline(always)]
    pub(crate) fn rule<Form, F, A: List, Y: Differentiable>(&self) -> Option<&'a Rule> {
        let rule = match self.answers.get(&typeid::of::<(Form, F, A, Y)>()) {
            Some(answer) => answer.as_ref(),
            None => self.late_rule(&Target::of::<Form, F, A, Y>()),
        };
        if rule.is_none() && tape::is_inside(self.mode.other()) {
            self.refuse_inner_rule(Target::of::<Form, F, A, Y>().key, std::any::type_name::<F>());
        }
        rule
    }

    /// An inner derivative would use a rule of the other mode, if there is one.
    #[cold]
    fn refuse_inner_rule(&self, key: TypeId, name: &str) {
        if !self.view.answer(key, self.mode.other()).is_empty() {
            tape::refuse_second_order(name);
        }
    }

    /// A survey cannot look inside a generic function of the general tier, or behind a `dyn`.
    #[cold]
    fn late_rule(&self, target: &Target) -> Option<&'a Rule> {
        let is_new = self.checked_late.borrow_mut().get_or_insert_default().insert(target.key);
        if let Some(probe) = REGISTRY.probes.get(&target.key).filter(|_| is_new) {
            let mut survey = Survey::new(self.view.clone(), self.mode);
            probe(&mut survey);
            Fault::verdict(survey.into_parts().1.faults).unwrap_or_else(|error| abort(error));
        }
        let chosen = target.choose(self.view.answer(target.key, self.mode), None);
        chosen.unwrap_or_else(|faults| abort(crate::Error::Rules(faults)))
    }
}
