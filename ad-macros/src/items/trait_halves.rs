//! The compiled tier of the user's traits. Each method has a hidden twin that is its forward half,
//! and that holds the other parts as items of its own.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::Ident;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;

use super::instance::Instance;
use super::receiver::{QualifyParameters, ReplaceSelf};
use super::rule::{Compiled, Function, analysed, report};
use super::signature::{Signature, with_mode};
use super::trait_block::private;
use crate::emit::types::parameters_of;
use crate::emit::{allow_lints, code, imports};
use crate::options::Treatment;
use crate::transform::Obstacle;

pub fn twin_name(method: &Ident) -> Ident {
    format_ident!("__compiled_{method}", span = method.span().resolved_at(Span::mixed_site()))
}

fn values(signature: &Signature) -> Vec<Ident> {
    (0..signature.parameters.len())
        .map(|i| format_ident!("__a{i}", span = Span::mixed_site()))
        .collect()
}

/// An `impl Trait` result would capture a reference's lifetime. Its method does not use the stack.
fn stack_borrow(signature: &Signature) -> TokenStream {
    if signature.returns_opaque() { code!(*mut) } else { code!(&mut) }
}

/// Whether the method names a type through `Self` that cannot be named outside its impl.
pub fn needs_self(method: &syn::ImplItemFn, replace: &ReplaceSelf) -> bool {
    struct Search<'a>(&'a ReplaceSelf, bool);
    impl Visit<'_> for Search<'_> {
        fn visit_type_path(&mut self, ty: &syn::TypePath) {
            let segments = &ty.path.segments;
            let is_known =
                segments.len() == 2 && self.0.associated.contains_key(&segments[1].ident);
            self.1 |= segments.len() > 1 && segments[0].ident == "Self" && !is_known;
            syn::visit::visit_type_path(self, ty);
        }

        fn visit_path(&mut self, path: &syn::Path) {
            self.1 |= path.segments.len() > 2 && path.segments[0].ident == "Self";
            syn::visit::visit_path(self, path);
        }
    }
    let mut search = Search(replace, false);
    search.visit_impl_item_fn(method);
    search.1
}

/// The twin of `method`. `function` is the method, made a free function, and it is compiled if
/// `has_body`. `first` starts the twin, and `extra` is added to its bounds.
pub fn twin(
    method: &syn::Signature,
    (function, has_body): (&Function, bool),
    first: &TokenStream,
    extra: &TokenStream,
) -> syn::Result<TokenStream> {
    let (signature, ad) = (Signature::new(method)?, private(&function.options));
    let generics = with_mode(&signature.bounded_generics(&ad), &ad);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let (values, types, output) = (values(&signature), signature.types(), &signature.output);
    let stack = stack_borrow(&signature);
    let body = match halves(function, has_body, &values) {
        Ok(body) => body,
        Err(obstacle) => {
            let own = signature
                .own_arguments()
                .into_iter()
                .filter(|name| !name.to_string().starts_with("__T"));
            let (site, report) = (function.site("from its body"), report(&obstacle));
            // Only the method itself can make what `impl Trait` stands for.
            let value = match signature.returns_opaque() {
                true => {
                    let mut path = syn::parse2::<syn::ExprPath>(function.path.clone())?;
                    path.qself.iter_mut().for_each(|qself| *qself.ty = syn::parse_quote!(Self));
                    code!(#path::<#(#own),*>(#(#values),*))
                }
                false => code!(__ad::conjure(__ad::Key::NEW)),
            };
            let refusal = function.refusal(&obstacle);
            code! {
                struct __Summary;
                impl __ad::Outcome for __Summary {
                    fn survey(__survey: &mut __ad::Survey) {
                        __survey.function::<Self>(#site, |__survey| { #report });
                    }
                }
                #refusal
                (#value, <__ad::NotCompiled<__Summary> as ::core::default::Default>::default())
            }
        }
    };
    let (allow, imports, name) =
        (allow_lints(), imports(&function.options.krate), twin_name(&method.ident));
    Ok(code! {
        #[doc(hidden)]
        #allow
        #[allow(refining_impl_trait)]
        #[inline(always)]
        fn #name #generics(
            __stack: #stack #ad::Stack, __flags: #ad::Flags, (#(#values,)*): (#(#types,)*)
        ) -> (#output, impl #ad::Reverse)
        where
            #(#predicates,)* #extra Self: ::core::marker::Sized
        {
            #imports
            #first
            #body
        }
    })
}

fn halves(function: &Function, has_body: bool, values: &[Ident]) -> Result<TokenStream, Obstacle> {
    let obstacle = |reason| Obstacle { span: function.name.span(), reason };
    if !has_body {
        return Err(obstacle(
            "it has no attribute, or names a type of another trait through `Self`",
        ));
    } else if function.options.treatment == Treatment::Inactive {
        return Err(obstacle("it is `#[inactive]` here, but not in its trait"));
    }
    // The general tier reports an error in the body.
    let body = analysed(&function.signature, &function.block, &function.context)
        .map_err(|_| obstacle(""))?;
    let mut items = function.halves(&body, &function.plan(&body)?).items;
    items.extend(function.type_check());
    let Instance { call_arguments, mode, .. } = Instance::new(function);
    let arguments = call_arguments
        .into_iter()
        .map(|name| if name.to_string() == "__Self" { code!(Self) } else { name });
    Ok(code!(#items __forward::<#(#arguments,)* #mode>(__stack, __flags, #(#values),*)))
}

/// A trait's default body, as part of a free function that is generic over `__Self`.
pub fn lifted(
    default: &syn::Block,
    replace: &mut ReplaceSelf,
    outer: &syn::Generics,
) -> syn::Block {
    let mut block = default.clone();
    super::receiver::RenameReceiver.visit_block_mut(&mut block);
    replace.visit_block_mut(&mut block);
    QualifyParameters(parameters_of(outer)).visit_block_mut(&mut block);
    block
}

/// The compiled tier of the rule that calls the twin of whatever type it is used on.
pub fn dispatch(function: &Function, path: &TokenStream) -> Compiled {
    let (signature, twin, site) =
        (&function.signature, twin_name(&function.name), function.site("from its impl"));
    let generics = signature.bounded_generics(&code!(__ad));
    let (own, types, output, clause) =
        (signature.own_arguments(), signature.types(), &signature.output, &generics.where_clause);
    let stack = stack_borrow(signature);
    let forward = code! {
        #[inline(always)]
        pub fn forward #generics(
            self, __stack: #stack __ad::Stack, __flags: __ad::Flags, __values: (#(#types,)*)
        ) -> (#output, impl __ad::Reverse) #clause {
            <__Self as #path>::#twin::<#(#own,)* __M>(__stack, __flags, __values)
        }
    };
    let survey = match signature.fits_step() {
        true => code!(__survey.may_offer_step(#site);),
        false => code!(__survey.leaf(#site);),
    };
    Compiled { items: TokenStream::new(), forward, survey, offers_step: false }
}
