//! What is assumed from spelling. A wrong assumption gives an error, never a wrong derivative.

use quote::ToTokens;
use syn::{Expr, ExprPath, GenericArgument, Ident, Path, PathArguments, Type};

use crate::ir::Form;
use crate::lower::count;

fn listed(list: &str, name: &Ident) -> bool {
    let name = name.to_string();
    list.split_whitespace().any(|entry| entry == name)
}

pub const INTEGERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

const FLOAT_METHODS: &str =
    "abs acos acosh asin asinh atan atan2 atanh cbrt ceil clamp copysign cos
    cosh div_euclid exp exp2 exp_m1 floor fract hypot ln ln_1p log log10 log2 max midpoint min
    mul_add next_down next_up powf powi recip rem_euclid round round_ties_even signum sin sin_cos
    sinh sqrt tan tanh to_degrees to_radians trunc";

const QUERIES: &str = "len is_empty is_nan is_finite is_infinite is_normal is_subnormal
    is_sign_positive is_sign_negative is_some is_none is_ok is_err to_bits partial_cmp total_cmp
    cmp contains contains_key starts_with ends_with to_string";

const READERS: &str = "iter get first last clone to_vec to_owned windows chunks chunks_exact
    split_at split_first split_last as_slice as_ref as_deref concat keys values front back pow
    binary_search_by partition_point copied cloned";

const WRITERS: &str = "push pop insert remove swap swap_remove clear truncate resize fill extend
    extend_from_slice copy_from_slice clone_from_slice copy_within append drain retain reverse
    rotate_left rotate_right sort_by sort_by_key sort_unstable_by iter_mut get_mut first_mut
    last_mut split_at_mut chunks_mut chunks_exact_mut as_mut as_mut_slice next next_back nth by_ref
    peek entry values_mut push_back push_front pop_back pop_front replace get_or_insert";

/// A method of the floats, which takes `self`. Without arguments, `max` and `min` are `Iterator`'s.
pub fn is_float_method(name: &Ident, arguments: usize) -> bool {
    listed(FLOAT_METHODS, name) && (arguments > 0 || !listed("max min", name))
}

/// A method that can be called with no rule if its result's derivative is not used.
pub fn is_observer(name: &Ident, arguments: usize) -> bool {
    is_float_method(name, arguments) || listed(QUERIES, name)
}

/// A method that does not change its receiver.
pub fn is_reader(name: &Ident, arguments: usize) -> bool {
    is_observer(name, arguments) || listed(READERS, name)
}

/// A method that takes `&mut self`.
pub fn is_writer(name: &Ident) -> bool {
    listed(WRITERS, name)
}

/// A method that takes `self`, where that is seldom `Copy`.
pub fn is_consumer(name: &Ident) -> bool {
    listed("into_iter into_boxed_slice into_inner", name)
}

/// A method that may write to a cell through a shared reference.
pub fn writes_cell(name: &Ident, arguments: usize) -> bool {
    listed("borrow_mut try_borrow_mut", name)
        || arguments == 1 && listed("set replace replace_with update swap", name)
}

/// A method that gives what is in a cell, and no way to write it.
pub fn reads_cell(name: &Ident, arguments: usize) -> bool {
    arguments == 0 && listed("get borrow try_borrow len", name)
}

/// `Cell::new` and its like.
pub fn makes_cell(path: &ExprPath) -> bool {
    let owner = path.path.segments.iter().rev().nth(1);
    owner.is_some_and(|owner| listed("Cell RefCell", &owner.ident))
}

/// Whether the type names a cell that may hold floats.
pub fn has_float_cell(ty: &Type) -> bool {
    struct Search(bool);
    impl syn::visit::Visit<'_> for Search {
        fn visit_path(&mut self, path: &Path) {
            self.0 |= listed("Cell RefCell", last(path))
                && type_arguments(path).into_iter().any(|inner| !is_float_free(inner));
            syn::visit::visit_path(self, path);
        }
    }
    let mut search = Search(false);
    syn::visit::Visit::visit_type(&mut search, ty);
    search.0
}

/// A generic method of std's whose result's type shows all of its parameters.
pub fn infers_from_result(name: &Ident) -> bool {
    listed("sum product collect unzip parse fold map", name)
}

/// The position of the parameter that gets the receiver's items, in the closure that a method
/// takes.
pub fn item_parameter(name: &Ident) -> Option<usize> {
    if listed("map for_each filter filter_map flat_map and_then any all", name) {
        Some(0)
    } else {
        listed("fold try_fold scan", name).then_some(1)
    }
}

/// The number of parameters of the function that is a method's last argument.
pub fn callback_arity(name: &Ident) -> Option<usize> {
    let binary = "fold rfold reduce try_fold scan max_by min_by sort_by sort_unstable_by dedup_by";
    let unary = "map map_or map_or_else map_err for_each try_for_each filter filter_map flat_map
        and_then any all position find find_map take_while skip_while map_while inspect partition
        is_some_and is_ok_and is_none_or max_by_key min_by_key sort_by_key retain and_modify";
    let is_unary = listed(unary, name)
        || cfg!(feature = "ndarray") && listed("mapv mapv_into mapv_inplace", name);
    (listed(binary, name).then_some(2)).or(is_unary.then_some(1))
}

/// A method of another crate's arrays that takes a closure.
pub fn is_array_map(name: &Ident) -> bool {
    let ndarray = "mapv mapv_into mapv_inplace map_inplace map_axis zip_mut_with";
    cfg!(feature = "ndarray") && listed(ndarray, name)
        || cfg!(feature = "nalgebra") && name == "zip_map"
}

