//! The compiled tier's survey: the checks that the reverse half is right for the types at hand.

use proc_macro2::TokenStream;

use super::code;
use super::forward::{key_name, record, record_key, slot_name};
use super::reverse::lent_name;
use crate::transform::*;

/// The line that `span` starts on.
pub fn line(span: proc_macro2::Span) -> u32 {
    #[cfg(not(test))]
    if proc_macro::is_available() {
        return span.unwrap().line() as u32;
    }
    let _ = span;
    0
}

pub(super) fn survey(plan: &Plan<'_>) -> TokenStream {
    let mut tokens = TokenStream::new();
    for (i, frame) in plan.frames.iter().enumerate() {
        let (key, slots) = (record_key(FrameId(i), None), record(&frame.slots));
        tokens.extend(code!(let #slots = __ad::blank(#key);));
    }
    let mut current = None;
    for (span, check) in &plan.checks {
        let (line, check) = (line(*span), self::check(plan, check));
        if !check.is_empty() && current.replace(line) != Some(line) {
            tokens.extend(code!(__survey.at(#line);));
        }
        tokens.extend(check);
    }
    code!({ #tokens })
}

fn tangent(key: KeyId) -> TokenStream {
    let key = key_name(key);
    code!(__ad::tangent_key(#key))
}

fn root(root: Root) -> TokenStream {
    match root {
        Root::Local(_, key) => tangent(key),
        Root::Lent(parameter) => {
            let name = lent_name(parameter);
            code!(#name)
        }
        Root::Seed => code!(__seed),
    }
}

/// The key of the type of the place at `path`.
fn place(path: &Path) -> TokenStream {
    path.steps.iter().fold(root(path.root), |base, step| match step {
        PathStep::Field(_, key) => tangent(*key),
        PathStep::Index(_) | PathStep::Position(_) => code!(__ad::element_key(#base)),
        PathStep::Range(..) => code!(__ad::slice_key(#base)),
    })
}

fn check(plan: &Plan<'_>, check: &Check) -> TokenStream {
    match check {
        Check::Copy(key) => {
            let key = key_name(*key);
            code!(__survey.copy(#key);)
        }
        Check::Frozen(key) => {
            let key = key_name(*key);
            code!(__survey.frozen(#key);)
        }
        Check::Same(key, path) => {
            let (key, place) = (tangent(*key), place(path));
            code!(__survey.flow(#key, #place);)
        }
        Check::Field(path, field, key) => {
            let (place, key) = (place(path), key_name(*key));
            code!(__survey.field(#place, #field, #key);)
        }
        Check::Index(base, index) => {
            let (base, index) = (key_name(*base), key_name(*index));
            code!(__survey.index(#base, #index);)
        }
        Check::Sequence(key) => {
            let key = key_name(*key);
            code!(__survey.sequence(#key);)
        }
        Check::Iterator(key) => {
            let key = key_name(*key);
            code!(__survey.iterator(#key);)
        }
        Check::Action(frame, segment, position) => {
            action(&plan.frames[frame.0].segments[*segment].actions[*position])
        }
    }
}

fn action(action: &Action) -> TokenStream {
    match action {
        Action::Move(path, sink) => {
            let place = place(path);
            scatter(&code!(__ad::owned_key(#place)), sink)
        }
        Action::Spread(sum, terms) | Action::SpreadOver(sum, terms) => {
            let (sum, terms) = (root(*sum), place(terms));
            let term = if matches!(action, Action::Spread(..)) {
                terms
            } else {
                code!(__ad::element_key(#terms))
            };
            code!(__survey.sum(#sum, #term);)
        }
        Action::Rule { saved, result, arguments, .. } => {
            let mut tokens = TokenStream::new();
            let places =
                arguments.iter().rev().fold(code!(__ad::Key::<()>::NEW), |rest, argument| {
                    let place = match argument {
                        Argument::Constant => code!(__ad::CONSTANT_KEY),
                        Argument::Place(path) => place(path),
                        Argument::Overlapping(path) => {
                            let place = place(path);
                            code!(__ad::owned_key(#place))
                        }
                        Argument::Aggregate(key, sink) => {
                            tokens.extend(scatter(&tangent(*key), sink));
                            tangent(*key)
                        }
                    };
                    code!(__ad::places_key(#place, #rest))
                });
            let (saved, seed) = (slot_name(*saved), result.map_or(code!(__ad::CONSTANT_KEY), root));
            code!(#tokens __survey.call(#saved, #seed, #places);)
        }
        Action::Branch(..) | Action::Nested(_) | Action::Loop { .. } => TokenStream::new(),
    }
}

/// Checks that a cotangent with the key `whole` can go where `sink` says.
fn scatter(whole: &TokenStream, sink: &Sink) -> TokenStream {
    let element = code!(__ad::element_key(#whole));
    match sink {
        Sink::Nowhere => TokenStream::new(),
        Sink::Place(path) | Sink::Repeated(path) => {
            let (source, place) =
                (if matches!(sink, Sink::Place(_)) { whole } else { &element }, place(path));
            code!(__survey.flow(#source, #place);)
        }
        Sink::Number(path) => {
            let place = place(path);
            code!(__survey.cast(#place);)
        }
        Sink::Fields(fields, base) => {
            let fields = fields.iter().map(|(field, key, sink)| {
                let (inner, key) = (scatter(&tangent(*key), sink), key_name(*key));
                code!(__survey.part(#whole, #field, #key); #inner)
            });
            fields.chain([scatter(whole, base)]).collect()
        }
        Sink::Entries(entries) => entries.iter().map(|sink| scatter(&element, sink)).collect(),
    }
}
