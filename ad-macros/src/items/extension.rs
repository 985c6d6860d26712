//! Rules for the methods of a type that another crate may own, which rustc finds.
//!
//! Each kind has its own level in a lookup, so that one method can have all three. An inactive mark
//! comes first, then a reverse rule, which turns to the forward rule for that mode.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{ExprPath, FnArg, GenericParam, Generics, ImplItem, ItemImpl, Path, Type, parse_quote};

use super::impl_block::{Header, conditions, is_syntax};
use super::registration::{Level, method_rule_at};
use super::rule::{ForeignTrait, Function, Home};
use crate::custom::Kind;
use crate::emit::code;
use crate::lower::{Context, count};
use crate::names::{self, bare_type, name_key};
use crate::options::{Elsewhere, Options, Treatment};

/// Whether two types are spelt alike, apart from modules and generic arguments.
pub fn is_same_type(a: &Type, b: &Type) -> bool {
    match (bare_type(a), bare_type(b)) {
        (Type::Path(a), Type::Path(b)) => names::last(&a.path) == names::last(&b.path),
        (a, b) => a.to_token_stream().to_string() == b.to_token_stream().to_string(),
    }
}

/// Takes out of `generics` the parameters that `ty` names, with the bounds that need no others.
fn take_parameters_of(ty: &Type, generics: &mut Generics) -> Generics {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Lifetime(own) => own.lifetime.ident.to_string(),
        GenericParam::Type(own) => own.ident.to_string(),
        GenericParam::Const(own) => own.ident.to_string(),
    };
    let is_named = |parameter: &GenericParam| count(ty.to_token_stream(), &name(parameter)) > 0;
    let (outer, inner): (Vec<_>, Vec<_>) = generics.params.iter().cloned().partition(is_named);
    let predicates = generics.where_clause.take().into_iter().flat_map(|clause| clause.predicates);
    let (late, early): (Vec<_>, Vec<_>) = predicates.partition(|predicate| {
        inner.iter().any(|parameter| count(predicate.to_token_stream(), &name(parameter)) > 0)
    });
    generics.params = inner.into_iter().collect();
    generics.make_where_clause().predicates.extend(late);
    let mut outer: Generics = parse_quote!(<#(#outer),*>);
    outer.make_where_clause().predicates.extend(early);
    outer
}