/// A collective operation of MPI, which may bring a derivative from another rank.
pub fn is_collective(name: &Ident) -> bool {
    cfg!(feature = "mpi") && listed("all_reduce_into broadcast_into", name)
}

/// One of std's macros that prints, checks or panics, and so yields no derivative.
pub fn is_observer_macro(name: &Ident) -> bool {
    let checks = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne";
    let output = "print println eprint eprintln format format_args write writeln";
    listed(checks, name) || listed(output, name) || is_panic_macro(name)
}

/// One of std's macros that expands to a literal.
pub fn is_literal_macro(name: &Ident) -> bool {
    listed("cfg column concat env file include_str line module_path stringify", name)
}

pub fn is_panic_macro(name: &Ident) -> bool {
    listed("panic unreachable todo unimplemented", name)
}

pub fn is_one_of(names: &str, name: &Ident) -> bool {
    listed(names, name)
}

pub fn last(path: &Path) -> &Ident {
    &path.segments.last().expect("a path has a segment").ident
}

/// A type, a variant or a constant.
pub fn is_capitalised(name: &Ident) -> bool {
    let name = name.to_string();
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// A path to something that belongs to a type or a trait, not to a module.
pub fn is_associated(path: &ExprPath) -> bool {
    let parent = path.path.segments.iter().rev().nth(1);
    path.qself.is_some()
        || parent.is_some_and(|parent| {
            let name = &parent.ident;
            is_capitalised(name) || listed(INTEGERS, name) || listed("f32 f64 str char bool", name)
        })
}

/// The key by which types find a name. It agrees with `name_key` in the core.
pub fn name_key(name: &Ident) -> u64 {
    let name = syn::ext::IdentExt::unraw(name).to_string();
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

pub fn member_key(member: &syn::Member) -> u64 {
    match member {
        syn::Member::Named(name) => name_key(name),
        syn::Member::Unnamed(index) => index.index.into(),
    }
}

/// The type without the groups that `macro_rules!` and parentheses put around it.
pub fn bare_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare_type(&group.elem),
        Type::Paren(paren) => bare_type(&paren.elem),
        bare => bare,
    }
}

/// The same for an expression.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare(&group.expr),
        Expr::Paren(paren) => bare(&paren.expr),
        bare => bare,
    }
}

/// The type arguments of a path's last segment.
pub fn type_arguments(path: &Path) -> Vec<&Type> {
    let Some(PathArguments::AngleBracketed(list)) = path.segments.last().map(|s| &s.arguments)
    else {
        return Vec::new();
    };
    let types = list.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
}

/// Whether the type is built of references, sequences, tuples and types in `leaves` alone.
fn built_of(ty: &Type, leaves: &impl Fn(&Ident) -> bool) -> bool {
    match bare_type(ty) {
        Type::Reference(reference) => built_of(&reference.elem, leaves),
        Type::Slice(slice) => built_of(&slice.elem, leaves),
        Type::Array(array) => built_of(&array.elem, leaves),
        Type::Tuple(tuple) => tuple.elems.iter().all(|field| built_of(field, leaves)),
        Type::Path(path) if path.qself.is_none() => match &type_arguments(&path.path)[..] {
            [inner] => listed("Vec Option", last(&path.path)) && built_of(inner, leaves),
            _ => path.path.get_ident().is_some_and(leaves),
        },
        _ => false,
    }
}

pub fn is_float_free(ty: &Type) -> bool {
    built_of(ty, &|name| listed(INTEGERS, name) || listed("bool char str String", name))
}

pub fn form_of_type(ty: &Type) -> Form {
    let (reference, target) = match bare_type(ty) {
        Type::Reference(reference) => (Some(reference.mutability.is_some()), &*reference.elem),
        _ => (None, ty),
    };
    let sequence = match bare_type(target) {
        Type::Slice(_) | Type::Array(_) => true,
        Type::Path(path) => last(&path.path) == "Vec",
        _ => false,
    };
    Form {
        reference,
        sequence,
        numeric: built_of(ty, &|name| listed(INTEGERS, name) || listed("f32 f64", name))
            && ["mut", "Option"].iter().all(|name| count(target.to_token_stream(), name) == 0),
    }
}

pub fn form_of_value(expr: &Expr) -> Form {
    let is_float =
        |expr: &Expr| matches!(bare(expr), Expr::Lit(lit) if matches!(lit.lit, syn::Lit::Float(_)));
    let (sequence, numeric) = match bare(expr) {
        Expr::Reference(reference) => {
            let is_range = |index: &Expr| matches!(bare(index), Expr::Range(_));
            return Form {
                reference: Some(reference.mutability.is_some()),
                sequence: matches!(
                    bare(&reference.expr),
                    Expr::Index(index) if is_range(&index.index)
                ),
                numeric: false,
            };
        }
        Expr::Repeat(repeat) => (true, is_float(&repeat.expr)),
        Expr::Array(_) => (true, false),
        Expr::Macro(call) if last(&call.mac.path) == "vec" => {
            let tokens = &call.mac.tokens;
            return syn::parse2(quote::quote!([#tokens]))
                .map_or(Form::default(), |array| form_of_value(&array));
        }
        Expr::MethodCall(call) => (call.method == "to_vec", false),
        _ => (false, false),
    };
    Form { reference: None, sequence, numeric }
}
