//! The methods of std's that are planned by name, because a rule could not say what they do. The
//! survey checks that the receiver's type is one for which the name means that.

use syn::Ident;

use super::build::{Builder, Planned};
use super::flow::success;
use super::patterns::{Scope, Spot, View};
use super::*;
use crate::ir::*;
use crate::names::{self, is_one_of};

/// Methods whose closure can only look at an entry, and whose result holds no floats.
const SEARCHES: &str =
    "binary_search_by binary_search_by_key partition_point is_sorted_by is_sorted_by_key";
/// The same for an `Option` or a `Result`.
const TESTS: &str = "is_some_and is_none_or is_ok_and is_err_and";
/// Methods that reorder or drop entries.
const SHUFFLES: &str =
    "sort_by sort_by_key sort_by_cached_key sort_unstable_by sort_unstable_by_key retain";

/// Whether std has a rule of this name that takes a closure. Its stand-in for the compiled tier
/// has no bounds, so rustc could not tell the closure's types there.
pub fn takes_closure(name: &Ident) -> bool {
    const OTHERS: &str = "map map_or map_or_else map_err map_while \
        and_then and_modify or_else ok_or_else
        unwrap_or_else or_insert_with or_insert_with_key \
        get_or_insert_with filter filter_map flat_map
        inspect inspect_err take_if take_while skip_while \
        scan then then_with for_each try_for_each fold
        rfold try_fold try_rfold reduce all any position \
        rposition find rfind find_map partition min_by
        max_by min_by_key max_by_key next_if pop_if \
        retain_mut resize_with fill_with dedup_by dedup_by_key
        select_nth_unstable_by select_nth_unstable_by_key \
        chunk_by chunk_by_mut split split_mut rsplit
        split_inclusive splitn rsplitn from_fn successors \
        extract_if map_break map_continue next_if_map
        next_if_map_mut once_with pop_back_if pop_front_if repeat_with replace_with rsplit_mut
        rsplitn_mut split_inclusive_mut splitn_mut update";
    [SEARCHES, TESTS, SHUFFLES, OTHERS].iter().any(|list| is_one_of(list, name))
        || names::is_array_map(name)
}

