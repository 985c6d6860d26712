//! A function that has hand-written rules, or is open to them. Its body becomes one more choice.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::GenericParam;
use syn::spanned::Spanned;

use super::instance::Instance;
use super::rule::{Compiled, Function, analysed};
use super::signature::{bare_parameters, markers, parameter_names};
use crate::custom::{Adapter, Kind, lifetimes, listed};
use crate::emit::{code, with_inferred_lifetimes};
use crate::ir::Body;
use crate::lower::Context;
use crate::options::Elsewhere;
use crate::transform::Obstacle;

impl Function {
    fn summary(&self) -> TokenStream {
        let names = parameter_names(Self::consts(&self.outer));
        code!(__Summary<#(#names),*>)
    }

    /// The type that `forward` saves.
    pub fn switched_type(&self) -> TokenStream {
        let (rules, summary, instance) = (&self.options.rules, self.summary(), Instance::new(self));
        let body = match () {
            _ if rules.reverse.is_some() || rules.opaque => code!(__ad::NotCompiled<#summary>),
            _ if instance.is_nameable => instance.saved,
            _ => code!(_),
        };
        let (arguments, output) =
            (Adapter::new(&self.signature).tangents_type(Clone::clone), &self.signature.output);
        code!(__ad::Switched<#summary, #body, #arguments, <#output as __ad::Pointee>::Tangent>)
    }

    /// The body, if a mode may need it. Beside a rule it need not be one that has a derivative.
    fn spare_body(&self) -> Option<syn::Result<Body>> {
        let rules = &self.options.rules;
        let lacking = match (&rules.forward, &rules.reverse) {
            _ if rules.opaque => return None,
            (Some(_), Some(_)) => return None,
            (None, None) => None,
            (None, _) => Some(format!("`{}` has no forward rule", self.title)),
            (_, None) => Some(format!("`{}` has no reverse rule", self.title)),
        };
        let is_needed = lacking.is_none();
        let context = Context { is_open: rules.open, lacking, ..self.context.clone() };
        Some(analysed(&self.signature, &self.block, &context))
            .filter(|body| is_needed || body.is_ok())
    }

    /// The same as [`Function::rule`].
    pub fn ruled(&self, registration: &TokenStream) -> syn::Result<TokenStream> {
        let (rules, adapter) = (&self.options.rules, Adapter::new(&self.signature));
        adapter.check()?;
        if rules.open && self.is_generic() {
            let message = "an open function cannot be generic, since the registry knows a function \
                           by its one identity; make an open function for each instance";
            return Err(syn::Error::new(self.name.span(), message));
        }
        if let (Some(path), None, None) = (&rules.higher_order, &rules.forward, &rules.reverse) {
            let message =
                "`higher_order` stands in for a rule; with none, the body gives every order";
            return Err(syn::Error::new_spanned(path, message));
        }
        let body = self.spare_body();
        let Compiled { mut items, survey, .. } = self.body_items(body.as_ref());
        let (summary, has_body) = (self.summary(), body.is_some());
        items.extend([
            self.choice(&adapter, has_body),
            self.entries(),
            self.type_check_of(has_body),
        ]);
        let survey = code! {
            if <#summary as __ad::Ruled>::choose(__survey, true) == __ad::Choice::Body { #survey }
        };
        let forward = self.switch(&adapter, has_body);
        let compiled = Compiled { items, forward, survey, offers_step: false };
        let general = self.general(&code!(__pairs), &self.dispatch(&adapter, has_body));
        Ok(self.assemble(&general, compiled, registration))
    }

    fn type_check_of(&self, has_body: bool) -> TokenStream {
        self.type_check().filter(|_| has_body).unwrap_or_default()
    }

    pub fn is_generic(&self) -> bool {
        let mut parameters = self.outer.params.iter().chain(&self.signature.generics.params);
        self.signature.is_generic()
            || parameters.any(|own| !matches!(own, GenericParam::Lifetime(_)))
    }

    /// What comes from the body, whose methods belong to `__Body`.
    fn body_items(&self, body: Option<&syn::Result<Body>>) -> Compiled {
        let unused = Obstacle { span: self.name.span(), reason: "" };
        let Some(body) = body else { return self.uncompiled(None, &unused) };
        let mut compiled = match self.options.rules.reverse {
            Some(_) => self.uncompiled(body.as_ref().ok(), &unused),
            None => self.compiled(body.as_ref().ok()),
        };
        let general = self.general_of(body, &compiled);
        let (generics, forward) = (self.impl_generics(), &compiled.forward);
        let (parameters, _, clause) = generics.split_for_impl();
        let (declared, markers, names) = (
            bare_parameters(&self.outer.params),
            markers(&self.outer),
            parameter_names(&self.outer.params),
        );
        compiled.items.extend(code! {
            pub struct __Body<#(#declared,)* __M>(__ad::Key<(#(#markers,)* __M,)>);
            impl #parameters __Body<#(#names,)* __M> #clause { #general #forward }
        });
        compiled
    }

    /// A method of `__Body`, with its generic arguments.
    fn of_body(&self, method: &TokenStream) -> TokenStream {
        let own = self.signature.own_arguments();
        let names = parameter_names(&self.outer.params);
        code!(__Body::<#(#names,)* __M>(__ad::Key::NEW).#method::<#(#own),*>)
    }

    /// The function as a value, if the registry is asked about it.
    fn identity(&self) -> Option<&TokenStream> {
        let rules = &self.options.rules;
        (rules.open || matches!(rules.elsewhere, Elsewhere::Registry)).then_some(&self.path)
    }

    /// The impl of `Ruled`, and those that say what rules can be added.
    fn choice(&self, adapter: &Adapter<'_>, has_body: bool) -> TokenStream {
        let (rules, summary, site) = (&self.options.rules, self.summary(), self.site(""));
        let consts = bare_parameters(Self::consts(&self.outer));
        let forward = rules.forward.is_some() || matches!(rules.elsewhere, Elsewhere::Lookup(_));
        let (reverse, open) = (rules.reverse.is_some(), rules.open);
        let (list, output) = (adapter.list_type(with_inferred_lifetimes), &self.signature.output);
        let lifetimes = self.outer.lifetimes().map(|parameter| &parameter.lifetime);
        let form = lifetimes::form(&self.signature);
        let target = match self.identity() {
            Some(path) => code! {
                fn __target<#(#lifetimes),*>() -> __ad::Target {
                    __ad::Target::new::<#form, #list, #output, _>(&#path)
                }
                let __target = ::core::option::Option::Some(__target());
            },
            None => code!(let __target = ::core::option::Option::None;),
        };
        let (generics, rule) = (self.impl_generics(), self.rule_type());
        let (parameters, _, clause) = generics.split_for_impl();
        let lent = self.signature.survey_of_lent();
        let is_extension = !matches!(rules.elsewhere, Elsewhere::Nowhere);
        let abilities = [(open, code!(OpenMethod)), (open || is_extension, code!(Extensible))];
        let abilities = abilities.into_iter().filter(|ability| ability.0).map(|ability| ability.1);
        code! {
            impl<#(#consts),*> __ad::Ruled for #summary {
                fn choose(__survey: &mut __ad::Survey, _: bool) -> __ad::Choice {
                    #target
                    let __own = __ad::Own {
                        forward: #forward, reverse: #reverse, body: #has_body, open: #open
                    };
                    __survey.ruled(#site, __own, __target)
                }
                fn lent<__A: __ad::Arguments>(__survey: &mut __ad::Survey) { #lent }
            }
            #(impl #parameters __ad::#abilities for #rule #clause {})*
        }
    }

    /// The function's entries in the registries. A rule from outside makes its own.
    fn entries(&self) -> TokenStream {
        let (rules, path, mut entries) = (&self.options.rules, &self.path, TokenStream::new());
        if matches!(rules.elsewhere, Elsewhere::Nowhere) {
            for (kind, rule) in [(Kind::Forward, &rules.forward), (Kind::Reverse, &rules.reverse)] {
                entries.extend(rule.as_ref().map(|_| self.listed(kind)));
            }
        }
        let lifetimes = self.outer.lifetimes().map(|parameter| &parameter.lifetime);
        entries.extend(rules.open.then(|| {
            code! {
                fn __key<#(#lifetimes),*>() -> ::core::any::TypeId { __ad::key_of(&#path) }
                __ad::call_sites!(__ad, __ad::CallSites {
                    key: || __key(), probe: <__Summary as __ad::Outcome>::survey
                });
            }
        }));
        entries
    }

    /// The entry of a rule that the function's attribute gives.
    pub fn listed(&self, kind: Kind) -> TokenStream {
        let title = &self.title;
        listed(
            kind,
            self.name.span(),
            &code!(::core::concat!(::core::module_path!(), "::", #title)),
        )
    }

    fn plain_closure(&self, adapter: &Adapter<'_>) -> TokenStream {
        let (list, path, values) = (adapter.list(), &self.path, &adapter.values);
        // The generics of a rule from outside need not be in the function's order.
        let call = match self.options.rules.elsewhere {
            Elsewhere::Nowhere => self.plain_call(values),
            _ => code!(#path(#(#values),*)),
        };
        code!(|#list| #call)
    }

    /// Lets the registry answer first if the function is open, and last if it is an extension's.
    fn with_registry(
        &self,
        has_own: bool,
        registered: &TokenStream,
        otherwise: TokenStream,
    ) -> TokenStream {
        let Some(path) = self.identity().filter(|_| self.options.rules.open || !has_own) else {
            return otherwise;
        };
        let form = lifetimes::form(&self.signature);
        code! {
            __ad::with_registered::<#form, _, _, _, _>(&#path, |__found| match __found {
                ::core::option::Option::Some(__rule) => #registered,
                ::core::option::Option::None => #otherwise,
            })
        }
    }

    /// Lets the function that `higher_order` names answer where `rule` would not be enough.
    fn or_higher_order(&self, rule: TokenStream) -> TokenStream {
        let Some(path) = &self.options.rules.higher_order else { return rule };
        let names = parameter_names(Self::consts(&self.outer));
        let found = code! {path.span()=>
            ({
                use __ad::NoCompanion as __callee;
                { use #path as __callee; __callee::__rule::<__M>() }
            })
        };
        let answer = code!(path.span()=> #found.required().general(__pairs));
        code! {
            (match __ad::HigherOrder::start::<__M, __Summary<#(#names),*>>() {
                ::core::option::Option::Some(_running) => #answer,
                ::core::option::Option::None => #rule,
            })
        }
    }

    /// The body of the general tier's method.
    fn dispatch(&self, adapter: &Adapter<'_>, has_body: bool) -> TokenStream {
        let (rules, title, output) = (&self.options.rules, &self.title, &self.signature.output);
        let (Adapter { values, duals, .. }, list, shadows) =
            (adapter, adapter.list(), adapter.shadows());
        let call = code! {
            ({
                let (#((#values, #duals),)*) = __pairs;
                __ad::Call::<_, #output, __M>(__ad::Subject::new(#title, #list), #shadows)
            })
        };
        let (plain, body) = (self.plain_closure(adapter), self.of_body(&code!(general)));
        let missing = code!(#call.without_rule(#plain));
        let has_one_rule = rules.forward.is_some() != rules.reverse.is_some();
        let answer = |kind: Kind, rule: &Option<syn::ExprPath>, method: TokenStream| {
            let own = match (rule, &rules.elsewhere) {
                (Some(rule), _) => {
                    let closure = adapter.closure(kind, &rule.to_token_stream());
                    self.or_higher_order(code!(#call.#method(#plain, &#closure)))
                }
                (None, Elsewhere::Lookup(found)) => code! {
                    match #found.route() {
                        ::core::result::Result::Ok(__rule) => __ad::live(__rule).general(__pairs),
                        ::core::result::Result::Err(_) => #missing,
                    }
                },
                (None, _) if has_body && has_one_rule => {
                    let other = if kind == Kind::Forward { code!(Reverse) } else { code!(Forward) };
                    let ruled = match rules.higher_order {
                        Some(_) => self.or_higher_order(code!(#body(__pairs))),
                        None => code!(__ad::first_order_only(#title)),
                    };
                    let is_ruled = code!(__ad::is_inner_rule::<__M>(__ad::RuleKind::#other));
                    code!((if #is_ruled { #ruled } else { #body(__pairs) }))
                }
                (None, _) if has_body => code!(#body(__pairs)),
                (None, _) => missing.clone(),
            };
            self.with_registry(rule.is_some(), &code!(__rule.general(#call, #plain)), own)
        };
        let forward = answer(Kind::Forward, &rules.forward, code!(forward));
        if rules.forward.is_none() && rules.reverse.is_none() {
            return code!({ #forward });
        }
        let reverse = answer(Kind::Reverse, &rules.reverse, code!(reverse));
        code!({
            if __ad::kind_of::<__M>() == __ad::RuleKind::Forward { #forward } else { #reverse }
        })
    }

    /// The compiled tier's method.
    fn switch(&self, adapter: &Adapter<'_>, has_body: bool) -> TokenStream {
        let (rules, title, signature) = (&self.options.rules, &self.title, &self.signature);
        let (values, list, plain) = (&adapter.values, adapter.list(), self.plain_closure(adapter));
        let (output, types, switched) =
            (&signature.output, signature.types(), self.switched_type());
        let own = match &rules.reverse {
            Some(rule) => {
                let closure = adapter.closure(Kind::Reverse, &rule.to_token_stream());
                let subject = code!(__ad::Subject::<_, #output>::new(#title, #list));
                code!(__ad::Switched::rule(#subject, __flags, &#closure))
            }
            None if has_body => {
                let body = self.of_body(&code!(forward));
                code!(__ad::Switched::body(#body(__stack, __flags, (#(#values,)*))))
            }
            // The survey has reported that the rule is missing.
            None => code!(__ad::never()),
        };
        let registered = code!(__rule.compiled((#title, #list), __flags, #plain));
        let answer = self.with_registry(rules.reverse.is_some(), &registered, own);
        let (generics, clause) =
            (&signature.generics, signature.bounded_generics(&code!(__ad)).where_clause);
        let saved = match Instance::new(self).is_nameable {
            true => switched.clone(),
            false => code!(impl __ad::Reverse),
        };
        code! {
            #[inline(always)]
            pub fn forward #generics(
                self, __stack: &mut __ad::Stack, __flags: __ad::Flags, (#(#values,)*): (#(#types,)*)
            ) -> (#output, #saved) #clause {
                let __result: (#output, #switched) = #answer;
                __result
            }
        }
    }
}
