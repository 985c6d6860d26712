//! `scalar_rule!`: both rules of a function of numbers, from its partial derivatives.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprPath, Ident, Path, Token, Type, Visibility};

use super::adapter::Kind;
use crate::emit::{allow_lints, code};
use crate::items::{self, conditions};
use crate::names::{self, INTEGERS, bare_type};
use crate::options::Treatment;

struct Argument {
    name: Ident,
    ty: Type,
    is_float: bool,
}

/// `pub fn wrapper = path(x: f64, n: i32) -> y: f64 => slopes;`
struct Line {
    attributes: Vec<Attribute>,
    wrapper: Option<(Visibility, Ident)>,
    path: ExprPath,
    arguments: Vec<Argument>,
    result: Option<Ident>,
    output: Type,
    slopes: Vec<Expr>,
}

fn is_among(types: &str, ty: &Type) -> bool {
    matches!(bare_type(ty), Type::Path(ty) if names::is_one_of(types, names::last(&ty.path)))
}

impl Parse for Argument {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name: Ident = input.parse()?;
        if input.parse::<Option<Token![:]>>()?.is_none() {
            let message = format!("each argument needs its type, as in `{name}: f64`");
            return Err(syn::Error::new(name.span(), message));
        }
        let ty: Type = input.parse()?;
        let is_float = is_among("f32 f64", &ty);
        if !(is_float || is_among(INTEGERS, &ty) || is_among("bool", &ty)) {
            let message = "a scalar rule takes `f32`, `f64`, integers and `bool`, by those names; \
                           for other types write a `#[frule]` and an `#[rrule]`";
            return Err(syn::Error::new_spanned(ty, message));
        }
        Ok(Self { name, ty, is_float })
    }
}

fn wrapper(input: ParseStream<'_>) -> syn::Result<Option<(Visibility, Ident)>> {
    let visibility = input.parse()?;
    if visibility == Visibility::Inherited && !input.peek(Token![fn]) {
        return Ok(None);
    }
    input.parse::<Token![fn]>()?;
    let name = input.parse()?;
    input.parse::<Token![=]>()?;
    Ok(Some((visibility, name)))
}

impl Parse for Line {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, wrapper) = (input.call(Attribute::parse_outer)?, wrapper(input)?);
        let path: ExprPath = input.parse()?;
        let list;
        syn::parenthesized!(list in input);
        let arguments = Vec::from_iter(Punctuated::<Argument, Token![,]>::parse_terminated(&list)?);
        let floats: Vec<_> = arguments.iter().filter(|argument| argument.is_float).collect();
        let Some(mut output) = floats.first().map(|first| first.ty.clone()) else {
            return Err(syn::Error::new(path.span(), "a function of no floats needs no rule"));
        };
        let result = input.parse::<Option<Token![->]>>()?.map(|_| input.parse()).transpose()?;
        if let Some(name) = result.as_ref().filter(|name| names::is_one_of("f32 f64", name)) {
            let message =
                format!("`->` is followed by a name for the result, as in `-> y: {name}`");
            return Err(syn::Error::new(name.span(), message));
        }
        if result.is_some() && input.parse::<Option<Token![:]>>()?.is_some() {
            output = input.parse()?;
            if !is_among("f32 f64", &output) {
                return Err(syn::Error::new_spanned(output, "the result must be `f32` or `f64`"));
            }
        }
        input.parse::<Token![=>]>()?;
        let slopes = Punctuated::<Expr, Token![,]>::parse_separated_nonempty(input)?;
        if slopes.len() != floats.len() {
            let message = format!("expected one slope for each float argument: {}", floats.len());
            return Err(syn::Error::new_spanned(slopes, message));
        }
        if !input.is_empty() {
            input.parse::<Token![;]>()?;
        }
        let slopes = slopes.into_iter().collect();
        Ok(Self { attributes, wrapper, path, arguments, result, output, slopes })
    }
}

