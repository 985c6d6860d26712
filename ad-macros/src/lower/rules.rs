//! Matches a call against the rules of a `macro_rules!`, and fills in the rule's template.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

/// A part of a matcher or of a template.
enum Piece {
    /// An operator may be several trees.
    Token(Vec<TokenTree>),
    Group(Group, Vec<Piece>),
    /// `$name`, with its kind in a matcher.
    Variable(Ident, Option<Ident>),
    /// `$(..)`, its separator and its `*`, `+` or `?`.
    Repeat(Vec<Piece>, Vec<TokenTree>, char),
}

#[derive(Clone)]
enum Matched {
    One(TokenStream),
    Many(Vec<Matched>),
}

type Bindings = HashMap<String, Matched>;

pub struct Rule {
    matcher: Vec<Piece>,
    template: Vec<Piece>,
}

/// One token as `macro_rules!` counts them.
fn token(input: ParseStream<'_>) -> syn::Result<Vec<TokenTree>> {
    const OPERATORS: &str =
        ":: -> => == != <= >= && || << >> <<= >>= += -= *= /= %= ^= &= |= .. ... ..= <-";
    let mut trees = vec![input.parse::<TokenTree>()?];
    while let Some(TokenTree::Punct(last)) = trees.last()
        && last.spacing() == Spacing::Joint
        && let Some((next, _)) = input.cursor().token_tree()
    {
        let longer = format!("{}{next}", text(&trees));
        if last.as_char() != '\'' && !OPERATORS.split(' ').any(|operator| operator == longer) {
            break;
        }
        trees.push(input.parse()?);
    }
    Ok(trees)
}

fn text(trees: &[TokenTree]) -> String {
    trees.iter().map(ToString::to_string).collect()
}

fn pieces(tokens: TokenStream, is_matcher: bool) -> syn::Result<Vec<Piece>> {
    let piece = |input: ParseStream<'_>| {
        let first = token(input)?;
        if let [TokenTree::Group(group)] = &first[..] {
            return Ok(Piece::Group(group.clone(), pieces(group.stream(), is_matcher)?));
        }
        if text(&first) != "$" {
            return Ok(Piece::Token(first));
        }
        match input.parse()? {
            TokenTree::Ident(name) if name == "crate" => Ok(Piece::Token(vec![name.into()])),
            TokenTree::Ident(name) if is_matcher => {
                input.parse::<syn::Token![:]>()?;
                Ok(Piece::Variable(name, Some(input.parse()?)))
            }
            TokenTree::Ident(name) => Ok(Piece::Variable(name, None)),
            TokenTree::Group(group) => {
                let count = |trees: &[TokenTree]| {
                    text(trees).parse::<char>().ok().filter(|sign| "*+?".contains(*sign))
                };
                let (inner, next) = (pieces(group.stream(), is_matcher)?, token(input)?);
                Ok(match count(&next) {
                    Some(count) => Piece::Repeat(inner, Vec::new(), count),
                    None => {
                        let count = count(&token(input)?).ok_or_else(|| input.error("no count"))?;
                        Piece::Repeat(inner, next, count)
                    }
                })
            }
            _ => Err(input.error("not a variable")),
        }
    };
    let all = |input: ParseStream<'_>| {
        std::iter::from_fn(|| input.cursor().token_tree().map(|_| piece(input))).collect()
    };
    all.parse2(tokens)
}

/// The rules of a definition, if they can be read.
pub fn parse(definition: TokenStream) -> Option<Vec<Rule>> {
    let groups = definition.into_iter().filter_map(|tree| match tree {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    });
    let groups: Vec<_> = groups.collect();
    let rule = |[matcher, template]: &[TokenStream; 2]| {
        Some(Rule {
            matcher: pieces(matcher.clone(), true).ok()?,
            template: pieces(template.clone(), false).ok()?,
        })
    };
    groups.as_chunks().0.iter().map(rule).collect()
}

/// `unsure` is set by a fragment of a kind that is not known here.
fn fragment(kind: &Ident, input: ParseStream<'_>, unsure: &mut bool) -> syn::Result<TokenStream> {
    let sealed = |delimiter, tokens| Group::new(delimiter, tokens).to_token_stream();
    Ok(match &*kind.to_string() {
        "expr" | "expr_2021" => {
            let tokens = input.parse::<syn::Expr>()?.to_token_stream();
            // rustc gives an invisible group from a procedural macro no precedence.
            match tokens.clone().into_iter().count() {
                1 => sealed(Delimiter::None, tokens),
                _ => sealed(Delimiter::None, sealed(Delimiter::Parenthesis, tokens)),
            }
        }
        "ident" => match input.parse()? {
            TokenTree::Ident(name) if name != "_" => name.to_token_stream(),
            _ => return Err(input.error("not a name")),
        },
        "tt" => token(input)?.into_iter().collect(),
        "literal" => {
            let literal = input.parse::<syn::Lit>()?.to_token_stream();
            match literal.to_string().starts_with('-') {
                true => sealed(Delimiter::None, sealed(Delimiter::Parenthesis, literal)),
                false => sealed(Delimiter::None, literal),
            }
        }
        "block" => sealed(Delimiter::None, input.parse::<syn::Block>()?.to_token_stream()),
        "ty" => sealed(Delimiter::None, input.parse::<syn::Type>()?.to_token_stream()),
        "path" => input.parse::<syn::Path>()?.to_token_stream(),
        "pat" => syn::Pat::parse_multi_with_leading_vert(input)?.to_token_stream(),
        "lifetime" => input.parse::<syn::Lifetime>()?.to_token_stream(),
        _ => {
            *unsure = true;
            return Err(input.error("an unknown kind"));
        }
    })
}

