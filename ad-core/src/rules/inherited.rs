//! Gives a type parameter the rules of the std traits that its bounds have as supertraits.
//!
//! A macro cannot see those. So a `#[differentiable]` trait declares a `const fn` of its own name,
//! which every `use` of the trait brings along, and which lists them as bits.

use super::{Able, Implies, ability};
use crate::Differentiable;
use crate::general::Mode;

/// What the name of any other trait is taken to mean as a function.
pub const fn inherits_nothing(_subject: u64) -> u32 {
    0
}

/// Six of those bits, which stand at `GROUP` among all.
pub struct Bits<const GROUP: u8, const BITS: u32>;

/// Whether bit `INDEX` is set.
pub trait Bit<const INDEX: u8> {
    /// `T` if it is, and otherwise [`Able`].
    type Pick<T: Differentiable>: Differentiable;
}

macro_rules! bits {
    ([] $value:expr; $($index:literal $pick:ident)*) => {$(
        impl<const GROUP: u8> Bit<$index> for Bits<GROUP, { $value }> {
            type Pick<T: Differentiable> = $pick;
        }
    )*};
    ([$first:literal $($rest:literal)*] $value:expr; $($picks:tt)*) => {
        bits!([$($rest)*] $value; $($picks)* $first Able);
        bits!([$($rest)*] $value | 1 << $first; $($picks)* $first T);
    };
}
bits!([0 1 2 3 4 5] 0;);

type Pick<Bits, const INDEX: u8, T> = <Bits as Bit<INDEX>>::Pick<T>;

/// Tells one bit's supertrait from the others'.
pub struct Position<Bits, const INDEX: u8>(Bits);

macro_rules! groups {
    ($($Group:ident: $($index:literal $Name:ident $argument:ident),*;)*) => {$(
        /// The type has, in mode `M`, each rule of this group whose bit is set in `B`.
        pub trait $Group<B: $(Bit<$index> +)*, M: Mode>: Differentiable + Sized $(+ Implies<
            Position<B, $index>,
            Pick<B, $index, Self>,
            Is: ability::$Name::Rule<groups!(@$argument Pick<B, $index, Self>), M>,
        >)*
        where
            $(Pick<B, $index, Self>:
                ability::$Name::Always<groups!(@$argument Pick<B, $index, Self>)>,)*
        {}

        impl<T: Differentiable, B: $(Bit<$index> +)*, M: Mode> $Group<B, M> for T
        where
            $(Pick<B, $index, T>: ability::$Name::In<groups!(@$argument Pick<B, $index, T>), M>,)*
        {}
    )*};
    (@own $type:ty) => { $type };
    (@f64 $type:ty) => { f64 };
}
// The macros have the same table.
groups! {
    Inherits0: 0 Add own, 1 Sub own, 2 Mul own, 3 Div own, 4 Neg own, 5 Copy own;
    Inherits1: 0 AddAssign own, 1 SubAssign own, 2 MulAssign own, 3 DivAssign own, 4 Sum own,
        5 Product own;
    Inherits2: 0 Add f64, 1 Sub f64, 2 Mul f64, 3 Div f64, 4 From f64, 5 Rem own;
    Inherits3: 0 AddAssign f64, 1 SubAssign f64, 2 MulAssign f64, 3 DivAssign f64, 4 Rem f64,
        5 RemAssign own;
    Inherits4: 0 AsRef f64, 1 AsMut f64;
}
