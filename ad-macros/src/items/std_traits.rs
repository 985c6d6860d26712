//! Tells std's traits from the user's, where either may go by the other's name.

use proc_macro2::TokenStream;
use syn::{ImplItem, Item, ItemImpl};

use super::companion::{has_no_companion, if_annotated};
use super::{expand, impl_block, trait_block};
use crate::emit::{allow_lints, code};
use crate::names;
use crate::options::Options;

/// The traits that get rules: each with its module, its required method, and whether that has a
/// receiver.
const TRAITS: &[(&str, &str, &str, bool)] = &[
    ("Add", "ops", "add", true),
    ("Sub", "ops", "sub", true),
    ("Mul", "ops", "mul", true),
    ("Div", "ops", "div", true),
    ("Rem", "ops", "rem", true),
    ("Neg", "ops", "neg", true),
    ("Index", "ops", "index", true),
    ("Deref", "ops", "deref", true),
    ("AddAssign", "ops", "add_assign", true),
    ("SubAssign", "ops", "sub_assign", true),
    ("MulAssign", "ops", "mul_assign", true),
    ("DivAssign", "ops", "div_assign", true),
    ("RemAssign", "ops", "rem_assign", true),
    ("IndexMut", "ops", "index_mut", true),
    ("DerefMut", "ops", "deref_mut", true),
    ("Not", "ops", "not", true),
    ("BitAnd", "ops", "bitand", true),
    ("BitOr", "ops", "bitor", true),
    ("BitXor", "ops", "bitxor", true),
    ("Shl", "ops", "shl", true),
    ("Shr", "ops", "shr", true),
    ("BitAndAssign", "ops", "bitand_assign", true),
    ("BitOrAssign", "ops", "bitor_assign", true),
    ("BitXorAssign", "ops", "bitxor_assign", true),
    ("ShlAssign", "ops", "shl_assign", true),
    ("ShrAssign", "ops", "shr_assign", true),
    ("From", "convert", "from", false),
    ("TryFrom", "convert", "try_from", false),
    ("AsRef", "convert", "as_ref", true),
    ("AsMut", "convert", "as_mut", true),
    ("Borrow", "borrow", "borrow", true),
    ("BorrowMut", "borrow", "borrow_mut", true),
    ("Sum", "iter", "sum", false),
    ("Product", "iter", "product", false),
    ("Iterator", "iter", "next", true),
    ("IntoIterator", "iter", "into_iter", true),
    ("FromIterator", "iter", "from_iter", false),
    ("Extend", "iter", "extend", true),
    ("Clone", "clone", "clone", true),
];

/// The methods of std's traits through which no derivative flows.
const INERT_METHODS: &str = "fmt eq ne cmp partial_cmp hash source default from_str write_str
    write_char";

fn signatures(block: &ItemImpl) -> impl Iterator<Item = &syn::Signature> {
    block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(method) => Some(&method.sig),
        _ => None,
    })
}

fn has_method(block: &ItemImpl, name: &str, has_receiver: bool) -> bool {
    signatures(block)
        .any(|method| method.ident == name && method.receiver().is_some() == has_receiver)
}

/// Whether std's trait of this name requires this method.
pub fn is_required(name: &syn::Ident, method: &syn::Ident) -> bool {
    TRAITS.iter().any(|row| name == row.0 && method == row.2)
}

/// Whether the trait has the name of one of std's, but not its method.
pub fn is_lookalike(block: &ItemImpl, name: &syn::Ident) -> bool {
    TRAITS
        .iter()
        .any(|&(own, _, method, receiver)| name == own && !has_method(block, method, receiver))
}

/// For an impl that looks like one of a trait of std's by another name: both readings, of which
/// the trait's companion picks one.
pub fn by_identity(block: &ItemImpl, options: &Options) -> Option<TokenStream> {
    let path = &block.trait_.as_ref()?.0;
    if impl_block::is_of_std(block)
        || super::iterator_trait::applies(block)
        || has_no_companion(names::last(path))
    {
        return None;
    }
    let otherwise = if signatures(block)
        .all(|method| names::is_one_of(INERT_METHODS, &method.ident))
    {
        let mut block = block.clone();
        for method in impl_block::methods(&mut block) {
            options.for_method(&mut method.attrs).ok()?;
        }
        code!(#block)
    } else {
        let is_alone = signatures(block).filter(|method| method.ident != "size_hint").count() == 1;
        let &(name, module, ..) =
            TRAITS.iter().find(|row| is_alone && has_method(block, row.2, row.3))?;
        let last = path.segments.last()?;
        let [name, module] = [name, module].map(|word| syn::Ident::new(word, last.ident.span()));
        let (mut renamed, arguments) = (block.clone(), &last.arguments);
        renamed.trait_.as_mut()?.0 = syn::parse_quote!(::core::#module::#name #arguments);
        let (expanded, check) = (expand(Item::Impl(renamed), options), implements(block));
        code!(#expanded #check)
    };
    let own = expand(Item::Impl(block.clone()), options);
    let ad = trait_block::private(options);
    let chosen = if_annotated(&ad, path, &code!({ #own }), &code!({ #otherwise }));
    Some(code!(#[allow(unused_imports, unused_parens, unused_braces)] const _: () = #chosen;))
}

/// Has rustc check that the type has the trait as the user named it. That refuses a plain trait of
/// the user's that merely has the method of one of std's.
fn implements(block: &ItemImpl) -> TokenStream {
    let header = impl_block::Header::new(block);
    let (ty, path, generics) = (&header.replace.ty, &header.trait_path, &header.generics);
    let (parameters, arguments, clause) = generics.split_for_impl();
    let (allow, mut bounded) = (allow_lints(), generics.clone());
    bounded
        .make_where_clause()
        .predicates
        .push(syn::parse_quote!(Self: ::core::marker::Sized + #path));
    let bounds = &bounded.where_clause;
    code! {
        #allow
        trait TheTraitNeedsTheAttributeToo #parameters #bounds {}
        #allow
        impl #parameters TheTraitNeedsTheAttributeToo #arguments for #ty #clause {}
    }
}
