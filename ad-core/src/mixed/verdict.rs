//! Whether a function, with the types of one call, can be a step.
//!
//! It is surveyed when it is first called, since the survey of the whole evaluation cannot look
//! behind a `dyn`, or inside a generic function of the general tier.

use std::any::{TypeId, type_name};
use std::cell::RefCell;

use crate::Differentiable;
use crate::compiled::{Bare, Reverse, Site, Survey};
use crate::custom::{List, Tangents};
use crate::registry::{ByType, RuleKind, Stamp, View, session};
use crate::types::Search;

/// An instance of [`examine`].
pub(crate) type Examination = fn(&mut Survey) -> bool;

/// Whether a step can list the floats of the arguments `A` and of the result `Y`. If so, it surveys
/// the function whose reverse half is `S`.
pub(crate) fn examine<S: Reverse, A: List, Y: Differentiable>(survey: &mut Survey) -> bool {
    let hides = |search| A::__holds(search) || Y::__holds(search);
    // The text of an error is no loan of the caller's floats.
    let result = match A::has_unique() {
        true => type_name::<Y>().to_owned(),
        false => type_name::<Y>().replace("&str>", ""),
    };
    let borrows = result.contains(['&', '\'']) || Y::__holds(Search::UNIQUE);
    if hides(Search::CODE) || hides(Search::UNLISTED) || !A::is_apart() || borrows {
        return false;
    }
    let caller = Site { name: "", file: "", line: 0, rule: "", must_compile: false };
    survey.function::<()>(caller, |survey| {
        survey.in_loop(true);
        S::survey::<Bare<Y::Tangent>, <A::Tangent as Tangents>::Places<'_>>(survey);
    });
    true
}

/// The answer for the rule set `view`, and whether another set could change it.
pub(crate) fn verdict(examination: Examination, view: &View) -> (bool, bool) {
    let mut survey = Survey::new(view.clone(), RuleKind::Reverse);
    let fits = examination(&mut survey);
    let (reached, walk) = survey.into_parts();
    let is_compiled = reached.iter().all(|function| function.obstacle.is_none());
    (fits && is_compiled && walk.faults.is_empty(), walk.has_rules)
}

/// The answer for the evaluation that is running. `key` stands for the examination's types.
pub(super) fn can_be_step(key: TypeId, examination: Examination) -> bool {
    thread_local! {
        /// Each answer, with the rule set for which it holds, unless it holds for all.
        static KNOWN: RefCell<ByType<TypeId, (bool, Option<Stamp>)>> = RefCell::default();
    }
    let answer = |view: &View| match KNOWN.with_borrow(|known| known.get(&key).copied()) {
        Some((answer, stamp)) if stamp.is_none_or(|stamp| stamp == view.stamp) => answer,
        _ => {
            let (answer, has_rules) = verdict(examination, view);
            let entry = (answer, has_rules.then_some(view.stamp));
            KNOWN.with_borrow_mut(|known| known.insert(key, entry));
            answer
        }
    };
    session::with_view(answer).unwrap_or(false)
}
