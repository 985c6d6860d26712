//! The free functions of std's that have rules.

use syn::{Ident, Path};

use crate::names::{is_one_of as listed, last};

/// A free function of std's that has a rule, by its module and name.
pub fn std_function(path: &Path) -> Option<Ident> {
    const FUNCTIONS: &[(&str, &str)] = &[
        ("mem", "swap replace take drop"),
        ("array", "from_fn"),
        ("iter", "once zip repeat repeat_n successors from_fn"),
    ];
    let name = last(path);
    let parent = path.segments.iter().rev().nth(1).map(|segment| &segment.ident);
    let mut candidates = FUNCTIONS.iter().filter(|(module, names)| {
        listed(names, name) && parent.is_none_or(|parent| parent == module)
    });
    let (module, _) = candidates.next().filter(|_| candidates.next().is_none())?;
    Some(quote::format_ident!("{module}_{name}"))
}
