//! `#[kernel]`: a differentiable function, and its lowered body as constant data.

mod body;
mod constants;
mod patterns;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Expr, FnArg, Ident, ItemFn, Pat, Path, ReturnType, Type, parse_quote};

use crate::emit::{allow_lints, code};
use crate::lower::{self, Context, Parameter};
use crate::options::{Treatment, is_skipped};
use crate::{items, names};

/// How one function is described.
struct Describer {
    /// The path of the module that declares the data's types.
    k: TokenStream,
    /// It is a scalar rule's slope, in which `f64` stands for any float.
    is_slope: bool,
}

fn refusal<T>(at: &impl Spanned, message: &str) -> syn::Result<T> {
    Err(syn::Error::new(at.span(), message))
}

pub fn attribute(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let (mut krate, mut defaults): (Path, Vec<(Ident, Expr)>) = (parse_quote!(::ad), Vec::new());
    let options = syn::meta::parser(|option| {
        let name = option.path.require_ident()?.clone();
        if name == "crate" {
            krate = option.value()?.parse()?;
        } else if defaults.iter().any(|(other, _)| *other == name) {
            return Err(option.error(format!("`{name}` has a default already")));
        } else {
            defaults.push((name, option.value()?.parse()?));
        }
        Ok(())
    });
    let data = options.parse2(arguments).and_then(|()| {
        let Ok(function) = syn::parse2(lower::parenthesised(tokens.clone())) else {
            return refusal(&TokenStream::new(), "`#[kernel]` goes on a free function");
        };
        let describer = Describer { k: code!(#krate::__private::kernel), is_slope: false };
        describer.function(&function, &defaults)
    });
    let data = data.unwrap_or_else(syn::Error::into_compile_error);
    let item = items::attribute(Treatment::Automatic, code!(crate = #krate), tokens);
    code!(#item #data)
}

/// Describes a slope, and keeps the function unless the argument is `only`.
pub fn slope(arguments: &TokenStream, function: &ItemFn) -> TokenStream {
    let describer = Describer { k: code!(::ad_core::__private::kernel), is_slope: true };
    let data = describer.function(function, &[]).unwrap_or_else(syn::Error::into_compile_error);
    let (name, visibility, allow) = (&function.sig.ident, &function.vis, allow_lints());
    let kept = arguments.is_empty().then_some(function);
    code!(#kept #allow #visibility struct #name {} #data)
}

impl Describer {
    fn function(&self, function: &ItemFn, defaults: &[(Ident, Expr)]) -> syn::Result<TokenStream> {
        let (Self { k, .. }, signature) = (self, &function.sig);
        if !signature.generics.params.is_empty() {
            return refusal(&signature.generics, "a kernel cannot be generic");
        }
        let ReturnType::Type(_, result) = &signature.output else {
            return refusal(&signature.ident, "a kernel needs a result");
        };
        let parameters = signature.inputs.iter().map(parameter).collect::<syn::Result<Vec<_>>>()?;
        let body = lower::lower(&parameters, Some(result), &function.block, &Context::default())?;

        let (mut named, mut positions) = (vec![code!(None); parameters.len()], Vec::new());
        for (name, default) in defaults {
            let is_it = |own: &Parameter| matches!(&own.pattern, Pat::Ident(p) if p.ident == *name);
            let Some(position) = parameters.iter().position(is_it) else {
                return refusal(name, &format!("`{}` has no parameter `{name}`", signature.ident));
            };
            let (text, ty) = (name.to_string().replace("r#", ""), &parameters[position].ty);
            named[position] = code!(Some((#text, { let __default: #ty = #default; __default })));
            positions.push(code!(#[doc(hidden)] pub const #name: usize = #position;));
        }

        let (result, ids) = (self.ty(result)?, body.parameters.iter().map(|id| id.0));
        let (variables, statements, bindings) = self.body(&body)?;
        let (name, text, allow) = (&signature.ident, signature.ident.to_string(), allow_lints());
        // A kernel that runs only on another target is not dead code.
        let used = (!self.is_slope).then(|| code!(let _ = #name;));
        Ok(code! {
            #allow
            const _: () = {
                use ::core::option::Option::{None, Some};
                use #k::{Expression as __E, Statement as __S};

                impl #name { #(#positions)* }
                impl #k::Kernel for #name {
                    const FUNCTION: &'static #k::Function = &#k::Function {
                        name: #text,
                        parameters: &[#(#k::Parameter { variable: #ids, named: #named }),*],
                        result: #result,
                        variables: &[#(#variables),*],
                        body: &[#(#statements),*],
                    };
                }
                // Evaluating it shows recursion, as a cycle, and an array that is too long.
                let _ = <#name as #k::Kernel>::FUNCTION;
                // This does not compile for the name of a constant, which matches only its value.
                #({ let #bindings @ _ = (); })*
                #used
            };
        })
    }

    fn ty(&self, ty: &Type) -> syn::Result<TokenStream> {
        let k = &self.k;
        match names::bare_type(ty) {
            _ if lower::count(ty.to_token_stream(), "_") > 0 => {
                refusal(ty, "in a kernel, write this type in full")
            }
            Type::Path(path) if self.is_slope && path.path.is_ident("f64") => {
                Ok(code!(#k::Type::F32))
            }
            Type::Array(syn::TypeArray { elem, len, .. }) if self.is_slope => {
                let entry = self.ty(elem)?;
                Ok(code!(#k::Type::Array(&#entry, #len)))
            }
            _ => Ok(code!(ty.span()=> <#ty as #k::Data>::TYPE)),
        }
    }
}

fn parameter(input: &FnArg) -> syn::Result<Parameter> {
    match input {
        FnArg::Receiver(_) => refusal(input, "`#[kernel]` goes on a free function"),
        FnArg::Typed(typed) if is_skipped(&typed.attrs)? => {
            refusal(input, "a kernel cannot skip a parameter; use `stop_gradient` in its body")
        }
        FnArg::Typed(typed) => Ok(Parameter {
            pattern: (*typed.pat).clone(),
            ty: Some((*typed.ty).clone()),
            skip: false,
        }),
    }
}
