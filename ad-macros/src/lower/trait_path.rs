//! Methods of std's traits that are named by the trait's path, which has no type to find a rule by.

use syn::spanned::Spanned;
use syn::{Expr, ExprPath, parse_quote_spanned};

use crate::names;
use crate::source::File;

/// The names of the trait and of the method.
fn parts(path: &ExprPath) -> Option<(String, String)> {
    let owner = &path.path.segments.iter().rev().nth(1)?.ident;
    Some((owner.to_string(), names::last(&path.path).to_string()))
}

/// The operator that the path stands for. A type that is called `Add` may have other functions.
fn operator(path: &ExprPath) -> Option<&'static str> {
    const SIGNS: [(&str, &str); 5] =
        [("Add", "+="), ("Sub", "-="), ("Mul", "*="), ("Div", "/="), ("Rem", "%=")];
    let (owner, method) = parts(path)?;
    let (name, sign) = SIGNS.into_iter().find(|(name, _)| owner.starts_with(name))?;
    match (&owner[name.len()..], method.strip_prefix(&name.to_lowercase())?) {
        ("", "") => Some(&sign[..1]),
        ("Assign", "_assign") => Some(sign),
        _ => None,
    }
}

/// The number of parameters, if this may be such a method or is a conversion.
pub(super) fn arity(path: &ExprPath) -> Option<usize> {
    let (owner, method) = parts(path)?;
    match (&*owner, &*method) {
        ("f64", "from") | ("Box", "new") => Some(1),
        (
            "Vec" | "VecDeque" | "String" | "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet",
            "new",
        )
        | (_, "default") => names::is_associated(path).then_some(0),
        (_, "neg") => names::is_associated(path).then_some(1),
        (_, "add" | "sub" | "mul" | "div" | "rem") => names::is_associated(path).then_some(2),
        ("Clone", "clone")
        | ("Into", "into")
        | ("From", "from")
        | ("IntoIterator", "into_iter")
        | ("ToOwned", "to_owned")
        | ("Iterator", "sum" | "product") => path.qself.is_none().then_some(1),
        _ => operator(path).map(|_| 2),
    }
}

/// `Add::add(a, b)` as `a + b`, and the like.
pub(super) fn without_path(path: &ExprPath, arguments: &[&Expr]) -> Option<Expr> {
    let span = path.span();
    if let (Some(sign), [a, b]) = (operator(path), arguments) {
        let op: syn::BinOp = syn::LitStr::new(sign, span).parse().ok()?;
        return Some(match names::bare(a) {
            _ if sign.len() == 1 => parse_quote_spanned!(span=> (#a) #op (#b)),
            Expr::Reference(syn::ExprReference { expr, .. }) => {
                parse_quote_spanned!(span=> (#expr) #op (#b))
            }
            _ => parse_quote_spanned!(span=> *(#a) #op (#b)),
        });
    }
    let ((owner, name), method) = (parts(path)?, path.path.segments.last()?);
    Some(match (&*owner, arguments) {
        ("Neg", [a]) if name == "neg" => parse_quote_spanned!(span=> -(#a)),
        ("Clone" | "Into" | "IntoIterator" | "Iterator" | "ToOwned", [receiver, rest @ ..])
            if path.qself.is_none() =>
        {
            parse_quote_spanned!(span=> (#receiver).#method(#(#rest),*))
        }
        _ => return None,
    })
}

/// The number of fields, if this is a constructor that is used as a function.
pub(super) fn constructor(path: &ExprPath) -> Option<usize> {
    let name = names::last(&path.path);
    if names::is_one_of("Some Ok Err", name) {
        return Some(1);
    }
    let is_constant = name.to_string().contains('_') || name == "None";
    (names::is_capitalised(name) && !is_constant).then(|| File::of(name).arity(&path.path))?
}
