//! Impls of std's traits that std's own rules call: `FromIterator` for `collect`, `IntoIterator`
//! for `for` and the adaptors, and `Ord` for `max`, `min` and `clamp`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Ident, Lifetime, Type, parse_quote};

use super::guards;
use super::impl_block::{Header, method_rule};
use super::rule::{Function, analysed};
use crate::emit::{self, Returns, allow_lints, code, imports};
use crate::lower::count;
use crate::names;
use crate::options::Treatment;

/// Whether the method's rule is made here.
pub fn applies(name: &Ident, header: &Header, function: &Function) -> bool {
    match &*name.to_string() {
        "Ord" => function.name == "cmp" && function.outer.params.is_empty(),
        "FromIterator" | "IntoIterator" => function.options.treatment != Treatment::Inactive,
        "Extend" => !is_named(header),
        _ => false,
    }
}

pub fn rule(name: &Ident, header: &Header, function: Function) -> syn::Result<TokenStream> {
    match &*name.to_string() {
        "Ord" => Ok(ordered(header, &function)),
        "FromIterator" => Ok(collected(header, &function)),
        "Extend" => Ok(TokenStream::new()),
        _ => iterated(header, function),
    }
}

/// Whether a call can find the impl's rule by name. The type would not settle the lifetime of an
/// item that it only borrows, as in `Extend<&'a T>`.
fn is_named(header: &Header) -> bool {
    let ty = header.replace.ty.to_token_stream();
    let is_in_type = |lifetime: &Lifetime| count(ty.clone(), &lifetime.ident.to_string()) > 0;
    header.generics.lifetimes().all(|parameter| is_in_type(&parameter.lifetime))
}

fn ordered(header: &Header, function: &Function) -> TokenStream {
    let (ty, allow, imports) =
        (&header.replace.ty, allow_lints(), imports(&function.options.krate));
    let rule = |name: &str| {
        let name = format_ident!("{name}");
        let (items, check) = guards::not_hidden(&parse_quote!(Ord), ty, &name, &code!(__ad));
        let (key, witness) = (names::name_key(&name), guards::witness_name(&name));
        code! {
            #allow
            const _: () = {
                #imports
                #items
                trait __NoWitness { fn #witness() -> bool { false } }
                impl __NoWitness for #ty {}
                const __OWN: bool = __ad::returns_unit(<#ty>::#witness);
                impl __ad::OrdRule<#key, __OWN> for #ty {
                    #[inline(always)]
                    fn verify() { #check }
                }
            };
        }
    };
    // A method that the impl overrides may choose differently from std's.
    let provided = |name: &&str| !function.context.receivers.contains_key(*name);
    let rules = ["max", "min", "clamp"].into_iter().filter(provided).map(rule);
    code!(const _: () = { #(#rules)* };)
}

fn collected(header: &Header, function: &Function) -> TokenStream {
    let (generics, rule) = (function.impl_generics(), function.rule_type());
    let (parameters, _, clause) = generics.split_for_impl();
    let (ty, item) = (&header.replace.ty, header.argument());
    let by_name = is_named(header).then(|| method_rule(ty, function));
    function.rule(&code! {
        #by_name

        impl #parameters __ad::CollectRule<__M, #item, __ad::Shadow<#item, __M>> for #ty #clause {
            type Shadow = __ad::Shadow<Self, __M>;
            #[inline]
            fn collect(
                __pairs: impl ::core::iter::Iterator<Item = __ad::Pair<#item, __M>>
            ) -> __ad::Pair<Self, __M> {
                <#rule as __ad::Rule>::NEW.general((__ad::paired(__pairs),))
            }
        }
    })
}

/// The iterator over pairs has no name, so it is boxed for as long as `Self` borrows.
fn iterated(header: &Header, mut function: Function) -> syn::Result<TokenStream> {
    let ty = &header.replace.ty;
    let Some(item) = header.replace.associated.get(&format_ident!("Item")) else {
        return Ok(TokenStream::new());
    };
    function.signature.output = parse_quote!(impl ::core::iter::Iterator<Item = #item>);
    let body = analysed(&function.signature, &function.block, &function.context)?;
    let (pattern, block) = emit::general(&body, Returns::Iterator);

    let mut generics = function.impl_generics();
    let outermost = match names::bare_type(ty) {
        Type::Reference(reference) => reference.lifetime.clone(),
        _ => generics.lifetimes().next().map(|parameter| parameter.lifetime.clone()),
    };
    let lifetime = outermost.unwrap_or_else(|| Lifetime::new("'static", Span::call_site()));
    let lifetimes = function.outer.lifetimes().map(|parameter| &parameter.lifetime);
    let types = function.outer.type_params().map(|parameter| &parameter.ident);
    let predicates = &mut generics.make_where_clause().predicates;
    predicates
        .extend(lifetimes.map(|other| -> syn::WherePredicate { parse_quote!(#other: #lifetime) }));
    predicates
        .extend(types.map(|other| -> syn::WherePredicate { parse_quote!(#other: #lifetime) }));
    let (parameters, _, clause) = generics.split_for_impl();

    let shadows = function.signature.shadows(&code!(__ad));
    let (shadow, item_shadow) = (shadows.of(ty), shadows.of(item));
    let rule = match names::form_of_type(ty).reference {
        Some(true) => code!(IntoIteratorMutRule),
        _ => code!(IntoIteratorRule),
    };
    let (allow, imports) = (allow_lints(), imports(&function.options.krate));
    Ok(code! {
        #allow
        const _: () = {
            #imports
            impl #parameters __ad::#rule<__M, #shadow> for #ty #clause {
                type Shadow = #item_shadow;
                type Pairs = __ad::BoxedPairs<#lifetime, Self::IntoIter, (#item, #item_shadow)>;
                fn into_pairs(self, __shadow: #shadow) -> Self::Pairs {
                    use __ad::BoxForwards as _;
                    let __body = |#pattern: ((#ty, #shadow),)| #block;
                    let (__ad::Paired(__pairs), _) = __body(((self, __shadow),));
                    __ad::Boxing(__pairs).__boxed()
                }
            }
        };
    })
}