/// Whether a call with these generic arguments may be to a rule that cannot be given them.
pub(super) fn has_generic_rule(
    name: &Ident,
    arguments: &syn::AngleBracketedGenericArguments,
) -> bool {
    const GENERIC: &str = "as_array as_mut_array first_chunk \
        last_chunk first_chunk_mut last_chunk_mut
        split_first_chunk split_last_chunk split_first_chunk_mut \
        split_last_chunk_mut as_chunks as_rchunks
        as_chunks_mut as_rchunks_mut array_windows \
        get get_mut remove range drain splice extend zip chain
        and or ok_or swap replace take drop once repeat repeat_n from_iter unzip concat join";
    let has_hole = crate::lower::count(quote::quote!(#arguments), "_") > 0;
    has_hole || takes_closure(name) || is_one_of(GENERIC, name)
}

impl<'a> Builder<'a> {
    /// Plans such a call, and gives whether it is one.
    pub(super) fn known_call(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        call: &'a Call,
    ) -> Planned<bool> {
        let (before, after) = (Site::Before(statement), Site::After(statement));
        let (place, name) = match (&call.callee, &call.arguments[..]) {
            (Callee::Method(Receiver { place, path: None, known: None, .. }, name, _), _) => {
                (place, name)
            }
            (Callee::Path(path), [Operand::Closure(closure)])
                if names::last(&path.path) == "from_fn"
                    && !names::is_associated(path)
                    && closure.parameters.len() == 1 =>
            {
                self.check_std(call, before);
                self.note_definition(target, after);
                self.check_family(&target.into(), after, "Sequence");
                return self.map_entries(statement, target, None, closure).map(|()| true);
            }
            _ => return Ok(false),
        };
        if matches!(&call.callee, Callee::Method(_, _, Some(_))) {
            return Ok(false);
        }
        let looks = |closure| self.is_query(closure, is_one_of(TESTS, name));
        match (&*name.to_string(), &call.arguments[..]) {
            ("split_at" | "split_at_mut", [Operand::Place(middle)]) => {
                let middle = self.load(middle, before, middle.clone());
                let middle = Offset::from(self.numbering.need(middle));
                self.split(statement, target, call, |end| {
                    [
                        PathStep::Range(Offset::default(), middle.clone(), None),
                        PathStep::Range(middle, end, None),
                    ]
                })?;
            }
            ("split_first" | "split_first_mut", []) => {
                self.split(statement, target, call, |end| {
                    [
                        PathStep::Index(Offset::default()),
                        PathStep::Range(Offset::default().plus(1), end, None),
                    ]
                })?
            }
            ("split_last" | "split_last_mut", []) => {
                self.split(statement, target, call, |end| {
                    [
                        PathStep::Index(end.clone().plus(-1)),
                        PathStep::Range(Offset::default(), end.plus(-1), None),
                    ]
                })?
            }
            ("unwrap", []) | ("expect", [_]) => {
                self.check_family(place, before, "Fallible");
                let view = self.view(place, before, Some(false));
                self.bind_variable(target, view.opened(), after, self.rest)?;
            }
            ("map", [Operand::Closure(closure)]) if closure.parameters.len() == 1 => {
                self.check_eager(statement, place);
                self.map_entries(statement, target, Some(place), closure)?;
            }
            ("mapv", [Operand::Closure(closure)])
                if names::is_array_map(name) && closure.parameters.len() == 1 =>
            {
                self.check_eager(statement, place);
                self.check_family(place, before, "Ndarray");
                self.map_entries(statement, target, Some(place), closure)?;
            }
            ("and_then", [Operand::Closure(closure)])
            | ("map_or", [_, Operand::Closure(closure)])
                if closure.parameters.len() == 1 =>
            {
                self.check_eager(statement, place);
                self.check_family(place, before, "Fallible");
                let (result, view) =
                    (self.define(target, after), self.view(place, before, Some(false)));
                if let (Some(result), [default, _]) = (result, &call.arguments[..]) {
                    self.give(result.into(), default, before)?;
                }
                self.run_at_most_once(statement, closure, view.opened(), result)?;
            }
            ("unwrap_or_else", [Operand::Closure(closure)]) if closure.parameters.is_empty() => {
                self.check_eager(statement, place);
                self.check_family(place, before, "Fallible");
                let (result, path) = (self.define(target, after), self.path(place, before));
                let trips = self.run_at_most_once(statement, closure, View::Constant, result)?;
                if let (Some(result @ Root::Local(_, key)), Some(path)) = (result, path) {
                    let inside = Sink::Place(self.part(path, vec![success()], key));
                    self.act(Action::Unless(trips, Box::new(Action::Move(result.into(), inside))));
                }
            }
            (_, [.., Operand::Closure(closure)]) if looks(closure) => {
                let families =
                    [(SEARCHES, "Sequence"), (TESTS, "Fallible"), (SHUFFLES, "Constant")];
                let Some((_, family)) =
                    families.into_iter().find(|(list, _)| is_one_of(list, name))
                else {
                    return Ok(false);
                };
                self.check_family(place, before, family);
                self.define(target, after);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn check_eager(&mut self, statement: &Statement, receiver: &Place) {
        let (key, closure) = (self.new_key(), self.new_key());
        self.tap(Site::Before(statement), Tap::BindEager(key, receiver.clone()));
        self.check(Check::Iterator(key));
        self.plan.eager.insert(statement, closure);
    }

    pub(super) fn check_std(&mut self, call: &'a Call, site: Site) {
        let key = self.new_key();
        self.tap(site, Tap::BindLookup(key, call));
        self.check(Check::Std(key));
    }

    /// A method that gives two borrows. `steps` finds them, given the end of the sequence.
    fn split(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        call: &Call,
        steps: impl FnOnce(Offset) -> [PathStep; 2],
    ) -> Planned {
        let (place, site) = (call.callee.place().expect("it is a method"), Site::Before(statement));
        self.check_family(place, site, "Sequence");
        let mut view = View::Constant;
        let written = self.writes_receiver(call).or(Some(true));
        if let Some(path) = self.path_for(place, site, written) {
            self.check_cheap(&path, Check::Cheap);
            let steps = steps(self.length(place.clone(), site).into());
            view = View::Tuple(
                steps
                    .map(|step| {
                        View::borrow(path.clone().then(step), place, written == Some(false))
                    })
                    .into(),
            );
            if call.arguments.is_empty() {
                view = View::Some(Box::new(view));
            }
        }
        self.bind_variable(target, view, Site::After(statement), self.rest)
    }

    /// `map` of an array or an `Option`, or with no `source`, `array::from_fn`.
    fn map_entries(
        &mut self,
        statement: &'a Statement,
        target: VarId,
        source: Option<&Place>,
        closure: &'a Closure,
    ) -> Planned {
        // The receiver is a copy, which the closure cannot reach.
        let source = source.and_then(|place| self.snapshot(place, Site::Before(statement)));
        let result = self.define(target, Site::After(statement));
        self.direct(closure)?;
        self.repeat(statement, &closure.body, &[], |this| {
            let entry = PathStep::Index(this.position(&Position::default()).into());
            let view = source
                .map_or(View::Constant, |path| View::Place(Spot::new(path.then(entry.clone()))));
            this.bind_parameter(closure, 0, view)?;
            this.closure_body(closure, result.map(|root| Path::from(root).then(entry)), None)
        })?;
        Ok(())
    }

    /// Gives the slot that says whether it ran.
    fn run_at_most_once(
        &mut self,
        statement: &'a Statement,
        closure: &'a Closure,
        argument: View,
        result: Option<Root>,
    ) -> Planned<SlotId> {
        self.direct(closure)?;
        self.repeat(statement, &closure.body, &[], |this| {
            this.bind_parameter(closure, 0, argument)?;
            this.closure_body(closure, result.map(Path::from), None)
        })
    }

    /// Fails unless the closure can borrow the stack and its trip count.
    fn direct(&self, closure: &Closure) -> Planned {
        match closure.source.capture {
            Some(_) => super::build::obstacle(
                self.span,
                "a `move` closure is given to an array or an `Option`",
            ),
            None => Ok(()),
        }
    }

    pub(super) fn bind_parameter(
        &mut self,
        closure: &'a Closure,
        position: usize,
        view: View,
    ) -> Planned {
        let (site, scope) = (Site::Entry(&closure.body), Scope::of(&closure.body));
        closure
            .parameters
            .get(position)
            .map_or(Ok(()), |&id| self.bind_variable(id, view, site, scope))
    }

    /// The cotangent of a place that is taken by value, and whose owner may then change.
    pub(super) fn snapshot(&mut self, place: &Place, site: Site) -> Option<Path> {
        let path = self.path(place, site)?;
        // A variable that is not `mut` keeps its value for as long as it is used.
        let is_fixed = place.steps.is_empty() && !self.variable(place.root).mutable;
        let may_change =
            matches!(path.root, Root::Spare(_)) || self.writable_owner(path.root).is_some();
        if is_fixed || !may_change {
            return Some(path);
        }
        let key = self.new_key();
        self.tap(site, Tap::Bind(key, place.clone()));
        let copy = self.spare(key);
        self.act(Action::Move(copy.into(), Sink::Place(path)));
        Some(copy.into())
    }
}
