//! Impl blocks: inherent ones, and those of std's traits.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Generics, Ident, ImplItem, ImplItemFn, ItemImpl, Type, parse_quote};

use super::receiver::{RenameReceiver, ReplaceSelf};
pub use super::registration::method_rule;
use super::rule::{Function, Home};
use super::signature::{Signature, access, bounds_of, is_operator, name_lifetimes};
use super::{
    collection_rule, guards, iterator_trait, place_rule, std_traits, trait_block, unsized_impl,
};
use crate::emit::{code, types};
use crate::lower::Context;
use crate::names;
use crate::options::{Options, Treatment};

/// Std's traits through which no derivative flows, or whose rule needs nothing from the impl.
const INERT_TRAITS: &str = "Debug Display LowerExp UpperExp Error PartialEq Eq PartialOrd Ord Hash
    Default Copy Clone FromStr ExactSizeIterator FusedIterator";

/// Std's traits whose methods get rules as inherent ones do.
const METHOD_TRAITS: &str = "AsRef AsMut Borrow BorrowMut Extend FromIterator IntoIterator Not
    BitAnd BitOr BitXor Shl Shr BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign";

const SPECIAL_TRAITS: &str = "Neg From TryFrom Sum Product Iterator Index IndexMut Deref DerefMut";

/// An impl block's header, with every lifetime named.
pub struct Header {
    pub generics: Generics,
    pub replace: ReplaceSelf,
    pub trait_path: Option<syn::Path>,
}

