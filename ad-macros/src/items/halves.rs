//! The items that carry a function's compiled tier.

use proc_macro2::{Ident, Span, TokenStream};
use syn::Type;
use syn::spanned::Spanned;

use super::instance::Instance;
use super::rule::{Compiled, Function};
use crate::emit::{self, Parts, Returns, code, with_inferred_lifetimes};
use crate::ir::{Body, Call, Callee, Op, StatementKind};
use crate::names::{self, bare_type};
use crate::transform::Plan;

/// The code that differs from function to function, and is shared by the items below.
struct Halves<'f> {
    function: &'f Function,
    body: &'f Body,
    instance: Instance,
    /// For a getter, the size of its pocket and the code that finds its place.
    getter: Option<(usize, TokenStream)>,
    values: Vec<Ident>,
    cotangents: Vec<Ident>,
}

impl Function {
    pub fn halves(&self, body: &Body, plan: &Plan<'_>) -> Compiled {
        let numbered = |prefix| {
            let name = |i| quote::format_ident!("__{prefix}{i}", span = Span::mixed_site());
            (0..body.parameters.len()).map(name).collect()
        };
        let halves = Halves {
            function: self,
            body,
            instance: Instance::new(self),
            getter: emit::locate(plan),
            values: numbered("a"),
            cotangents: numbered("b"),
        };
        let parts = emit::compiled(body, plan, Returns::InSome);
        let items = [halves.saved(), halves.body(parts), halves.entries(), halves.reverse()];
        let (saved, site) = (&halves.instance.saved, self.site("from its body"));
        let offers_step = self.signature.offers_step(body);
        let survey = match halves.instance.is_settled_by_impl {
            true if offers_step => {
                code!(<#saved as __ad::Reverse>::survey::<__ad::NoTangent, ()>(__survey);)
            }
            false if offers_step => code!(__survey.may_offer_step(#site);),
            true => {
                let arguments = &halves.instance.arguments;
                code!(__survey_body::<#(#arguments,)* __ad::AnyMode>(__survey);)
            }
            false => code!(__survey.leaf(#site);),
        };
        let (items, forward) = (items.into_iter().collect(), halves.forward(saved));
        Compiled { items, forward, survey, offers_step }
    }
}

impl Halves<'_> {
    /// The type of the place of a value's cotangent.
    fn place(&self, ty: &Type) -> TokenStream {
        let shadows = self.function.signature.shadows(&code!(__ad));
        let tangent = |ty: &Type| {
            let checked = shadows.checked(ty);
            code!(ty.span()=> <#checked as __ad::Pointee>::Tangent)
        };
        match (slice_entry(ty).map(tangent), bare_type(ty)) {
            (Some(entry), _) => code!([#entry]),
            (None, Type::Reference(reference)) => {
                let target = tangent(&reference.elem);
                code!(__ad::Bare<#target>)
            }
            _ => {
                let own = tangent(ty);
                code!(__ad::Bare<#own>)
            }
        }
    }

    /// That of each parameter, with `adjust` applied to the parameter's type.
    fn places(&self, adjust: impl Fn(&Type) -> Type) -> Vec<TokenStream> {
        let place = |(i, (ty, &id)): (usize, (&Type, _))| match () {
            _ if self.body.variables[id].constant => code!(__ad::NoTangent),
            _ if self.instance.closures.contains_key(&i) => code!(__ad::Callback),
            _ => self.place(&adjust(ty)),
        };
        self.instance.types.iter().zip(&self.body.parameters).enumerate().map(place).collect()
    }

    fn seed(&self) -> TokenStream {
        let place = self.place(&self.function.signature.output);
        match slice_entry(&self.function.signature.output) {
            Some(_) => code!(<#place as __ad::Cotangent>::Owned),
            None => place,
        }
    }

    fn pocket_type(&self) -> TokenStream {
        self.getter.as_ref().map_or(code!(()), |(size, _)| code!(__ad::Pocket<#size>))
    }

    /// What the forward half gives its caller: the length of each slice, and a getter's pocket.
    fn saved(&self) -> TokenStream {
        let Instance { saved, saved_parameters, markers, .. } = &self.instance;
        let lengths = self
            .instance
            .types
            .iter()
            .map(|ty| slice_entry(ty).map_or(code!(()), |_| code!(usize)));
        let (pocket, defaults) = (
            self.pocket_type(),
            self.values.iter().map(|_| code!(::core::default::Default::default())),
        );
        code! {
            pub struct __Saved<#(#saved_parameters),*>(
                #(#lengths,)* #pocket, __ad::Key<(#(#markers,)*)>
            );
            impl<#(#saved_parameters),*> ::core::marker::Copy for #saved {}
            impl<#(#saved_parameters),*> ::core::clone::Clone for #saved {
                #[inline(always)]
                fn clone(&self) -> Self { *self }
            }
            impl<#(#saved_parameters),*> ::core::default::Default for #saved {
                #[inline(always)]
                fn default() -> Self {
                    Self(#(#defaults,)* ::core::default::Default::default(), __ad::Key::NEW)
                }
            }
        }
    }

    /// The one function that holds every part, so that they share inferred types.
    fn body(&self, parts: Parts) -> TokenStream {
        let Parts {
            keys,
            forward: (arguments, forward),
            reverse: (lent, reverse),
            survey: (_, survey),
        } = parts;
        let Instance { generics, types, .. } = &self.instance;
        let (parameters, clause) = (generics.params.iter(), &generics.where_clause);
        let (places, seed, output) =
            (self.places(Type::clone), self.seed(), &self.function.signature.output);
        let pocket = self.pocket_type();
        let [values, result] =
            [code!((#(#types,)*)), code!(#output)].map(|ty| self.function.type_checked(ty));
        let (part, locate) = match &self.getter {
            Some((_, locate)) => {
                let part = self.place(output);
                (
                    part,
                    Some(code! {
                        else if const { __PHASE == __ad::phase::LOCATE } {
                            let #lent = __places?;
                            *__part = #locate;
                        }
                    }),
                )
            }
            None => (code!(()), None),
        };
        code! {
            #[inline(always)]
            fn __body<#(#parameters,)* const __PHASE: u8>(
                __stack: &mut __ad::Stack,
                __flags: __ad::Flags,
                __call: ::core::option::Option<#values>,
                __seed: ::core::option::Option<#seed>,
                __places: ::core::option::Option<(#(::core::option::Option<&mut #places>,)*)>,
                __survey: ::core::option::Option<&mut __ad::Survey>,
                (__pocket, __part): (
                    &mut #pocket,
                    &mut ::core::option::Option<::core::ptr::NonNull<#part>>
                ),
            ) -> ::core::option::Option<#result> #clause {
                #keys
                if const { __PHASE == __ad::phase::FORWARD } {
                    let #arguments = __call?;
                    return ::core::option::Option::Some(#forward);
                } else if const { __PHASE == __ad::phase::SURVEY } {
                    let (__survey, __seed, #lent) = (
                        __survey?, __ad::Key::<#seed>::NEW, (#(__ad::Key::<#places>::NEW,)*)
                    );
                    #survey
                } #locate else {
                    let (__seed, #lent) = (__seed?, __places?);
                    #reverse
                }
                ::core::option::Option::None
            }
        }
    }

    /// A function for each part. Each takes its arguments one by one, which tells the optimiser
    /// that they do not overlap.
    fn entries(&self) -> TokenStream {
        let Self { values, cotangents, instance, function, .. } = self;
        let Instance { generics, types, arguments, saved, .. } = instance;
        let (parameters, clause) =
            (generics.params.iter().collect::<Vec<_>>(), &generics.where_clause);
        let (places, seed, output) =
            (self.places(Type::clone), self.seed(), &function.signature.output);
        let (none, some) =
            (code!(::core::option::Option::None), code!(::core::option::Option::Some));
        let unused = code!((&mut ::core::default::Default::default(), &mut #none));
        let mut reverse = code! {
            __body::<#(#arguments,)* __M, __PHASE>(
                __stack, __flags, #none, #some(__seed), #some((#(#cotangents,)*)), #none, #unused
            );
        };
        let size = Size::of(self.body);
        let inline = match size {
            Size::Tiny => code!(#[inline(always)]),
            Size::Kernel => code!(#[cfg_attr(not(debug_assertions), inline(always))]),
            Size::Large => {
                let half = code!(#[inline(always)] move |__stack, __flags| { #reverse });
                reverse = code!(__ad::sweep::<__PHASE, _>(__stack, __flags, #half));
                code!(#[inline])
            }
        };
        // A large one only calls `sweep`.
        let inline_reverse = match size {
            Size::Large => &code!(#[inline(always)]),
            _ => &inline,
        };
        let lengths = types
            .iter()
            .zip(values)
            .map(|(ty, value)| slice_entry(ty).map_or(code!(()), |_| code!(<[_]>::len(#value))));
        let site = function.site("from its body");
        code! {
            #inline
            fn __forward<#(#parameters),*>(
                __stack: &mut __ad::Stack, __flags: __ad::Flags, #(#values: #types),*
            ) -> (#output, #saved) #clause {
                let mut __saved =
                    __Saved(#(#lengths,)* ::core::default::Default::default(), __ad::Key::NEW);
                let __Saved(.., __pocket, _) = &mut __saved;
                let __value = __body::<#(#arguments,)* __M, { __ad::phase::FORWARD }>(
                    __stack, __flags, #some((#(#values,)*)), #none, #none, #none,
                    (__pocket, &mut #none)
                );
                (__value.unwrap_or_else(|| __ad::never()), __saved)
            }
            #inline_reverse
            fn __reverse<#(#parameters,)* const __PHASE: u8>(
                __stack: &mut __ad::Stack,
                __flags: __ad::Flags,
                __seed: #seed,
                #(#cotangents: ::core::option::Option<&mut #places>),*
            ) #clause {
                #reverse
            }
            fn __survey_body<#(#parameters),*>(__survey: &mut __ad::Survey) #clause {
                __survey.function::<#saved>(#site, |__survey| {
                    let __stack = &mut ::core::default::Default::default();
                    __body::<#(#arguments,)* __M, { __ad::phase::SURVEY }>(
                        __stack, __ad::Flags::NONE, #none, #none, #none, #some(__survey), #unused
                    );
                });
            }
        }
    }

    /// The length that was saved for a parameter, if it is a slice.
    fn length(&self, position: usize) -> TokenStream {
        let index = syn::Index::from(position);
        slice_entry(&self.instance.types[position]).map_or(code!(0), |_| code!(self.#index))
    }

    /// Whether a parameter's type is a type parameter, which may stand for a slice unseen.
    fn may_be_slice(&self, position: usize) -> bool {
        let ty = match bare_type(&self.instance.types[position]) {
            Type::Reference(reference) if reference.mutability.is_none() => &reference.elem,
            ty => ty,
        };
        let is_named = |own: &syn::TypeParam| {
            matches!(
                bare_type(ty),
                Type::Path(path) if path.path.is_ident(&own.ident)
            )
        };
        self.instance.generics.type_params().any(is_named)
            && !self.instance.closures.contains_key(&position)
            && !self.body.variables[self.body.parameters[position]].constant
    }

    fn reverse(&self) -> TokenStream {
        let Instance { types, arguments, saved, saved_generics, mode, .. } = &self.instance;
        let (cotangents, places) = (&self.cotangents, self.places(with_inferred_lifetimes));
        let lend = types.iter().enumerate().map(|(i, ty)| {
            let (place, cotangent, len) = (&places[i], &cotangents[i], self.length(i));
            if self.may_be_slice(i) {
                let (first, copy) = copy_names(i);
                return code! {
                    let (mut #first, __rest) = __ad::Arguments::split(__rest);
                    let mut #copy = ::core::option::Option::None;
                    let #cotangent =
                        __ad::lend_or_copy::<#place, _>(#first.as_deref_mut(), &mut #copy);
                };
            }
            let lent = match names::form_of_type(ty).reference {
                Some(true) => code! {
                    let mut __scratch = ::core::option::Option::None;
                    let #cotangent = __ad::lend_mut::<#place, _>(__first, #len, &mut __scratch);
                },
                _ => code!(let #cotangent = __ad::lend::<#place, _>(__first, #len);),
            };
            code!(let (__first, __rest) = __ad::Arguments::split(__rest); #lent)
        });
        let (firsts, copies): (Vec<_>, Vec<_>) =
            (0..types.len()).filter(|&i| self.may_be_slice(i)).map(copy_names).unzip();
        let is_active = |&i: &usize| !self.body.variables[self.body.parameters[i]].constant;
        let fits = (0..types.len()).filter(is_active).map(|i| {
            let list = (0..i).fold(code!(__A), |list, _| code!(<#list as __ad::Arguments>::Rest));
            let place = &places[i];
            let check = if self.may_be_slice(i) { code!(moves) } else { code!(argument) };
            code!(__survey.#check::<#place, <#list as __ad::Arguments>::First>();)
        });
        let (parameters, _, clause) = saved_generics.split_for_impl();
        let lent = self.function.signature.survey_of_lent();
        let step = self.function.signature.survey_of_step(self.body);
        let locate =
            self.getter.as_ref().map_or(code!(__ad::unlocated!();), |_| self.locate(&places[0]));
        code! {
            impl #parameters __ad::Reverse for #saved #clause {
                #locate

                #[inline(always)]
                unsafe fn reverse<const __PHASE: u8>(
                    self,
                    __stack: &mut __ad::Stack,
                    __flags: __ad::Flags,
                    _: [f64; 2],
                    __seed: impl __ad::Tangent,
                    mut __arguments: impl __ad::Arguments,
                ) {
                    let __rest = &mut __arguments;
                    #(#lend)*
                    __reverse::<#(#arguments,)* #mode, __PHASE>(
                        __stack, __flags, __ad::seed(__seed), #(#cotangents),*
                    );
                    #(__ad::put_back(#copies, #firsts);)*
                }

                fn survey<__S: __ad::Tangent, __A: __ad::Arguments>(__survey: &mut __ad::Survey) {
                    __survey_body::<#(#arguments,)* #mode>(__survey);
                    #step
                    #(#fits)*
                    #lent
                }
            }
        }
    }

    /// The items of a getter's `Reverse` that find its result's place, in that of `first`.
    fn locate(&self, first: &TokenStream) -> TokenStream {
        let Instance { arguments, mode, .. } = &self.instance;
        let (none, len) = (code!(::core::option::Option::None), self.length(0));
        let others = self.values.iter().skip(1).map(|_| &none);
        let (part, cast) = match slice_entry(&self.function.signature.output) {
            Some(_) => (code!([<__T as __ad::Tangent>::Element]), code!(cast_entries)),
            None => (code!(__T), code!(cast_whole)),
        };
        code! {
            const LOCATES: bool = true;
            type Part<__T: __ad::Tangent> = #part;

            #[inline(always)]
            fn locate<'__a, __T: __ad::Tangent, __P: __ad::Cotangent + ?::core::marker::Sized>(
                self,
                _: ::core::option::Option<&'__a mut __T>,
                __first: ::core::option::Option<&'__a mut __P>,
            ) -> ::core::option::Option<&'__a mut #part> {
                let (__Saved(.., mut __pocket, _), mut __part) = (self, #none);
                __body::<#(#arguments,)* #mode, { __ad::phase::LOCATE }>(
                    &mut ::core::default::Default::default(),
                    __ad::Flags::NONE,
                    #none,
                    #none,
                    ::core::option::Option::Some(
                        (__ad::lend::<#first, _>(__first, #len), #(#others,)*)
                    ),
                    #none,
                    (&mut __pocket, &mut __part),
                );
                // The part was borrowed from `__first`, which is not used again.
                unsafe { __ad::#cast(__part?) }
            }
        }
    }

    /// The rule's own method, which has the function's generics.
    fn forward(&self, saved: &TokenStream) -> TokenStream {
        let (signature, values) = (&self.function.signature, &self.values);
        let (own, clause, types, output) = (
            &signature.generics,
            &signature.generics.where_clause,
            signature.types(),
            &signature.output,
        );
        let Instance { call_arguments, mode, is_nameable, .. } = &self.instance;
        let saved = if *is_nameable { saved.clone() } else { code!(impl __ad::Reverse) };
        let bounded = self.function.signature.bounded_generics(&code!(__ad));
        let clause = if self.instance.is_generic { &bounded.where_clause } else { clause };
        code! {
            #[inline(always)]
            pub fn forward #own(
                self, __stack: &mut __ad::Stack, __flags: __ad::Flags, (#(#values,)*): (#(#types,)*)
            ) -> (#output, #saved) #clause {
                __forward::<#(#call_arguments,)* #mode>(__stack, __flags, #(#values),*)
            }
        }
    }
}

fn copy_names(position: usize) -> (Ident, Ident) {
    let name = |prefix| quote::format_ident!("__{prefix}{position}", span = Span::mixed_site());
    (name("first"), name("copy"))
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

/// Says whether the halves are inlined. They look far larger to the optimiser than they turn out to
/// be, and a loop is much simpler once it is known which arguments are constant or stable.
enum Size {
    Tiny,
    /// It has a few loops, and calls little.
    Kernel,
    Large,
}

impl Size {
    fn of(body: &Body) -> Self {
        let (mut operations, mut loops, mut calls) = (0, 0, 0);
        body.block.walk(&mut |statement| match &statement.kind {
            StatementKind::Let(_, Op::Loop(_) | Op::For(..)) => loops += 1,
            StatementKind::Let(_, Op::Use(_)) => {}
            StatementKind::Let(_, Op::Call(Call { callee: Callee::Path(_), .. }))
                if statement.active =>
            {
                (operations, calls) = (operations + 1, calls + 1);
            }
            _ => operations += usize::from(statement.active),
        });
        match (operations, loops, calls) {
            (..=40, 0, _) => Self::Tiny,
            (..=24, 1..=2, ..=1) => Self::Kernel,
            _ => Self::Large,
        }
    }
}
