//! The free functions of std's that have rules.

use syn::{ExprPath, Ident, Path, PathArguments};

use crate::names::{is_associated, is_one_of as listed, last};

/// Each module, its functions that are known by name alone, and those that are known only under
/// the module's name, since a user's own plain function could well be called the same.
const FUNCTIONS: &[(&str, &str, &str)] = &[
    ("mem", "swap replace take drop", "forget"),
    ("array", "", "from_fn from_ref from_mut repeat"),
    // The rule tells the two functions of this name apart by the closure.
    ("either", "from_fn", ""),
    ("slice", "", "from_ref from_mut"),
    ("iter", "once zip repeat repeat_n successors once_with repeat_with", "from_fn chain"),
    ("cmp", "", "max min max_by min_by max_by_key min_by_key"),
    ("convert", "", "identity"),
    ("hint", "black_box", "select_unpredictable"),
];

/// A free function of std's that has a rule, by its module and name.
pub fn std_function(path: &Path) -> Option<Ident> {
    let name = last(path);
    let mut parent = path.segments.iter().rev().nth(1).map(|segment| segment.ident.to_string());
    // A turbofish is passed on to the rule, and its length shows which `from_fn` is meant.
    if let (None, true, PathArguments::AngleBracketed(list)) =
        (&parent, name == "from_fn", &path.segments.last()?.arguments)
    {
        parent = Some(if list.args.len() == 3 { "array" } else { "iter" }.to_owned());
    }
    let (module, ..) = FUNCTIONS.iter().find(|(module, bare, qualified)| match &parent {
        None => listed(bare, name),
        Some(parent) => parent == module && (listed(bare, name) || listed(qualified, name)),
    })?;
    Some(quote::format_ident!("{module}_{name}"))
}

/// Whether the path is taken for such a function's, but could be that of one of the user's.
pub fn is_guessed(path: &ExprPath) -> bool {
    !is_associated(path)
        && !listed("std core", &path.path.segments[0].ident)
        && std_function(&path.path).is_some()
}

/// Whether it is named as one of std's functions that make items with an `FnMut`.
pub fn makes_items(path: &ExprPath) -> bool {
    !is_associated(path) && listed("from_fn successors once_with repeat_with", last(&path.path))
}