/// A first parameter of the type itself, or a reference to it, as a receiver.
fn as_receiver(first: &FnArg, ty: &Type) -> Option<FnArg> {
    let FnArg::Typed(syn::PatType { attrs, ty: own, .. }) = first else { return None };
    match bare_type(own) {
        Type::Reference(syn::TypeReference { lifetime, mutability, elem, .. }) => {
            is_same_type(elem, ty).then(|| parse_quote!(#(#attrs)* & #lifetime #mutability self))
        }
        own => is_same_type(own, ty).then(|| parse_quote!(#(#attrs)* self)),
    }
}

/// The `Trait` of `<Type as Trait>::name`.
pub fn named_trait(path: &ExprPath) -> Option<Path> {
    let count = path.qself.as_ref().map(|qself| qself.position).filter(|&count| count > 0)?;
    let segments = path.path.segments.iter().take(count).cloned().collect();
    Some(Path { leading_colon: path.path.leading_colon, segments })
}

/// Makes `function` the method of `owner` for `ty`, or with none the inherent one. Gives the items
/// that keep its rule from the type's other methods of that name.
fn claim(function: &mut Function, ty: &Type, owner: Option<Path>) -> TokenStream {
    let (name, as_trait) = (&function.name, owner.iter());
    function.path = code!(<#ty #(as #as_trait)*>::#name);
    let guard = function.guard_among_namesakes(ty, owner.as_ref());
    function.home = Home::Foreign(owner.map(|owner| Box::new(ForeignTrait(owner))));
    guard
}

/// The rule that the function with this `declared` signature is, for the method of `ty` at `path`.
pub fn method(
    kind: Kind,
    (ty, path): (&Type, &ExprPath),
    declared: &syn::Signature,
    krate: &Path,
) -> syn::Result<TokenStream> {
    let (mut signature, rule, name) = (declared.clone(), &declared.ident, names::last(&path.path));
    let outer = take_parameters_of(ty, &mut signature.generics);
    signature.ident = name.clone();
    if let Some(first) = signature.inputs.first_mut() {
        *first = as_receiver(first, ty).unwrap_or_else(|| first.clone());
    }
    let mut options = Options { krate: krate.clone(), ..Options::new(Treatment::Automatic) };
    let own = Some(parse_quote!(#rule));
    let level = if kind == Kind::Forward { Level::ForwardRule } else { Level::ReverseRule };
    *match kind {
        Kind::Forward => &mut options.rules.forward,
        _ => &mut options.rules.reverse,
    } = own;
    options.rules.opaque = true;
    let clause = &outer.where_clause;
    let mut header = Header::new(&parse_quote!(impl #outer #ty #clause {}));
    let mut function =
        header.function(&parse_quote!(#signature {}), &Context::default(), options)?;
    let (ty, key, span) = (&header.replace.ty, name_key(name), path.span());
    let guard = claim(&mut function, ty, named_trait(path));
    function.options.rules.elsewhere = match kind {
        _ if !function.is_generic() => Elsewhere::Registry,
        Kind::Reverse => {
            let verify = function.settled().map(|own| code!(__found.verify(&#own);));
            let found = code!(__ad::forward_rule::<#key, __M, #ty>().__find());
            Elsewhere::Lookup(code!(({ let __found = #found; #verify __found })))
        }
        _ => Elsewhere::Unknown,
    };
    let generics = function.impl_generics();
    let (parameters, _, clause) = generics.split_for_impl();
    let found = code!(span=> <#ty>::__lookup::<#key, __ad::NoTraits, __M>().__find());
    let check = code!(span=> __ad::extended(#found););
    // The entry of a rule that is not generic has the same check.
    let check = function.is_generic().then(|| code!(fn __check #parameters() #clause { #check }));
    let registration = method_rule_at(level, ty, &function);
    function.ruled(&code!(#registration #check #guard))
}

/// Marks each method of `block` inactive.
pub fn inactive(block: &ItemImpl, krate: &Path) -> syn::Result<TokenStream> {
    let (mut header, mut tokens) = (Header::new(block), TokenStream::new());
    let options = Options { krate: krate.clone(), ..Options::new(Treatment::Inactive) };
    let owner = header.trait_path.take();
    for item in &block.items {
        let ImplItem::Fn(method) = item else { continue };
        if let Some(owner) = owner.as_ref().filter(|own| is_syntax(own, &method.sig.ident)) {
            let message = "this trait's method cannot be inactive; wrap its operands in \
                           `stop_gradient`";
            return Err(syn::Error::new_spanned(owner, message));
        }
        let mut function = header.function(method, &Context::default(), options.clone())?;
        let guard = claim(&mut function, &header.replace.ty, owner.clone());
        let (ty, generics, key) =
            (&header.replace.ty, function.impl_generics(), name_key(&function.name));
        let ((parameters, _, clause), rule) = (generics.split_for_impl(), function.rule_type());
        let check = code! {function.name.span()=>
            __ad::marked(<#ty>::__lookup::<#key, __ad::NoTraits, __M>().__find());
        };
        let registration = method_rule_at(Level::Library, ty, &function);
        tokens.extend(conditions(&method.attrs));
        tokens.extend(function.rule(&code! {
            #registration
            #guard
            impl #parameters __ad::Extensible for #rule #clause {}
            impl #parameters __ad::InactiveMark for #rule #clause {}
            fn __check #parameters() #clause { #check }
        }));
    }
    Ok(tokens)
}
