//! Tells which function a function item is, since a rule is found by name alone.

use std::any::type_name;

/// Whether the function item `F` is an instance of the function at `path`.
#[inline(always)]
pub fn is_function<F>(path: &str) -> bool {
    let rest = type_name::<F>().strip_prefix(path);
    rest.is_some_and(|rest| matches!(rest.as_bytes(), [] | [b'<', ..]))
}

/// Whether `F` is this function item.
#[inline(always)]
pub fn is_item<F, G>(_function: &G) -> bool {
    typeid::of::<F>() == typeid::of::<G>()
}

/// The name of the trait that `F` is a method of, without its module.
#[inline]
pub fn trait_name<F>() -> Option<&'static str> {
    trait_of(type_name::<F>())?.rsplit("::").next()
}

/// Whether `F` is a method of the trait `name`. `Beside` is declared in a `const _` next to it.
#[inline]
pub fn is_method_of<F, Beside>(name: &str) -> bool {
    let scope = type_name::<Beside>().rsplit_once("_::").map_or("", |(scope, _)| scope);
    trait_of(type_name::<F>()).and_then(|path| path.strip_prefix(scope)) == Some(name)
}

/// Whether `F` is a method of a trait that is not std's.
#[inline(always)]
pub(crate) fn is_method_of_user_trait<F>() -> bool {
    let is_std = |path: &str| ["core::", "alloc::", "std::"].iter().any(|s| path.starts_with(s));
    // The first test folds away the rest for an inherent method, which may be in a hot loop.
    type_name::<F>().starts_with('<')
        && trait_of(type_name::<F>()).is_some_and(|path| !is_std(path))
}

/// Whether `F` is the method of one of std's arithmetic operators.
#[inline]
pub(crate) fn is_operator<F>() -> bool {
    trait_of(type_name::<F>()).is_some_and(|path| path.starts_with("core::ops::arith::"))
}

/// The `a::Trait` of `<Type as a::Trait<T>>::method`.
fn trait_of(function: &str) -> Option<&str> {
    let (inside, mut depth) = (function.strip_prefix('<')?, 0_usize);
    for (at, character) in inside.char_indices() {
        match character {
            '<' => depth += 1,
            '>' if !inside[..at].ends_with('-') => depth = depth.checked_sub(1)?,
            ' ' if depth == 0 && inside[at..].starts_with(" as ") => {
                return inside[at + " as ".len()..].split(['<', '>']).next();
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::trait_of;

    #[test]
    fn the_outermost_trait_is_found() {
        assert_eq!(trait_of("<a::S as a::T>::m"), Some("a::T"));
        assert_eq!(trait_of("<a::S<<X as b::U>::Y> as a::T<f64>>::m<u8>"), Some("a::T"));
        assert_eq!(trait_of("<fn(f64) -> f64 as a::T>::m"), Some("a::T"));
    }

    #[test]
    fn an_inherent_method_has_no_trait() {
        assert_eq!(trait_of("a::S::m"), None);
        assert_eq!(trait_of("<dyn a::T>::m<<X as b::U>::Y>"), None);
    }
}
