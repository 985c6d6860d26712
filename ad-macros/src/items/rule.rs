//! The rule of one function: the pipeline, and the types that carry its output.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Generics, Ident, ItemFn, Type};

use super::signature::{
    Signature, bare_parameters, merged, parameter_names, with_bounds, with_mode,
};
use crate::emit::{self, Parts, Returns, allow_lints, code, imports, line};
use crate::ir::{Body, Op, StatementKind};
use crate::lower::{Context, lower};
use crate::names::{self, bare_type};
use crate::options::{Options, Treatment};
use crate::transform::{self, Obstacle};

/// Lowers and analyses a body.
pub fn analysed(signature: &Signature, block: &syn::Block, context: &Context) -> syn::Result<Body> {
    let mut block = block.clone();
    signature.type_returned_closure(&mut block);
    let mut body = lower(&signature.parameters, Some(&signature.output), &block, context)?;
    crate::analyse::analyse(&mut body)?;
    Ok(body)
}

/// A `Site` for `explain`.
pub fn site(name: &str, span: Span, rule: &str, must_compile: bool) -> TokenStream {
    let line = line(span);
    code!(__ad::Site { name: #name, file: ::core::file!(), line: #line, rule: #rule, must_compile: #must_compile })
}

/// Reports an obstacle to the survey.
pub fn report(obstacle: &Obstacle) -> TokenStream {
    let (line, reason) = (line(obstacle.span), obstacle.reason);
    code!(__survey.at(#line).obstacle(#reason);)
}

/// The parameter's pattern and the body of the general tier. After an error they are a stub, so
/// that callers still find a rule and the user sees that error alone.
pub fn general_parts(
    signature: &Signature,
    body: &syn::Result<Body>,
) -> (TokenStream, TokenStream) {
    let returns = if signature.returns_iterator() { Returns::Iterator } else { Returns::Directly };
    match body {
        Ok(body) => emit::general(body, returns),
        Err(error) => {
            let error = error.to_compile_error();
            (code!(_), code!({ #error }))
        }
    }
}

/// A function, or a method that has been made one.
pub struct Function {
    pub name: Ident,
    /// How `explain` names it.
    pub title: String,
    /// How generated code calls it.
    pub path: TokenStream,
    /// Those of the impl block.
    pub outer: Generics,
    pub signature: Signature,
    pub block: syn::Block,
    pub context: Context,
    pub options: Options,
    /// Whether a plain function of the same name could hide it.
    pub is_free: bool,
}

/// What a function's rule has for the compiled tier.
pub struct Compiled {
    pub items: TokenStream,
    /// The inherent method of the rule.
    pub forward: TokenStream,
    /// The body of `Outcome::survey`.
    pub survey: TokenStream,
}

impl Function {
    pub fn free(item: &ItemFn, options: &Options) -> syn::Result<Self> {
        let name = &item.sig.ident;
        Ok(Self {
            name: name.clone(),
            title: name.to_string(),
            path: name.to_token_stream(),
            outer: Generics::default(),
            signature: Signature::new(&item.sig)?,
            block: (*item.block).clone(),
            context: Context::default(),
            options: options.clone(),
            is_free: true,
        })
    }

    /// The generics of an impl for the rule.
    pub fn impl_generics(&self) -> Generics {
        let is_inactive = self.options.treatment == Treatment::Inactive;
        with_mode(
            &with_bounds(&self.outer, &code!(__ad), !is_inactive, |_| is_inactive),
            &code!(__ad),
        )
    }

    pub fn rule_type(&self) -> TokenStream {
        let names = parameter_names(&self.outer.params);
        code!(__Rule<#(#names,)* __M>)
    }

    fn consts(generics: &Generics) -> Vec<&GenericParam> {
        generics
            .params
            .iter()
            .filter(|parameter| matches!(parameter, GenericParam::Const(_)))
            .collect()
    }

    pub fn site(&self, rule: &str) -> TokenStream {
        site(&self.title, self.name.span(), rule, self.options.treatment == Treatment::Compiled)
    }

    /// The rule, as an anonymous constant that also holds `registration`. There, `__Saved` is what
    /// the compiled tier keeps.
    pub fn rule(&self, registration: &TokenStream) -> TokenStream {
        if self.options.treatment == Treatment::Inactive {
            let (general, compiled) = self.inactive();
            return self.assemble(&general, compiled, registration);
        }
        let body = analysed(&self.signature, &self.block, &self.context);
        let (pattern, block) = general_parts(&self.signature, &body);
        let general = self.general(&pattern, &block);
        self.assemble(&general, self.compiled(body.as_ref().ok()), registration)
    }

    pub fn general(&self, pattern: &TokenStream, block: &TokenStream) -> TokenStream {
        let (ad, signature) = (code!(__ad), &self.signature);
        let generics = signature.bounded_generics(&ad);
        let (pairs, output, clause) = (
            signature.pairs(&ad),
            signature.shadows(&ad).returned(&signature.output),
            &generics.where_clause,
        );
        code!(#[inline] pub fn general #generics(self, #pattern: #pairs) -> #output #clause #block)
    }

    pub fn assemble(
        &self,
        general: &TokenStream,
        compiled: Compiled,
        registration: &TokenStream,
    ) -> TokenStream {
        let Compiled { items, forward, survey } = compiled;
        let (allow, imports, rule) =
            (allow_lints(), imports(&self.options.krate), self.rule_type());
        let generics = self.impl_generics();
        let (parameters, _, clause) = generics.split_for_impl();
        let declared = bare_parameters(&self.outer.params);
        let markers = self
            .outer
            .lifetimes()
            .map(|parameter| &parameter.lifetime)
            .map(|lifetime| code!(&#lifetime ()));
        let markers = markers.chain(
            self.outer
                .type_params()
                .map(|parameter| &parameter.ident)
                .map(|name| code!(__ad::Key<#name>)),
        );
        let consts = Self::consts(&self.outer);
        let (const_parameters, const_names) =
            (bare_parameters(consts.iter().copied()), parameter_names(consts));
        let is_loose =
            self.signature.returns_opaque() && self.options.treatment != Treatment::Inactive;
        let echo = if is_loose { code!(Loose) } else { code!(Dead) };
        let name = &self.name;
        let identity = self.is_free.then(|| {
            code! {
                #[inline(always)]
                fn belongs_to<__F>() -> bool {
                    __ad::is_function::<__F>(::core::any::type_name::<#name>())
                }
            }
        });
        code! {
            #allow
            const _: () = {
                #imports
                pub struct __Rule<#(#declared,)* __M>(__ad::Key<(#(#markers,)* __M,)>);
                pub struct __Summary<#(#const_parameters),*>;

                impl #parameters __ad::Rule for #rule #clause {
                    const NEW: Self = Self(__ad::Key::NEW);
                    type Echo = __ad::#echo;
                    fn survey(__survey: &mut __ad::Survey) {
                        <__Summary<#(#const_names),*> as __ad::Outcome>::survey(__survey);
                    }
                    #identity
                }

                impl<#(#const_parameters),*> __ad::Outcome for __Summary<#(#const_names),*> {
                    fn survey(__survey: &mut __ad::Survey) {
                        #survey
                    }
                }

                impl #parameters #rule #clause {
                    #general
                    #forward
                }

                #items
                #registration
            };
        }
    }

    /// The type that `forward` saves, in terms of the impl block's parameters alone.
    pub fn saved_type(&self) -> TokenStream {
        let names = parameter_names(Self::consts(&self.outer));
        code!(__Saved<#(#names),*>)
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let reason = if self.options.treatment == Treatment::General {
            "it has `#[differentiable(general)]`"
        } else if self.signature.is_generic() || self.outer.type_params().next().is_some() {
            "it has a type parameter"
        } else if self.signature.returns_opaque() {
            "it returns an `impl Trait`"
        } else if self.signature.types().any(|ty| {
            crate::lower::count(ty.to_token_stream(), "dyn")
                + crate::lower::count(ty.to_token_stream(), "fn")
                > 0
        }) {
            "it takes a `dyn` type or a function pointer"
        } else {
            return None;
        };
        Some(Obstacle { span: self.name.span(), reason })
    }

    fn compiled(&self, body: Option<&Body>) -> Compiled {
        let Some(body) = body else {
            return self.uncompiled(None, &Obstacle { span: self.name.span(), reason: "" });
        };
        match self.obstacle().map_or_else(|| transform::plan(body, false), Err) {
            Ok(plan) => self.halves(body, emit::compiled(body, &plan, Returns::InSome)),
            Err(obstacle) => {
                let mut compiled = self.uncompiled(Some(body), &obstacle);
                if self.options.treatment == Treatment::Compiled {
                    let message = format!(
                        "this function cannot run in the compiled tier: {}; change that, or remove `compiled` from its attribute",
                        obstacle.reason
                    );
                    compiled
                        .items
                        .extend(syn::Error::new(obstacle.span, message).into_compile_error());
                }
                compiled
            }
        }
    }

    /// What stands in for the compiled tier, and reports `obstacle`.
    pub fn uncompiled(&self, body: Option<&Body>, obstacle: &Obstacle) -> Compiled {
        let consts = Self::consts(&self.outer);
        let (parameters, names) =
            (bare_parameters(consts.iter().copied()), parameter_names(consts));
        let (site, report, saved) =
            (self.site("from its body"), report(obstacle), self.saved_type());
        let mut items =
            code!(pub type __Saved<#(#parameters),*> = __ad::NotCompiled<__Summary<#(#names),*>>;);
        let generics = merged(&self.outer, &self.signature.generics);
        // A generic function's callees depend on types that the survey does not have.
        let is_concrete = !self.signature.is_generic()
            && self.outer.type_params().next().is_none()
            && Self::consts(&self.signature.generics).is_empty();
        let walk = body.filter(|_| is_concrete).map(|body| {
            let Parts { keys, forward: (pattern, block), survey: (_, reached), .. } =
                emit::uncompiled(body, Returns::InSome);
            let (types, output, clause) =
                (self.signature.types(), &self.signature.output, &generics.where_clause);
            items.extend(code! {
                fn __walk #generics(
                    __survey: &mut __ad::Survey,
                    __call: ::core::option::Option<(#(#types,)*)>,
                ) -> ::core::option::Option<#output> #clause {
                    #keys
                    if false {
                        __ad::never();
                        let #pattern = __call?;
                        return ::core::option::Option::Some(#block);
                    }
                    #reached
                    ::core::option::Option::None
                }
            });
            code!(__walk::<#(#names),*>(__survey, ::core::option::Option::None);)
        });
        Compiled {
            items,
            forward: self.typed_stub(&saved),
            survey: code!(__survey.function::<Self>(#site, |__survey| { #report #walk });),
        }
    }

    /// A `forward` that is never run. A function with no receiver keeps its signature if it can,
    /// since nothing else settles the parameters of its type.
    fn typed_stub(&self, saved: &TokenStream) -> TokenStream {
        let (signature, first) =
            (&self.signature, code!(self, _: &mut __ad::Stack, _: __ad::Flags));
        if signature.receiver.is_some() || self.is_free || signature.returns_opaque() {
            return code!(pub fn forward<__A, __V>(#first, _: __A) -> (__V, #saved) { __ad::never() });
        }
        let (generics, clause, types, output) = (
            &signature.generics,
            &signature.generics.where_clause,
            signature.types(),
            &signature.output,
        );
        code!(pub fn forward #generics(#first, _: (#(#types,)*)) -> (#output, #saved) #clause { __ad::never() })
    }

    /// The type of the place of each parameter's cotangent, and of the result's cotangent.
    fn cotangent_types(&self, body: &Body) -> (Vec<TokenStream>, TokenStream) {
        /// A cotangent has no lifetimes, so any will do.
        struct Static;
        impl VisitMut for Static {
            fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
                *lifetime = syn::Lifetime::new("'static", lifetime.span());
            }
        }
        let tangent = |ty: &Type| {
            let mut ty = ty.clone();
            Static.visit_type_mut(&mut ty);
            code!(ty.span()=> <#ty as __ad::Pointee>::Tangent)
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

    fn halves(&self, body: &Body, parts: Parts) -> Compiled {
        let Parts {
            keys,
            forward: (arguments, forward),
            reverse: (lent, reverse),
            survey: (_, survey),
        } = parts;
        let generics = merged(&self.outer, &self.signature.generics);
        let phased = merged(&generics, &syn::parse_quote!(<const __PHASE: u8>));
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
            let scratch = (names::form_of_type(types[i]).reference == Some(true)).then(|| code!(let mut __scratch = ::core::option::Option::None;));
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
                    let (__survey, __seed, #lent) = (__survey?, __ad::Key::<#seed>::NEW, (#(__ad::Key::<#places>::NEW,)*));
                    #survey
                } else {
                    let (__seed, #lent) = __back?;
                    #reverse
                }
                #none
            }

            // Each half takes its arguments one by one, which tells the optimiser that they do not overlap.
            #inline
            fn __forward #generics(__stack: &mut __ad::Stack, __flags: __ad::Flags, #(#values: #types),*) -> #output #clause {
                let __call = ::core::option::Option::Some((__flags, (#(#values,)*)));
                __body::<#(#consts,)* { __ad::phase::FORWARD }>(__stack, __call, #none, #none).unwrap_or_else(|| __ad::never())
            }

            #inline
            fn __reverse<#(#const_parameters,)* const __PHASE: u8>(
                __stack: &mut __ad::Stack,
                __seed: #seed,
                #(#cotangents: ::core::option::Option<&mut #places>),*
            ) {
                __body::<#(#consts,)* __PHASE>(__stack, #none, ::core::option::Option::Some((__seed, (#(#cotangents,)*))), #none);
            }

            fn __survey_body<#(#const_parameters),*>(__survey: &mut __ad::Survey) {
                __survey.function::<__Saved<#(#consts),*>>(#site, |__survey| {
                    let __stack = &mut ::core::default::Default::default();
                    __body::<#(#consts,)* { __ad::phase::SURVEY }>(__stack, #none, #none, ::core::option::Option::Some(__survey));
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
            pub fn forward #own(self, __stack: &mut __ad::Stack, __flags: __ad::Flags, (#(#values,)*): (#(#types,)*)) -> (#output, __Saved<#(#consts),*>) #own_clause {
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