impl Line {
    fn parameters(&self) -> TokenStream {
        let each = self.arguments.iter().map(|Argument { name, ty, .. }| code!(#name: #ty));
        code!(#(#each),*)
    }

    fn call(&self) -> TokenStream {
        let (path, names) = (&self.path, self.arguments.iter().map(|argument| &argument.name));
        code!(#path(#(#names),*))
    }

    fn floats(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| argument.is_float)
    }

    /// Each float argument's type and slope, with a name for its tangent.
    fn terms(&self) -> impl Iterator<Item = (&Type, TokenStream, Ident)> {
        self.floats().zip(&self.slopes).map(|(Argument { name, ty, .. }, slope)| {
            let (floats, result) = (self.floats().map(|float| &float.name), self.result.iter());
            let widened = floats.map(|name| code!(let #name = #name as f64;));
            // In a closure, a `return` gives the slope.
            let slope =
                code!((|| -> f64 { #(#widened)* #(let #result = __value as f64;)* #slope }));
            (ty, slope, tangent(name))
        })
    }

    /// The types and the names of the tangents.
    fn tangents(&self, krate: &Path) -> (Vec<TokenStream>, Vec<Ident>) {
        let each = self.arguments.iter().map(|Argument { name, ty, is_float }| {
            (if *is_float { code!(#ty) } else { code!(#krate::NoTangent) }, tangent(name))
        });
        each.unzip()
    }

    /// A slope is found when the first direction needs it.
    fn forward(&self, name: &Ident, krate: &Path) -> TokenStream {
        let (parameters, call, output) = (self.parameters(), self.call(), &self.output);
        let ((types, tangents), count) = (self.tangents(krate), self.slopes.len());
        let terms = self.terms().enumerate().map(|(i, (_, slope, tangent))| {
            code! {
                if #tangent != 0.0 {
                    let __slope = *__slopes[#i].get_or_init(#slope);
                    if __slope != 0.0 { __sum += __slope * #tangent as f64; }
                }
            }
        });
        code! {
            fn #name(#parameters) -> (#output, impl ::core::ops::Fn(#(#types),*) -> #output) {
                let __value: #output = #call;
                let __slopes = [const { ::core::cell::OnceCell::<f64>::new() }; #count];
                (__value, move |#(#tangents),*| {
                    let mut __sum = 0.0;
                    #(#terms)*
                    __sum as #output
                })
            }
        }
    }

    fn reverse(&self, name: &Ident, krate: &Path) -> TokenStream {
        let (parameters, call, output) = (self.parameters(), self.call(), &self.output);
        let (types, tangents) = self.tangents(krate);
        let terms = self.terms().map(|(ty, slope, tangent)| {
            code! {
                if let ::core::option::Option::Some(__place) = #tangent {
                    let __slope = #slope();
                    if __slope != 0.0 { *__place += (__slope * __seed as f64) as #ty; }
                }
            }
        });
        let places = types.iter().map(|ty| code!(::core::option::Option<&mut #ty>));
        code! {
            fn #name(#parameters) -> (#output, impl ::core::ops::Fn(#output, #(#places),*)) {
                let __value: #output = #call;
                (__value, move |__seed, #(#tangents),*| if __seed != 0.0 { #(#terms)* })
            }
        }
    }

    /// The function `name`, whose slopes are differentiated in their turn. There is none if they
    /// are not code that can be.
    fn higher_order(&self, name: &Ident, krate: &Path) -> Option<TokenStream> {
        let (parameters, output, path) = (self.parameters(), &self.output, &self.path);
        let (plain, call) = (format_ident!("{name}_value"), self.call());
        let names = self.arguments.iter().map(|argument| &argument.name);
        let floats: Vec<_> = self.floats().map(|float| &float.name).collect();
        let (count, positions, slopes) = (floats.len(), 0..floats.len(), &self.slopes);
        let result = self.result.as_ref().map_or(code!(_), |name| code!(#name));
        let function = code! {
            fn #name(#parameters) -> #output {
                let __value = #plain(#(#names),*) as f64;
                let __slope = #krate::__private::with_slopes(
                    __value,
                    [#(#floats as f64),*],
                    |__index: usize, [#(#floats),*]: [f64; #count], #result: f64| -> f64 {
                        #(if __index == #positions { #slopes } else)* { 0.0 }
                    },
                );
                __slope as #output
            }
        };
        items::body_of(&syn::parse2(function.clone()).ok()?)?;
        let lacking =
            format!("a second derivative needs that of a slope of `{}`", names::last(&path.path));
        let (allow, options) =
            (allow_lints(), code!(general, __lacking = #lacking, crate = #krate));
        let plain = code!(#allow fn #plain(#parameters) -> #output { #call });
        let mut items = items::attribute(Treatment::Inactive, code!(crate = #krate), plain);
        items.extend(items::attribute(Treatment::Automatic, options, code!(#allow #function)));
        Some(items)
    }

    fn items(&self, krate: &Path) -> TokenStream {
        let (path, allow, conditions) = (&self.path, allow_lints(), conditions(&self.attributes));
        let stem = self.wrapper.as_ref().map_or(names::last(&path.path), |wrapper| &wrapper.1);
        let (forward, reverse) =
            (format_ident!("__{stem}_forward"), format_ident!("__{stem}_reverse"));
        let rules = [
            (Kind::Forward, self.forward(&forward, krate)),
            (Kind::Reverse, self.reverse(&reverse, krate)),
        ];
        let rules = rules.map(|(kind, rule)| {
            let rule = code!(#conditions #allow #[inline] #rule);
            super::attribute(kind, code!(#path, crate = #krate), rule)
        });
        let Some((visibility, name)) = &self.wrapper else {
            return code!(#conditions const _: () = { #(#rules)* };);
        };
        let (attributes, parameters, call, output) =
            (&self.attributes, self.parameters(), self.call(), &self.output);
        let inline = attributes.iter().all(|attribute| !attribute.path().is_ident("inline"));
        let inline = inline.then(|| code!(#[inline]));
        let twin = format_ident!("__{stem}_higher_order");
        let higher_order = self.higher_order(&twin, krate);
        let option = higher_order.as_ref().map(|_| code!(higher_order = #twin,));
        let wrapper = items::attribute(
            Treatment::Automatic,
            code!(frule = #forward, rrule = #reverse, #option crate = #krate),
            code!(#(#attributes)* #inline #visibility fn #name(#parameters) -> #output { #call }),
        );
        match syn::parse2::<syn::File>(code!(#wrapper #higher_order)) {
            Ok(syn::File { items, .. }) => code!(#(#rules)* #(#conditions #items)*),
            Err(error) => error.into_compile_error(),
        }
    }
}

fn tangent(name: &Ident) -> Ident {
    format_ident!("__d_{name}", span = proc_macro2::Span::mixed_site())
}

/// The input is a list of lines.
pub fn scalar_rule(tokens: TokenStream) -> syn::Result<TokenStream> {
    let lines = |input: ParseStream<'_>| {
        let (krate, mut items) = (super::crate_path(input)?, TokenStream::new());
        while !input.is_empty() {
            items.extend(input.parse::<Line>()?.items(&krate));
        }
        Ok(items)
    };
    lines.parse2(tokens)
}
