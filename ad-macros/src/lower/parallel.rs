//! Chains of rayon's that name active values.
//!
//! Each is lowered as the same chain of std's. A sum of floats also becomes a function of its
//! active variables and of a range of its terms, whose gradients reverse mode takes in parallel.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Expr, ExprMethodCall, GenericArgument, Ident, Type, parse_quote, parse_quote_spanned};

use super::Lowering;
use super::call::is_pure;
use super::free::visit_free;
use crate::emit::code;
use crate::names::{self, bare, is_one_of};

const SOURCES: &str = "par_iter par_iter_mut into_par_iter par_chunks par_chunks_mut
    par_chunks_exact par_chunks_exact_mut par_windows";
/// The methods that mean the same in rayon and in std. The first keep the count of items.
const INDEXED: &str = "zip enumerate copied cloned";
const ADAPTORS: &str = "map filter filter_map flat_map skip take rev step_by chain";
const CONSUMERS: &str = "sum product collect count for_each";
/// These only tune how rayon splits the work.
const HINTS: &str = "with_min_len with_max_len";

/// The chain with std's names, if it starts at one of rayon's sources.
fn sequential(expr: &Expr) -> Option<ExprMethodCall> {
    let Expr::MethodCall(call) = bare(expr) else { return None };
    let mut call = call.clone();
    if is_one_of(SOURCES, &call.method) {
        call.method = Ident::new(&call.method.to_string().replace("par_", ""), call.method.span());
        return Some(call);
    }
    if is_one_of(HINTS, &call.method) {
        return sequential(&call.receiver);
    }
    if !is_one_of(INDEXED, &call.method) && !is_one_of(ADAPTORS, &call.method) {
        return None;
    }
    *call.receiver = Expr::MethodCall(sequential(&call.receiver)?);
    if let (true, Some(other)) = (is_one_of("zip chain", &call.method), call.args.first_mut()) {
        *other = sequential(other).map_or(other.clone(), Expr::MethodCall);
    }
    Some(call)
}

/// Whether it is a start of a chain that knows its length, only reads, and can be evaluated again.
fn is_indexed(expr: &Expr) -> bool {
    let Expr::MethodCall(call) = bare(expr) else { return false };
    let is_repeatable = |part: &Expr| is_indexed(part) || is_pure(part);
    match &call.method {
        name if is_one_of(SOURCES, name) => {
            // Anything else that is taken by value would be moved.
            let is_lent = matches!(bare(&call.receiver), Expr::Range(_) | Expr::Reference(_));
            !name.to_string().ends_with("mut")
                && (name != "into_par_iter" || is_lent)
                && call.args.iter().chain([&*call.receiver]).all(is_pure)
        }
        name if is_one_of(INDEXED, name) || is_one_of(HINTS, name) => {
            is_indexed(&call.receiver) && call.args.iter().all(is_repeatable)
        }
        _ => false,
    }
}

/// Such a start, if all that follows it treats each item on its own.
fn start(expr: &mut Expr) -> Option<&mut Expr> {
    if is_indexed(expr) {
        return Some(expr);
    }
    match expr {
        Expr::MethodCall(call)
            if is_one_of("map filter filter_map copied cloned", &call.method) =>
        {
            let is_code = |argument: &Expr| matches!(argument, Expr::Closure(_) | Expr::Path(_));
            call.args.iter().all(is_code).then(|| start(&mut call.receiver))?
        }
        _ => None,
    }
}

