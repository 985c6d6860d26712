//! Keeps the tables of methods in `docs/std.md` and `docs/arrays.md` true. `UPDATE_DOCS=1 cargo
//! test --workspace --lib` writes them anew.
//!
//! Most rules are declared by macros, so each leaves a line in this test's binary instead.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

/// The methods that the macro compiles from their syntax, with no `#[forward]` rule.
const COMPILED_BY_SYNTAX: &[(&str, &str)] = &[
    (
        "slices",
        "iter iter_mut windows chunks chunks_mut chunks_exact chunks_exact_mut split_at split_at_mut
        split_first split_first_mut split_last split_last_mut binary_search_by binary_search_by_key
        partition_point is_sorted_by is_sorted_by_key",
    ),
    (
        "`Iterator`",
        "into_iter zip chain enumerate skip take step_by fuse \
        copied cloned rev map filter filter_map
        map_while take_while skip_while inspect flat_map flatten sum product collect fold for_each
        reduce any all position rposition count find last nth min_by max_by min_by_key max_by_key",
    ),
    ("arrays", "map"),
    ("`array::`", "from_fn"),
    ("`iter::`", "once zip"),
    ("`Vec`", "extend"),
    ("`VecDeque`", "extend iter iter_mut"),
    (
        "`Option`",
        "unwrap expect map map_or and_then unwrap_or_else is_some_and is_none_or iter iter_mut"
    ),
    ("`Result`", "unwrap expect is_ok_and is_err_and"),
];

const HEADER: &str = "| | Compiled | General only |\n| --- | --- | --- |\n";

/// The row of a rule and its name there, from its table's type as that is spelled.
fn row<'a>(owner: &str, name: &'a str) -> (String, &'a str) {
    if owner.is_empty() {
        let (module, name) = name.split_once('_').expect("a function is named after its module");
        // A bare `from_fn` is array's or iter's.
        let module = if module == "either" { "array" } else { module };
        return (format!("`{module}::`"), name);
    }
    let head = owner.split('<').next().and_then(|path| path.rsplit(':').next()).unwrap_or(owner);
    let title = match head {
        "[T;N]" => "arrays",
        _ if owner.ends_with(']') || owner.contains("Lockstep") => "slices",
        "f32" | "f64" => "floats",
        "I" | "C" | "Paired" => "`Iterator`",
        "Peeking" => "`Peekable`",
        "T" if ["max", "min", "clamp"].contains(&name) => "`Ord`",
        "T" => "any type",
        _ => return (format!("`{head}`"), name),
    };
    (title.to_owned(), name)
}

/// The same for a rule of another crate's.
fn library_row<'a>(library: &str, owner: &str, name: &'a str) -> (String, &'a str) {
    let head = owner.split('<').next().unwrap_or(owner);
    let title = match library {
        "ndarray" => "arrays".to_owned(),
        "nalgebra" if head.contains("Matrix") || head.contains("Vector") => "matrices".to_owned(),
        _ => format!(
            "`{}`",
            head.trim_end_matches("Ref").trim_end_matches("Mut").trim_end_matches(['2', '3'])
        ),
    };
    (format!("{}: {title}", library.replace("complex", "num-complex")), name)
}

fn table(libraries: &[&str], compiled_by_syntax: &[(&str, &str)]) -> String {
    let binary = fs::read(env::current_exe().unwrap()).unwrap();
    let lines = binary.split(|&byte| byte == 0).filter_map(|line| str::from_utf8(line).ok());
    let mut rows: BTreeMap<String, BTreeMap<&str, bool>> = BTreeMap::new();
    for (library, line) in lines.filter_map(|line| line.split_once(" rule|")) {
        if let [owner, name, tier @ ("true" | "false")] = line.split('|').collect::<Vec<_>>()[..]
            && libraries.contains(&library)
        {
            let (title, name) =
                if library == "std" { row(owner, name) } else { library_row(library, owner, name) };
            *rows.entry(title).or_default().entry(name).or_default() |= tier == "true";
        }
    }
    for (title, names) in compiled_by_syntax {
        for name in names.split_whitespace() {
            let entry = rows.get_mut(*title).and_then(|row| row.get_mut(name));
            *entry.unwrap_or_else(|| panic!("{title} has no rule for `{name}`")) = true;
        }
    }
    let line = |(title, methods): (&String, &BTreeMap<&str, bool>)| {
        let list = |compiled: bool| {
            let names = methods.iter().filter(|method| *method.1 == compiled);
            names.map(|method| format!("`{}`", method.0)).collect::<Vec<_>>().join(" ")
        };
        (
            title.replace('`', "").to_lowercase(),
            format!("| {title} | {} | {} |\n", list(true), list(false)),
        )
    };
    rows.iter().map(line).collect::<BTreeSet<_>>().into_iter().map(|line| line.1).collect()
}

fn assert_page_has(name: &str, table: &str) {
    let path = format!("{}/../docs/{name}", env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(&path).unwrap();
    let (before, rest) = page.split_once(HEADER).expect("the page has the table");
    let after = &rest[rest.find("\n## ").expect("a section follows")..];
    let renewed = format!("{before}{HEADER}{table}{after}");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &renewed).unwrap();
    } else {
        assert!(page == renewed, "docs/{name} is out of date; run this test with UPDATE_DOCS=1");
    }
}

#[test]
fn a_page_lists_the_rules_of_std() {
    assert_page_has("std.md", &table(&["std"], COMPILED_BY_SYNTAX));
}

#[test]
#[cfg(all(feature = "faer", feature = "nalgebra", feature = "ndarray", feature = "num-complex"))]
fn a_page_lists_the_rules_of_other_crates() {
    let by_syntax = [
        ("ndarray: arrays", "iter iter_mut map mapv"),
        ("nalgebra: matrices", "iter iter_mut map"),
        ("faer: `Col`", "iter iter_mut"),
        ("faer: `Row`", "iter iter_mut"),
    ];
    assert_page_has("arrays.md", &table(&["faer", "nalgebra", "ndarray", "complex"], &by_syntax));
}
