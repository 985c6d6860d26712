//! The compiled tier's survey: the checks that the reverse half is right for the types at hand.

use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;

use super::code;
use super::forward::{key_name, pocket_size, record, record_key, slot_name};
use super::path::{lent_name, route};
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

/// The type, for an expression, where its lifetimes may not be in scope and do not matter.
pub fn with_inferred_lifetimes(ty: &syn::Type) -> syn::Type {
    struct Infer;
    impl VisitMut for Infer {
        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            if lifetime.ident != "static" {
                *lifetime = syn::Lifetime::new("'_", lifetime.span());
            }
        }
    }
    let mut ty = ty.clone();
    Infer.visit_type_mut(&mut ty);
    ty
}

pub(super) fn survey(plan: &Plan<'_>) -> TokenStream {
    let mut tokens = TokenStream::new();
    for (i, frame) in plan.frames.iter().enumerate() {
        let (key, slots) = (record_key(FrameId(i), None), record(&frame.slots));
        tokens.extend(code!(let #slots = __ad::blank(#key);));
    }
    for (id, key) in plan.routines.iter().flat_map(|routine| routine.parameters.iter().flatten()) {
        let (name, key) = (lent_name(*id), tangent(*key));
        tokens.extend(code!(let #name = #key;));
    }
    if let Some(getter) = &plan.getter {
        let (size, place) = (pocket_size(getter), place(&getter.path));
        tokens.extend(code! {
            __survey.lends(__part, #place);
            __survey.require(
                __ad::Pocket::<#size>::fits(__pocket_key),
                "getters are nested too deeply"
            );
        });
    }
    let (mut current, mut looped) = (None, false);
    for (span, in_loop, check) in &plan.checks {
        let (line, check) = (line(*span), self::check(plan, check));
        if check.is_empty() {
            continue;
        }
        if current.replace(line) != Some(line) {
            tokens.extend(code!(__survey.at(#line);));
        }
        if std::mem::replace(&mut looped, *in_loop) != looped {
            tokens.extend(code!(__survey.in_loop(#in_loop);));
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
        Root::Local(_, key) | Root::Spare(key) => tangent(key),
        Root::Lent(parameter) => {
            let name = lent_name(parameter);
            code!(#name)
        }
        Root::Seed => code!(__seed),
        Root::Cell(_) | Root::Lane(_) => unreachable!("the places of the cells are surveyed"),
    }
}

/// The key of a place's kind, if there is one.
fn kind(path: &Path) -> Option<TokenStream> {
    let key = match (path.root, path.steps.last()) {
        (Root::Local(_, key) | Root::Spare(key), None) | (_, Some(&PathStep::Part(_, key))) => {
            key_name(key)
        }
        _ => return None,
    };
    Some(code!(#key))
}

/// The key of the type of the place at `path`.
fn place(path: &Path) -> TokenStream {
    path.steps.iter().fold(root(path.root), |base, step| match step {
        PathStep::Part(_, key) => tangent(*key),
        PathStep::Index(_) => code!(__ad::element_key(#base)),
        PathStep::Range(..) => code!(__ad::slice_key(#base)),
        PathStep::Located(slot, _) => {
            let slot = slot_name(*slot);
            code!(__ad::Locator::key(#slot, #base))
        }
        PathStep::Through(slot, own) => {
            let (slot, own) = (slot_name(*slot), root(*own));
            code!(__ad::located_key(#slot, #own))
        }
    })
}

fn check(plan: &Plan<'_>, check: &Check) -> TokenStream {
    let of_kind = |method: TokenStream, key: &KeyId, rest: TokenStream| {
        let key = key_name(*key);
        code!(__survey.#method(#key, #rest);)
    };
    match check {
        Check::Copy(key) => of_kind(code!(copy), key, code!()),
        Check::Cheap(key) => of_kind(code!(cheap), key, code!()),
        Check::CheapArgument(key) => of_kind(code!(cheap_argument), key, code!()),
        Check::Frozen(key, is_mut) => of_kind(code!(frozen), key, code!(#is_mut)),
        Check::Iterator(key) => of_kind(code!(iterator), key, code!()),
        Check::Std(key) => of_kind(code!(is_std), key, code!()),
        Check::Family(key, family) => {
            let family = quote::format_ident!("{family}");
            of_kind(code!(family), key, code!(__ad::Family::#family))
        }
        Check::Index(base, index) => {
            let index = key_name(*index);
            of_kind(code!(index), base, code!(#index))
        }
        Check::Same(key, path) => {
            let (key, place) = (tangent(*key), place(path));
            code!(__survey.flow(#key, #place);)
        }
        Check::Part(path, hops, key) => {
            let (place, route, key) =
                (place(path), route(hops, code!(__ad::Describe)), tangent(*key));
            code!(__survey.read(#place, #route, #key);)
        }
        Check::Located(slot, path, keys) => {
            let (slot, place, [base, index]) = (slot_name(*slot), place(path), keys.map(key_name));
            code!(__ad::Locator::survey(#slot, __survey, (#place, #base, #index));)
        }
        Check::Locates(slot) => {
            let slot = slot_name(*slot);
            code!(__survey.locates(#slot);)
        }
        Check::IfLocates(slot, locates, inner) => {
            let (slot, inner) = (slot_name(*slot), self::check(plan, inner));
            let not = (!locates).then(|| code!(!));
            code!(if #not __ad::locates(#slot) { #inner })
        }
        Check::Action(frame, segment, position) => {
            action(plan, &plan.frames[frame.0].segments[*segment].actions[*position])
        }
    }
}

fn action(plan: &Plan<'_>, action: &Action) -> TokenStream {
    match action {
        Action::Move(from, Sink::Place(to))
            if let (Some(from), Some(to)) = (kind(from), kind(to)) =>
        {
            code!(__survey.shift(#from, #to);)
        }
        Action::Move(path, sink) => scatter(&place(path), sink),
        Action::Spread(sum, term) | Action::Unmultiply(sum, _, Some(term)) => {
            let (sum, term) = (root(*sum), place(term));
            code!(__survey.sum(#sum, #term);)
        }
        Action::SpreadOver(sum, terms) => {
            let (sum, terms) = (root(*sum), place(terms));
            code!(__survey.sum(#sum, __ad::element_key(#terms));)
        }
        Action::Rethrow(returned, source) => {
            let (returned, source) = (place(returned), place(source));
            code!(__survey.rethrow(#returned, #source);)
        }
        Action::Call { undo, result, arguments, .. } => call(plan, undo, *result, arguments),
        Action::Unless(_, inner) | Action::When(.., inner) => self::action(plan, inner),
        _ => TokenStream::new(),
    }
}

fn call(plan: &Plan<'_>, undo: &Undo, result: Option<Root>, arguments: &[Argument]) -> TokenStream {
    let simple = |argument: &Argument| match argument {
        Argument::Constant => Some(code!(__ad::CONSTANT_KIND)),
        Argument::Place(path) | Argument::Overlapping(path) => kind(path),
        _ => None,
    };
    if let (Undo::Rule(saved, _), ..=2) = (undo, arguments.len())
        && let Some(mut kinds) = arguments.iter().map(simple).collect::<Option<Vec<_>>>()
    {
        let result =
            result.and_then(|root| kind(&root.into())).unwrap_or(code!(__ad::CONSTANT_KIND));
        let saved = slot_name(*saved);
        kinds.resize(2, code!(__ad::CONSTANT_KIND));
        return code!(__survey.simple(#saved, #result, #(#kinds),*););
    }
    let mut tokens = TokenStream::new();
    let mut key = |argument: &Argument| match argument {
        Argument::Constant => None,
        Argument::Place(path) => Some(place(path)),
        Argument::Overlapping(path) if path.is_slice() => Some(place(path)),
        Argument::Overlapping(path) => {
            let place = place(path);
            Some(code!(__ad::owned_key(#place)))
        }
        Argument::Aggregate(key, sink) => {
            tokens.extend(scatter(&tangent(*key), sink));
            Some(tangent(*key))
        }
        Argument::Routine(_) | Argument::Callback(_) => Some(code!(__ad::CALLBACK_KEY)),
    };
    let places: Vec<_> = arguments.iter().map(&mut key).collect();
    let parameters: Vec<_> = match undo {
        Undo::Rule(saved, _) => {
            let places =
                places.into_iter().rev().fold(code!(__ad::Key::<()>::NEW), |rest, place| {
                    let place = place.unwrap_or(code!(__ad::CONSTANT_KEY));
                    code!(__ad::places_key(#place, #rest))
                });
            let (saved, seed) = (slot_name(*saved), result.map_or(code!(__ad::CONSTANT_KEY), root));
            return code!(#tokens __survey.call(#saved, #seed, #places););
        }
        Undo::Routine(id) => {
            let parameters = plan.routines[id.0].parameters.iter();
            parameters.map(|parameter| parameter.map(|(_, key)| tangent(key))).collect()
        }
        Undo::Callback(_, types) => {
            let types = types.iter().map(with_inferred_lifetimes);
            types.map(|ty| Some(code!(__ad::Key::<<#ty as __ad::Pointee>::Tangent>::NEW))).collect()
        }
    };
    for (place, parameter) in places.into_iter().zip(parameters).filter_map(|(a, b)| a.zip(b)) {
        tokens.extend(code!(__survey.passed(#place, #parameter);));
    }
    tokens
}

/// Checks that a cotangent from a place with the key `whole` can go where `sink` says.
fn scatter(whole: &TokenStream, sink: &Sink) -> TokenStream {
    match sink {
        Sink::Nowhere => TokenStream::new(),
        Sink::Place(path) => {
            let place = place(path);
            code!(__survey.flow(#whole, #place);)
        }
        Sink::Repeated(path) => {
            let place = place(path);
            code!(__survey.flow(__ad::element_key(#whole), #place);)
        }
        Sink::Number(path) => {
            let place = place(path);
            code!(__survey.cast(#place);)
        }
        Sink::Parts(parts, base) => {
            let parts = parts.iter().filter_map(|(hops, path)| {
                let (route, place) = (route(hops, code!(__ad::Describe)), place(path.as_ref()?));
                Some(code!(__survey.write(__ad::owned_key(#whole), #route, #place);))
            });
            let base = base.iter().map(place);
            code!(#(#parts)* #(__survey.flow(#whole, #base);)*)
        }
    }
}
