//! WGSL functions with the meaning that Rust's have. A shader gets only those that it names.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

/// What a shader can give to `fault`, and what the user is told. The last one reported wins.
pub(crate) const FAULTS: [(&str, &str); 7] = [
    ("OUT_OF_RANGE", "an index is out of range"),
    ("OVERFLOW", "an integer overflows; a `usize` has 32 bits here, and an exponent 24"),
    ("BY_ZERO", "an integer is divided by zero"),
    ("ZERO_STEP", "`step_by` is given 0"),
    ("BAD_CLAMP", "`clamp` is given a NaN as a bound, or a lower bound above the upper"),
    ("TOO_BRIGHT", "a colour or its derivative is NaN, or too large to be summed"),
    (
        "LOOP_CUT",
        "the driver ended a loop early; Debian 12's lavapipe allows a thread 65,535 iterations in \
         all, so use fewer, or a newer Mesa",
    ),
];

/// Each declaration by its name. In the files, blank lines part them.
static LIBRARY: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let of_type = |text: &str, (suffix, ty)| text.replace("_INT", suffix).replace("INT", ty);
    let types = [("_i32", "i32"), ("_u32", "u32"), ("_usize", "u32")];
    let mut files = vec![include_str!("floats.wgsl").into(), include_str!("integers.wgsl").into()];
    files.extend(types.map(|ty| of_type(include_str!("any_integer.wgsl"), ty)));
    files.extend(types[1..].iter().map(|&ty| of_type(include_str!("unsigned.wgsl"), ty)));
    files.extend((1..).zip(FAULTS).map(|(code, fault)| format!("const {} = {code}u;", fault.0)));
    let mut library = HashMap::new();
    for file in files {
        let lines: Vec<_> =
            file.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for declaration in lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()) {
            let name = names(declaration[0]).nth(1).expect("it follows `fn` or `const`");
            library.insert(name.to_owned(), declaration.join("\n") + "\n");
        }
    }
    library
});

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

pub(crate) fn with_library(mut text: String) -> String {
    let (mut added, mut read) = (HashSet::new(), 0);
    while read < text.len() {
        let named = names(&text[read..]).filter_map(|name| LIBRARY.get_key_value(name));
        let new: String =
            named.filter(|own| added.insert(own.0)).map(|own| own.1.as_str()).collect();
        read = text.len();
        text += &new;
    }
    text
}
