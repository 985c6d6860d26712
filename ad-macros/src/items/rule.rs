//! The rule of one function: the pipeline, and the types that carry its output.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Generics, Ident, ItemFn};

use super::receiver::QualifyParameters;
use super::signature::{
    Signature, bare_parameters, markers, parameter_names, with_bounds, with_mode, with_predicates,
};
use crate::custom::Kind;
use crate::emit::{self, Returns, allow_lints, code, imports, line};
use crate::ir::Body;
use crate::lower::{Context, lower};
use crate::options::{Options, Rules, Treatment};
use crate::transform::Obstacle;

/// Lowers and analyses a body.
pub fn analysed(signature: &Signature, block: &syn::Block, context: &Context) -> syn::Result<Body> {
    let mut block = block.clone();
    let outer = signature.outer.clone().unwrap_or_default();
    QualifyParameters([outer, emit::types::parameters_of(&signature.generics)].concat())
        .visit_block_mut(&mut block);
    signature.type_returned_closure(&mut block);
    let mut body = lower(&signature.parameters, Some(&signature.output), &block, context)?;
    crate::analyse::analyse(&mut body)?;
    Ok(body)
}

/// A `Site` for `explain`.
pub fn site(name: &str, span: Span, rule: &str, must_compile: bool) -> TokenStream {
    let line = line(span);
    code! {
        __ad::Site {
            name: #name,
            file: ::core::file!(),
            line: #line,
            rule: #rule,
            must_compile: #must_compile
        }
    }
}

