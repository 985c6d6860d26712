//! The shadow type, and the impl of `Differentiable`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;

use super::model::{Field, Model, Variant};
use super::tangent;
use crate::emit::code;
use crate::items::parameter_names;
use crate::lower::count;
use crate::names::{member_key, name_key};

fn field_type(field: &Field<'_>) -> TokenStream {
    let (ty, checked) = (&field.ty, &field.shadowed);
    match &field.callable {
        Some(callable) => callable.shadow(),
        None if field.skip => code!(__ad::Inert<#ty>),
        None => code!(ty.span()=> __ad::Shadow<#checked, __M>),
    }
}

/// The code that differs from type to type, and is shared by the items below.
struct Shadow<'m> {
    model: &'m Model<'m>,
    name: syn::Ident,
    ty: TokenStream,
    /// The type's parameters, each followed by a comma.
    parameters: TokenStream,
    predicates: TokenStream,
}

pub fn items(model: &Model<'_>) -> TokenStream {
    let name = format_ident!("{}Shadow", model.input.ident, span = proc_macro2::Span::mixed_site());
    let name = format_ident!("__{name}");
    let (parameters, arguments) =
        (model.generics.params.iter(), parameter_names(&model.generics.params));
    let predicates = model.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let shadow = Shadow {
        model,
        ty: code!(#name<#(#arguments,)* __M>),
        name,
        parameters: code!(#(#parameters,)*),
        predicates: code!(#(#predicates,)*),
    };
    let variants = model.variants.iter().filter(|variant| !variant.fields.is_empty());
    let variants = variants.map(|variant| shadow.variant_impls(variant));
    [shadow.declaration(), shadow.differentiable()].into_iter().chain(variants).collect()
}

impl Shadow<'_> {
    /// The member that uses the mode in a struct, whose fields might not.
    fn marker(&self, variant: &Variant<'_>) -> Option<syn::Member> {
        (!self.model.is_enum()).then(|| match variant.syntax {
            syn::Fields::Named(_) => syn::Member::Named(format_ident!("__mode")),
            _ => variant.fields.len().into(),
        })
    }

    fn build(
        &self,
        variant: &Variant<'_>,
        value: impl Fn(&Field<'_>) -> TokenStream,
    ) -> TokenStream {
        let (path, members, marker) = (
            variant.path(&self.name),
            variant.fields.iter().map(|field| &field.member),
            self.marker(variant).into_iter(),
        );
        let values = variant
            .fields
            .iter()
            .map(|field| if field.is_inert() { code!(__ad::Inert::NEW) } else { value(field) });
        code!(#path { #(#members: #values,)* #(#marker: __ad::Key::NEW)* })
    }

    fn declaration(&self) -> TokenStream {
        let Self { model, name, ty, parameters, predicates } = self;
        let fields = |variant: &Variant<'_>| {
            let fields = variant
                .fields
                .iter()
                .map(|field| (field.visibility.clone(), field.member.clone(), field_type(field)));
            let closures = variant.fields.iter().filter(|field| field.callable.is_some());
            let closures = closures.map(|field| &field.ty);
            let marker = self.marker(variant).map(|member| {
                (
                    syn::Visibility::Inherited,
                    member,
                    code!(__ad::Key<(__M, #(__ad::Key<#closures>,)*)>),
                )
            });
            let fields = fields.chain(marker).map(|(visibility, member, ty)| match member {
                syn::Member::Named(name) => code!(#visibility #name: #ty),
                syn::Member::Unnamed(_) => code!(#visibility #ty),
            });
            if matches!(variant.syntax, syn::Fields::Named(_)) {
                code!({ #(#fields),* })
            } else {
                code!((#(#fields),*))
            }
        };
        let (head, first) = (code!(#name<#parameters __M: __ad::Mode>), &model.variants[0]);
        let item = match (model.is_enum(), first.syntax, fields(first)) {
            (true, ..) => {
                let (names, fields) = (
                    model.variants.iter().map(|variant| variant.name),
                    model.variants.iter().map(fields),
                );
                code! {
                    pub enum #head where #predicates {
                        #(#names #fields,)* __Mode(__ad::Dead, __ad::Key<__M>)
                    }
                }
            }
            (false, syn::Fields::Named(_), fields) => {
                code!(pub struct #head where #predicates #fields)
            }
            (false, _, fields) => code!(pub struct #head #fields where #predicates;),
        };
        let active = || model.variants.iter().flat_map(Variant::active);
        let fields = model.variants.iter().flat_map(|variant| &variant.fields);
        let copied: Vec<_> = fields.filter(|field| !field.is_inert()).map(field_type).collect();
        let holds_mut = active().any(|field| count(field.ty.to_token_stream(), "mut") > 0);
        // A destructor could write through the `&mut`, where no derivative follows.
        let no_drop = holds_mut.then(|| {
            let own = &model.ty;
            code! {model.input.ident.span()=>
                trait ADifferentiableTypeThatHoldsAMutReferenceCannotImplementDrop {}
                #[allow(drop_bounds)]
                impl<__T: ::core::ops::Drop>
                    ADifferentiableTypeThatHoldsAMutReferenceCannotImplementDrop for __T {}
                impl<#parameters> ADifferentiableTypeThatHoldsAMutReferenceCannotImplementDrop
                    for #own
                where #predicates {}
            }
        });
        let class = match &model.input.data {
            _ if holds_mut => code!(Unique),
            syn::Data::Struct(data) if is_integers(&data.fields) => code!(Constant),
            _ => code!(Shared),
        };
        let own = &model.ty;
        code! {
            #item
            #no_drop

            impl<#parameters __M: __ad::Mode> ::core::clone::Clone for #ty
            where #predicates #(#copied: ::core::marker::Copy,)* {
                #[inline(always)]
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl<#parameters __M: __ad::Mode> ::core::marker::Copy for #ty
            where #predicates #(#copied: ::core::marker::Copy,)* {}

            impl<#parameters __M: __ad::Mode> __ad::Carrier for #ty where #predicates {
                type Class = __ad::#class;
            }

            __ad::derived_shadow!([#parameters] #own, #ty, [#predicates]);
        }
    }

    fn differentiable(&self) -> TokenStream {
        let Self { model, name, ty, parameters, predicates } = self;
        let (own, variants, tangent_type) = (&model.ty, &model.variants, model.tangent_type());
        let patterns = |owner: &dyn ToTokens, prefix| -> Vec<_> {
            variants.iter().map(|variant| variant.pattern(&owner, prefix)).collect()
        };
        let (values, shadows, tangents) =
            (patterns(&code!(Self), "a"), patterns(name, "d"), patterns(&model.tangent, "d"));
        let call =
            |field: &Field<'_>, method: TokenStream, rest: &dyn Fn(syn::Ident) -> TokenStream| {
                let (owner, value, rest) =
                    (field.as_differentiable(), field.variable("a"), rest(field.variable("d")));
                code!(field.ty.span()=> #owner::#method(#value, #rest))
            };
        let each = |code: &dyn Fn(&Field<'_>) -> TokenStream| -> Vec<TokenStream> {
            let fields = |variant: &Variant<'_>| {
                variant.active().map(code).map(|call| code!(#call;)).collect()
            };
            variants.iter().map(fields).collect()
        };
        let zeros = variants.iter().map(|variant| {
            tangent::build(variant, &model.tangent, |field| {
                call(field, code!(zero_tangent), &|_| code!())
            })
        });
        let seeded = variants.iter().map(|variant| {
            self.build(variant, |field| match &field.callable {
                Some(callable) => callable.missing(&field.member),
                None => call(field, code!(__shadow::<__M>), &|_| code!(__seeds)),
            })
        });
        let cloned = variants.iter().map(|variant| {
            self.build(variant, |field| match &field.callable {
                Some(callable) => callable.cloned(&field.member, &code!(__shadow)),
                None => call(field, code!(__clone_shadow::<__M>), &|d| code!(#d)),
            })
        });
        let resets = each(&|field| {
            let (reset, step) = (
                call(field, code!(__reset), &|d| code!(#d)),
                format!(".{}", field.member.to_token_stream()),
            );
            code!(#reset.map_err(|__mismatch| __mismatch.under(#step))?)
        });
        let writes = each(&|field| {
            let (write, step) = (
                call(field, code!(__write), &|_| code!(__visit)),
                format!(".{}", field.member.to_token_stream()),
            );
            code!(#write.map_err(|__halt| __halt.under(#step))?)
        });
        let reads = each(&|field| call(field, code!(__read::<__M>), &|d| code!(#d, __visit)));
        let digests = each(&|field| call(field, code!(__digest), &|_| code!(true, __digest)));
        let shapes = each(&|field| call(field, code!(__shape), &|_| code!(__shape)));
        let titles: Vec<_> = variants.iter().map(Variant::title).collect();
        let types: Vec<_> =
            variants.iter().flat_map(Variant::active).map(Field::as_differentiable).collect();
        let has_code = variants[0].fields.iter().any(|field| field.callable.is_some());
        let (is_struct, positions) = (!model.is_enum(), 0..variants.len());
        code! {
            impl<#parameters> __ad::Differentiable for #own where #predicates {
                type Tangent = #tangent_type;
                type Shadow<__M: __ad::Mode> = #ty;
                type Lite = ();
                fn zero_tangent(&self) -> #tangent_type {
                    match self { #(#values => #zeros,)* }
                }
                #[inline]
                fn __reset(&self, __tangent: &mut #tangent_type) -> Result<(), __ad::Mismatch> {
                    match (self, __tangent) {
                        #((#values, #tangents) => { #resets Ok(()) })*
                        (__value, __tangent) => Err(__ad::Mismatch::new(
                            match __value { #(#values => #titles,)* },
                            match __tangent { #(#tangents => #titles,)* },
                        )),
                    }
                }
                #[inline]
                fn __shadow<__M: __ad::Mode>(&self, __seeds: &mut impl __ad::Seeds<__M>) -> #ty {
                    match self { #(#values => #seeded,)* }
                }
                #[inline]
                fn __clone_shadow<__M: __ad::Mode>(&self, __shadow: &#ty) -> #ty {
                    match (self, __shadow) {
                        #((#values, #shadows) => #cloned,)*
                        _ => __ad::out_of_step()
                    }
                }
                fn __read<__M: __ad::Mode>(
                    &self, __shadow: &#ty, __visit: &mut impl ::core::ops::FnMut(f64, __M)
                ) {
                    match (self, __shadow) {
                        #((#values, #shadows) => { #reads })* _ => __ad::out_of_step()
                    }
                }
                fn __write(&mut self, __visit: &mut __ad::Writer<'_>) -> Result<(), __ad::Halt> {
                    match self { #(#values => { #writes Ok(()) })* }
                }
                fn __shape(&self, __shape: &mut ::std::vec::Vec<usize>) {
                    match self {
                        #(#values => { if !#is_struct { __shape.push(#positions); } #shapes })*
                    }
                }
                #[inline]
                fn __digest(&self, _: bool, __digest: &mut u64) {
                    match self { #(#values => { #digests })* }
                }
                fn __fixed_shape() -> bool {
                    #is_struct #(&& #types::__fixed_shape())*
                }
                fn __holds(__search: __ad::Search) -> bool {
                    #has_code && __search.is_for_code() #(|| #types::__holds(__search))*
                }
            }
        }
    }

    /// What lets a pattern take the variant apart, and a literal make it.
    fn variant_impls(&self, variant: &Variant<'_>) -> TokenStream {
        let Self { model, name, ty, parameters, predicates } = self;
        let (key, key_parameter) = match variant.name {
            Some(name) => (name_key(name).to_token_stream(), None),
            // A struct may be named through an alias, or under a new name.
            None => (code!(__KEY), Some(code!(const __KEY: u64,))),
        };
        let list = |entry: &dyn Fn(&Field<'_>, TokenStream) -> TokenStream| {
            variant.fields.iter().rev().fold(code!(()), |rest, field| entry(field, rest))
        };
        let parts = list(&|field, rest| {
            let (key, ty) = (
                member_key(&field.member),
                if field.is_inert() { code!(__ad::Skipped) } else { field_type(field) },
            );
            code!(__ad::Part<#key, #ty, #rest>)
        });
        let (shadow, value, base) = (
            variant.shadow_pattern(name, "d"),
            variant.pattern(&code!(Self), "a"),
            variant.pattern(name, "b"),
        );
        let open = |skipped: TokenStream| {
            let fields = list(&|field, rest| {
                let part = if field.is_inert() {
                    skipped.clone()
                } else {
                    field.variable("d").to_token_stream()
                };
                code!(__ad::Part(Some(#part), #rest))
            });
            code!({ let #shadow = self else { __ad::out_of_step() }; #fields })
        };
        let (owned, shared, unique) = (
            open(code!(__ad::Skipped)),
            open(code!(&__ad::Skipped)),
            open(code!(__ad::skipped_mut())),
        );
        let given = list(&|field, rest| {
            let part = field.variable("d");
            code!(__ad::Part(#part, #rest))
        });
        let built = self.build(variant, |field| {
            let (ty, [a, b, d]) =
                (&field.checked[0], ["a", "b", "d"].map(|prefix| field.variable(prefix)));
            if let Some(callable) = &field.callable {
                let missing = callable.missing(&field.member);
                let cloned = callable.cloned(&field.member, &code!(__base));
                return code!(match (#d, __base) {
                    (Some(__given), _) => __given,
                    (None, Some(__base)) => #cloned,
                    (None, None) => #missing,
                });
            }
            code! {ty.span()=>
                __ad::field_shadow::<#ty, __M>(
                    #a, #d, match __base { Some(#base) => Some(#b), _ => None }
                )
            }
        });
        let (own, generics) = (&model.ty, code!(#parameters #key_parameter __M: __ad::Mode));
        code! {
            impl<#generics> __ad::Variant<#key, #parts> for #ty where #predicates {
                #[inline(always)]
                fn owned(self) -> #parts #owned
                #[inline(always)]
                fn shared(&self) -> <#parts as __ad::Parts>::Shared<'_> #shared
                #[inline(always)]
                fn unique(&mut self) -> <#parts as __ad::Parts>::Unique<'_> #unique
            }

            impl<#generics> __ad::Construct<#key, __M, #parts> for #own where #predicates {
                #[inline(always)]
                fn __construct(&self, #given: #parts, __base: Option<&#ty>) -> #ty {
                    let #value = self else { __ad::out_of_step() };
                    #built
                }
            }
        }
    }
}

/// Whether the fields are integers or arrays of them, as a random generator's are. Nothing that is
/// done to such a struct can put its shadow out of step.
fn is_integers(fields: &syn::Fields) -> bool {
    fn is_integer(ty: &syn::Type) -> bool {
        const NAMES: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool";
        match crate::names::bare_type(ty) {
            syn::Type::Array(array) => is_integer(&array.elem),
            syn::Type::Path(path) => {
                path.path.get_ident().is_some_and(|name| crate::names::is_one_of(NAMES, name))
            }
            _ => false,
        }
    }
    !fields.is_empty() && fields.iter().all(|field| is_integer(&field.ty))
}
