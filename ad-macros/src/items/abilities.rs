//! The rules of std's traits where no mode can be named: in supertraits and in an impl's header.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::punctuated::Punctuated;
use syn::{ItemTrait, Path, Token, TraitItem, Type, TypeParamBound, parse_quote};

use super::companion::{has_no_companion, without_arguments};
use super::signature::is_operator;
use crate::emit::{allow_lints, code, types};
use crate::names::{self, name_key};

/// What a trait can pass on, in the order of the bits of the core's `Inherits0` and its like.
const INHERITED: &str = "Add Sub Mul Div Neg Copy
    AddAssign SubAssign MulAssign DivAssign Sum Product
    Add<f64> Sub<f64> Mul<f64> Div<f64> From<f64> Rem
    AddAssign<f64> SubAssign<f64> MulAssign<f64> DivAssign<f64> Rem<f64> RemAssign
    AsRef<[f64]> AsMut<[f64]>";
const GROUP: usize = 6;

/// Std's traits that are common in bounds, and pass nothing on.
const BARREN: &str = "Sized Send Sync Unpin Any Into TryFrom TryInto AsRef AsMut Borrow BorrowMut
    Deref DerefMut Index IndexMut Fn FnMut FnOnce Iterator IntoIterator DoubleEndedIterator
    ExactSizeIterator FromIterator Extend ToString FromStr Always Pointee";

fn is_ability(bound: &Path) -> bool {
    let name = names::last(bound);
    is_operator(name) || names::is_one_of("Neg Copy From Sum Product", name)
}

fn may_pass_on(bound: &Path) -> bool {
    let name = names::last(bound);
    !is_ability(bound) && !has_no_companion(name) && !names::is_one_of(BARREN, name)
}

/// The bound's counterpart on `ty`: for `mode`, or with none for every mode.
pub fn counterpart(
    ty: &Type,
    bound: &Path,
    mode: Option<&TokenStream>,
    ad: &TokenStream,
) -> Option<TokenStream> {
    let (name, argument) =
        (names::last(bound), names::type_arguments(bound).first().copied().unwrap_or(ty));
    is_ability(bound).then(|| match mode {
        Some(mode) => code!(#ad::ability::#name::In<#argument, #mode>),
        None => code!(#ad::ability::#name::Always<#argument>),
    })
}

/// The bits that the traits among `bounds` list for `subject`: an associated type's key, or 0.
fn asked(bounds: &[TypeParamBound], subject: &TokenStream, ad: &TokenStream) -> Vec<TokenStream> {
    let paths = types::trait_bounds(bounds).map(|bound| &bound.path);
    let ask = |path| {
        let path = without_arguments(path);
        // The inner import brings a function only if the trait has something to pass on.
        code!(({ use #ad::inherits_nothing as __bits; { use #path as __bits; __bits(#subject) } }))
    };
    paths.filter(|path| may_pass_on(path)).map(ask).collect()
}

/// The bounds that give a type what `bounds` pass on to it, or to their associated type `member`.
pub fn inherited(
    bounds: &[TypeParamBound],
    member: Option<&syn::Ident>,
    ad: &TokenStream,
) -> Option<TokenStream> {
    let bits = asked(bounds, &member.map_or(0, name_key).to_token_stream(), ad);
    let groups = (0..INHERITED.split_whitespace().count().div_ceil(GROUP)).map(|group| {
        let (name, shift, group) = (format_ident!("Inherits{group}"), group * GROUP, group as u8);
        code!(#ad::#name<#ad::Bits<#group, { (#(#bits)|*) >> #shift & 63 }>, __M>)
    });
    (!bits.is_empty()).then(|| code!(#(#groups)+*))
}

/// Adds to the bounds of `ty` the counterparts that can be passed on, and gives the terms of their
/// bits.
fn strengthen(
    ty: &Type,
    bounds: &mut Punctuated<TypeParamBound, Token![+]>,
    ad: &TokenStream,
) -> Vec<TokenStream> {
    let declared: Vec<_> = bounds.iter().cloned().collect();
    let mut terms = asked(&declared, &code!(0), ad);
    for bound in types::trait_bounds(&declared).map(|bound| &bound.path) {
        let name = names::last(bound);
        let spelling = match names::type_arguments(bound).first() {
            Some(&argument) if argument != ty => format!("{name}<{}>", argument.to_token_stream()),
            _ => name.to_string(),
        };
        if let Some(bit) = INHERITED.split_whitespace().position(|own| own == spelling) {
            let always = match counterpart(ty, bound, None, ad) {
                Some(always) => always,
                // A view's rule needs a size, which would cost the trait its `dyn` type.
                None if *ty == parse_quote!(Self) => continue,
                None => code!(#ad::ability::#name::Always<f64>),
            };
            bounds.push(parse_quote!(#always));
            terms.push((1_u32 << bit).to_token_stream());
        }
    }
    terms
}

/// Makes a trait ask for the rules of its supertraits and of its associated types' bounds. Gives
/// the function that lists them, if there may be any.
pub fn pass_on(block: &mut ItemTrait, ad: &TokenStream) -> Option<TokenStream> {
    let supertraits: Vec<_> = block.supertraits.iter().cloned().collect();
    let mut subjects = vec![(0, strengthen(&parse_quote!(Self), &mut block.supertraits, ad))];
    for item in &mut block.items {
        if let TraitItem::Type(member) = item
            && member.generics.params.is_empty()
        {
            let name = &member.ident;
            let terms = strengthen(&parse_quote!(Self::#name), &mut member.bounds, ad);
            subjects.push((name_key(name), terms));
        }
    }
    subjects.retain(|(_, terms)| !terms.is_empty());
    let members = asked(&supertraits, &code!(__subject), ad);
    let arms = subjects.iter().map(|(key, terms)| code!(#key => #(#terms)|*));
    let (allow, visibility, name) = (allow_lints(), &block.vis, &block.ident);
    (!subjects.is_empty()).then(|| {
        code! {
            #[doc(hidden)]
            #allow
            #visibility const fn #name(__subject: u64) -> u32 {
                match __subject { #(#arms,)* _ => 0 #(| #members)* }
            }
        }
    })
}