fn variables(pieces: &[Piece]) -> Vec<String> {
    let inside = |piece: &Piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable(name, _) => vec![name.to_string()],
        Piece::Group(_, inner) | Piece::Repeat(inner, ..) => variables(inner),
    };
    pieces.iter().flat_map(inside).collect()
}

fn matches(pieces: &[Piece], input: ParseStream<'_>, unsure: &mut bool) -> syn::Result<Bindings> {
    let is_token = |input: ParseStream<'_>, expected: &[TokenTree]| {
        token(input).is_ok_and(|found| {
            !matches!(found[0], TokenTree::Group(_)) && text(&found) == text(expected)
        })
    };
    let mut bindings = Bindings::new();
    for piece in pieces {
        match piece {
            Piece::Token(expected) if is_token(input, expected) => {}
            Piece::Group(expected, inner)
                if let TokenTree::Group(group) = input.parse()?
                    && group.delimiter() == expected.delimiter() =>
            {
                let inside = |input: ParseStream<'_>| matches(inner, input, unsure);
                bindings.extend(inside.parse2(group.stream())?);
            }
            Piece::Variable(name, Some(kind)) => {
                bindings.insert(name.to_string(), Matched::One(fragment(kind, input, unsure)?));
            }
            Piece::Repeat(inner, separator, count) => {
                let mut rounds = Vec::new();
                while !input.is_empty() && (*count != '?' || rounds.is_empty()) {
                    let ahead = input.fork();
                    if !(rounds.is_empty() || separator.is_empty() || is_token(&ahead, separator)) {
                        break;
                    }
                    let Ok(round) = matches(inner, &ahead, unsure) else { break };
                    input.advance_to(&ahead);
                    rounds.push(round);
                }
                if *count == '+' && rounds.is_empty() {
                    return Err(input.error("too few"));
                }
                for name in variables(inner) {
                    let each = rounds.iter().map(|round| round[&name].clone()).collect();
                    bindings.insert(name, Matched::Many(each));
                }
            }
            _ => return Err(input.error("no match")),
        }
    }
    Ok(bindings)
}

fn fill(
    pieces: &[Piece],
    bindings: &Bindings,
    own: &mut impl FnMut(&TokenTree) -> TokenTree,
) -> Option<TokenStream> {
    let mut tokens = TokenStream::new();
    for piece in pieces {
        match piece {
            Piece::Token(trees) => tokens.extend(trees.iter().map(&mut *own)),
            Piece::Group(group, inner) => {
                let mut filled = Group::new(group.delimiter(), fill(inner, bindings, own)?);
                filled.set_span(group.span());
                filled.to_tokens(&mut tokens);
            }
            Piece::Variable(name, _) => match bindings.get(&name.to_string())? {
                Matched::One(fragment) => tokens.extend(fragment.clone()),
                Matched::Many(_) => return None,
            },
            Piece::Repeat(inner, separator, _) => {
                let lists = variables(inner).into_iter().filter_map(|name| {
                    let Matched::Many(list) = bindings.get(&name)? else { return None };
                    Some((name, list))
                });
                let lists: Vec<_> = lists.collect();
                for i in 0..lists.first()?.1.len() {
                    let mut round = bindings.clone();
                    for (name, list) in &lists {
                        round.insert(name.clone(), list.get(i)?.clone());
                    }
                    tokens.extend(separator.iter().filter(|_| i > 0).cloned());
                    tokens.extend(fill(inner, &round, own)?);
                }
            }
        }
    }
    Some(tokens)
}

/// The expansion of a call, in which `own` has mapped each token that comes from the template.
pub fn expand(
    rules: &[Rule],
    arguments: &TokenStream,
    mut own: impl FnMut(&TokenTree) -> TokenTree,
) -> Option<TokenStream> {
    for rule in rules {
        let mut unsure = false;
        let whole = |input: ParseStream<'_>| matches(&rule.matcher, input, &mut unsure);
        match whole.parse2(arguments.clone()) {
            _ if unsure => return None,
            Ok(bindings) => return fill(&rule.template, &bindings, &mut own),
            Err(_) => {}
        }
    }
    None
}
