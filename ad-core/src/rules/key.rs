//! Values that stand for types, and code that is type-checked but never run.

use std::cell::OnceCell;
use std::marker::PhantomData;

/// Carries a type from one place in generated code to another.
pub struct Key<T: ?Sized>(PhantomData<fn() -> PhantomData<T>>);

impl<T: ?Sized> Key<T> {
    /// A key whose type inference will find.
    pub const NEW: Self = Self(PhantomData);
}

impl<T: ?Sized> Clone for Key<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Key<T> {}

impl<T: ?Sized> Default for Key<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::NEW
    }
}

/// The key of a value's type.
#[inline(always)]
pub fn key<T: ?Sized>(_value: &T) -> Key<T> {
    Key::NEW
}

/// The key of a list of types.
#[inline(always)]
pub fn and_key<T, Rest>(_value: &T, _rest: Key<Rest>) -> Key<(T, Rest)> {
    Key::NEW
}

/// Makes `key` the key of the value's type.
#[inline(always)]
pub fn bind<T: ?Sized>(_key: Key<T>, _value: &T) {}

/// What follows a call of this is type-checked, but not borrow-checked.
pub fn never() -> ! {
    unreachable!("code that only fixes types was run")
}

/// Passes a value on. If its type has no values, what follows is not borrow-checked.
#[inline(always)]
pub fn live<T>(value: T) -> T {
    value
}

/// The original expression, which gives inference what it had before the transformation.
pub fn echo<T, Extra>(_value: T) -> (T, Extra) {
    never()
}

/// `T`, or an erroneous type if `CHECKED` could not be evaluated.
pub type Faultless<const CHECKED: bool, T> = <Key<T> as IfChecked<CHECKED>>::Same;

/// See [`Faultless`].
pub trait IfChecked<const CHECKED: bool> {
    /// The type.
    type Same;
}

impl<T> IfChecked<true> for Key<T> {
    type Same = T;
}

/// The key of a method's, field's or variant's name: its FNV-1a hash.
pub const fn name_key(name: &str) -> u64 {
    let (mut hash, mut i) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while i < name.len() {
        hash = (hash ^ name.as_bytes()[i] as u64).wrapping_mul(0x0100_0000_01b3);
        i += 1;
    }
    hash
}

/// The type of a match arm that is not taken. It accepts whatever the taken arm is asked to do.
#[derive(Clone, Copy)]
pub enum Dead {}

/// The same, for the plain call beside a rule that returns another type than the function does.
#[derive(Clone, Copy)]
pub enum Loose {}

macro_rules! accept {
    ($type:ty: $($name:ident<$($T:ident),*>($($argument:ty),*) -> $result:ty;)*) => {
        #[allow(missing_docs, reason = "each is documented on the type of the taken arm")]
        impl $type {
            $(pub fn $name<$($T),*>(self, $(_: $argument),*) -> $result {
                match self {}
            })*
        }
    };
}
accept! { Dead:
    pass<A, R>(A) -> R;
    value<A, R>(A) -> R;
    reborrow<A>(A) -> A;
    store<A, B>(A, B) -> ();
    lift<A, R>(A) -> R;
    settle<A, B, R>(A, B) -> R;
    lift_ref<A, R>(A) -> R;
    lift_once<A, R>(A, &OnceCell<()>) -> R;
    lift_ref_once<A, R>(A, &OnceCell<()>) -> R;
    lift_mut<A, B, R>(A, B) -> R;
    absent<A, R>(A) -> R;
    discard<A, B>(A, B) -> ();
    receive<A, B, R>(A, B) -> R;
    call<A, B, R>(A, B) -> R;
    call_mut<A, B, R>(A, B) -> R;
    no_rule<>() -> Dead;
    general<A, R>(A) -> R;
    forward<A, B, C, R>(A, B, C) -> R;
    given<A>(A) -> Dead;
    inspect<A>(A) -> Result<Dead, Dead>;
    finish<V, D>(Key<V>, V) -> (V, D);
    plain<V, S>(V) -> (V, S);
    unproved<V, S>(V) -> (V, S);
}
accept! { Loose:
    pass<A, R>(A) -> R;
    given<A>(A) -> Dead;
    inspect<A>(A) -> Result<Dead, Dead>;
    finish<V, R>(Key<V>, V) -> R;
    plain<V, S>(V) -> (V, S);
    unproved<V, S>(V) -> (V, S);
}

/// The same, where the compiled tier's result has another type too.
#[derive(Clone, Copy)]
pub enum Apart {}

accept! {
    Apart:
    pass<A, R>(A) -> R;
    given<A>(A) -> Dead;
    inspect<A>(A) -> Result<Dead, Dead>;
    finish<V, R>(Key<V>, V) -> R;
    plain<V, R>(V) -> R;
    unproved<V, R>(V) -> R;
}

/// The same, where the compiled tier's result alone has another type.
#[derive(Clone, Copy)]
pub enum Tied {}

accept! { Tied:
    pass<A, R>(A) -> R;
    given<A>(A) -> Dead;
    inspect<A>(A) -> Result<Dead, Dead>;
    finish<V, D>(Key<V>, V) -> (V, D);
    plain<V, R>(V) -> R;
}

macro_rules! beside_a_rule {
    ($($type:ty: [$($generics:tt)*] $mirrored:ty;)*) => {$(
        impl $type {
            /// Gives back the `&mut` that was written, which a closure need not capture as such.
            pub fn share<'a, T: ?Sized>(self, _value: &T) -> &'a mut T {
                match self {}
            }
            /// Ties a plain call's result to that of its rule, which has the same items.
            pub fn mirror<$($generics)*, D>(self, _value: V) -> ($mirrored, D) {
                match self {}
            }
        }
    )*};
}
beside_a_rule! {
    Dead: [V] V;
    Tied: [V] V;
    Loose: [V: Iterator, P: Iterator<Item = V::Item>] P;
    Apart: [V, P] P;
}