/// The type of a sum, if it is spelled as a float.
fn float_type(call: &ExprMethodCall, expected: Option<&Type>) -> Option<Type> {
    let given = call.turbofish.as_ref().and_then(|list| match list.args.first()? {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    given.or(expected).cloned().filter(|ty| {
        call.method == "sum"
            && matches!(names::bare_type(ty),
                Type::Path(ty) if is_one_of("f32 f64", names::last(&ty.path)))
    })
}

impl Lowering<'_> {
    /// What to lower in the place of the call, if it ends such a chain.
    pub(super) fn parallel(
        &mut self,
        call: &ExprMethodCall,
        expected: Option<&Type>,
    ) -> Option<Expr> {
        let is_end = cfg!(feature = "rayon") && is_one_of(CONSUMERS, &call.method);
        let chain = is_end.then(|| sequential(&call.receiver))??;
        if !self.is_open(call.to_token_stream()) {
            return None;
        }
        let in_order =
            ExprMethodCall { receiver: Box::new(Expr::MethodCall(chain)), ..call.clone() };
        let split = float_type(call, expected).and_then(|ty| self.split_sum(call, &ty, &in_order));
        Some(split.unwrap_or(Expr::MethodCall(in_order)))
    }

    /// The chain with each active variable behind a `*`, and those variables. `None` if one of them
    /// is called or changed, or is where it cannot be replaced.
    fn with_shares(&mut self, chain: &Expr) -> Option<(Expr, Vec<Ident>)> {
        let (mut chain, mut shared, mut is_plain) = (chain.clone(), Vec::new(), true);
        visit_free(&mut chain, &mut |name, place| {
            if self.resolve(name).is_some() && self.is_open(name.to_token_stream()) {
                match place {
                    Some(place) => *place = parse_quote_spanned!(name.span()=> (*#name)),
                    None => is_plain = false,
                }
                shared.extend((!shared.contains(name)).then(|| name.clone()));
            }
        });
        (is_plain && !shared.is_empty()).then_some((chain, shared))
    }

    fn split_sum(
        &mut self,
        call: &ExprMethodCall,
        ty: &Type,
        in_order: &ExprMethodCall,
    ) -> Option<Expr> {
        let (mut chain, shared) = self.with_shares(&call.receiver)?;
        let items = start(&mut (*call.receiver).clone())?.clone();
        let own = |name: &str| Ident::new(name, Span::mixed_site());
        let [input, shares, sum, slopes] = ["__input", "__shares", "__sum", "__slopes"].map(own);
        let first = start(&mut chain)?;
        *first = parse_quote!(#first.skip(#input.0.0).take(#input.0.1));
        let chain = sequential(&chain)?;

        let wanted: Vec<_> = (0..shared.len())
            .map(|i| format_ident!("__wanted{i}", span = Span::mixed_site()))
            .collect();
        let fields: Vec<TokenStream> = (0..shared.len())
            .map(|depth| {
                (0..depth)
                    .map(|_| 1)
                    .chain([0])
                    .map(syn::Index::from)
                    .map(|at| code!(.#at))
                    .collect()
            })
            .collect();
        let list = shared.iter().zip(&wanted).rev().fold(
            code!(()),
            |rest, (name, wanted)| code!((__ad::parallel::Share::new(&#name, #wanted), #rest)),
        );
        let closure = parse_quote!(|#input| -> #ty {
            #(let #shared = &*#input.1 #fields.value;)*
            #chain.sum::<#ty>()
        });
        let signature = code!(__ad::signature_at(&((0_usize, 0_usize), #shares), #closure));
        let function = crate::items::expand_diff(
            &parse_quote!(__outer),
            (&signature, call.span()),
            &closure,
            self.context.is_open,
        );
        let function = function.map_err(|error| self.error.get_or_insert(error)).ok()?;
        let any = &wanted[0];
        Some(parse_quote!({
            #(let #wanted = __ad::parallel::is_wanted(&#shared);)*
            if __ad::as_written!(#any.is_some()) {
                let (#sum, mut #slopes) = __ad::as_written!({
                    use __ad::facade as __outer;
                    let #shares = #list;
                    __ad::parallel::sum(&#function, #shares, __ad::parallel::terms(#items))
                });
                #(let #sum = __ad::parallel::with_slope(
                    #sum,
                    &#shared,
                    __ad::as_written!(#slopes.next(__ad::parallel::Share::new(&#shared, #wanted))),
                );)*
                #sum
            } else {
                let #sum: #ty = #in_order;
                #sum
            }
        }))
    }
}
