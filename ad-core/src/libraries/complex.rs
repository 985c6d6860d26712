//! num-complex's numbers, each as a pair of floats.
#![allow(unsafe_code)] // Only to uphold the contract of `Tangent`.

use std::ops;

use num_complex::Complex;

use crate::compiled::{Flags, Miss, Route, Stack};
use crate::dense::*;
use crate::general::*;
use crate::rules::{FoldRule, FromRule, name_key};
use crate::tangent::Layout;
use crate::types::{Halt, Pair, Shadow, Writer};
use crate::{Differentiable, Mismatch, NoTangent, Tangent};

const RE: u64 = name_key("re");
const IM: u64 = name_key("im");

// SAFETY: two plain numbers.
unsafe impl<T: Floating> Tangent for Complex<T> {
    type Element = NoTangent;
    const LAYOUT: Layout = Layout::Composite;
    const IS_DENSE: bool = true;
    const FLOATS: Option<usize> = Some(2);

    crate::__unboxed!();

    #[inline(always)]
    fn __zero() -> Self {
        Self::new(T::__zero(), T::__zero())
    }
    #[inline(always)]
    fn __add(&mut self, other: Self) {
        self.re.__add(other.re);
        self.im.__add(other.im);
    }
    #[inline(always)]
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.re.__each(visit);
        self.im.__each(visit);
    }
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
        [self.re, self.im].__zip(&[other.re, other.im], visit)
    }
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
        self.re.__zip_mut(&other.re, visit);
        self.im.__zip_mut(&other.im, visit);
    }
    #[inline(always)]
    fn __part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        match KEY {
            RE => route.follow(&mut self.re),
            IM => route.follow(&mut self.im),
            _ => Err(Miss::Unknown),
        }
    }
}

impl<T: Floating> Differentiable for Complex<T> {
    type Tangent = Self;
    type Shadow<M: Mode> = Complex<Float<M>>;
    type Lite = ();
    #[inline]
    fn zero_tangent(&self) -> Self {
        Self::new(T::default(), T::default())
    }
    #[inline]
    fn __reset(&self, tangent: &mut Self) -> Result<(), Mismatch> {
        *tangent = self.zero_tangent();
        Ok(())
    }
    #[inline]
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        Complex::new(Float(seeds.next()), Float(seeds.next()))
    }
    #[inline]
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        *shadow
    }
    #[inline]
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        visit(self.re.widen(), shadow.re.0);
        visit(self.im.widen(), shadow.im.0);
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        self.re.__write(visit).map_err(|halt| halt.under(".re"))?;
        self.im.__write(visit).map_err(|halt| halt.under(".im"))
    }
    #[inline]
    fn __digest(&self, in_derived: bool, digest: &mut u64) {
        [self.re, self.im].__digest(in_derived, digest);
    }
    fn __fixed_shape() -> bool {
        true
    }
}

shadow_types!([M] Complex<Float<M>> => Shared;);
dense!([T: Floating] Complex<T>, |_| 2, |z, sink| sink.run(&[z.re, z.im]));

impl<M, T: Floating> Refill<M, Complex<Float<M>>> for Complex<T> {
    fn refill(shadow: &mut Complex<Float<M>>, visit: impl FnMut(&mut Float<M>)) {
        [&mut shadow.re, &mut shadow.im].into_iter().for_each(visit);
    }
}

type BothParts<D> = Part<RE, D, Part<IM, D, ()>>;

variant!([D, const KEY: u64] Complex<D>, KEY, Complex { re, im }, RE re D IM im D);

#[diagnostic::do_not_recommend]
impl<const KEY: u64, M: Mode, T: Floating> Construct<KEY, M, BothParts<Float<M>>> for Complex<T> {
    fn __construct(
        &self,
        Part(re, Part(im, ())): BothParts<Float<M>>,
        base: Option<&Self::Shadow<M>>,
    ) -> Self::Shadow<M> {
        let base = base.copied().unwrap_or(Complex::new(Float(M::ZERO), Float(M::ZERO)));
        Complex::new(re.unwrap_or(base.re), im.unwrap_or(base.im))
    }
}

/// A complex number whose parts carry derivatives.
#[derive(Clone, Copy)]
pub struct Plane<M>(pub Dual<M>, pub Dual<M>);

impl<M: Mode> Plane<M> {
    /// A real number.
    #[inline(always)]
    pub fn real(re: f64) -> Self {
        Self(Dual::constant(re), Dual::constant(0.0))
    }
}

macro_rules! plane_operators {
    ($($Op:ident $op:ident |$a:ident, $b:ident, $x:ident, $y:ident| $result:expr;)*) => {$(
        impl<M: Mode> ops::$Op for Plane<M> {
            type Output = Self;
            #[inline(always)]
            fn $op(self, Self($x, $y): Self) -> Self {
                let Self($a, $b) = self;
                $result
            }
        }
    )*};
}
plane_operators! {
    Add add |a, b, x, y| Self(a + x, b + y);
    Sub sub |a, b, x, y| Self(a - x, b - y);
    Mul mul |a, b, x, y| Self(a * x - b * y, a * y + b * x);
    Div div |a, b, x, y| {
        // Scaling first keeps the squares in range.
        let scale = x.value.abs().max(y.value.abs());
        let (u, v) = (x / scale, y / scale);
        let square = x * u + y * v;
        Self((a * u + b * v) / square, (b * u - a * v) / square)
    };
}

