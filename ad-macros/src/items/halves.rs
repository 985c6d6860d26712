//! The items that carry a function's compiled tier.

use proc_macro2::{Span, TokenStream};
use syn::Type;
use syn::spanned::Spanned;

use super::signature::{bare_parameters, merged, parameter_names};
use crate::emit::{Parts, code, types};
use crate::ir::{Body, Op, StatementKind};
use crate::names::{self, bare_type};

use super::rule::{Compiled, Function};

impl Function {
    /// The type of the place of each parameter's cotangent, and of the result's cotangent.
    fn cotangent_types(&self, body: &Body) -> (Vec<TokenStream>, TokenStream) {
        let shadows = self.signature.shadows(&code!(__ad));
        let tangent = |ty: &Type| {
            let checked = shadows.checked(&types::with_static_lifetimes(ty));
            code!(ty.span()=> <#checked as __ad::Pointee>::Tangent)
        };
        let places = self.signature.types().zip(&body.parameters).map(|(ty, &id)| {
            match (slice_entry(ty), bare_type(ty)) {
                _ if body.variables[id].constant => code!(__ad::NoTangent),
                (Some(entry), _) => {
                    let entry = tangent(entry);
                    code!([#entry])
                }
                (None, Type::Reference(reference)) => tangent(&reference.elem),
                _ => tangent(ty),
            }
        });
        (places.collect(), tangent(&self.signature.output))
    }

    pub fn halves(&self, body: &Body, parts: Parts) -> Compiled {
        let Parts {
            keys,
            forward: (arguments, forward),
            reverse: (lent, reverse),
            survey: (_, survey),
        } = parts;
        let generics = merged(&self.outer, &self.signature.generics);
        let phased = merged(&generics, &syn::parse_quote!(<const __PHASE: u8, __M: __ad::Mode>));
        let (consts, clause) = (Self::consts(&generics), &generics.where_clause);
        let (const_parameters, consts) =
            (bare_parameters(consts.iter().copied()), parameter_names(consts));
        let (types, output): (Vec<_>, _) =
            (self.signature.types().collect(), &self.signature.output);
        let (places, seed) = self.cotangent_types(body);
        let numbered = |prefix| {
            (0..types.len())
                .map(move |i| quote::format_ident!("__{prefix}{i}", span = Span::mixed_site()))
        };
        let (values, cotangents): (Vec<_>, Vec<_>) =
            (numbered("a").collect(), numbered("b").collect());
        let count = types.len();
        let lengths = types
            .iter()
            .zip(&values)
            .map(|(ty, value)| slice_entry(ty).map_or(code!(()), |_| code!(<[_]>::len(#value))));
        let length_types =
            types.iter().map(|ty| slice_entry(ty).map_or(code!(()), |_| code!(usize)));
        let lend = (0..count).map(|i| {
            let (place, cotangent, index) = (&places[i], &cotangents[i], syn::Index::from(i));
            let len = slice_entry(types[i]).map_or(code!(0), |_| code!(self.#index));
            let lent = match names::form_of_type(types[i]).reference {
                Some(true) => code!(__ad::lend_mut::<#place, _>(__first, #len, &mut __scratch)),
                _ => code!(__ad::lend::<#place, _>(__first, #len)),
            };
            let is_unique = names::form_of_type(types[i]).reference == Some(true);
let scratch = is_unique.then(|| code!(let mut __scratch = ::core::option::Option::None;));
            code!(let (__first, __rest) = __ad::Arguments::split(__rest); #scratch let #cotangent = #lent;)
        });
        let fits = (0..count).filter(|&i| !body.variables[body.parameters[i]].constant).map(|i| {
            let (place, list) = (
                &places[i],
                (0..i).fold(code!(__A), |list, _| code!(<#list as __ad::Arguments>::Rest)),
            );
            code!(__survey.argument::<#place, <#list as __ad::Arguments>::First>();)
        });
        let inline = if is_small(body) { code!(#[inline(always)]) } else { code!(#[inline]) };
        let (site, own, own_clause) = (
            self.site("from its body"),
            &self.signature.generics,
            &self.signature.generics.where_clause,
        );
        let none = code!(::core::option::Option::None);
        let items = code! {
            #[derive(Clone, Copy, Default)]
            pub struct __Saved<#(#const_parameters),*>(#(#length_types),*);

            #[inline(always)]
            fn __body #phased(
                __stack: &mut __ad::Stack,
                __call: ::core::option::Option<(__ad::Flags, (#(#types,)*))>,
                __back: ::core::option::Option<(#seed, (#(::core::option::Option<&mut #places>,)*))>,
                __survey: ::core::option::Option<&mut __ad::Survey>,
            ) -> ::core::option::Option<#output> #clause {
                #keys
                if const { __PHASE == __ad::phase::FORWARD } {
                    let (__flags, #arguments) = __call?;
                    return ::core::option::Option::Some(#forward);
                } else if const { __PHASE == __ad::phase::SURVEY } {
                    let (__survey, __seed, #lent) = (
                        __survey?, __ad::Key::<#seed>::NEW, (#(__ad::Key::<#places>::NEW,)*)
                    );
                    #survey
                } else {
                    let (__seed, #lent) = __back?;
                    #reverse
                }
                #none
            }

            // Each half takes its arguments one by one, which tells the optimiser that they do not overlap.
            #inline
            fn __forward #generics(
                __stack: &mut __ad::Stack, __flags: __ad::Flags, #(#values: #types),*
            ) -> #output #clause {
                let __call = ::core::option::Option::Some((__flags, (#(#values,)*)));
                __body::<#(#consts,)* {
                    __ad::phase::FORWARD
                }, __ad::AnyMode>(__stack, __call, #none, #none).unwrap_or_else(|| __ad::never())
            }

            #inline
            fn __reverse<#(#const_parameters,)* const __PHASE: u8>(
                __stack: &mut __ad::Stack,
                __seed: #seed,
                #(#cotangents: ::core::option::Option<&mut #places>),*
            ) {
                __body::<#(#consts,)* __PHASE, __ad::AnyMode>(
                    __stack, #none, ::core::option::Option::Some(
                        (__seed, (#(#cotangents,)*))
                    ), #none
                );
            }

            fn __survey_body<#(#const_parameters),*>(__survey: &mut __ad::Survey) {
                __survey.function::<__Saved<#(#consts),*>>(#site, |__survey| {
                    let __stack = &mut ::core::default::Default::default();
                    __body::<#(#consts,)* {
                        __ad::phase::SURVEY
                    }, __ad::AnyMode>(
                        __stack, #none, #none, ::core::option::Option::Some(__survey)
                    );
                });
            }

            impl<#(#const_parameters),*> __ad::Reverse for __Saved<#(#consts),*> {
                #[inline(always)]
                unsafe fn reverse<const __PHASE: u8>(
                    self,
                    __stack: &mut __ad::Stack,
                    _: [f64; 2],
                    __seed: impl __ad::Tangent,
                    mut __arguments: impl __ad::Arguments,
                ) {
                    let __rest = &mut __arguments;
                    #(#lend)*
                    __reverse::<#(#consts,)* __PHASE>(__stack, __ad::seed(__seed), #(#cotangents),*);
                }

                fn survey<__S: __ad::Tangent, __A: __ad::Arguments>(__survey: &mut __ad::Survey) {
                    __survey_body::<#(#consts),*>(__survey);
                    #(#fits)*
                }
            }
        };
        let forward = code! {
            #[inline(always)]
            pub fn forward #own(
                self, __stack: &mut __ad::Stack, __flags: __ad::Flags, (#(#values,)*): (#(#types,)*)
            ) -> (#output, __Saved<#(#consts),*>) #own_clause {
                let __saved = __Saved(#(#lengths),*);
                (__forward::<#(#consts),*>(__stack, __flags, #(#values),*), __saved)
            }
        };
        let survey = match Self::consts(own).is_empty() {
            true => code!(__survey_body::<#(#consts),*>(__survey);),
            false => code!(__survey.leaf(#site);),
        };
        Compiled { items, forward, survey }
    }
}

/// The `T` of `&[T]` or `&mut [T]`.
fn slice_entry(ty: &Type) -> Option<&Type> {
    let Type::Reference(reference) = bare_type(ty) else {
        return None;
    };
    match bare_type(&reference.elem) {
        Type::Slice(slice) => Some(&slice.elem),
        _ => None,
    }
}

/// Whether the plain function is sure to be inlined, so that its halves must be too. They look far
/// larger to the optimiser than they turn out to be.
fn is_small(body: &Body) -> bool {
    const LIMIT: usize = 40;
    let (mut operations, mut loops) = (0, false);
    body.block.walk(&mut |statement| {
        operations += usize::from(
            statement.active && !matches!(statement.kind, StatementKind::Let(_, Op::Use(_))),
        );
        loops |= matches!(statement.kind, StatementKind::Let(_, Op::Loop(_) | Op::For(..)));
    });
    operations <= LIMIT && !loops
}