/// Reports an obstacle to the survey.
pub fn report(obstacle: &Obstacle) -> TokenStream {
    let (line, reason) = (line(obstacle.span), obstacle.reason);
    match reason {
        crate::transform::NESTS => code!(__survey.at(#line).nests();),
        _ => code!(__survey.at(#line).obstacle(#reason);),
    }
}

/// The parameter's pattern and the body of the general tier. After an error they are a stub, so
/// that callers still find a rule and the user sees that error alone.
pub fn general_parts(
    signature: &Signature,
    body: &syn::Result<Body>,
) -> (TokenStream, TokenStream) {
    let returns = match (signature.returns_iterator(), signature.returns_own_trait) {
        (true, _) => Returns::Iterator,
        (_, true) => Returns::Opaque,
        _ => Returns::Directly,
    };
    match body {
        Ok(body) => emit::general(body, returns),
        Err(error) => {
            let error = error.to_compile_error();
            (code!(_), code!({ #error }))
        }
    }
}

/// A function, or a method that has been made one.
#[derive(Clone)]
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
    pub home: Home,
}

/// Where a function is declared, which tells it from others of its name.
#[derive(Clone, PartialEq)]
pub enum Home {
    Module,
    Inherent,
    /// An impl of a trait of std's.
    Impl,
    Trait(Ident),
    /// The same, called on the trait's `dyn` type or on another with no size.
    Object(Ident),
    /// Anywhere, and the rule comes from outside. It is a method of this trait, or an inherent one.
    Foreign(Option<Box<ForeignTrait>>),
}

/// The path of a trait that has no attribute.
#[derive(Clone)]
pub struct ForeignTrait(pub syn::Path);

impl PartialEq for ForeignTrait {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_token_stream().to_string() == other.0.to_token_stream().to_string()
    }
}

/// What a function's rule has for the compiled tier.
pub struct Compiled {
    pub items: TokenStream,
    /// The inherent method of the rule.
    pub forward: TokenStream,
    /// The body of `Outcome::survey`.
    pub survey: TokenStream,
    /// Whether the general tier may run `forward` as one step of its tape.
    pub offers_step: bool,
}

impl Function {
    pub fn free(item: &ItemFn, options: &Options) -> syn::Result<Self> {
        let name = &item.sig.ident;
        Ok(Self {
            name: name.clone(),
            title: name.to_string(),
            path: name.to_token_stream(),
            outer: Generics::default(),
            signature: Signature {
                outer: Some(Vec::new()),
                ..Signature::new(&item.sig)?.informed()
            },
            block: (*item.block).clone(),
            context: Context { lacking: options.lacking.clone(), ..Context::default() },
            options: options.clone(),
            home: Home::Module,
        })
    }

    /// The generics of an impl for the rule.
    pub fn impl_generics(&self) -> Generics {
        let is_inactive = self.options.treatment == Treatment::Inactive;
        let ad = code!(__ad);
        if is_inactive {
            return with_mode(&self.outer, &ad);
        }
        let bounded = with_bounds(&self.outer, &ad, true, |name| {
            self.signature.is_phantom(name, &self.outer)
        });
        let members = self.signature.inherited_by_members(&self.outer, &ad);
        with_mode(&with_predicates(&bounded, members), &ad)
    }

    pub fn rule_type(&self) -> TokenStream {
        let names = parameter_names(&self.outer.params);
        code!(__Rule<#(#names,)* __M>)
    }

    pub fn consts(generics: &Generics) -> Vec<&GenericParam> {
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
            let entry = self.listed(Kind::Inactive);
            return self.assemble(&general, compiled, &code!(#registration #entry));
        }
        if self.options.rules.is_some() {
            // After an error there is still a rule, so that callers add no errors of their own.
            return self.ruled(registration).unwrap_or_else(|error| {
                let options = Options { rules: Rules::default(), ..self.options.clone() };
                let stub = Self { options, ..self.clone() };
                let general = stub.general(&code!(_), &code!({ __ad::never() }));
                let error = error.into_compile_error();
                stub.assemble(&general, stub.compiled(None), &code!(#registration #error))
            });
        }
        let body = analysed(&self.signature, &self.block, &self.context);
        let mut compiled = self.compiled(body.as_ref().ok());
        let general = self.general_of(&body, &compiled);
        compiled.items.extend(self.type_check());
        self.assemble(&general, compiled, registration)
    }

    /// The general tier's method for a body, beside which the rule has `compiled`.
    pub fn general_of(&self, body: &syn::Result<Body>, compiled: &Compiled) -> TokenStream {
        let mut parts = general_parts(&self.signature, body);
        if compiled.offers_step {
            let own = self.signature.own_arguments();
            parts = self.signature.or_step(&code!(self.forward::<#(#own),*>), parts);
        }
        self.general_with(&parts.0, &parts.1, |ty| self.type_checked(ty))
    }

    pub fn general(&self, pattern: &TokenStream, block: &TokenStream) -> TokenStream {
        self.general_with(pattern, block, |ty| ty)
    }

    /// The same, with `adjust` applied to the types of the arguments and of the result.
    pub fn general_with(
        &self,
        pattern: &TokenStream,
        block: &TokenStream,
        adjust: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (ad, signature) = (code!(__ad), &self.signature);
        let (mut generics, mut output) =
            (signature.bounded_generics(&ad), signature.output.clone());
        let mut shadows = signature.shadows(&ad);
        if signature.returns_own_trait {
            generics.params.push(syn::parse_quote!(__Opaque: #ad::Differentiable));
            output = syn::parse_quote!(__Opaque);
            shadows.parameters = None;
        }
        let (pairs, output, clause) = (
            adjust(signature.pairs(&ad)),
            adjust(shadows.returned(&output)),
            &generics.where_clause,
        );
        let (pattern, block) = self.minding_lent((pattern, block), &output);
        code!(#[inline] pub fn general #generics(self, #pattern: #pairs) -> #output #clause #block)
    }

    pub fn assemble(
        &self,
        general: &TokenStream,
        compiled: Compiled,
        registration: &TokenStream,
    ) -> TokenStream {
        let Compiled { items, forward, survey, .. } = compiled;
        let (allow, imports, rule) =
            (allow_lints(), imports(&self.options.krate), self.rule_type());
        let generics = self.impl_generics();
        let (parameters, _, clause) = generics.split_for_impl();
        let (declared, markers) = (bare_parameters(&self.outer.params), markers(&self.outer));
        let consts = Self::consts(&self.outer);
        let (const_parameters, const_names) =
            (bare_parameters(consts.iter().copied()), parameter_names(consts));
        let is_loose = self.signature.returns_opaque()
            && !self.signature.returns_own_trait
            && self.options.treatment != Treatment::Inactive;
        let echo = match is_loose {
            true => code!(Apart),
            false if self.signature.returns_own_trait => code!(Tied),
            false => code!(Dead),
        };
        let name = &self.name;
        let identity = match &self.home {
            Home::Module if self.options.namesake => {
                let name = syn::ext::IdentExt::unraw(name).to_string();
                Some(code!(__ad::is_function::<__F>(
                    ::core::concat!(::core::module_path!(), "::", #name)
                )))
            }
            Home::Module => {
                Some(code!(__ad::is_function::<__F>(::core::any::type_name::<#name>())))
            }
            Home::Inherent | Home::Impl | Home::Foreign(_) => None,
            Home::Trait(name) | Home::Object(name) => {
                let name = syn::ext::IdentExt::unraw(name).to_string();
                Some(code!(__ad::is_method_of::<__F, __Beside>(#name)))
            }
        };
        let identity = match &self.home {
            Home::Foreign(owner) => {
                Some(self.identity_among_namesakes(owner.as_ref().map(|owner| &owner.0)))
            }
            _ => {
                identity.map(|test| code!(#[inline(always)] fn belongs_to<__F>() -> bool { #test }))
            }
        };
        let beside = matches!(self.home, Home::Trait(_) | Home::Object(_)).then(|| {
            code!(
                struct __Beside;
            )
        });
        let open = self.options.rules.open.then(|| {
            code!(
                const IS_OPEN: bool = true;
            )
        });
        let guard = matches!(self.home, Home::Trait(_)).then(|| super::guards::call(self));
        code! {
            #allow
            const _: () = {
                #imports
                pub struct __Rule<#(#declared,)* __M>(__ad::Key<(#(#markers,)* __M,)>);
                pub struct __Summary<#(#const_parameters),*>;
                #beside

                impl #parameters __ad::Rule for #rule #clause {
                    const NEW: Self = Self(__ad::Key::NEW);
                    type Echo = __ad::#echo;
                    #open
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

                #guard
                #items
                #registration
            };
        }
    }
}