/// A function of one or two complex numbers that has complex derivatives. A real operand is one
/// with no imaginary part.
pub trait Holomorphic: Copy + Default + 'static {
    /// The result, whose value is not used.
    fn evaluate<M: Mode>(self, a: Plane<M>, b: Plane<M>) -> Plane<M>;
}

/// The operation that a [`Holomorphic`] function states.
#[derive(Clone, Copy, Default)]
pub struct Analytic<F>(pub F);

#[inline(always)]
fn plane<M: Mode>(parts: impl IntoIterator<Item = Dual<M>>) -> Plane<M> {
    let mut parts = parts.into_iter();
    let mut next = || parts.next().unwrap_or(Dual::constant(0.0));
    Plane(next(), next())
}

impl<F: Holomorphic> Operation for Analytic<F> {
    #[inline(always)]
    fn reads(_: [bool; 2]) -> [bool; 3] {
        [true, true, false]
    }

    /// The slope along the real axis gives the other, so one pass serves an operand.
    #[inline(always)]
    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, db: Place<'_>) {
        let constant = |list: &[f64]| plane::<Lanes<1>>(list.iter().copied().map(Dual::constant));
        for (side, place) in [(0, da), (1, db)] {
            let mut operands = [constant(at.a), constant(at.b)];
            operands[side].0.carried = Lanes([1.0]);
            if place.is_some() {
                let Plane(re, im) = self.0.evaluate(operands[0], operands[1]);
                let (re, im) = (re.carried.0[0], im.carried.0[0]);
                let terms = [
                    at.times(seed[0], re) + at.times(seed[1], im),
                    at.times(seed[1], re) - at.times(seed[0], im),
                ];
                add_each(place, |part| terms[part]);
            }
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        let Plane(re, im) = self.0.evaluate(plane(a.iter().copied()), plane(b.iter().copied()));
        carry(shadows, [re, im]);
    }
}

/// Declares [`Holomorphic`] functions.
#[doc(hidden)]
#[macro_export]
macro_rules! __holomorphic {
    ($($Name:ident: |$a:pat_param, $b:pat_param| $result:expr;)*) => {$(
        /// The function with this name.
        #[derive(Clone, Copy, Default)]
        pub struct $Name;

        impl Holomorphic for $Name {
            #[inline(always)]
            fn evaluate<M: Mode>(self, $a: Plane<M>, $b: Plane<M>) -> Plane<M> {
                $result
            }
        }
    )*};
}

__holomorphic! {
    Plus: |a, b| a + b;
    Minus: |a, b| a - b;
    Times: |a, b| a * b;
    Over: |a, b| a / b;
}

macro_rules! arithmetic {
    ($($new:tt $set:tt $F:ident;)*) => {$(
        arithmetic! { @lines $F:
            $new [T: Floating, B] Complex<T>, B;
            $new ['a, T: Floating, B] &'a Complex<T>, B;
            $new [T: Floating] T, Complex<T>;
            $new ['a, T: Floating] T, &'a Complex<T>;
            $new ['a, T: Floating] &'a T, Complex<T>;
            $new ['a, 'b, T: Floating] &'a T, &'b Complex<T>;
            $set [T: Floating, B] Complex<T>, B;
        }
    )*};
    (@lines $F:ident: $($operator:tt $generics:tt $A:ty, $B:ty;)*) => {
        operator_rules!($($operator $generics $A, $B: Analytic<$F> = |_, _| Analytic($F);)*);
    };
}
arithmetic! {
    + += Plus;
    - -= Minus;
    * *= Times;
    / /= Over;
}

#[diagnostic::do_not_recommend]
impl<T: Floating, M: Mode> FromRule<T, M> for Complex<T>
where
    Self: From<T>,
{
    type Saved = Recorded<Relisted<false>>;

    fn general(((re, shadow),): (Pair<T, M>,)) -> Pair<Self, M> {
        shadowed(SAME, [DualList::new(&re, &shadow), DualList::none()], re.into())
    }

    #[inline(always)]
    fn forward(stack: &mut Stack, flags: Flags, (re,): (T,)) -> (Self, Self::Saved) {
        let number = Self::from(re);
        (number, Recorded::start((stack, flags), SAME, &re, &()).finish(stack, &number))
    }
}

negation_rules! {
    [T] Complex<T>;
    ['a, T] &'a Complex<T>;
}

macro_rules! folds {
    ($($is_product:literal $Rule:ident $Fold:ident $fold:ident [$($and:tt)?];)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, T: Floating, M: Mode> FoldRule<$is_product, $($and 'a)? Complex<T>, M>
            for Complex<T>
        where
            Self: crate::rules::$Rule<$($and 'a)? Self, M, Output = Self> + std::iter::$Fold,
            Self: Differentiable<Shadow<M> = Complex<Float<M>>>,
        {
            fn general(pairs: impl Iterator<Item = Pair<$($and 'a)? Self, M>>) -> Pair<Self, M> {
                let start = crate::types::constant::<Self, M>(std::iter::empty::<Self>().$fold());
                pairs.fold(start, |total, pair| crate::rules::$Rule::general((total, pair)))
            }
        }
    )*};
}
#[allow(clippy::extra_unused_lifetimes, reason = "one macro for values and references")]
const _: () = {
    folds! {
        false AddRule Sum sum [];
        false AddRule Sum sum [&];
        true MulRule Product product [];
        true MulRule Product product [&];
    }
};
