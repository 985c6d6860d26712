//! The source file around a token, for what a macro's own input does not show.
//!
//! The file may be missing, as in an editor. Then the code that needed it does not compile.

mod bounds;
mod declared;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

pub use self::declared::File;
use crate::ir::Access;
use crate::names;

const MARKER: &str = "__the_name_is_here";

/// The text of the file that `span` is in.
pub fn text(span: Span) -> Option<String> {
    let span = proc_macro::is_available().then(|| span.unwrap())?;
    std::fs::read_to_string(span.local_file()?).ok()
}

/// The tokens of the file or of a group in it, on each side of the way to a name.
pub struct Level {
    pub before: Vec<TokenTree>,
    pub after: Vec<TokenTree>,
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name == word)
}

pub fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

pub fn is_braced(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// The levels around `name` in the `text` of its file, from the outermost. There are none inside
/// a macro, which may move its tokens to another scope.
pub fn levels(text: &str, name: &Ident) -> Option<Vec<Level>> {
    let span = name.span().unwrap();
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(span.line().checked_sub(1)?).map(str::len).sum();
    let (offset, _) = lines.next()?.char_indices().nth(span.column().checked_sub(1)?)?;
    let (before, after) = text.split_at(start + offset);
    if !after.starts_with(&name.to_string()) {
        return None;
    }
    let levels = around_marker(format!("{before}{MARKER} {after}").parse().ok()?)?;
    let opens_macro = |level: &Level| match &level.before[..] {
        [.., TokenTree::Ident(name), bang] if is_sign(bang, '!') => {
            !(names::is_observer_macro(name) || names::is_one_of("diff vec dbg if while", name))
        }
        [.., keyword, _, _] => is_word(keyword, "macro_rules"),
        _ => false,
    };
    (!levels.iter().any(opens_macro)).then_some(levels)
}

fn around_marker(tokens: TokenStream) -> Option<Vec<Level>> {
    let mut before: Vec<_> = tokens.into_iter().collect();
    let (at, mut levels) = before.iter().enumerate().find_map(|(at, token)| match token {
        TokenTree::Group(group) => Some((at, around_marker(group.stream())?)),
        token => is_word(token, MARKER).then(|| (at, Vec::new())),
    })?;
    let after = before.split_off(at + 1);
    before.pop();
    levels.insert(0, Level { before, after });
    Some(levels)
}

/// How the methods of this name in its file take `self`, if they agree. It is only a guess at the
/// method that is called, which may be declared elsewhere.
pub fn declared_access(method: &Ident) -> Option<Access> {
    let (text, head) = (text(method.span())?, format!("fn {method}"));
    let access = |(at, _): (usize, &str)| {
        let rest = &text[at + head.len()..];
        let header = &rest[..rest.find(['{', ';'])?];
        let (before, _) = header.split_once("self").filter(|_| rest.starts_with(['(', '<']))?;
        let (_, receiver) = before.rsplit_once('(')?;
        Some(match (receiver.contains('&'), receiver.contains("mut ")) {
            (true, true) => Access::Unique,
            (true, false) => Access::Shared,
            (false, _) => Access::Value,
        })
    };
    let mut declared = text.match_indices(&head).filter_map(access);
    let first = declared.next()?;
    declared.all(|other| other == first).then_some(first)
}

/// Whether the file that `span` is in seems to implement the trait `name`.
pub fn implements(span: Span, name: &str) -> bool {
    let forms = [" for ", "<"].map(|next| format!("{name}{next}"));
    let is_header =
        |line: &str| line.contains("impl") && forms.iter().any(|form| line.contains(form));
    text(span).is_some_and(|text| text.lines().any(is_header))
}

/// The items beside the one whose header has `name` in it, each with its attributes.
pub fn siblings(name: &Ident) -> Option<Vec<Vec<TokenTree>>> {
    let level = levels(&text(name.span())?, name)?.pop()?;
    Some(items([level.before, level.after].concat()))
}

/// Splits the tokens of a module or of a block into items.
pub fn items(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let items = tokens.split_inclusive(|token| is_braced(token) || is_sign(token, ';'));
    items.map(<[_]>::to_vec).collect()
}

/// Whether the item has an attribute whose path ends in `name`.
pub fn has_attribute(item: &[TokenTree], name: &str) -> bool {
    item.windows(2).any(|pair| match pair {
        [hash, TokenTree::Group(attribute)] if is_sign(hash, '#') => {
            attribute.stream().into_iter().any(|token| is_word(&token, name))
        }
        _ => false,
    })
}
