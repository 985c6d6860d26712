//! Declares a long function's slots and keys where they are first needed.
//!
//! rustc looks again at each variable whose type is still open after every expression. With all of
//! them declared at the top, its time would grow with the square of the function's length.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Ident, Span, TokenStream};

use super::forward::{key_name, record_key, tuple};
use super::{code, name};
use crate::lower::idents;
use crate::transform::{FrameId, KeyId, Plan};

/// Up to this many are declared at once.
const FEW: usize = 48;

#[derive(Default)]
pub(super) struct Late {
    /// For each long frame, the slots that have not been declared.
    slots: HashMap<FrameId, BTreeSet<String>>,
    /// The same for the function's keys.
    keys: BTreeSet<String>,
    /// The keys that the forward half has declared. Each group has one key in the outer scope.
    groups: Vec<Vec<Ident>>,
    /// Those that are in no group yet.
    ungrouped: Vec<Ident>,
}

fn all_keys(plan: &Plan<'_>) -> Vec<Ident> {
    let records = plan.frames.iter().enumerate().flat_map(|(i, frame)| {
        let parameters = frame.loads.iter().map(|group| Some(group.0));
        parameters.chain([None]).map(move |parameter| record_key(FrameId(i), parameter))
    });
    (0..plan.keys).map(|i| key_name(KeyId(i))).chain(records).collect()
}

fn declare_slots(slots: &[Ident]) -> TokenStream {
    code!(#(let mut #slots = ::core::default::Default::default();)*)
}

impl Late {
    pub(super) fn new(plan: &Plan<'_>) -> Self {
        // A getter's own part is not given the groups.
        let is_long = plan.keys > FEW && plan.getter.is_none();
        let keys = all_keys(plan).into_iter().filter(|_| is_long).map(|key| key.to_string());
        Self { keys: keys.collect(), ..Self::default() }
    }

    /// Declares a frame's slots, unless there are many.
    pub(super) fn open(&mut self, frame: FrameId, slots: Vec<Ident>) -> TokenStream {
        if slots.len() <= FEW {
            return declare_slots(&slots);
        }
        self.slots.insert(frame, slots.iter().map(Ident::to_string).collect());
        TokenStream::new()
    }

    /// A statement of the frame's own block, after the declarations that it needs.
    pub(super) fn declared(&mut self, frame: FrameId, statement: TokenStream) -> TokenStream {
        let (mut slots, mut keys) = (Vec::new(), Vec::new());
        let mut late_keys =
            Some(&mut self.keys).filter(|keys| frame == FrameId(0) && !keys.is_empty());
        let mut late_slots = self.slots.get_mut(&frame);
        if late_keys.is_none() && late_slots.is_none() {
            return statement;
        }
        idents(statement.clone(), &mut |ident| {
            let text = ident.to_string();
            for (late, found) in [(&mut late_slots, &mut slots), (&mut late_keys, &mut keys)] {
                if late.as_mut().is_some_and(|late| late.remove(&text)) {
                    found.push(Ident::new(&text, Span::mixed_site()));
                }
            }
        });
        self.ungrouped.extend(keys.iter().cloned());
        let is_due = self.ungrouped.len() >= FEW || self.keys.is_empty();
        let group = (is_due && !keys.is_empty()).then(|| {
            let (group, members) =
                (name("j", self.groups.len()), tuple(self.ungrouped.iter().cloned()));
            self.groups.push(std::mem::take(&mut self.ungrouped));
            code!(__ad::bind(#group, &#members);)
        });
        let slots = declare_slots(&slots);
        code!(#slots #(let #keys = __ad::Key::NEW;)* #group #statement)
    }

    /// The declarations that go above all parts.
    pub(super) fn keys(&self, plan: &Plan<'_>) -> TokenStream {
        let groups = (0..self.groups.len()).map(|i| name("j", i));
        let mut keys = if self.groups.is_empty() { all_keys(plan) } else { groups.collect() };
        keys.extend(plan.getter.as_ref().map(|_| Ident::new("__pocket_key", Span::mixed_site())));
        code!(#(let #keys = __ad::Key::NEW;)*)
    }

    /// A part other than the forward one. As a closure it is borrow-checked on its own, which
    /// also takes time that grows with the square of the length.
    pub(super) fn part(&self, part: TokenStream) -> TokenStream {
        if self.groups.is_empty() {
            return part;
        }
        let groups = (0..self.groups.len()).map(|i| name("j", i));
        let members = self.groups.iter().map(|group| tuple(group.iter().cloned()));
        code!(__ad::at_once(#[inline(always)] move || {
            #(let #members = __ad::blank(#groups);)*
            #part
        }))
    }
}