impl Header {
    pub fn new(block: &ItemImpl) -> Self {
        let (mut generics, mut ty) = (block.generics.clone(), (*block.self_ty).clone());
        name_lifetimes(&mut ty, &mut generics, "impl");
        let mut replace = ReplaceSelf::new(ty.clone());
        let trait_path = block.trait_.as_ref().map(|(path, _)| {
            let mut named: Type = parse_quote!(#path);
            name_lifetimes(&mut named, &mut generics, "impl");
            replace.visit_type_mut(&mut named);
            parse_quote!(#named)
        });
        for item in &block.items {
            if let ImplItem::Type(item) = item {
                let mut associated = item.ty.clone();
                replace.visit_type_mut(&mut associated);
                replace.associated.insert(item.ident.clone(), associated);
            }
        }
        // These two traits take a type from the trait that they extend.
        match trait_path.as_ref().map(|path| {
            (names::last(path), &path.segments.last().expect("a path has a segment").arguments)
        }) {
            Some((name, arguments)) if name == "IndexMut" => {
                replace.associated.insert(
                    format_ident!("Output"),
                    parse_quote!(<#ty as ::core::ops::Index #arguments>::Output),
                );
            }
            Some((name, _)) if name == "DerefMut" => {
                replace.associated.insert(
                    format_ident!("Target"),
                    parse_quote!(<#ty as ::core::ops::Deref>::Target),
                );
            }
            _ => {}
        }
        replace.visit_generics_mut(&mut generics);
        Self { generics, replace, trait_path }
    }

    /// The trait's first type argument, which defaults to `Self`.
    pub fn argument(&self) -> &Type {
        let given =
            self.trait_path.as_ref().and_then(|path| names::type_arguments(path).first().copied());
        given.unwrap_or(&self.replace.ty)
    }

    pub fn function(
        &mut self,
        method: &ImplItemFn,
        context: &Context,
        mut options: Options,
    ) -> syn::Result<Function> {
        for rule in options.rules.forward.iter_mut().chain(&mut options.rules.reverse) {
            self.replace.visit_expr_path_mut(rule);
        }
        let (mut signature, mut block) = (Signature::new(&method.sig)?, method.block.clone());
        signature.visit(&mut self.replace);
        if self.trait_path.is_none() {
            signature = signature.informed();
            let names = self.generics.type_params().map(|own| &own.ident);
            let bounded = names.map(|name| (name.clone(), bounds_of(&self.generics, name)));
            signature.closures =
                bounded.filter(|own| types::call_bound(&own.1).is_some()).collect();
        }
        signature.outer = Some(types::parameters_of(&self.generics));
        RenameReceiver.visit_block_mut(&mut block);
        self.replace.visit_block_mut(&mut block);
        let (ty, name, as_trait) = (&self.replace.ty, &method.sig.ident, self.trait_path.iter());
        let owner = match names::bare_type(ty) {
            Type::Path(path) => names::last(&path.path).to_string(),
            other => other
                .to_token_stream()
                .to_string()
                .split_whitespace()
                .filter(|word| !word.starts_with('\''))
                .collect(),
        };
        Ok(Function {
            name: name.clone(),
            title: format!("{owner}::{name}"),
            path: code!(<#ty #(as #as_trait)*>::#name),
            outer: self.generics.clone(),
            signature,
            block,
            context: context.clone(),
            options,
            home: if self.trait_path.is_some() { Home::Impl } else { Home::Inherent },
        })
    }
}

pub fn methods(block: &mut ItemImpl) -> impl Iterator<Item = &mut ImplItemFn> {
    block.items.iter_mut().filter_map(|item| match item {
        ImplItem::Fn(method) => Some(method),
        _ => None,
    })
}

pub fn context<'a>(signatures: impl Iterator<Item = &'a syn::Signature>) -> Context {
    let receivers =
        signatures.filter_map(|signature| Some((signature.ident.to_string(), access(signature)?)));
    Context { receivers: receivers.collect(), ..Context::default() }
}

/// The attributes that may remove a method, and must then remove its rule.
pub fn conditions(attributes: &[syn::Attribute]) -> TokenStream {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    quote::quote!(#(#conditions)*)
}

/// Whether the block goes by the name of one of std's traits, and has its method.
pub fn is_of_std(block: &ItemImpl) -> bool {
    block.trait_.as_ref().map(|(path, _)| names::last(path)).is_some_and(|name| {
        let lists = [INERT_TRAITS, METHOD_TRAITS, SPECIAL_TRAITS, "Drop"];
        (lists.iter().any(|list| names::is_one_of(list, name)) || is_operator(name))
            && !std_traits::is_lookalike(block, name)
    })
}

/// Whether this is the method of one of std's traits whose rule is an impl of its counterpart,
/// which only the crate of the trait's impl can write.
pub fn is_syntax(owner: &syn::Path, method: &Ident) -> bool {
    let name = names::last(owner);
    (is_operator(name) || names::is_one_of(SPECIAL_TRAITS, name))
        && std_traits::is_required(name, method)
}

/// Whether it is a `clone` that does more than copy, and so takes the place of std's rule.
fn is_own_clone(function: &Function) -> bool {
    let is_copy = matches!(&function.block.stmts[..], [syn::Stmt::Expr(syn::Expr::Unary(_), None)]);
    function.name == "clone" && !is_copy
}

pub fn rules(block: &mut ItemImpl, options: &Options) -> syn::Result<TokenStream> {
    let trait_name = block.trait_.as_ref().map(|(path, _)| names::last(path).clone());
    let is = |list: &str| trait_name.as_ref().is_some_and(|name| names::is_one_of(list, name));
    if is("Drop") {
        let message =
            "a destructor cannot be differentiated; do this work in a method, and call it";
        return Err(syn::Error::new(trait_name.span(), message));
    }
    let is_special = is(SPECIAL_TRAITS) || trait_name.as_ref().is_some_and(is_operator);
    if trait_name.is_some() && !is_of_std(block) {
        return match unsized_impl::applies(block) {
            true => unsized_impl::rules(block, options),
            false if iterator_trait::applies(block) => iterator_trait::rules(block, options),
            false => trait_block::implementation(block, options),
        };
    }
    let mut header = Header::new(block);
    let context = context(methods(block).map(|method| &method.sig));
    let mut tokens = TokenStream::new();
    for method in methods(block) {
        let function = options
            .for_method(&mut method.attrs)
            .and_then(|options| header.function(method, &context, options));
        let takes_rules =
            trait_name.as_ref().is_none_or(|name| is_operator(name) || is("Neg From TryFrom"));
        let function = function.and_then(|function| match takes_rules {
            true => Ok(function),
            false => function.options.clone().without_rules(&method.sig).map(|_| function),
        });
        let rule = function.and_then(|function| match &trait_name {
            Some(_) if is("Clone") && is_own_clone(&function) => {
                let function = Function { home: Home::Inherent, ..function };
                Ok(function.rule(&method_rule(&header.replace.ty, &function)))
            }
            Some(name) if collection_rule::applies(name, &header, &function) => {
                collection_rule::rule(name, &header, function)
            }
            Some(_) if is(INERT_TRAITS) || is("Iterator") && function.name != "next" => {
                Ok(TokenStream::new())
            }
            Some(name) if is_special && function.options.treatment == Treatment::Inactive => {
                let message = "this trait's method cannot be `#[inactive]`; wrap its result in \
                               `stop_gradient`";
                Err(syn::Error::new(name.span(), message))
            }
            Some(name) if is("Index IndexMut Deref DerefMut") => {
                place_rule::rule(name, &header, &function)
            }
            Some(name) if is_special => {
                Ok(function.rule(&trait_rule(name, &header, &function, &method.sig)?))
            }
            _ => {
                let mut registration = method_rule(&header.replace.ty, &function);
                registration.extend(
                    trait_name.is_none().then(|| guards::witness(&header.replace.ty, &function)),
                );
                registration.extend(is("AsRef AsMut").then(|| view_rule(&header, &function)));
                Ok(function.rule(&registration))
            }
        });
        tokens.extend(conditions(&method.attrs));
        tokens.extend(
            rule.map(|rule| {
                if rule.is_empty() {
                    code!(
                        const _: () = ();
                    )
                } else {
                    rule
                }
            })
            .unwrap_or_else(syn::Error::into_compile_error),
        );
    }
    Ok(tokens)
}

/// Lets a type with `AsRef<[T]>` or `AsMut<[T]>` be given where a bound asks for that.
fn view_rule(header: &Header, function: &Function) -> TokenStream {
    let Type::Slice(syn::TypeSlice { elem, .. }) = names::bare_type(header.argument()) else {
        return TokenStream::new();
    };
    let is_skipped = function.signature.parameters.iter().any(|parameter| parameter.skip);
    if is_skipped || function.options.treatment == Treatment::Inactive {
        return TokenStream::new();
    }
    let (generics, rule, ty) = (function.impl_generics(), function.rule_type(), &header.replace.ty);
    let (parameters, _, clause) = generics.split_for_impl();
    let (implemented, borrow) = match function.name == "as_ref" {
        true => (code!(AsRefRule), code!(&'__view)),
        false => (code!(AsMutRule), code!(&'__view mut)),
    };
    code! {
        impl #parameters __ad::#implemented<#elem, __M, __ad::Shadow<#ty, __M>> for #ty #clause {
            #[inline(always)]
            fn general<'__view>(
                __pair: (#borrow Self, #borrow __ad::Shadow<Self, __M>)
            ) -> __ad::Pair<#borrow [#elem], __M> {
                <#rule as __ad::Rule>::NEW.general((__pair,))
            }
        }
    }
}

/// Implements the core's counterpart of one of std's traits.
fn trait_rule(
    name: &Ident,
    header: &Header,
    function: &Function,
    method: &syn::Signature,
) -> syn::Result<TokenStream> {
    let (generics, rule, saved) =
        (function.impl_generics(), function.rule_type(), function.saved_type());
    let (parameters, _, clause) = generics.split_for_impl();
    let (ty, argument, rule) =
        (&header.replace.ty, header.argument(), code!(<#rule as __ad::Rule>::NEW));
    let pair = |ty: &dyn ToTokens| code!(__ad::Pair<#ty, __M>);
    let (own, other, output) = (pair(&code!(Self)), pair(argument), pair(&code!(Self::Output)));
    let (guard, check) = match &header.trait_path {
        _ if !is_operator(name) && name != "Neg" => Default::default(),
        Some(path) if guards::is_possible(&header.generics, ty, method)? => {
            guards::not_hidden(path, ty, &method.ident, &code!(__ad))
        }
        _ => {
            let name = method.ident.to_string();
            (TokenStream::new(), code!(__ad::operator_by_name::<Self>(#name)))
        }
    };
    let verify =
        (name != "From").then(|| code!(#[inline(always)] fn verify_not_hidden() { #check }));
    let operator =
        |pairs: TokenStream, output: TokenStream, values: TokenStream, value: TokenStream| {
            code! {
                type Saved = #saved;
                #verify
                #[inline(always)]
                fn general(__pairs: #pairs) -> #output {
                    #rule.general(__pairs)
                }
                #[inline(always)]
                fn forward(
                    __stack: &mut __ad::Stack, __flags: __ad::Flags, __values: #values
                ) -> (#value, #saved) {
                    #rule.forward(__stack, __flags, __values)
                }
            }
        };
    let own_trait = format_ident!("{name}Rule");
    let (implemented, items) = match &*name.to_string() {
        "Neg" => (
            code!(NegRule<__M>),
            operator(code!((#own,)), output, code!((Self,)), code!(Self::Output)),
        ),
        "From" => (
            code!(FromRule<#argument, __M>),
            operator(code!((#other,)), own, code!((#argument,)), code!(Self)),
        ),
        "TryFrom" => {
            let output = pair(&code!(::core::result::Result<Self, Self::Error>));
            (
                code!(TryFromRule<#argument, __M>),
                code!(fn general(__pairs: (#other,)) -> #output { #rule.general(__pairs) }),
            )
        }
        "Sum" | "Product" => {
            let is_product = name == "Product";
            let general = code! {
                fn general(__pairs: impl ::core::iter::Iterator<Item = #other>) -> #own {
                    #rule.general((__ad::paired(__pairs),))
                }
            };
            (code!(FoldRule<#is_product, #argument, __M>), general)
        }
        "Iterator" => (
            code!(IteratorRule<__M, __ad::Shadow<#ty, __M>>),
            code! {
                type Shadow = __ad::Shadow<Self::Item, __M>;
                #[inline]
                fn next_pair(
                    &mut self, __shadow: &mut __ad::Shadow<#ty, __M>
                ) -> ::core::option::Option<__ad::Pair<Self::Item, __M>> {
                    let (__item, __shadow) = #rule.general(((self, __shadow),));
                    __item.zip(__shadow)
                }
            },
        ),
        assignment if assignment.ends_with("Assign") => {
            let pairs = code!(((&mut Self, &mut __ad::Shadow<Self, __M>), #other));
            (
                code!(#own_trait<#argument, __M>),
                operator(pairs, code!(((), ())), code!((&mut Self, #argument)), code!(())),
            )
        }
        _ => (
            code!(#own_trait<#argument, __M>),
            operator(code!((#own, #other)), output, code!((Self, #argument)), code!(Self::Output)),
        ),
    };
    let open = function.options.rules.open.then(|| {
        let (key, (parameters, _, clause)) =
            (names::name_key(&method.ident), header.generics.split_for_impl());
        code!(impl #parameters __ad::OpenOperator<#key, #argument> for #ty #clause {})
    });
    Ok(code!(#guard #open impl #parameters __ad::#implemented for #ty #clause { #items }))
}
